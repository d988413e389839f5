"""A conversation, saved a line at a time so that a kill loses nothing. See docs/chat.md."""

import fcntl
import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from trainsleuth.assistant.providers.messages import Reply, ToolResult, UserMessage
from trainsleuth.assistant.tools.runs import new_id
from trainsleuth.assistant.wording import notice
from trainsleuth.errors import TrainsleuthError
from trainsleuth.recorder.redaction import redact
from trainsleuth.settings import STATE_FOLDER, state_folder

_FOLDER = "chats"
# Random by nature, so they would now and then look like a key.
_OPAQUE = {"signature", "encrypted_content", "extra_content", "id", "call_id"}


class Header(BaseModel):
    format: Literal[1] = 1
    system: str


class Patch(BaseModel):
    """Enough to reverse one edit, without a copy of the file or of the keys that it may hold."""

    kind: Literal["patch"] = "patch"
    path: str
    start: int
    end: int
    """Where the new text lies, in characters."""
    old: str | None
    """None for a file that the patch created."""
    digest: str
    """Of the whole file once patched."""


class Undo(BaseModel):
    """The latest patch that still stood was reversed."""

    kind: Literal["undo"] = "undo"


class Trim(BaseModel):
    """From here on, the model is sent `summary` in place of the entries before `keep_from`."""

    kind: Literal["trim"] = "trim"
    keep_from: int
    summary: str


Entry = UserMessage | Reply | ToolResult | Patch | Undo | Trim
E = TypeVar("E", bound=Entry)
_ENTRY: TypeAdapter[Entry] = TypeAdapter(Annotated[Entry, Field(discriminator="kind")])


class Conversation:
    def __init__(self, system: str, path: Path | None = None) -> None:
        """Without a path it lives in memory only."""
        self.system, self.path = system, path
        self.entries: list[Entry] = []
        self._file: IO[bytes] | None = None

    @classmethod
    def start(cls, root: Path, system: str) -> "Conversation":
        folder = state_folder(root) / _FOLDER
        folder.mkdir(0o700, exist_ok=True)
        path = folder / f"{time.strftime('%Y%m%d-%H%M%S')}-{new_id()}.jsonl"
        conversation = cls(system, path)
        conversation._file = _open_alone(path)
        conversation._write(Header(system=system))
        return conversation

    @classmethod
    def read(cls, path: Path) -> "Conversation":
        """A last line that a kill cut short is left out."""
        *lines, _ = path.read_bytes().split(b"\n")
        number = 1
        try:
            conversation = cls(Header.model_validate_json(lines[0] if lines else b"").system, path)
            for line in lines[1:]:
                number += 1
                conversation.entries.append(_ENTRY.validate_json(line))
        except ValidationError as error:
            problem = "damaged, or saved by a later trainsleuth"
            raise TrainsleuthError(f"{path}:{number}: the conversation is {problem}") from error
        return conversation

    @classmethod
    def resume(cls, path: Path) -> "Conversation":
        file = _open_alone(path)
        try:
            conversation = cls.read(path)
        except TrainsleuthError:
            file.close()
            raise
        file.truncate(path.read_bytes().rfind(b"\n") + 1)
        conversation._file = file
        conversation.answer_open_calls()
        return conversation

    def close(self) -> None:
        if self._file:
            self._file.close()
        if self._file and self.path and not self.entries:  # Or `--resume` would pick it.
            self.path.unlink(missing_ok=True)

    def add(self, entry: E) -> E:
        """Returns the entry as it is kept. All that is sent or saved passes through here."""
        fields = entry.model_dump()
        if (cleaned := _redacted(fields)) != fields:
            # A provider rejects its own items once they have been altered.
            cleaned |= {"native": []} if "native" in fields else {}
            entry = TypeAdapter(type(entry)).validate_python(cleaned)
        self.entries.append(entry)
        self._write(entry)
        return entry

    def of_kind(self, kind: type[E]) -> Iterator[E]:
        return (entry for entry in self.entries if isinstance(entry, kind))

    def answer_open_calls(self) -> None:
        """Every provider refuses a conversation in which a call has no result."""
        waiting: list[str] = []
        for entry in self.entries:
            if isinstance(entry, Reply):
                waiting = [call.id for call in entry.calls]
            elif isinstance(entry, ToolResult) and entry.call_id in waiting:
                waiting.remove(entry.call_id)
        for call_id in waiting:
            self.add(ToolResult(call_id=call_id, text=notice("interrupted"), is_error=True))

    def standing_patches(self) -> list[Patch]:
        patches = []
        for entry in self.entries:
            if isinstance(entry, Patch):
                patches.append(entry)
            elif isinstance(entry, Undo):
                del patches[-1:]
        return patches

    def _write(self, line: BaseModel) -> None:
        if self._file:
            self._file.write(line.model_dump_json().encode() + b"\n")
            self._file.flush()


def saved_conversations(root: Path) -> list[Path]:
    """The one last written to comes last."""
    paths = (root / STATE_FOLDER / _FOLDER).glob("*.jsonl")
    return sorted(paths, key=lambda path: (path.stat().st_mtime_ns, path))


def find_conversation(root: Path, name: str | None) -> Path:
    """By its id, or the latest."""
    saved = saved_conversations(root)
    matches = [path for path in saved if name in (None, path.stem)]
    if not matches:
        latest = ", ".join(path.stem for path in saved[-3:])
        problem = f"no conversation {name}; the latest are {latest}" if saved else "none is saved"
        raise TrainsleuthError(f"{root / STATE_FOLDER / _FOLDER}: {problem}")
    return matches[-1]


def _open_alone(path: Path) -> IO[bytes]:
    file = open(path, "ab", opener=lambda name, flags: os.open(name, flags, 0o600))  # noqa: SIM115
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError as error:
        file.close()
        raise TrainsleuthError(f"conversation {path.stem} is open in another chat") from error
    return file


def _redacted(value: Any) -> Any:
    if isinstance(value, str):
        return redact(value.encode(errors="replace").decode())
    if isinstance(value, list):
        return [_redacted(item) for item in value]
    if isinstance(value, dict):
        return {key: item if key in _OPAQUE else _redacted(item) for key, item in value.items()}
    return value
