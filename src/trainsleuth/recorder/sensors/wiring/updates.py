"""What each optimizer holds, and what a step does to it."""

from __future__ import annotations

from typing import Any

import torch

from ...events import Step
from ...inventory import parameters_of
from ...sensor import Sensor
from ...tensors import local_part, norm, stacked, thinned

_SETTINGS = ("lr", "weight_decay", "momentum", "eps", "maximize")


class Updates(Sensor):
    def install(self) -> None:
        self._before: list[tuple[Any, Any, Any]] = []
        self._described: dict[int, tuple[int, ...]] = {}

    def before_backward(self, backward: Any) -> None:
        for optimizer in self.session.inventory.optimizers():
            self._describe(optimizer)

    def before_step(self, step: Step) -> None:
        self._describe(step.optimizer)
        self._before = [
            (parameter, thinned(parameter), parameter.grad)
            for parameter in step.parameters
            if self.session.sampler.detailed
            and parameter.grad is not None
            and local_part(parameter).numel()
            and not parameter.is_complex()
        ]
        self._gradient_norms = stacked([norm(grad) for _, _, grad in self._before])
        # A gradient scaler leaves it to a fused optimizer to unscale the gradients.
        factor = getattr(step.optimizer, "grad_scale", None)
        if self._before and isinstance(factor, torch.Tensor):
            self._gradient_norms = self._gradient_norms / factor.to(self._gradient_norms.device)

    def after_step(self, step: Step) -> None:
        before, self._before = self._before, []
        if not self.session.sampler.detailed:
            return
        inventory, rows = self.session.inventory, []
        for parameter, old, grad in before:
            change = thinned(parameter) - old
            pushed = change != 0 if grad.is_sparse else thinned(grad) != 0
            sums = torch.stack([old * old, change * change, pushed, pushed & (change == 0)])
            rows.append(sums.mean(1))
        self.session.write(
            "update",
            optimizer=step.number,
            site=step.site,
            rate=max(float(group.get("lr") or 0) for group in step.optimizer.param_groups),
            parameters=[inventory.parameter(parameter).number for parameter, _, _ in before],
            gradient_norms=self._gradient_norms,
            means=stacked(rows),
        )

    def _describe(self, optimizer: Any) -> None:
        inventory = self.session.inventory
        info, held = inventory.optimizer(optimizer), parameters_of(optimizer)
        trainable = [inventory.parameter(p).number for p in held if p.requires_grad]
        if self._described.get(info.number) == tuple(trainable):
            return
        if not self.session.due(("optimizer", info.site), dense=32):
            return
        self._described[info.number] = tuple(trainable)
        groups = [
            {name: float(group[name]) for name in _SETTINGS if _is_number(group.get(name))}
            | {"parameters": [inventory.parameter(p).number for p in group["params"]]}
            for group in optimizer.param_groups
        ]
        self.session.write(
            "optimizer",
            number=info.number,
            name=type(optimizer).__name__,
            site=info.site,
            groups=groups,
            trainable=trainable,
        )


def _is_number(value: Any) -> bool:
    return isinstance(value, (int, float, torch.Tensor))
