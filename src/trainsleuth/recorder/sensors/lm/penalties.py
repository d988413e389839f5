"""Finds the passes whose log-probabilities are compared with another's in a KL penalty."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterator

from ...events import Backward, Op
from ...operations import spellings

_SUMS = spellings("add", "sub", "rsub")
_DECISIONS = spellings("multinomial", "argmax", "lt", "le", "gt", "ge", "eq", "ne")
_NEAR = 32  # Operations between a model's output and its log-probabilities.


def penalised(backward: Backward, outputs: Collection[Op]) -> Iterator[tuple[Op, str]]:
    """Each of the models' `outputs` that is in one, and whether in the "reward" or the "loss".

    The old policy reaches a loss only through the ratio `exp(new - old)`. A reference reaches it
    directly, as in `score - beta * (old - reference)` or in `exp(d) - d - 1`.
    """
    if backward.op is None or len(outputs) < 2:
        return

    def sources(op: Op) -> set[Op]:
        near = op.ancestors(lambda above: above not in outputs and above.name not in _DECISIONS)
        return {op} if op in outputs else {o for o in itertools.islice(near, _NEAR) if o in outputs}

    in_exp = {s for op in backward.ops if op.name == "exp" and not op.call for s in sources(op)}
    for op in backward.op.ancestors(lambda op: op.name != "exp" and op.name not in _DECISIONS):
        if op.name not in _SUMS or op.call or len(op.parents) != 2:
            continue
        first, second = map(sources, op.parents)
        if len(first) == len(second) == 1 and first != second:
            for output in first | second:
                if not op.has_grad or output in in_exp:
                    yield output, "loss" if op.has_grad else "reward"
