"""How many weights of the models in training are frozen."""

from __future__ import annotations

import weakref
from typing import Any

from ...events import Call, Step
from ...sensor import Sensor


class Sizes(Sensor):
    def install(self) -> None:
        self._called: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()

    def after_forward(self, call: Call) -> None:
        if call.parent is None and call.grad_enabled:
            self._called[id(call.module)] = call.module

    def before_step(self, step: Step) -> None:
        models = list(self._called.values())
        self._called.clear()
        if models and self.session.due(("model-size", step.number, step.site), dense=2):
            parameters = {id(p): p for model in models for p in model.parameters()}.values()
            self.session.write(
                "model-size",
                frozen=sum(p.numel() for p in parameters if not p.requires_grad),
            )
