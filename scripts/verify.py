"""python scripts/verify.py"""

import sys
from pathlib import Path

import click

from trainsleuth.cli.access import trial_options
from trainsleuth.cli.command import launching_command
from trainsleuth.cli.output import reporting
from trainsleuth.diagnosis.case import Case
from trainsleuth.diagnosis.verify import DEFAULT_SEEDS, verify
from trainsleuth.experiments.access import Access
from trainsleuth.report import Report


@launching_command
@click.argument("path", type=Path, default=".")
@click.option(
    "--seeds",
    type=click.IntRange(1),
    default=DEFAULT_SEEDS,
    show_default=True,
    help="Runs of the edited code, to measure the metric's noise.",
)
@trial_options
@reporting
def main(path: Path, seeds: int, access: Access, user_command: list[str]) -> tuple[Report, int]:
    """After an edit, rerun the last diagnosis of the project at PATH.

    Says whether its findings are gone, whether there are new ones, and whether the metric moved by
    more than noise. Give COMMAND only if the fix changed it.
    """
    return verify(Case.open(path, access=access), user_command, seeds, sys.stderr)


if __name__ == "__main__":
    main()
