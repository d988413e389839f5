"""Rows of token ids as text, with the tokens that the loss grades marked."""

import itertools
from collections import Counter
from dataclasses import dataclass

from trainsleuth.evidence.snapshot.arrays import Numbers
from trainsleuth.evidence.snapshot.describe import shortened
from trainsleuth.evidence.snapshot.model_calls import ModelCall
from trainsleuth.evidence.snapshot.tokens import Grading, grading_of, token_input
from trainsleuth.evidence.snapshot.words import Vocabulary, best_for
from trainsleuth.views.moments import Moments
from trainsleuth.views.page import Page

_ENOUGH_ROWS = 8


@dataclass(frozen=True)
class TokenRows:
    ids: Numbers
    grading: Grading | None
    vocabulary: Vocabulary

    @classmethod
    def of(cls, moments: Moments, each: ModelCall) -> "TokenRows | None":
        found = token_input(each)
        if not found or (ids := found[0].value.first_rows) is None:
            return None
        grading = grading_of(each, found[0]) if each.is_trained else None
        return cls(ids, grading, best_for(moments.vocabularies, ids, found[1]))

    def marked(self, row: int) -> list[str]:
        """One text if the targets are the input's own tokens, and else the input and the target."""
        text = self.vocabulary.text
        if not self.grading or row >= len(self.grading.targets):
            return [text(self.ids[row].tolist())]
        if self.grading.offset is None:
            return [text(self.ids[row].tolist()), f"⟦{self.graded_text(row)}⟧"]
        runs = itertools.groupby(self.graded_tokens(row), key=lambda pair: pair[1])
        texts = ((text(token for token, _ in run), is_graded) for is_graded, run in runs)
        return ["".join(f"⟦{part}⟧" if is_graded else part for part, is_graded in texts)]

    def graded_tokens(self, row: int) -> list[tuple[int, bool]]:
        assert self.grading and self.grading.offset is not None
        tokens, targets = self.ids[row].tolist(), self.grading.targets[row].tolist()
        # The last target may lie beyond the input.
        tokens += [target for target in targets[len(tokens) - self.grading.offset :] if target >= 0]
        is_graded = [False] * self.grading.offset + [target >= 0 for target in targets]
        return list(zip(tokens, is_graded + [False] * len(tokens), strict=False))

    def graded_text(self, row: int) -> str:
        assert self.grading
        return self.vocabulary.text(t for t in self.grading.targets[row].tolist() if t >= 0)


def remark_on_grading(page: Page, batches: list[TokenRows | None]) -> None:
    answers: Counter[str] = Counter()
    for rows in filter(None, batches):
        count = min(len(rows.ids), len(rows.grading.targets)) if rows.grading else 0
        answers.update(rows.graded_text(row) for row in range(count))
        if rows.grading and rows.grading.is_unshifted:
            page.remark(2, "Each position is graded on the very token that it was given.")
    if (total := answers.total()) >= _ENOUGH_ROWS:
        text, count = answers.most_common(1)[0]
        what = f"the graded text is {shortened(text, 120)!r}" if text else "no token is graded"
        if count > total / 2 or (not text and count > total / 10):
            page.remark(2 + (count == total), f"In {count} of {total} training rows seen, {what}.")
