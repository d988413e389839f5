"""The tools that only the chat has. A coding assistant brings its own."""

import contextlib
import itertools
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from trainsleuth.assistant.chat.conversation import Conversation
from trainsleuth.assistant.chat.patches import Edit
from trainsleuth.assistant.tools.results import Answer
from trainsleuth.assistant.tools.tool import Approval, Tool, Work, Workbench
from trainsleuth.assistant.visible import VisibleFiles
from trainsleuth.assistant.wording import notice, numbered
from trainsleuth.errors import TrainsleuthError
from trainsleuth.recorder.redaction import redact

_MOST_LISTED = 500
_MOST_SEARCHED = 5_000
_MOST_MATCHES = 200
_LONGEST_MATCH = 200


@dataclass(frozen=True)
class ChatBench(Workbench):
    files: VisibleFiles
    conversation: Conversation


class _ChatTool(Tool):
    def prepare(self, bench: Workbench) -> Work:
        assert isinstance(bench, ChatBench)
        return self.prepare_in_chat(bench)

    @abstractmethod
    def prepare_in_chat(self, bench: ChatBench) -> Work: ...


class ListFiles(_ChatTool):
    name = "list_files"
    path: str = "."

    def prepare_in_chat(self, bench: ChatBench) -> Work:
        names = list(itertools.islice(bench.files.walk(self.path), _MOST_LISTED))
        lead = notice("listed", count=len(names), noun="file", complete=len(names) < _MOST_LISTED)
        return Work(lambda: bench.results.keep(lead, "\n".join(names)))


class SearchFiles(_ChatTool):
    name = "search_files"
    text: str = Field(min_length=1)
    path: str = "."

    def prepare_in_chat(self, bench: ChatBench) -> Work:
        names = list(itertools.islice(bench.files.walk(self.path), _MOST_SEARCHED))
        lines = list(itertools.islice(self._matches(bench.files, names), _MOST_MATCHES))
        complete = len(names) < _MOST_SEARCHED and len(lines) < _MOST_MATCHES
        lead = notice("listed", count=len(lines), noun="matching line", complete=complete)
        return Work(lambda: bench.results.keep(lead, "\n".join(lines)))

    def _matches(self, files: VisibleFiles, names: list[str]) -> Iterator[str]:
        wanted = self.text.lower()
        for name in names:
            with contextlib.suppress(TrainsleuthError, OSError):
                if wanted not in (text := files.read(name)).lower():
                    continue
                # Matched again once redacted, or a key could be spelled out by searching for it.
                for number, line in enumerate(redact(text).split("\n"), 1):
                    if wanted in line.lower():
                        yield f"{name}:{number}: {line.strip()[:_LONGEST_MATCH]}"


class ReadFile(_ChatTool):
    name = "read_file"
    path: str
    first_line: int = Field(default=1, ge=1)
    last_line: int | None = Field(default=None, ge=1)

    def prepare_in_chat(self, bench: ChatBench) -> Work:
        lines = numbered(redact(bench.files.read(self.path)))
        first, last = self.first_line, min(self.last_line or len(lines), len(lines))
        if first > last:
            raise TrainsleuthError(f"no such lines: {self.path} has {len(lines)}")
        lead = notice("file_range", path=self.path, first=first, last=last, total=len(lines))
        return Work(lambda: bench.results.keep(lead, "\n".join(lines[first - 1 : last])))


class ApplyPatch(_ChatTool):
    name = "apply_patch"
    read_only = False
    path: str
    old: str
    new: str

    def prepare_in_chat(self, bench: ChatBench) -> Work:
        edit = Edit.draft(bench.files, self.path, self.old, self.new)

        def apply() -> Answer:
            edit.apply()
            bench.conversation.add(edit.patch)
            fact = f"Patched {edit.patch.path}: {self.old!r} became {self.new!r}"
            return Answer(notice("patched", path=edit.patch.path), facts=[fact])

        return Work(apply, Approval("edit", edit.diff()))


class NoteCause(_ChatTool):
    name = "note_cause"
    cause: str
    status: Literal["supported", "ruled out"]
    evidence: str

    def prepare_in_chat(self, bench: ChatBench) -> Work:
        fact = f"{self.status.capitalize()}: {self.cause} ({self.evidence})"
        return Work(lambda: Answer(notice("noted"), facts=[fact]))


FILE_TOOLS: tuple[type[Tool], ...] = (ListFiles, SearchFiles, ReadFile, ApplyPatch, NoteCause)
