"""Audit a reinforcement-learning environment and its reward.

python scripts/env.py CartPole-v1
"""

import ast
from pathlib import Path

import click

from trainsleuth.cli.access import trial_options
from trainsleuth.cli.command import command
from trainsleuth.cli.output import reporting
from trainsleuth.diagnosis.case import Case
from trainsleuth.diagnosis.env import DEFAULT_SECONDS, DEFAULT_STEPS, diagnose_environment
from trainsleuth.experiments.access import Access
from trainsleuth.report import Report


def _keyword_arguments(
    _: click.Context, __: click.Parameter, given: list[str]
) -> dict[str, object]:
    arguments = {}
    for pair in given:
        name, equals, value = pair.partition("=")
        if not (equals and name.isidentifier()):
            raise click.BadParameter(f"{pair!r} is not NAME=VALUE")
        try:
            arguments[name] = ast.literal_eval(value)
        except (ValueError, SyntaxError):
            arguments[name] = {"true": True, "false": False}.get(value, value)
    return arguments


@command
@click.argument("target")
@click.option(
    "--set",
    "arguments",
    metavar="NAME=VALUE",
    multiple=True,
    callback=_keyword_arguments,
    help="A keyword argument for the environment: a Python literal, or text.",
)
@click.option(
    "--actions", type=click.IntRange(1), help="The number of actions, for a class with no space."
)
@click.option(
    "--steps",
    type=click.IntRange(100),
    default=DEFAULT_STEPS,
    show_default=True,
    help="Steps to play.",
)
@click.option(
    "--budget",
    type=click.FloatRange(0, 86_400, min_open=True),
    default=DEFAULT_SECONDS,
    show_default=True,
    metavar="SECONDS",
    help="The most time to play for.",
)
@click.option("--python", metavar="PATH", help="The interpreter to use.  [default: python on PATH]")
@trial_options
@reporting
def main(
    target: str,
    arguments: dict[str, object],
    actions: int | None,
    steps: int,
    budget: float,
    python: str | None,
    access: Access,
) -> Report:
    """Audit an RL environment and its reward, by playing it with scripted policies.

    TARGET is a registered id such as CartPole-v1, or module:factory or file.py:factory, where the
    factory is a class or a function. Its code runs in a scratch workspace.
    """
    return diagnose_environment(
        Case.open(Path.cwd(), access=access),
        target,
        arguments=arguments,
        actions=actions,
        steps=steps,
        seconds=budget,
        python=python,
    )


if __name__ == "__main__":
    main()
