"""Which statement each line of a file belongs to, and which variables that reads and writes."""

from __future__ import annotations

import ast
import contextlib
import warnings
from collections.abc import Iterable, Iterator

Name = tuple[str, ...]
"""`self.buffer.size` is ("self", "buffer", "size"), and `cfg["lr"]` is ("cfg", '["lr"]')."""

_MOST_NAMES = 12
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_INERT = (ast.Import, ast.ImportFrom, ast.Pass, ast.Global, ast.Nonlocal, ast.Try)
_BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")


class Statement:
    """A simple statement, or the header of a compound one."""

    __slots__ = ("last_line", "line", "reads", "writes")

    def __init__(self, line: int, last_line: int) -> None:
        self.line, self.last_line = line, last_line
        self.reads: list[Name] = []
        self.writes: list[Name] = []


class SourceFile:
    def __init__(self, text: str) -> None:
        self.statements: dict[int, Statement] = {}
        """By each line that it spans."""
        self.definitions: dict[int, Statement] = {}
        """By a function's first line, which is that of its first decorator."""
        with contextlib.suppress(SyntaxError, ValueError), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            for node in ast.walk(ast.parse(text)):
                if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
                    first = min(part.lineno for part in (node, *node.decorator_list))
                    self.definitions[first] = Statement(node.lineno, node.lineno)
                elif isinstance(node, ast.stmt) and not _does_nothing(node):
                    self._add(node)

    def _add(self, node: ast.stmt) -> None:
        parts = [
            part
            for field, value in ast.iter_fields(node)
            if field not in (*_BLOCKS, "annotation")
            for part in (value if isinstance(value, list) else [value])
            if isinstance(part, ast.AST)
        ]
        ends = (getattr(n, "end_lineno", 0) for part in parts for n in ast.walk(part))
        is_compound = hasattr(node, "body") or hasattr(node, "cases")
        last = max((node.lineno, *ends)) if is_compound else node.end_lineno or node.lineno
        # Statements that share a line, as in `if done: break`, count as one.
        statement = self.statements.get(node.lineno) or Statement(node.lineno, last)
        statement.last_line = max(statement.last_line, last)
        self.statements.update(dict.fromkeys(range(node.lineno, last + 1), statement))
        names = list(_names(parts, set()))
        reads = [name for name, is_written in names if not is_written]
        writes = [name for name, is_written in names if is_written]
        if isinstance(node, ast.AugAssign):
            reads = writes + reads
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            # `rewards.append(reward)` is there to change `rewards`.
            called = _name(node.value.func)
            writes += [called[:-1]] if called and len(called) > 1 else []
        statement.reads = list(dict.fromkeys([*statement.reads, *reads]))[:_MOST_NAMES]
        statement.writes = list(dict.fromkeys([*statement.writes, *writes]))[:_MOST_NAMES]


def spelt(name: Name) -> str:
    return name[0] + "".join(part if part[0] == "[" else f".{part}" for part in name[1:])


def _does_nothing(node: ast.stmt) -> bool:
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    is_declaration = isinstance(node, ast.AnnAssign) and node.value is None
    return is_docstring or is_declaration or isinstance(node, (*_DEFINITIONS, *_INERT))


def _names(nodes: Iterable[ast.AST], hidden: set[str]) -> Iterator[tuple[Name, bool]]:
    """With whether each is written. `hidden` are those of a comprehension or a lambda."""
    for node in nodes:
        is_written = isinstance(getattr(node, "ctx", None), ast.Store)
        if name := _name(node):
            if name[0] not in hidden:
                yield name, is_written
        elif is_written and isinstance(node, ast.Subscript):
            yield from ((name, True) for name, _ in _names([node.value], hidden))
            yield from _names([node.slice], hidden)
        else:
            own = [g.target for g in getattr(node, "generators", ())]
            inner = {n.id for target in own for n in ast.walk(target) if isinstance(n, ast.Name)}
            inner |= {a.arg for a in node.args.args} if isinstance(node, ast.Lambda) else set()
            yield from _names(ast.iter_child_nodes(node), hidden | inner)


def _name(node: ast.AST) -> Name | None:
    if isinstance(node, ast.Name):
        return (node.id,)
    if isinstance(node, ast.Attribute) and (owner := _name(node.value)):
        return (*owner, node.attr)
    if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Constant):
        if isinstance(node.slice.value, str) and (owner := _name(node.value)):
            return (*owner, f'["{node.slice.value}"]')
    return None
