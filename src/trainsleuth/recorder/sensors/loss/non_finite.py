"""The first operation that makes a NaN or an infinity, forward or backward.

That step is seldom a traced one. Its autograd graph still holds the operands, and a node's distance
from the loss leads to the line that made the same node in a step that was traced.
"""

from __future__ import annotations

import bisect
import functools
import math
from collections.abc import Callable, Iterator
from typing import Any

import torch

from ...events import Backward
from ...flow import names
from ...sensor import Sensor
from ...sites import Site
from ...tensors import is_plain, local_part

# Finite in the forward pass at the edge of their domain, where the derivative is not.
_STEEP = names("sqrt rsqrt pow log log2 log10 log1p acos asin atanh arccos std div truediv")
_MOST_HOOKS = 6
_HOOKED_STEPS = {True: 20_000, False: 200}
_DOMAINS: dict[str, tuple[str, Callable[[Any], Any], str]] = {
    "Log": ("self", lambda x: x <= 0, "zero or a negative number"),
    "Log2": ("self", lambda x: x <= 0, "zero or a negative number"),
    "Log10": ("self", lambda x: x <= 0, "zero or a negative number"),
    "Log1P": ("self", lambda x: x <= -1, "-1 or less"),
    "Acos": ("self", lambda x: x.abs() > 1, "a number beyond -1 to 1"),
    "Asin": ("self", lambda x: x.abs() > 1, "a number beyond -1 to 1"),
    "Atanh": ("self", lambda x: x.abs() >= 1, "a number at or beyond -1 or 1"),
    "Div": ("other", lambda x: x == 0, "a divisor of zero"),
    "Exp": ("result", torch.isinf, "a number so large that it overflowed"),
    "Sqrt": ("result", torch.isnan, "a negative number"),
    "Rsqrt": ("result", lambda x: ~x.isfinite(), "zero or a negative number"),
    "Pow": ("result", torch.isnan, "a negative base"),
    "Softmax": ("result", torch.isnan, "a row with no finite score, as when all of it is masked"),
    "LogSoftmax": ("result", torch.isnan, "a row with no finite score"),
    "NllLoss": ("total_weight", lambda x: x == 0, "no target that counts"),
}


class _Layout:
    """One traced graph: the line and the operation at each distance from its loss."""

    def __init__(self, backward: Backward) -> None:
        top = backward.loss.grad_fn._sequence_nr()
        ops = sorted((op for op in backward.ops if op.sequence >= 0), key=lambda op: -op.sequence)
        self.distances = [top - op.sequence for op in ops]
        self.sites = [op.site for op in ops]
        steep = [
            top - op.sequence
            for op in ops
            if op.name in _STEEP and (len(op.inputs) > 1 or op.name not in ("div", "truediv"))
        ]
        self.steep = set(steep[:_MOST_HOOKS])

    def site(self, distance: int) -> Site | None:
        return self.sites[max(0, bisect.bisect_right(self.distances, distance) - 1)]


class NonFinite(Sensor):
    def install(self) -> None:
        self._layouts: dict[Any, _Layout] = {}
        self._found = False

    def before_backward(self, backward: Backward) -> None:
        if backward.op and backward.op.sequence >= 0 and not self._found:
            self._layouts[backward.site] = _Layout(backward)
            self._examine(backward.loss, hook=False)

    def every_backward(self, loss: Any) -> None:
        if loss.is_cpu and not self._found and loss.grad_fn:
            self._examine(loss, self.session.backwards < _HOOKED_STEPS[self.session.disposable])

    def _examine(self, loss: Any, hook: bool) -> None:
        is_finite = loss.numel() != 1 or math.isfinite(local_part(loss).item())
        if is_finite and not hook:
            return
        layout = self._layouts.get(self.session.sites.here())
        if not layout:
            return
        top = loss.grad_fn._sequence_nr()
        if not is_finite:
            self._found = True
            self._search_forward(loss.grad_fn, layout, top)
        elif layout.steep:
            for node in _nodes(loss.grad_fn, top - max(layout.steep)):
                if (distance := top - node._sequence_nr()) in layout.steep:
                    hook_for = functools.partial(self._hook, node.name(), layout.site(distance))
                    node.register_hook(hook_for)

    def _search_forward(self, root: Any, layout: _Layout, top: int) -> None:
        for node in sorted(_nodes(root, 0), key=lambda node: node._sequence_nr()):
            if found := _fault_in(node):
                site = layout.site(top - node._sequence_nr())
                origin, detail = found
                operation = _operation(node.name())
                self.session.write(
                    "non-finite", origin=origin, operation=operation, detail=detail, site=site
                )
                return

    def _hook(self, name: str, site: Site | None, outgoing: Any, incoming: Any) -> None:
        self.session.notify([self._judge_gradient], name, site, outgoing, incoming)

    def _judge_gradient(self, name: str, site: Site | None, outgoing: Any, incoming: Any) -> None:
        def finite(gradients: Any) -> bool:
            return all(math.isfinite(g.sum()) for g in gradients if g is not None)

        if not finite(outgoing) and finite(incoming) and self.session.due(("steep", site), 3):
            self.session.write(
                "non-finite", origin="backward", operation=_operation(name), site=site
            )


def _nodes(root: Any, lowest: int) -> Iterator[Any]:
    nodes, seen = [root], {root}
    for node in nodes:
        yield node
        for following, _ in node.next_functions:
            is_operation = following is not None and not hasattr(following, "variable")
            if is_operation and following not in seen and following._sequence_nr() >= lowest:
                seen.add(following)
                nodes.append(following)


def _operation(node_name: str) -> str:
    return node_name.partition("Backward")[0]


def _fault_in(node: Any) -> tuple[str, str] | None:
    saved = {name[7:]: _saved(node, name) for name in dir(node) if name.startswith("_saved_")}
    saved = {name: value for name, value in saved.items() if is_plain(value)}
    for name, value in saved.items():
        if name != "result" and value.is_floating_point() and value.isnan().any():
            leaf = value if value._base is None else value._base
            if isinstance(leaf, torch.nn.Parameter):
                return "weights", ""
            return ("upstream", "") if value.requires_grad else ("data", name)
    name, is_bad, detail = _DOMAINS.get(_operation(node.name()), ("", bool, ""))
    return ("forward", detail) if name in saved and is_bad(saved[name]).any() else None


def _saved(node: Any, name: str) -> Any:
    raw = getattr(node, f"_raw{name}", None)
    if raw is None or getattr(raw, "unpack_hook", None):  # Unpacking would rerun a checkpoint.
        return None
    try:
        return getattr(node, name)
    except RuntimeError:  # Freed, or changed in place.
        return None
