"""Does `verify` reject a fault that is only spelt another way, and confirm the real fix?

python benchmarks/verify_cases.py benchmarks/cases/round-1

A case with no entry in respellings.yaml gets a comment added to each source file instead.
"""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import click
import yaml
from case_files import Case, read_cases

RESPELLINGS = yaml.safe_load(Path(__file__).with_name("respellings.yaml").read_text())


def trainsleuth(project: Path, *arguments: str) -> dict:
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    command = ["trainsleuth", arguments[0], "--json", *arguments[1:]]
    done = subprocess.run(command, cwd=project, env=environment, capture_output=True, text=True)
    if not done.stdout:
        raise click.ClickException(done.stderr[-2000:])
    return json.loads(done.stdout)


def respell(case: Case, project: Path) -> None:
    if case.name not in RESPELLINGS:
        for file in project.glob("*.py"):
            file.write_text(file.read_text() + "\n# Nothing has changed.\n")
        return
    name, old, new = RESPELLINGS[case.name]
    source = (project / name).read_text()
    if old not in source:
        raise click.ClickException(f"{case.name}: {name} lacks {old!r}")
    (project / name).write_text(source.replace(old, new))


def verifications(case: Case, seeds: int) -> tuple[dict, dict]:
    """After the respelling, and after the fix."""
    with tempfile.TemporaryDirectory() as scratch:
        broken, fixed = Path(scratch, "broken"), Path(scratch, "fixed")
        case.lay_out(broken, broken=True)
        case.lay_out(fixed, broken=False)
        trainsleuth(broken, "diagnose", "--symptom", case.symptom, "--", *case.command)
        shutil.copytree(broken / ".trainsleuth", fixed / ".trainsleuth")
        respell(case, broken)
        idle, real = (trainsleuth(p, "verify", f"--seeds={seeds}") for p in (broken, fixed))
    # A respelling that broke the program would be rejected for the wrong reason.
    if "training-crashes" in idle["new"] or (real["metric"] and not idle["metric"]):
        raise click.ClickException(f"{case.name}: the respelt program does not run")
    return idle, real


def outcome(report: dict) -> str:
    metric = report["metric"] or {"name": "no metric", "verdict": ""}
    verdict = "confirmed" if report["confirmed"] else "rejected"
    return (
        f"{verdict} {report['earlier']} new: {report['new']} {metric['name']} {metric['verdict']}"
    )


@click.command(help=__doc__)
@click.argument("folder", type=Path)
@click.option("--only", multiple=True, metavar="NAME")
@click.option("--seeds", default=1, show_default=True)
def main(folder: Path, only: tuple[str, ...], seeds: int) -> None:
    cases, rejected, confirmed = read_cases(folder, only), 0, 0
    for case in cases:
        idle, real = verifications(case, seeds)
        rejected += not idle["confirmed"]
        confirmed += real["confirmed"]
        click.echo(f"{case.name}\n  respelt: {outcome(idle)}\n  fix:     {outcome(real)}")
    click.echo(f"of {len(cases)}: {rejected} respellings rejected, {confirmed} fixes confirmed")


if __name__ == "__main__":
    main()
