"""Which parameters a loss reaches, and where the graph ends for those that it does not."""

from __future__ import annotations

from typing import Any, NamedTuple

import torch

from ...events import Backward, Call, Op
from ...flow import is_escape, loses_gradient
from ...inventory import parameters_of
from ...sensor import Sensor
from ...sites import Site
from ...tensors import is_plain, stacked, thinned

_MOST_CUTS = 8


class PathEnd(NamedTuple):
    """How the gradient is lost between an op and the loss, and at which line."""

    how: str
    site: Site | None
    feeds_loss: bool = False
    in_model: bool = False


_USED = PathEnd("used", None)


class GradientPaths(Sensor):
    def install(self) -> None:
        self._called: dict[int, Call] = {}

    def after_forward(self, call: Call) -> None:
        if call.grad_enabled and call.module._parameters:
            self._called[id(call.module)] = call

    def end_of_trace(self) -> None:
        self._called = {}

    def before_backward(self, backward: Backward) -> None:
        if not self.session.sampler.detailed:
            return
        inventory = self.session.inventory
        held: dict[int, Any] = {}
        stepped: set[int] = set()
        for optimizer in inventory.optimizers():
            members = {id(p): p for p in parameters_of(optimizer) if p.requires_grad}
            held.update(members)
            stepped.update(members if inventory.optimizer(optimizer).steps else ())
        leaves = {id(leaf): leaf for leaf in backward.leaves}
        self._write_idle([leaf for key, leaf in leaves.items() if key not in stepped], backward)
        self._write_frozen(backward)
        self._write_cuts({k: p for k, p in held.items() if k not in leaves}, backward)

    def _write_idle(self, leaves: list[Any], backward: Backward) -> None:
        """Parameters that get a gradient although no optimizer has stepped them so far."""
        inventory = self.session.inventory
        idle = [p for p in leaves if is_plain(p) and isinstance(p, torch.nn.Parameter)]
        if idle:
            self.session.write(
                "idle-parameters",
                site=backward.site,
                parameters=[inventory.parameter(p).number for p in idle],
                checksums=stacked([thinned(p, 256).abs().sum() for p in idle]),
                unregistered=self._unregistered({id(p) for p in idle}),
            )

    def _unregistered(self, wanted: set[int]) -> list[int]:
        """Those used inside a module that does not list them among its own."""
        inventory, numbers = self.session.inventory, []
        for call in self._called.values():
            if call.parent and inventory.model(call.parent.module) != inventory.model(call.module):
                own = [p for p in call.module._parameters.values() if id(p) in wanted]
                numbers += [inventory.parameter(p).number for p in own]
        return numbers

    def _write_frozen(self, backward: Backward) -> None:
        if not self.session.due(("frozen", backward.site), dense=2):
            return
        inventory = self.session.inventory
        feeding = {id(op.call.module): op.call.module for op in backward.ops if op.call}
        frozen = {
            inventory.parameter(parameter).number: type(module).__name__
            for module in feeding.values()
            for parameter in module._parameters.values()
            if parameter is not None and not parameter.requires_grad
        }
        self.session.write("frozen-parameters", layers=frozen)

    def _write_cuts(self, unreached: dict[int, Any], backward: Backward) -> None:
        if not unreached or not self.session.due(("cuts", backward.site), dense=4):
            return
        inventory, ops = self.session.inventory, self.session.tape.ops
        cuts: dict[PathEnd, set[int]] = {}
        ends: dict[Op, PathEnd] = {}
        kept = self.session.tape.still_held()
        for op in reversed(ops):  # So that an op's children are settled first.
            ends[op] = end = _path_end(op, backward, ends, op in kept)
            for key in op.parameters:
                if end is not _USED and key in unreached:
                    cuts.setdefault(end, set()).add(inventory.parameter(unreached[key]).number)
        makes_tensor = any(op.name in ("tensor", "as_tensor") for op in backward.ops)
        for end, numbers in list(cuts.items())[:_MOST_CUTS]:
            self.session.write(
                "cut",
                how=end.how,
                site=end.site,
                parameters=sorted(numbers),
                feeds_loss=end.feeds_loss,
                rebuilt=end.in_model or (makes_tensor and end.how != "discarded"),
            )


def _path_end(op: Op, backward: Backward, ends: dict[Op, PathEnd], is_kept: bool) -> PathEnd:
    if op in backward.ops:
        if op.has_grad:
            later = [ends[child] for child in op.children if child in backward.ops]
            return next((end for end in later if end is not _USED), _USED)
        if op.grad_enabled:
            return PathEnd(op.name, op.site, feeds_loss=True)
        return PathEnd("no_grad", _no_grad_site(op), feeds_loss=True)
    if is_escape(op):
        return PathEnd(op.name, op.site, in_model=op.call is not None)
    later = [ends.get(child, _USED) for child in op.children]
    if escape := next((f for f in later if f is not _USED and f.how != "discarded"), None):
        return escape._replace(how=op.name, site=op.site) if loses_gradient(op) else escape
    if op.is_output or is_kept or not op.call or _USED in later:
        return _USED
    return later[0] if later else PathEnd("discarded", op.site)


def _no_grad_site(op: Op) -> Any:
    call, site = op.call, op.site
    while call and not call.grad_enabled:
        site, call = call.site, call.parent
    return site
