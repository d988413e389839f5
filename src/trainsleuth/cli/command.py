"""Commands that fail with one line and exit status 2."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

import click

from trainsleuth.errors import TrainsleuthError
from trainsleuth.recorder.redaction import redact
from trainsleuth.report.summary import printable


class _CouldNotRun(click.ClickException):
    exit_code = 2

    def show(self, file: object = None) -> None:
        click.echo(f"trainsleuth: {printable(redact(self.message))}", err=True)


@contextlib.contextmanager
def _one_line_errors() -> Iterator[None]:
    try:
        yield
    except (click.exceptions.NoArgsIsHelpError, BrokenPipeError):
        raise
    except click.UsageError as error:
        raise _CouldNotRun(" ".join(error.format_message().split())) from error
    except TrainsleuthError as error:
        raise _CouldNotRun(str(error)) from error
    except OSError as error:
        named = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        raise _CouldNotRun(named) from error


class OneLineErrors(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _one_line_errors():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _one_line_errors():
            return super().invoke(ctx)


class _TakesUserCommand(OneLineErrors):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        split = args.index("--") if "--" in args else len(args)
        rest = super().parse_args(ctx, args[:split])
        ctx.params["user_command"] = args[split + 1 :]
        return rest

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        return [*super().collect_usage_pieces(ctx), "[-- COMMAND...]"]


def command(function: Callable[..., None]) -> click.Command:
    return click.command(cls=OneLineErrors)(function)


def launching_command(function: Callable[..., None]) -> click.Command:
    """For a command that is given the user's own after `--`, as the argument `user_command`."""
    return click.command(cls=_TakesUserCommand)(function)
