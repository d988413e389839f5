"""The loop: ask the model, carry out its calls, and go on until it has answered."""

from dataclasses import dataclass
from typing import Protocol

from trainsleuth.assistant.chat.context import Context
from trainsleuth.assistant.chat.conversation import Conversation, Undo
from trainsleuth.assistant.chat.file_tools import FILE_TOOLS, ChatBench
from trainsleuth.assistant.chat.patches import reverse
from trainsleuth.assistant.project import Project
from trainsleuth.assistant.providers.failures import ContextFull
from trainsleuth.assistant.providers.messages import (
    Call,
    Provider,
    Reply,
    ToolResult,
    Usage,
    UserMessage,
)
from trainsleuth.assistant.tools.results import Answer, Results, failure
from trainsleuth.assistant.tools.runs import Run
from trainsleuth.assistant.tools.table import TOOLS, CancelRun, Examine
from trainsleuth.assistant.tools.tool import Approval, Tool
from trainsleuth.assistant.tools.toolbox import Toolbox
from trainsleuth.assistant.visible import VisibleFiles
from trainsleuth.assistant.wording import notice
from trainsleuth.errors import TrainsleuthError
from trainsleuth.recorder.redaction import redact

# The chat waits for each run, and Ctrl-C cancels it.
CHAT_TOOLS = (*(tool for tool in TOOLS if tool is not CancelRun), *FILE_TOOLS)

_PROGRESS_SECONDS = 0.25
_SHRINKS = 3
_LONGEST_SYMPTOM = 10_000
_UNFINISHED = {
    "refused": "the model declined to answer",
    "cut-off": "the reply was cut off, and no call in it was run",
}


@dataclass(frozen=True)
class Limits:
    turns: int = 30
    """Replies from the model to one message."""
    tokens: int | None = None
    """Read and written, since the chat was started."""
    context_tokens: int | None = None


class Screen(Protocol):
    def stream(self, text: str) -> None: ...
    def show_reply(self, text: str) -> None: ...
    def show_call(self, call: Call) -> None: ...
    def show_progress(self, text: str) -> None: ...
    def show_warning(self, text: str) -> None: ...
    def show_answer(self, answer: Answer) -> None: ...
    def approve(self, approval: Approval) -> str | None: ...


class Session:
    def __init__(
        self,
        project: Project,
        conversation: Conversation,
        provider: Provider,
        screen: Screen,
        limits: Limits,
        tools: tuple[type[Tool], ...] = CHAT_TOOLS,
    ) -> None:
        self.conversation, self.provider = conversation, provider
        self.usage = Usage()
        self._screen, self._limits = screen, limits
        self._bench = ChatBench(project, Results(project), VisibleFiles(project.root), conversation)
        self._toolbox = Toolbox(self._bench, tools)
        tokens = limits.context_tokens or provider.context_tokens
        self._context = Context(conversation, provider.model, self._toolbox.definitions(), tokens)

    def send(self, text: str) -> str:
        """Returns the final reply. However it ends, the conversation can go on afterwards."""
        if not self.conversation.entries and Examine.name in self._toolbox.tools:
            self._open_with_diagnosis(text)
        self.conversation.add(UserMessage(text=text))
        return self._work()

    def retry(self) -> str:
        """Go on from where an error, a limit or the user stopped the turn."""
        if not any(message.typed for message in self.conversation.of_kind(UserMessage)):
            raise TrainsleuthError("there is nothing to retry: describe the trouble first")
        self.conversation.add(UserMessage(text=notice("go_on"), typed=False))
        return self._work()

    def _work(self) -> str:
        try:
            for _ in range(self._limits.turns):
                reply = self._ask()
                if reply.stop in _UNFINISHED:
                    raise TrainsleuthError(_UNFINISHED[reply.stop])
                if not reply.calls and not reply.text.strip():
                    raise TrainsleuthError("the model's reply was empty")
                if not reply.calls:
                    return reply.text
                for call in reply.calls:
                    self._carry_out(call)
        finally:
            self.conversation.answer_open_calls()
        raise TrainsleuthError(f"stopped after {self._limits.turns} turns (--max-turns)")

    def undo(self) -> str:
        """Reverse the latest patch, and return its file."""
        patches = self.conversation.standing_patches()
        if not patches:
            raise TrainsleuthError("there is no patch to undo")
        reverse(self._bench.files, patches[-1])
        self.conversation.add(Undo())
        text = notice("undone", path=patches[-1].path)
        self.conversation.add(UserMessage(text=text, typed=False, facts=[text]))
        return patches[-1].path

    def _open_with_diagnosis(self, symptom: str) -> None:
        self._screen.show_call(Call(id="", name=Examine.name, arguments=""))
        answer = self._answer(Examine.name, {"symptom": redact(symptom)[:_LONGEST_SYMPTOM]})
        text = notice("opening", answer=answer.text)
        self.conversation.add(UserMessage(text=text, typed=False, facts=answer.facts))

    def _ask(self) -> Reply:
        if self._limits.tokens and self.usage.total >= self._limits.tokens:
            raise TrainsleuthError(f"stopped after {self.usage.total:,} tokens (--max-tokens)")
        for shrinks_left in reversed(range(_SHRINKS + 1)):
            self._screen.show_progress(f"waiting for {self.provider.model}")
            try:
                reply = self.provider.reply(self._context.request(), self._screen.stream)
                break
            except ContextFull as error:
                if not shrinks_left:
                    raise
                if shrinks_left == _SHRINKS:
                    self._screen.show_warning(f"Sending less, because {error}.")
                self._context.shrink()
        reply.context = self._context.digest
        self.usage += reply.usage
        reply = self.conversation.add(reply)
        self._screen.show_reply(reply.text)
        return reply

    def _carry_out(self, call: Call) -> None:
        self._screen.show_call(call)
        answer = self._answer(call.name, call.parsed)
        self.conversation.add(
            ToolResult(
                call_id=call.id, text=answer.text, is_error=answer.is_error, facts=answer.facts
            )
        )

    def _answer(self, name: str, arguments: dict[str, object] | None) -> Answer:
        found: Answer | Run = failure(notice("malformed_arguments", name=name))
        if arguments is not None:
            found = self._toolbox.call(name, arguments, self._screen.approve)
        if isinstance(found, Run):
            try:
                while not found.wait(_PROGRESS_SECONDS):
                    self._screen.show_progress(f"{found.seconds:.0f} s  {found.last_lines(1)}")
            finally:
                found.stop()
            found = self._bench.results.answer(found)
        self._screen.show_answer(found)
        return found
