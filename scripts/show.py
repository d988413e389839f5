"""python scripts/show.py batch"""

from pathlib import Path

import click

from trainsleuth.cli.command import command
from trainsleuth.diagnosis.records import latest_record, stored_run
from trainsleuth.views.rendering import as_json, as_text
from trainsleuth.views.show import show


@command
@click.argument("topic", default="overview", metavar="[TOPIC | FILE[:LINE[-LINE]]]")
@click.option("--record", type=Path, metavar="DIR", help="A record other than the latest.")
@click.option("--step", type=click.IntRange(min=0), help="Show the snapshot nearest this step.")
@click.option("--all", "whole", is_flag=True, help="Cut nothing.")
@click.option("--json", "is_json", is_flag=True, help="Print one JSON document.")
def main(topic: str, record: Path | None, step: int | None, whole: bool, is_json: bool) -> None:
    """Show what the last `diagnose` or `watch` recorded. Runs nothing.

    \b
    overview   what was trained, for how long, and what stands out
    batch      what the model saw: decoded text, pictures or rows, and targets
    loss       the formula that was optimised, term by term
    phases     how training, evaluation and generation or acting differ
    layers     activations, gradients and updates
    episode    an episode step by step, and what was learned from it
    settings   the values that took effect, and those that nothing reads
    time       where the time and the memory went
    code       the project's lines that ran, with their values
    FILE:LINE  every value and operation of those lines
    """
    page = show(stored_run(record or latest_record(Path.cwd())), topic, step, whole)
    click.echo(as_json(page) if is_json else as_text(page, whole))


if __name__ == "__main__":
    main()
