"""The lines by which an imported library differs from its release.

A copy inside the project is compared with the release that is installed beside it. An installed
package is compared with the hashes that its installer left.
"""

from __future__ import annotations

import ast
import base64
import csv
import difflib
import functools
import glob
import hashlib
import os
import sys
from collections.abc import Iterator
from typing import Any, NamedTuple

from ...sensor import Sensor

_MOST_EDITS = 40
_LONGEST_QUOTE = 160
_INSTALL_SECONDS = 2


class _Release(NamedTuple):
    folder: str
    version: str
    record: str


class Libraries(Sensor):
    def install(self) -> None:
        self._seen: set[str] = set()
        self._edits = 0

    def first_step(self) -> None:
        self._compare_imports()

    def on_exit(self) -> None:
        self._compare_imports()

    def _compare_imports(self) -> None:
        for name, module in list(sys.modules.items()):
            file = getattr(module, "__dict__", {}).get("__file__")
            if not isinstance(file, str) or file in self._seen or not file.endswith(".py"):
                continue
            self._seen.add(file)
            package = name.partition(".")[0]
            depth = name.count(".") + 1 + file.endswith("__init__.py")
            within = os.sep.join(file.split(os.sep)[-depth:])
            release = _release_of(package) if within.startswith(package + os.sep) else None
            if release and os.path.exists(file) and self._edits < _MOST_EDITS:
                self._compare(package, file, within, release)

    def _compare(self, package: str, file: str, within: str, release: _Release) -> None:
        released = os.path.join(release.folder, within)
        about = {"package": package, "version": release.version}
        if released == os.path.abspath(file):
            is_newer = os.path.getmtime(file) > os.path.getmtime(release.record) + _INSTALL_SECONDS
            if is_newer and _hashes(release.record).get(within) not in (None, "", _hash(file)):
                self._edits += 1
                self.session.write("library_edit", path=file, **about)
        elif os.path.exists(released):
            path = self.session.sites.relative(file)
            for edit in _edits(_read(released), _read(file)):
                self._edits += 1
                self.session.write("library_edit", path=path, release=released, **about, **edit)


@functools.cache
def _installed() -> dict[str, _Release]:
    found = {}
    for folder in reversed([os.path.abspath(p) for p in sys.path if p.endswith("-packages")]):
        for record in glob.glob(os.path.join(glob.escape(folder), "*.dist-info", "RECORD")):
            stem = os.path.basename(os.path.dirname(record))[: -len(".dist-info")]
            name, _, version = stem.partition("-")
            found[name.lower()] = _Release(folder, version, record)
    return found


def _release_of(package: str) -> _Release | None:
    return _installed().get(package.lower())


@functools.cache
def _hashes(record: str) -> dict[str, str]:
    with open(record, encoding="utf-8", newline="") as file:
        return {row[0]: row[1] for row in csv.reader(file) if len(row) == 3}


def _read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def _hash(path: str) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(_read(path)).digest())
    return f"sha256={digest.decode().rstrip('=')}"


def _edits(released: bytes, copy: bytes) -> Iterator[dict[str, Any]]:
    """Each place where the code differs. Comments, docstrings and layout do not count."""
    if released == copy:
        return
    old, new = _statements(released), _statements(copy)
    matcher = difflib.SequenceMatcher(None, [s for _, s in old], [s for _, s in new], False)
    for group in matcher.get_grouped_opcodes(1):
        changes = [opcode for opcode in group if opcode[0] != "equal"]
        (_, old_start, _, start, _), (_, _, old_end, _, end) = changes[0], changes[-1]
        node = new[min(start, len(new) - 1)][0] if new else None
        if old_start < old_end and start < end:
            node = _changed_part(old[old_start][0], node)
        yield {
            "line": node.lineno if node else 1,
            "was": _quote(old[old_start:old_end]),
            "now": _quote(new[start:end]),
        }


def _changed_part(old: Any, new: Any) -> Any:
    """The first expression that differs, as a statement may run over many lines."""
    for before, after in zip(ast.iter_child_nodes(old), ast.iter_child_nodes(new)):
        if isinstance(after, (ast.expr, ast.keyword)) and ast.dump(before) != ast.dump(after):
            return _changed_part(before, after)
    return new


def _statements(source: bytes) -> list[tuple[ast.stmt, str]]:
    """Each statement and its normal form; for a block, that of its head, with its depth."""
    found = []

    def visit(node: Any, depth: int) -> None:
        for field in ("body", "handlers", "orelse", "finalbody"):
            for child in getattr(node, field, ()):
                if isinstance(child, ast.Expr) and isinstance(child.value, ast.Constant):
                    continue
                found.append((child, " " * depth + _head(child)))
                visit(child, depth + 1)

    visit(ast.parse(source), 0)
    return found


def _head(statement: Any) -> str:
    blocks = {"body", "handlers", "orelse", "finalbody"}
    fields: Any = {n: [] if n in blocks else value for n, value in ast.iter_fields(statement)}
    return ast.unparse(ast.copy_location(type(statement)(**fields), statement)).strip()


def _quote(statements: list[tuple[ast.stmt, str]]) -> str:
    return "; ".join(" ".join(text.split()) for _, text in statements)[:_LONGEST_QUOTE]
