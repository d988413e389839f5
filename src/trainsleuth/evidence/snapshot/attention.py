"""Attention of a sequence to one of the same length, be it torch's own or written by hand."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from trainsleuth.evidence.snapshot.arrays import Array, Numbers
from trainsleuth.evidence.snapshot.graph import Node
from trainsleuth.evidence.snapshot.snapshot import Snapshot
from trainsleuth.evidence.snapshot.softmaxes import trained, trained_softmaxes
from trainsleuth.recorder.schema import Op, Value, sample_stride

_FUSED, _MULTI_HEAD = "scaled_dot_product_attention", "multi_head_attention_forward"
_MASKED_BELOW = -30


@dataclass(frozen=True)
class Attention:
    node: Node
    query_and_key: list[Node]
    length: int
    table: Array | None
    """Its weights or its mask, with queries and keys as the last two axes."""
    is_causal: bool = False

    def later_keys(self, tokens: int) -> tuple[Numbers, Numbers, Numbers]:
        """For pairs of a query and a later key: the sequence, the query, and if it sees the key.

        Of a large table, these are the pairs that its sample holds. `tokens` is the batch's size.
        """
        table, length = self.table, self.length
        if self.is_causal or not table:
            queries = np.arange(length - 1)
            return np.zeros_like(queries), queries, np.full(length - 1, not self.is_causal)
        is_whole = table.values is not None
        cells = np.arange(table.known.size) * (1 if is_whole else sample_stride(table.size))
        keys, queries = cells % length, cells // length % length
        if table.shape[-2] == 1:  # A mask of padding is the same for each query.
            queries = keys - 1
        batch = tokens // length
        is_by_sequence = len(table.shape) > 2 and table.shape[0] % batch == 0
        sequences = cells * batch // table.size if is_by_sequence else np.zeros_like(cells)
        later = (keys > queries) & (queries >= 0)
        return sequences[later], queries[later], self._is_open(table)[later]

    def _is_open(self, table: Array) -> Numbers:
        if self.node.function not in (_FUSED, _MULTI_HEAD):
            return table.known > 0
        if table.is_float:
            return table.known > _MASKED_BELOW
        return np.asarray((table.known != 0) == (self.node.function == _FUSED))


def attention_in(snapshot: Snapshot) -> list[Attention]:
    """On the way to a loss, in order."""
    return snapshot.derived(_attention_in)


def _attention_in(snapshot: Snapshot) -> list[Attention]:
    found = [*_by_hand(snapshot), *_built_in(snapshot)]
    return sorted(found, key=lambda attention: attention.node.event)


def _by_hand(snapshot: Snapshot) -> Iterator[Attention]:
    for softmax in snapshot.derived(trained_softmaxes):
        node = softmax.node
        if softmax.function == "softmax" and node.shape[2:] and node.shape[-1] == node.shape[-2]:
            if product := next((n for n in node.ancestors() if n.kind == "matmul"), None):
                yield Attention(node, product.inputs[-2:], node.shape[-1], node.value)


def _built_in(snapshot: Snapshot) -> Iterator[Attention]:
    for node in trained(snapshot, _FUSED, _MULTI_HEAD):
        assert node.op
        is_fused, (query, key) = node.function == _FUSED, node.inputs[:2]
        axis = -2 if is_fused else 0
        mask = snapshot.array(_argument(node.op, "attn_mask", 3 if is_fused else None))
        is_causal = bool(_argument(node.op, "is_causal", 5 if is_fused else None))
        if query.shape[axis] == key.shape[axis] and not (mask and len(mask.shape) < 2):
            yield Attention(node, [query, key], query.shape[axis], mask, is_causal)


def _argument(op: Op, name: str, position: int | None) -> Value:
    is_given = position is not None and position < len(op.args)
    return op.args[position or 0] if is_given else op.kwargs.get(name)
