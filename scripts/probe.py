"""python scripts/probe.py overfit lr-range -- python train.py"""

import sys
from pathlib import Path

import click

from trainsleuth.cli.access import trial_options
from trainsleuth.cli.command import launching_command
from trainsleuth.cli.output import reporting
from trainsleuth.diagnosis.case import Case
from trainsleuth.diagnosis.probe import DEFAULT_PROBE_SECONDS, probe
from trainsleuth.experiments.access import Access
from trainsleuth.report import Report


@launching_command
@click.argument("names", nargs=-1, metavar="[NAME]...")
@click.option(
    "--budget",
    type=click.FloatRange(min=0, min_open=True),
    default=DEFAULT_PROBE_SECONDS,
    show_default=True,
    metavar="SECONDS",
    help="How long each probe may train.",
)
@trial_options
@reporting
def main(
    names: tuple[str, ...], budget: float, access: Access, user_command: list[str]
) -> tuple[Report, int]:
    """Rerun COMMAND under an intervention, in a scratch workspace.

    With no NAME, runs all the probes that suit the script.

    \b
    overfit         can the loss on one batch reach its floor
    lr-range        where the learning rate sits in the range that works
    blank-inputs    does the score fall without inputs
    shuffle-labels  does it fall with the wrong labels
    determinism     the first step at which two runs of one seed part
    reload          does a saved model give the same outputs in a new process
    environments    which part of an agent fails on a ladder of tiny tasks
    """
    report = probe(Case.open(Path.cwd(), access=access), names, user_command, budget, sys.stderr)
    judged = any(check.status in ("fired", "clean") for check in report.checks)
    return report, report.exit_status if judged else 2


if __name__ == "__main__":
    main()
