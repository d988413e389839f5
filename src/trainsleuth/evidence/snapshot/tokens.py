"""Which input of a model holds token ids, and which of those tokens the loss grades."""

from dataclasses import dataclass

import numpy as np

from trainsleuth.evidence.snapshot.arrays import Numbers
from trainsleuth.evidence.snapshot.graph import Node
from trainsleuth.evidence.snapshot.model_calls import ModelCall


@dataclass(frozen=True)
class Grading:
    targets: Numbers
    """Rows of ids, with -1 where nothing is graded."""
    offset: int | None
    """The target in column `j` is the input's token `j + offset`. None if they are other text."""
    is_unshifted: bool = False
    """The loss itself was seen to set each position against that position's own token."""


def token_input(each: ModelCall) -> tuple[Node, int | None] | None:
    """The input that is looked up in an embedding, and the number of rows in that table."""
    for node in each.inputs.values():
        if node.value.is_integer and len(node.shape) == 2:
            for later in node.descendants(lambda n: n.kind in ("move", "choose")):
                if later.function == "embedding":
                    return node, later.inputs[-1].shape[0]
    # The inside of a compiled model, or of a later call, is not traced.
    named = each.inputs.get("input_ids")
    return (named, None) if named and len(named.shape) == 2 else None


def grading_of(each: ModelCall, ids: Node) -> Grading | None:
    """From what the loss compares with or picks by; failing that, from the `labels` passed in."""
    batch, given = ids.shape[0], ids.value.first_rows
    found = [pair for pair in _targets(each) if pair[0].value.size % batch == 0]
    found += [(labels, None)] if (labels := each.inputs.get("labels")) else []
    for target, scored in found:
        array = target.value
        kept = array.first_rows if array.shape[:1] == (batch,) else array.values
        if kept is None or given is None or array.size <= batch:
            continue
        rows = kept.reshape(len(kept) if array.shape[0] == batch else batch, -1).astype(int)
        rows = np.where(_has_gradient(scored, rows), np.maximum(rows, -1), -1)
        offset = _offset(rows, given)
        return Grading(rows, offset, offset == 0 and scored is not None)
    return None


def _targets(each: ModelCall) -> list[tuple[Node, Node | None]]:
    """Whole numbers that meet the model's scores, each with the value that the two make."""
    found: list[tuple[Node, Node | None]] = []
    for node in each.loss.ancestors(lambda n: n.kind != "layer") if each.loss else ():
        if node.kind in ("loss", "pick") and node.has_grad:
            whole = [n for n in node.inputs[1:] if n.value.is_integer]
            found += [(n, node) for n in whole if n.source.kind != "constant"][-1:]
    return found


def _has_gradient(scored: Node | None, rows: Numbers) -> Numbers:
    """A mask or a weight of zero, however it was applied, leaves a position without gradient."""
    gradient = scored.gradient if scored else None
    if gradient and gradient.values is not None and gradient.size == rows.size:
        return np.asarray(gradient.values.reshape(rows.shape) != 0)
    # The classes are the last axis of the scores, at least before they are transposed.
    for node in scored.inputs[0].ancestors(lambda n: n.kind == "move") if scored else ():
        norms = node.gradient.row_norms if node.gradient else None
        if norms is not None and norms.size == rows.size:
            return np.asarray(norms.reshape(rows.shape) != 0)
    return np.ones(rows.shape, bool)


def _offset(targets: Numbers, given: Numbers) -> int | None:
    rows = min(len(targets), len(given))
    for offset in dict.fromkeys((1, 0, 2, max(0, given.shape[1] - targets.shape[1]))):
        width = max(0, min(targets.shape[1], given.shape[1] - offset))
        part = targets[:rows, :width]
        same = part == given[:rows, offset : offset + width]
        if (part >= 0).any() and same[part >= 0].all():
            return offset
    return None
