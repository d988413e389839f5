"""Which statements two versions of a program share, whatever was renamed or reformatted."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from trainsleuth.evidence.diff.statements import Statement, Token, statements_in
from trainsleuth.evidence.snapshot import Site

Name = tuple[str, str]
"""A scope and an identifier in it."""

_IMPORT = re.compile(r"^\s*(?:from \S+ )?import .*", re.MULTILINE)
_WEIGHT_OF_BINDING = 3
_LEAST_LIKENESS = 0.3


@dataclass(eq=False)
class Change:
    """Neighbouring statements that differ. Either side may have none."""

    own: list[Statement]
    other: list[Statement]
    around: list[Statement]
    """On the own side, the unchanged statements just before and after, the nearer first."""
    other_site: Site | None


class Version:
    def __init__(self, sources: Mapping[str, str]) -> None:
        self.files = {path: statements_in(path, text) for path, text in sources.items()}
        self.statements = [statement for found in self.files.values() for statement in found]
        self.bound: defaultdict[str, set[str]] = defaultdict(set)
        for statement in self.statements:
            # A function's own name is bound outside it.
            is_definition = statement.tokens[0].text.endswith("FunctionDef")
            for position, token in enumerate(statement.tokens):
                is_outer = token.kind == "member" or (is_definition and position == 1)
                if token.is_bound:
                    self.bound["" if is_outer else statement.scope].add(token.text)
        self.bound[""] |= {path.rpartition("/")[2].removesuffix(".py") for path in sources}
        self.members = {t.text for s in self.statements for t in s.tokens if t.kind == "member"}

    @cached_property
    def all_bound(self) -> set[str]:
        return set().union(*self.bound.values())

    def renamable(self, statement: Statement, token: Token, other: "Version") -> Name | None:
        """None for a library's names, which stay as they are: `zero_grad` is not `backward`."""
        if token.kind == "member":
            is_own = token.text in self.all_bound and token.text not in other.members
            return (".", token.text) if is_own else None
        scope = statement.scope
        while token.kind == "variable":
            if token.text in self.bound[scope]:
                return scope, token.text
            if not scope:
                break
            scope = scope.rpartition(".")[0]
        return None


class Alignment:
    def __init__(self, own: Mapping[str, str], other: Mapping[str, str]) -> None:
        self.own, self.other = Version(own), Version(other)
        self.same: dict[Site, Site] = {}
        """By a statement's first line on the own side, that of its equal on the other."""
        self.changes: list[Change] = []
        self._imports = [sorted(_IMPORT.findall("\n".join(side.values()))) for side in (own, other)]
        self._renamed: dict[Name, Name] = {}
        files = list(self._paired_files())
        self._vote(files)
        for mine, theirs in files:
            self._align(mine, theirs)
        for change in self.changes:  # Two statements may share a line.
            for statement in change.own:
                self.same.pop(statement.site, None)

    @property
    def is_same(self) -> bool:
        return not self.changes and bool(self.same) and self._imports[0] == self._imports[1]

    def other_line(self, path: str, line: int) -> int | None:
        """Where a line of an unchanged statement stands on the other side."""
        for statement in self.own.files.get(path, ()):
            if statement.site.line <= line <= statement.last_line and statement.site in self.same:
                return self.same[statement.site].line + line - statement.site.line
        return None

    def differing_line(self, statement: Statement, change: Change) -> int:
        """In a statement of several lines, the first with a token that the other side lacks."""
        own = self._words(statement, self.own, self.other, self._renamed.get)
        theirs = [
            w for s in change.other for w in self._words(s, self.other, self.own, lambda n: n)
        ]
        steps = SequenceMatcher(None, own, theirs, autojunk=False).get_opcodes()
        first = next((start for tag, start, *_ in steps if tag != "equal" and start), 0)
        return statement.tokens[min(first, len(own) - 1)].line if theirs else statement.site.line

    def _paired_files(self) -> Iterator[tuple[list[Statement], list[Statement]]]:
        """By their paths, and the rest by their likeness."""
        left = {
            path: found for path, found in self.other.files.items() if path not in self.own.files
        }
        for path, mine in self.own.files.items():
            if path in self.other.files:
                yield mine, self.other.files[path]
                continue
            likeness = {name: self._unnamed(mine, theirs).ratio() for name, theirs in left.items()}
            best = max(likeness, key=likeness.__getitem__, default=None)
            is_found = best is not None and (likeness[best] >= _LEAST_LIKENESS or len(left) == 1)
            yield mine, left.pop(best) if best and is_found else []

    def _unnamed(
        self, mine: list[Statement], theirs: list[Statement]
    ) -> "SequenceMatcher[Hashable]":
        return self._matcher(mine, theirs, lambda _: "?", lambda _: "?")

    def _matcher(
        self,
        mine: list[Statement],
        theirs: list[Statement],
        own_name: Callable[[Name], Hashable],
        other_name: Callable[[Name], Hashable],
    ) -> "SequenceMatcher[Hashable]":
        own = [(s.depth, *self._words(s, self.own, self.other, own_name)) for s in mine]
        other = [(s.depth, *self._words(s, self.other, self.own, other_name)) for s in theirs]
        return SequenceMatcher(None, own, other, autojunk=False)

    def _words(
        self,
        statement: Statement,
        version: Version,
        other: Version,
        name: Callable[[Name], Hashable],
    ) -> list[Hashable]:
        names = ((token, version.renamable(statement, token, other)) for token in statement.tokens)
        return [name(found) if found else token.text for token, found in names]

    def _vote(self, files: list[tuple[list[Statement], list[Statement]]]) -> None:
        """A name has become the one that most often stands in its place."""
        votes: Counter[tuple[Name, Name]] = Counter()
        for mine, theirs in files:
            for a, b, count in self._unnamed(mine, theirs).get_matching_blocks():
                for own, other in zip(mine[a : a + count], theirs[b : b + count], strict=True):
                    for token, twin in zip(own.tokens, other.tokens, strict=True):
                        name = self.own.renamable(own, token, self.other)
                        if name and (new := self.other.renamable(other, twin, self.own)):
                            votes[name, new] += _WEIGHT_OF_BINDING if token.is_bound else 1
        taken = set()
        for (name, new), _ in votes.most_common():
            if name not in self._renamed and new not in taken:
                self._renamed[name] = new
                taken.add(new)

    def _align(self, mine: list[Statement], theirs: list[Statement]) -> None:
        matcher = self._matcher(
            mine, theirs, lambda name: self._renamed.get(name, name), lambda n: n
        )
        for tag, start, end, other_start, other_end in matcher.get_opcodes():
            own, other = mine[start:end], theirs[other_start:other_end]
            if tag == "equal":
                self.same.update((a.site, b.site) for a, b in zip(own, other, strict=True))
                continue
            around = [*mine[max(start - 1, 0) : start], *mine[end : end + 1]]
            # A statement that is missing belongs with the block at its own depth.
            around.sort(key=lambda near: abs(near.depth - (other or own)[0].depth))
            near = other or theirs[other_start : other_start + 1] or theirs[-1:]
            if len(own) == len(other):  # Each was rewritten by itself, and one may be harmless.
                pairs = zip(own, other, strict=True)
                self.changes += [Change([a], [b], around, b.site) for a, b in pairs]
            else:
                self.changes.append(Change(own, other, around, near[0].site if near else None))
