"""Does `show code` hold each case's faulty line with its values, after one `watch`?

    python benchmarks/shown_lines.py benchmarks/cases/round-1 benchmarks/cases/round-2

A case whose fault lies in no Python file is left out.
"""

import json
import os
import subprocess
import tempfile
from pathlib import Path

import click
from case_files import read_cases


def trainsleuth(project: Path, *arguments: str) -> dict:
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    command = ["trainsleuth", *arguments]
    done = subprocess.run(command, cwd=project, env=environment, capture_output=True, text=True)
    return json.loads(done.stdout)


@click.command(help=__doc__)
@click.argument("folders", nargs=-1, type=Path, required=True)
@click.option("--only", multiple=True, metavar="NAME")
@click.option("--keep", type=Path, metavar="DIR", help="Leave each project and its record here.")
def main(folders: tuple[Path, ...], only: tuple[str, ...], keep: Path | None) -> None:
    outcomes = []
    cases = [case for folder in folders for case in read_cases(folder)]
    for case in (case for case in cases if not only or case.name in only):
        with tempfile.TemporaryDirectory() as scratch:
            project = (keep or Path(scratch)) / case.name
            places = [place for place in case.lay_out(project, broken=True) if ".py:" in place]
            if not places:
                continue
            report = trainsleuth(project, "watch", "--json", "--", *case.command)
            lines = trainsleuth(project, "show", "code", "--json")["lines"]
        shown = {f"{line['path']}:{line['line']}" for line in lines if line["values"]}
        outcomes.append(bool(shown.intersection(places)))
        alarms = [f["id"] for f in report["findings"] if f["severity"] != "note"]
        click.echo(
            f"{case.name:22} {'shown ' if outcomes[-1] else 'MISSED'} among {len(lines)} lines; "
            f"its places not shown: {sorted(set(places) - shown)}; watch: {alarms}"
        )
    click.echo(f"shown {sum(outcomes)}/{len(outcomes)}")


if __name__ == "__main__":
    main()
