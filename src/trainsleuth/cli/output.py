"""The output options of every command that returns a report."""

import contextlib
import functools
import os
import resource
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from rich.console import Console

from trainsleuth.report import Report
from trainsleuth.report.markdown import render_markdown
from trainsleuth.report.redaction import redacted
from trainsleuth.report.terminal import print_report


def _check_output_file(_: click.Context, option: click.Parameter, file: Path | None) -> Path | None:
    """Fails before a long run rather than after it, and keeps a slip from replacing a log."""
    suffixes = (".png",) if option.name == "plot_file" else (".html", ".htm")
    if file and file.suffix.lower() not in suffixes:
        raise click.BadParameter(f"the name must end in {suffixes[0]}")
    if file and not file.parent.is_dir():
        raise click.BadParameter(f"the folder {file.parent} does not exist")
    return file


_OUTPUT_FILE: dict[str, Any] = {
    "type": click.Path(dir_okay=False, writable=True, path_type=Path),
    "callback": _check_output_file,
}


def reporting(function: Callable[..., Report | tuple[Report, int]]) -> Callable[..., None]:
    """Print the report that `function` returns, and exit with its status or the one beside it."""

    @click.option("--json", "as_json", is_flag=True, help="Print the report as one JSON document.")
    @click.option("--markdown", "as_markdown", is_flag=True, help="Print the report as Markdown.")
    @click.option("--html", "html_file", **_OUTPUT_FILE, help="Also write the report as one page.")
    @click.option("--plot", "plot_file", **_OUTPUT_FILE, help="Also draw the curves, as a PNG.")
    @functools.wraps(function)
    def wrapper(
        as_json: bool,
        as_markdown: bool,
        html_file: Path | None,
        plot_file: Path | None,
        **arguments: Any,
    ) -> None:
        if as_json and as_markdown:
            raise click.UsageError("choose one of --json and --markdown")
        click.get_current_context().meta["stdout_is_document"] = as_json or as_markdown
        result = function(**arguments)
        report, status = result if isinstance(result, tuple) else (result, result.exit_status)
        # A reader that has gone must not change the exit status. Rich answers it by exiting.
        with contextlib.suppress(BrokenPipeError, SystemExit):
            if as_json:
                click.echo(report.to_json())
            elif as_markdown:
                click.echo(render_markdown(report), nl=False)
            else:
                print_report(report, Console(highlight=False))
        _write_pictures(report, html_file, plot_file)
        _exit(status)

    return wrapper


def _exit(status: int) -> None:
    """A negative status is the signal that killed a watched job, and we die of it too."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:  # Python would try again as it exits, and then end with status 120.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    if status < 0:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # Ours would replace the job's core file.
        if -status != signal.SIGKILL:
            signal.signal(-status, signal.SIG_DFL)
        signal.raise_signal(-status)
    raise SystemExit(status)


def _write_pictures(report: Report, html_file: Path | None, plot_file: Path | None) -> None:
    # Imported here, since Jinja and matplotlib take longer to load than most commands take to run.
    if html_file:
        from trainsleuth.report.html import render_html

        html_file.write_text(render_html(report), encoding="utf-8")
    if plot_file and not report.charts:
        click.echo(f"trainsleuth: no curves to draw, so {plot_file} was not written", err=True)
    elif plot_file:
        from trainsleuth.report.plot import render_png

        plot_file.write_bytes(render_png(redacted(report).charts))


def stdout_is_document() -> bool:
    """Whether everything but the report must go to standard error."""
    return bool(click.get_current_context().meta["stdout_is_document"])
