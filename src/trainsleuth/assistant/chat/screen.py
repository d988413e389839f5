"""What the user sees of a turn, and how they are asked for approval."""

import sys
import termios
from collections.abc import Collection

from rich.console import Console, RenderableType
from rich.live import Live
from rich.markdown import Markdown
from rich.spinner import Spinner
from rich.text import Text

from trainsleuth.assistant.providers.messages import Call
from trainsleuth.assistant.tools.results import Answer
from trainsleuth.assistant.tools.tool import Approval
from trainsleuth.assistant.wording import displayable, notice
from trainsleuth.recorder.redaction import redact
from trainsleuth.report.summary import printable

_QUESTIONS = {
    "run": "Run this command?",
    "edit": "Apply this patch?",
    "data": "Send the model these samples of your data?",
}
_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}


class TerminalScreen:
    def __init__(self, console: Console, allowed: Collection[str], *, can_ask: bool) -> None:
        self._console, self._allowed, self._can_ask = console, allowed, can_ask
        self._live: Live | None = None
        self._spinner = Spinner("dots", style="dim")
        self._streamed = ""

    def stream(self, text: str) -> None:
        """Only the end is shown, since lines that scroll away could not be redrawn."""
        self._streamed += text
        rows = self._console.height // 2
        tail = self._streamed[-rows * self._console.width // 2 :].split("\n")[-rows:]
        self._show_for_now(Text(displayable("\n".join(tail))))

    def show_reply(self, text: str) -> None:
        self.clear()
        if text.strip() and self._can_ask:
            self._console.print(Markdown(displayable(text), hyperlinks=False))

    def show_call(self, call: Call) -> None:
        arguments = call.parsed or {}
        values = [str(value) for key, value in arguments.items() if key not in ("old", "new")]
        self._line(" ".join(["•", call.name, *values]), "bold")

    def show_progress(self, text: str) -> None:
        self._spinner.update(text=Text(printable(redact(text))[: self._console.width - 3], "dim"))
        self._show_for_now(self._spinner)

    def show_warning(self, text: str) -> None:
        self._line(text, "yellow", whole=True)

    def show_answer(self, answer: Answer) -> None:
        lines = [line for line in answer.text.split("\n") if "project-data>" not in line]
        if answer.is_error:
            self._line(f"  {' '.join(lines[:1] + lines[1:][-1:])}", "red", whole=True)
        elif lines:
            self._line(f"  {lines[0]}", "dim")
        for finding in answer.report.alarms if answer.report else ():
            place = f" ({finding.location})" if finding.location else ""
            self._line(f"  {finding.severity}: {finding.title}{place}", "yellow", whole=True)

    def approve(self, approval: Approval) -> str | None:
        self.clear()
        for line in displayable(approval.shown).split("\n"):
            style = _DIFF_STYLES.get(line[:1], "") if approval.permission == "edit" else "cyan"
            self._console.print(Text(line, style), soft_wrap=True)
        # Whoever may run commands can read the data anyway.
        if approval.permission in self._allowed or (
            approval.permission == "data" and "run" in self._allowed
        ):
            return None
        if not self._can_ask:
            return notice("not_allowed", permission=approval.permission)
        termios.tcflush(sys.stdin, termios.TCIFLUSH)  # What was typed ahead is not an answer.
        try:
            answer = input(f"{_QUESTIONS[approval.permission]} [y/N, or say why not] ").strip()
        except EOFError:
            answer = ""
        if answer.lower() in ("y", "yes"):
            return None
        return notice("declined", reason="" if answer.lower() in ("n", "no") else answer)

    def clear(self) -> None:
        if self._live:
            self._live.stop()
        self._live, self._streamed = None, ""

    def _line(self, text: str, style: str, *, whole: bool = False) -> None:
        self.clear()
        line = Text(printable(redact(text)), style)
        self._console.print(line, no_wrap=not whole, overflow="fold" if whole else "ellipsis")

    def _show_for_now(self, content: RenderableType) -> None:
        if self._live:
            self._live.update(content)
        elif self._console.is_terminal:
            self._live = Live(content, console=self._console, transient=True, refresh_per_second=8)
            self._live.start(refresh=True)
