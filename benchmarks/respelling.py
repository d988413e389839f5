"""Does a case keep its finding when it is rewritten into a twin that computes the same?

    python benchmarks/respelling.py benchmarks/cases/round-* [--domain supervised] [--twin all]

`watch` runs each broken case, and its twin if the case was found. The twin keeps the finding when
the same id is among its first three alarms. A twin whose first loss differs is left out.
"""

import json
import math
import os
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

import click
import yaml
from case_files import Case, read_cases
from renaming import rename_throughout
from respelt_operations import respelt
from score_cases import SECONDS, names, points_at
from verify_cases import RESPELLINGS, respell

from trainsleuth.evidence.run import read_record
from trainsleuth.evidence.run.losses import Loss

TWINS = {
    "names": "other names throughout",
    "operations": "operations, slices and losses spelt otherwise",
    "all": "both",
    "line": "the faulty line as respellings.yaml has it",
}


def rewrite(case: Case, project: Path, twin: str) -> set[str]:
    """Returns the places, as path:line, whose operations were respelt."""
    changed = set()
    if twin == "line":
        respell(case, project)
        return set(case.where)
    for file in sorted(project.rglob("*.py")) if twin != "names" else ():
        text, lines = respelt(file.read_text())
        file.write_text(text)
        changed |= {f"{file.relative_to(project)}:{line}" for line in lines}
    if twin != "operations":
        rename_throughout(project)
    return changed


def watch(case: Case, project: Path) -> tuple[list[dict], float | None]:
    """The first three alarms, and the first loss."""
    record = project.with_suffix(".record")
    command = ["trainsleuth", "watch", "--json", "--record", str(record), "--", *case.command]
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    done = subprocess.run(
        command, cwd=project, env=environment, capture_output=True, text=True, timeout=SECONDS
    )
    if not done.stdout:
        raise click.ClickException(f"{case.name}: no report\n{done.stderr[-2000:]}")
    alarms = [f for f in json.loads(done.stdout)["findings"] if f["severity"] != "note"]
    run = read_record(record)
    first = next((loss.value for loss in run.facts(Loss)), None)
    return alarms[:3], first if run.complete else None


def outcome(case: Case, twin: str, folder: Path) -> tuple[str, str]:
    """A word for the tally, and the details."""
    original, copy = folder / case.name, folder / f"{case.name}-{twin}"
    places = case.lay_out(original, broken=True)
    alarms, loss = watch(case, original)
    found = {f["id"] for f in alarms if points_at(f, places) or names(f, case)}
    if not found:
        return "not found", str([f["id"] for f in alarms])
    case.lay_out(copy, broken=True)
    at_fault = ", the faulty line too" * bool(rewrite(case, copy, twin).intersection(places))
    alarms, twin_loss = watch(case, copy)
    if loss is None or twin_loss is None or not math.isclose(loss, twin_loss, rel_tol=1e-3):
        return "no twin", f"first loss {loss} against {twin_loss}"
    ids = [f["id"] for f in alarms]
    return "kept" if found.intersection(ids) else "LOST", f"{sorted(found)} -> {ids}{at_fault}"


@click.command(help=__doc__)
@click.argument("folders", type=Path, nargs=-1, required=True)
@click.option("--twin", type=click.Choice(list(TWINS)), default="all", help=str(TWINS))
@click.option("--domain", multiple=True, help="supervised, rl, llm or rlhf.")
@click.option("--only", multiple=True, metavar="NAME")
@click.option("--keep", type=Path, metavar="DIR", help="Leave the projects and records here.")
def main(
    folders: tuple[Path, ...],
    twin: str,
    domain: tuple[str, ...],
    only: tuple[str, ...],
    keep: Path | None,
) -> None:
    tally: Counter[str] = Counter()
    for case in (case for folder in folders for case in read_cases(folder)):
        own_domain = yaml.safe_load((case.folder / "case.yaml").read_text()).get("domain")
        is_chosen = (not only or case.name in only) and (not domain or own_domain in domain)
        if is_chosen and (twin != "line" or case.name in RESPELLINGS):
            with tempfile.TemporaryDirectory() as scratch:
                word, details = outcome(case, twin, keep.resolve() if keep else Path(scratch))
            tally[word] += 1
            click.echo(f"{case.name:22} {word:10} {details}")
    twins = tally["kept"] + tally["LOST"]
    click.echo(
        f"{tally['kept']} of {twins} twins keep their finding; "
        f"{tally['not found']} cases not found, {tally['no twin']} without a twin"
    )


if __name__ == "__main__":
    main()
