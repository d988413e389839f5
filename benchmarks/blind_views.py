"""Writes, for each case on which no check fires, its complaint and the views that hold no code.

    python benchmarks/blind_views.py benchmarks/cases/round-5 FOLDER

Give the files to a model that has seen nothing else, and compare its answers with each `cause`.
"""

import subprocess
import tempfile
from pathlib import Path

import click
from case_files import read_cases

TOPICS = ("overview", "batch", "loss", "phases", "layers", "episode", "settings")


@click.command(help=__doc__)
@click.argument("cases", type=Path)
@click.argument("folder", type=Path)
def main(cases: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for case in read_cases(cases):
        with tempfile.TemporaryDirectory() as scratch:
            project = Path(scratch, "project")
            case.lay_out(project, broken=True)
            diagnose = ["trainsleuth", "diagnose", "--symptom", case.symptom, "--", *case.command]
            if subprocess.run(diagnose, cwd=project, capture_output=True).returncode:
                continue
            parts = [f"COMPLAINT: {case.symptom}"]
            for topic in TOPICS:
                shown = subprocess.check_output(["trainsleuth", "show", topic], cwd=project)
                parts.append(f"$ trainsleuth show {topic}\n{shown.decode()}")
        (folder / f"{case.name}.txt").write_text("\n\n".join(parts))
        click.echo(case.name)


if __name__ == "__main__":
    main()
