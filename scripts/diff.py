"""python scripts/diff.py --at v1.2 -- python train.py"""

import math
import shlex
import sys
from pathlib import Path

import click

from trainsleuth.cli.access import trial_options
from trainsleuth.cli.command import launching_command
from trainsleuth.cli.output import reporting
from trainsleuth.diagnosis.bisect import bisect
from trainsleuth.diagnosis.case import Case
from trainsleuth.diagnosis.diff import diff_at, diff_records, diff_versions
from trainsleuth.experiments.access import Access
from trainsleuth.experiments.disposable import DEFAULT_BUDGET_SECONDS
from trainsleuth.experiments.lockstep import Lockstep, Version
from trainsleuth.report import Report


@launching_command
@click.argument("records", nargs=-1, type=Path, metavar="[RECORD_A RECORD_B]")
@click.option("--at", "revision", metavar="REV", help="Compare the working tree with this commit.")
@click.option("--bisect", "bisects", is_flag=True, help="With --at: find the commit to blame.")
@click.option("--against", metavar="'COMMAND'", help="Compare with this command, in quotes.")
@click.option("--metric", metavar="NAME", help="With --bisect: the series that got worse.")
@click.option(
    "--budget",
    type=click.FloatRange(min=0, min_open=True),
    metavar="SECONDS",
    help=f"How long each run may train.  [default: {DEFAULT_BUDGET_SECONDS:g}; bisect: to its end]",
)
@trial_options
@reporting
def main(
    records: tuple[Path, ...],
    revision: str | None,
    bisects: bool,
    against: str | None,
    metric: str | None,
    budget: float | None,
    access: Access,
    user_command: list[str],
) -> Report:
    """Find the line at which two runs that should agree first part.

    Runs both sides from the same seeds, in scratch workspaces. Given two records, runs nothing.
    """
    case = Case.open(Path.cwd(), access=access)
    if (bisects and not revision) or (metric and not bisects):
        raise click.UsageError("--bisect needs --at, and --metric needs --bisect")
    if len(records) == 2 and not (revision or against or user_command):
        return diff_records(case, *records)
    if records or bool(revision) == bool(against) or not user_command:
        raise click.UsageError("give two records, or one of --at and --against with -- COMMAND")
    seconds = budget or (math.inf if bisects else DEFAULT_BUDGET_SECONDS)
    runner = Lockstep(case.root, seconds, access, sys.stderr)
    if revision and bisects:
        return bisect(case, runner, revision, user_command, metric)
    if revision:
        return diff_at(case, runner, revision, user_command)
    try:
        other = Version(f"`{against}`", shlex.split(against or ""))
    except ValueError as error:
        raise click.UsageError(f"--against: {error}") from error
    return diff_versions(
        case, runner, Version(f"`{shlex.join(user_command)}`", user_command), other
    )


if __name__ == "__main__":
    main()
