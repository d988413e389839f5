"""python scripts/compare.py runs/baseline runs/candidate"""

import math
import shlex
import sys
from pathlib import Path

import click

from trainsleuth.cli.access import trial_options
from trainsleuth.cli.command import launching_command
from trainsleuth.cli.output import reporting
from trainsleuth.diagnosis.case import Case
from trainsleuth.diagnosis.compare import DEFAULT_SEEDS, compare_commands, compare_runs
from trainsleuth.experiments.access import Access
from trainsleuth.report import Report


@launching_command
@click.argument("groups", nargs=-1, metavar="[A B]")
@click.option("--metric", metavar="NAME", help="The series to compare, by its name in the logs.")
@click.option("--against", metavar="'COMMAND'", help="A baseline command, in quotes: group A.")
@click.option("--seeds", type=click.IntRange(1), default=DEFAULT_SEEDS, show_default=True)
@click.option(
    "--jobs",
    type=click.IntRange(1),
    help="Runs at a time.  [default: one a core, or one with a GPU]",
)
@click.option("--ray", "ray_address", metavar="ADDRESS", help="Run the seeds on a Ray cluster.")
@click.option(
    "--budget",
    type=click.FloatRange(min=0, min_open=True),
    metavar="SECONDS",
    help="How long each run may train.  [default: to its end]",
)
@trial_options
@reporting
def main(
    groups: tuple[str, ...],
    metric: str | None,
    against: str | None,
    seeds: int,
    jobs: int | None,
    ray_address: str | None,
    budget: float | None,
    access: Access,
    user_command: list[str],
) -> Report:
    """Tell a real difference from the luck of the seeds.

    A and B are each a folder of runs, or a pattern in quotes. Given COMMAND instead, runs it over
    seeds in scratch workspaces. Each seed replaces {seed} in COMMAND, or else shifts the seeds that
    the script sets.
    """
    case = Case.open(Path.cwd(), access=access)
    if len(groups) == 2 and not (user_command or against or ray_address):
        return compare_runs(case, *groups, metric)
    if groups or not user_command:
        raise click.UsageError("give two groups of runs (quote any pattern), or a command after --")
    try:
        commands = [shlex.split(against), user_command] if against else [user_command]
    except ValueError as error:
        raise click.UsageError(f"--against: {error}") from error
    return compare_commands(
        case,
        commands,
        metric,
        seeds=seeds,
        budget=budget or math.inf,
        at_once=jobs,
        ray_address=ray_address,
        progress=sys.stderr,
    )


if __name__ == "__main__":
    main()
