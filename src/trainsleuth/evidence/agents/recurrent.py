"""How an update runs a recurrent layer: which of its calls only warm up the state."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from trainsleuth.evidence.agents.algebra import formula
from trainsleuth.evidence.snapshot import Node
from trainsleuth.recorder.walk import breadth_first

_CELLS = frozenset({"lstm_cell", "gru_cell", "rnn_tanh_cell", "rnn_relu_cell"})
_RECURRENT = _CELLS | {"lstm", "gru", "rnn_tanh", "rnn_relu"}


class _Call:
    def __init__(self, first: Node) -> None:
        self.results, self.site = [first], first.site
        self.weight = first.weight
        self.state = [node for node in first.inputs[1:] if node.kind != "parameter"]
        batch_first = bool(first.op and first.op.args[-1] is True) and len(first.shape) == 3
        self.steps = 1 if first.function in _CELLS else first.shape[batch_first]
        self.rows = first.size // (self.steps * first.shape[-1])


def burn_ins(nodes: list[Node], loss: Node, forced: set[Node]) -> Iterator[dict[str, Any]]:
    """`forced` holds the results that got a gradient inside a call made under `no_grad`."""
    layers: defaultdict[tuple[Node | None, int], list[_Call]] = defaultdict(list)
    call = None
    for node in nodes:
        if node.function in _RECURRENT and node.op and node.op.outputs[0] == node.value.number:
            call = _Call(node)
            layers[call.weight, call.rows].append(call)
        elif node.function in _RECURRENT and call:
            call.results.append(node)
    if not layers:
        return
    used = set(loss.ancestors())
    # A result that reaches the loss only as the state of a later call is not itself graded.
    graded = set(breadth_first(loss, _inputs_but_state, None))
    for calls in layers.values():
        is_graded = [any(node in graded for node in call.results) for call in calls]
        if True not in is_graded:
            continue
        warming, learning = calls[: is_graded.index(True)], calls[is_graded.index(True)]
        handed = [node for state in learning.state for node in formula(state)]
        last = warming[-1].results if warming else []
        yield {
            "site": (warming[-1] if warming else learning).site,
            "learning_site": learning.site,
            "warming_steps": sum(call.steps for call in warming),
            "learning_steps": sum(
                call.steps for call, g in zip(calls, is_graded, strict=True) if g
            ),
            "handed_on": any(node in used for call in warming for node in call.results),
            "left_the_trace": any(_escapes(node) for node in last),
            "keeps_gradient": any(node in last for node in handed)
            and any(state.has_grad for state in learning.state)
            and any(node.has_grad for node in last),
            "forced": any(node in forced for call in warming for node in call.results),
        }


def _inputs_but_state(node: Node) -> list[Node]:
    return node.inputs[:1] if node.function in _RECURRENT else node.inputs


def _escapes(node: Node) -> bool:
    """It may have gone through numpy, where the trace cannot follow."""
    below = node.descendants(lambda child: child.weight is None)
    return any(child.read_out_at for child in below)
