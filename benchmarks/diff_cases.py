"""Does `diff --at HEAD` point at each case's fault, and stay silent on a pure rewrite?

    python benchmarks/diff_cases.py benchmarks/cases/round-1 benchmarks/cases/round-2

The fixed version is committed with its names changed throughout. The working tree then holds the
broken version, or with --silent the fixed one; the committed operations are then respelt too.
"""

import json
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import click
from case_files import Case, read_cases
from renaming import rename_throughout
from respelt_operations import respelt
from score_cases import points_at

GIT = ("git", "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid")


def lay_out(case: Case, scratch: Path, *, broken: bool) -> tuple[Path, list[str]]:
    committed, project = scratch / "committed", scratch / "project"
    case.lay_out(committed, broken=False)
    for file in () if broken else committed.rglob("*.py"):
        file.write_text(respelt(file.read_text())[0])
    rename_throughout(committed)
    for command in (("init", "-q"), ("add", "-A"), ("commit", "-qm", "Fixed")):
        subprocess.run([*GIT, *command], cwd=committed, check=True)
    places = case.lay_out(project, broken=broken)
    shutil.move(committed / ".git", project)
    return project, [place for place in places if ":" in place]


@click.command(help=__doc__)
@click.argument("folders", nargs=-1, type=Path, required=True)
@click.option("--only", multiple=True, metavar="NAME")
@click.option("--silent", is_flag=True, help="Compare the fixed version with its rewritten self.")
@click.option("--verbose", is_flag=True, help="Print each finding's evidence.")
def main(folders: tuple[Path, ...], only: tuple[str, ...], silent: bool, verbose: bool) -> None:
    outcomes = []
    cases = [case for folder in folders for case in read_cases(folder)]
    for case in (case for case in cases if not only or case.name in only):
        with tempfile.TemporaryDirectory() as scratch:
            project, places = lay_out(case, Path(scratch), broken=not silent)
            if not (places or silent):
                continue
            command = ["trainsleuth", "diff", "--at", "HEAD", "--json", "--", *case.command]
            environment, began = os.environ | {"OMP_NUM_THREADS": "1"}, time.monotonic()
            done = subprocess.run(command, cwd=project, env=environment, capture_output=True)
        report = json.loads(done.stdout or "{}") or {"findings": [], "notes": [done.stderr[-600:]]}
        alarms = [finding for finding in report["findings"] if finding["severity"] != "note"]
        is_right = done.returncode == 0 if silent else bool(alarms) and points_at(alarms[0], places)
        outcomes.append(is_right)
        where = alarms[0]["location"] if alarms else report["notes"][:2]
        seconds = time.monotonic() - began
        click.echo(f"{case.name:22} {'right' if is_right else 'WRONG'} {seconds:3.0f} s {where}")
        for line in (line for f in report["findings"] for line in f["evidence"] if verbose):
            click.echo(f"    {line}")
    click.echo(f"right {sum(outcomes)}/{len(outcomes)}")


if __name__ == "__main__":
    main()
