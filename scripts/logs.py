"""trainsleuth logs runs/ppo-3"""

import sys
from pathlib import Path

import click
from rich.console import Console

from trainsleuth.catalog.loader import knowledge_folder
from trainsleuth.cli.command import command
from trainsleuth.cli.output import reporting
from trainsleuth.diagnosis.case import Case
from trainsleuth.diagnosis.conclude import conclude
from trainsleuth.diagnosis.logs import examine_runs, follow_logs
from trainsleuth.evidence.logs.reading import read_logs, read_stream
from trainsleuth.report import Report
from trainsleuth.report.terminal import print_finding

STANDARD_INPUT = Path("-")


@command
@click.argument("paths", nargs=-1, metavar="PATH...", type=click.Path(path_type=Path))
@click.option(
    "--metric",
    "metrics",
    multiple=True,
    metavar="ROLE=NAME",
    help="Say what a metric is, as in loss=objective, val_loss=J_dev or success=dock_rate.",
)
@click.option("--follow", is_flag=True, help="Keep reading as the logs grow, until Ctrl-C.")
@click.option(
    "--healthy",
    type=click.Choice(["ppo", "dqn"]),
    help="Show a healthy CartPole run of this algorithm too.",
)
@reporting
def main(
    paths: tuple[Path, ...], metrics: tuple[str, ...], follow: bool, healthy: str | None
) -> Report:
    """Read training logs and say what their curves mean.

    PATH is a log file, a folder to search, or - for standard input.
    """
    if healthy:
        paths += (knowledge_folder() / "curves" / f"cartpole-{healthy}.csv",)
    if not paths:
        raise click.UsageError("name a log file or folder, or - for standard input")
    if malformed := [metric for metric in metrics if "=" not in metric]:
        raise click.UsageError(f"--metric takes ROLE=NAME, not {malformed[0]!r}")
    roles = {name: role for role, _, name in (metric.partition("=") for metric in metrics)}
    case = Case.open(Path())
    if follow:
        if STANDARD_INPUT in paths:
            raise click.UsageError("--follow needs files; use `trainsleuth watch` on a command")
        console = Console(stderr=True, highlight=False)
        console.print("Following the logs. Ctrl-C gives the report.", style="dim")
        part = follow_logs(case, paths, roles, lambda finding: print_finding(finding, console))
        return conclude(case, [part])
    problems: list[str] = []
    runs = read_logs((p for p in paths if p != STANDARD_INPUT), problems, tracebacks=True)
    if STANDARD_INPUT in paths:
        runs.append(read_stream(sys.stdin.buffer, "<stdin>"))
    return conclude(case, [examine_runs(case, runs, roles), Report(notes=problems)])


if __name__ == "__main__":
    main()
