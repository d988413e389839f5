"""One exact replacement in one file, which can be shown first and reversed later."""

import difflib
import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

from trainsleuth.assistant.atomic import write_atomically
from trainsleuth.assistant.chat.conversation import Patch
from trainsleuth.assistant.visible import VisibleFiles
from trainsleuth.errors import TrainsleuthError
from trainsleuth.recorder.redaction import REDACTED, redact


@dataclass(frozen=True)
class Edit:
    file: Path
    before: str | None
    after: str
    patch: Patch

    @classmethod
    def draft(cls, files: VisibleFiles, path: str, old: str, new: str) -> "Edit":
        file = files.resolve(path)
        if file.name.lower() == ".gitignore":
            raise TrainsleuthError(f"{path} decides what may be read, so only the user may edit it")
        if REDACTED in old or REDACTED in new:
            raise TrainsleuthError(f"{REDACTED} stands for a key: choose text that leaves it out")
        if old == new:
            raise TrainsleuthError("`old` and `new` are the same")
        if file.exists() and not old:
            raise TrainsleuthError(f"{path} exists: give the text to replace as `old`")
        before = files.read(path) if old else None
        start = 0
        if before is not None:
            if "\r\n" in before and not re.search(r"(?<!\r)\n", before):
                old, new = (re.sub(r"\r?\n", "\r\n", text) for text in (old, new))
            start = _only_place(before, old, path)
        after = new if before is None else before[:start] + new + before[start + len(old) :]
        patch = Patch(
            path=files.name(file),
            start=start,
            end=start + len(new),
            old=old or None,
            digest=_digest(after),
        )
        return cls(file, before, after, patch)

    def diff(self) -> str:
        source = "/dev/null" if self.before is None else f"a/{self.patch.path}"
        before, after = (text.split("\n") if text else [] for text in (self.before, self.after))
        lines = difflib.unified_diff(before, after, source, f"b/{self.patch.path}", lineterm="")
        return "\n".join(lines)

    def apply(self) -> None:
        now = self.file.read_bytes() if self.file.exists() else None
        if now != (None if self.before is None else _encoded(self.before)):
            raise TrainsleuthError(
                f"{self.patch.path} changed after the diff was made: read it again"
            )
        write_atomically(self.file, _encoded(self.after))


def reverse(files: VisibleFiles, patch: Patch) -> None:
    text = files.read(patch.path)
    if _digest(text) != patch.digest:
        raise TrainsleuthError(f"{patch.path} has changed since the patch, so it was left as it is")
    if patch.old is None:
        files.resolve(patch.path).unlink()
    else:
        restored = text[: patch.start] + patch.old + text[patch.end :]
        write_atomically(files.resolve(patch.path), _encoded(restored))


def _only_place(text: str, old: str, path: str) -> int:
    # Looked for in the redacted text first, or guessing at a key would tell whether it was right.
    count = text.count(old) if old in redact(text) else 0
    if count != 1:
        problem = f"occurs {count} times: add lines around it" if count else "was not found"
        raise TrainsleuthError(f"in {path}, `old` {problem}. Copy it exactly from read_file")
    return text.index(old)


def _encoded(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def _digest(text: str) -> str:
    return hashlib.sha256(_encoded(text)).hexdigest()
