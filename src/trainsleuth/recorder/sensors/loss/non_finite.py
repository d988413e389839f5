"""The first operation that makes a NaN or an infinity, forward or backward.

That step is seldom a traced one. Its autograd graph still holds the operands, and a node's distance
from the loss leads to the line that made the same node in a step that was traced. An accelerator's
loss is known only some steps later, so there the likeliest operands are held until then.
"""

from __future__ import annotations

import bisect
import functools
import math
from collections import deque
from collections.abc import Callable, Iterable
from time import perf_counter
from typing import Any, NamedTuple

import torch

from ...events import Backward
from ...flow import names
from ...rehearsal import measured
from ...sensor import Sensor
from ...sites import Site
from ...tensors import is_plain, local_part
from ..captures import Captures
from ..repeats import Batch, Repeats
from .saved import node_at, nodes_behind, operation_of, paths_to, saved_by

# Finite in the forward pass at the edge of their domain, where the derivative is not.
_STEEP = names("sqrt rsqrt pow log log2 log10 log1p acos asin atanh arccos std div truediv")
_STEEP |= names("exp expm1")
# These can drop a NaN from the loss, but the operation that made it still gives it a gradient.
_HIDING = names("nansum nanmean nan_to_num")
_MOST_HOOKS = 6
_MOST_HELD_STEPS = 8
_MOST_HELD_BYTES = 1_000_000
_MOST_HELD_BATCH_BYTES = 128_000_000
_HOOKED_STEPS = {True: 20_000, False: 200}
# After those steps, the backward pass is watched only as often as this share of the time allows.
_SHARE_OF_TIME = 0.02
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
            op.sequence
            for op in ops
            if (op.name in _STEEP and (len(op.inputs) > 1 or op.name not in ("div", "truediv")))
            or any(child.name in _HIDING for child in op.children)
        ]
        paths = paths_to(backward.loss.grad_fn, set(steep[:_MOST_HOOKS]))
        self.steep = {top - number: path for number, path in paths.items()}
        """By their distances, the paths that lead to the operations whose gradient is watched."""

    def site(self, distance: int) -> Site | None:
        return self.sites[max(0, bisect.bisect_right(self.distances, distance) - 1)]


class _Suspect(NamedTuple):
    operation: str
    site: Site | None
    saved: dict[str, Any]


class Held:
    """What is kept of a backward pass on an accelerator, until its loss has come."""

    def __init__(self, step: int, site: Site | None, batch: Batch | None) -> None:
        self.step, self.site, self.batch = step, site, batch
        self.suspects: list[_Suspect] = []


class NonFinite(Sensor):
    def install(self) -> None:
        self._layouts: dict[Any, _Layout] = {}
        self._found = False
        self.session.unsubscribe(self.every_backward)
        self._seconds_hooking = 0.0
        self._held: deque[Held] = deque()
        self._steep_nodes: list[Any] = []
        self._last_good: Batch | None = None

    def before_backward(self, backward: Backward) -> None:
        if backward.op and backward.op.sequence >= 0 and not self._found:
            layout = self._layouts[backward.site] = _Layout(backward)
            if layout.steep:
                self.session.subscribe(self.every_backward)
            loss = local_part(backward.loss)
            if not loss.is_cpu and self._held:
                self.session.sensor(Repeats).keep(loss)
                held, nodes = self._held[-1], nodes_behind(backward.loss.grad_fn)
                held.batch = held.batch or self._batch(())
                held.suspects = _affordable(_suspects(nodes, backward.loss, layout))
            elif loss.is_cpu and loss.numel() == 1 and not math.isfinite(loss.item()):
                self.session.sensor(Repeats).keep(loss)
                self.explain(backward.loss, backward.site)

    def every_backward(self, loss: Any) -> None:
        if not loss.grad_fn or self._found:
            return
        session, began = self.session, perf_counter()
        is_early = session.backwards < _HOOKED_STEPS[session.disposable]
        if not is_early and self._seconds_hooking > _SHARE_OF_TIME * session.seconds:
            return
        if layout := self._layouts.get(session.backward_site):
            top = loss.grad_fn._sequence_nr()
            for distance, path in layout.steep.items():
                node = node_at(loss.grad_fn, path)
                if node and top - node._sequence_nr() == distance:
                    where = operation_of(node), layout.site(distance)
                    node.register_hook(functools.partial(self._hook, *where))
                    self._steep_nodes += [] if loss.is_cpu else [node]
        self._seconds_hooking += perf_counter() - began

    def hold(self, loss: Any, site: Site | None) -> Held:
        session, nodes, self._steep_nodes = self.session, self._steep_nodes, []
        held = Held(session.step, site, self._batch(()))
        if nodes and (layout := self._layouts.get(site)):
            held.suspects = _affordable(_suspects(nodes, loss, layout))
        self._held.append(held)
        room = min(_MOST_HELD_STEPS, _MOST_HELD_BATCH_BYTES // max(1, session.feed.batch_bytes))
        while len(self._held) > room:
            oldest = self._held.popleft()
            oldest.batch, oldest.suspects = None, []
        return held

    def release(self, held: Held, *, is_finite: bool) -> None:
        """Its loss has come."""
        if is_finite:
            self._last_good = held.batch
        elif not self._found:
            self._write(held.suspects, held.batch, held.site, held.step, is_late=True)
        if self._held and self._held[0] is held:
            self._held.popleft()

    def explain(self, loss: Any, site: Site | None) -> None:
        """The loss is not finite."""
        if not self._found and loss.grad_fn and (layout := self._layouts.get(site)):
            suspects = _suspects(nodes_behind(loss.grad_fn), loss, layout)
            batch = self._batch(tensor for each in suspects for tensor in each.saved.values())
            self._write(suspects, batch, site, self.session.step, is_late=False)

    def _batch(self, tensors: Iterable[Any]) -> Batch | None:
        return self.session.sensor(Repeats).batch(tensors, self.session.backwards)

    def _write(
        self, suspects: list[_Suspect], batch: Batch | None, site: Any, step: int, *, is_late: bool
    ) -> None:
        session, layout, self._found = self.session, self._layouts.get(site), True
        keep, repeats = session.sensor(Captures).keep, session.sensor(Repeats)
        session.notify([keep], "non-finite", batch, with_weights=not is_late, site=site, step=step)
        common = {"step": step, "batch": batch and batch.identity()}
        for operation, made_at, saved in suspects:
            if fault := _fault_in(operation, saved):
                steep = [layout.site(each) for each in sorted(layout.steep)] if layout else []
                session.write(
                    "non-finite", operation=operation, site=made_at, steep=steep, **common, **fault
                )
                break
        if batch and is_late:
            values = repeats.non_finite_values_late(batch, self._last_good)
        else:
            values = repeats.non_finite_values(batch) if batch else []
        if values:
            session.write("non-finite-values", values=values, **common)

    def _hook(self, operation: str, site: Site | None, outgoing: Any, incoming: Any) -> None:
        began = perf_counter()
        self.session.notify([self._read_gradient], operation, site, outgoing, incoming)
        self._seconds_hooking += perf_counter() - began

    def _read_gradient(self, operation: str, site: Any, outgoing: Any, incoming: Any) -> None:
        outgoing, incoming = ([g for g in each if is_plain(g)] for each in (outgoing, incoming))
        if all(gradient.is_cpu and math.isfinite(gradient.sum()) for gradient in outgoing):
            return
        # In a backward pass off the CPU, this is not the thread whose variables hold the batch.
        batch = self._batch(()) if outgoing[0].is_cpu or not self._held else self._held[-1].batch
        where = (operation, site, self.session.step, batch, outgoing[0].is_cpu, len(outgoing))
        judge = functools.partial(self.session.notify, [self._judge_gradient], *where)
        self.session.record.transfers.read([*map(_row_sums, (*outgoing, *incoming))], judge)

    def _judge_gradient(
        self, operation: str, site: Any, step: int, batch: Any, is_now: bool, count: int, *sums: Any
    ) -> None:
        session, bad = self.session, [~each.isfinite() for each in sums]
        made = next((rows for rows in bad[:count] if rows.any()), None)
        if made is None or any(rows.any() for rows in bad[count:]):
            return
        if session.due(("steep", site), 3):
            fact = {"operation": operation, "batch": batch and batch.identity(), **_rows_of(made)}
            session.write("non-finite", origin="backward", step=step, site=site, **fact)
            keep = session.sensor(Captures).keep
            about = {"with_weights": is_now, "site": site, "step": step}
            session.notify([keep], "non-finite-gradient", batch, **about)


def _suspects(nodes: Iterable[Any], loss: Any, layout: _Layout) -> list[_Suspect]:
    """In the order in which they ran."""
    top = loss.grad_fn._sequence_nr()
    return [
        _Suspect(operation_of(node), layout.site(top - node._sequence_nr()), saved_by(node))
        for node in sorted(nodes, key=lambda node: node._sequence_nr())
    ]


def _affordable(suspects: list[_Suspect]) -> list[_Suspect]:
    """Those nearest the loss, without the weights, which the NaN will have reached by then."""
    kept: list[_Suspect] = []
    room = _MOST_HELD_BYTES
    for each in reversed(suspects):
        saved = {name: tensor for name, tensor in each.saved.items() if not _is_weight(tensor)}
        size = sum(tensor.untyped_storage().nbytes() for tensor in saved.values())
        if size <= room:
            room -= size
            saved = {name: _without_graph(tensor) for name, tensor in saved.items()}
            kept.insert(0, each._replace(saved=saved))
    return kept


def _without_graph(tensor: Any) -> Any:
    return tensor.detach().requires_grad_(tensor.requires_grad)


def _is_weight(tensor: Any) -> bool:
    return isinstance(tensor if tensor._base is None else tensor._base, torch.nn.Parameter)


def _row_sums(gradient: Any) -> Any:
    others = tuple(range(1, gradient.dim()))
    return gradient.sum(others, dtype=torch.float32) if others else gradient


def _fault_in(operation: str, saved: dict[str, Any]) -> dict[str, Any] | None:
    for name, value in saved.items():
        if name != "result" and value.is_floating_point() and value.isnan().any():
            if _is_weight(value):
                return {"origin": "weights"}
            if value.requires_grad:
                return {"origin": "upstream"}
            return {"origin": "data", "detail": name, **_rows_of(value.isnan())}
    name, is_bad, detail = _DOMAINS.get(operation, ("", bool, ""))
    if name not in saved or not (bad := is_bad(saved[name])).any():
        return None
    operands = [measured(value) for key, value in saved.items() if key in ("self", "other")]
    return {"origin": "forward", "detail": detail, "operands": operands, **_rows_of(bad)}


def _rows_of(bad: Any) -> dict[str, Any]:
    if not bad.dim():
        return {}
    rows = bad.reshape(len(bad), -1).any(1).nonzero()[:8, 0]
    return {"rows": rows.tolist(), "length": len(bad)}
