"""How closely the targets of a batch follow any single one of its inputs."""

from __future__ import annotations

from typing import Any

import torch

from ...events import Call, Op
from ...flow import LOSSES, is_model_made
from ...sensor import Sensor
from ...tensors import argument, is_plain
from .model_inputs import data_inputs

_FEWEST_ROWS = 16
_MOST_ROWS = 256
_COLUMNS = range(4, 8192)


class Leaks(Sensor):
    ops = LOSSES

    def install(self) -> None:
        self._inputs: Any = None

    def end_of_trace(self) -> None:
        self._inputs = None

    def before_forward(self, call: Call) -> None:
        session = self.session
        if call.parent or not call.grad_enabled or not session.due(("leak", call.route), dense=4):
            return
        for _, batch in data_inputs(session, call.module, call.args, call.kwargs)[:1]:
            if (
                batch.is_floating_point()
                and len(batch) >= _FEWEST_ROWS
                and batch[0].numel() in _COLUMNS
            ):
                self._inputs = batch.shape, batch[:_MOST_ROWS].flatten(1).float().clone()

    def on_op(self, op: Op, args: Any, kwargs: dict[str, Any], result: Any) -> None:
        target = argument(args, kwargs, 1, "target")
        if not (self._inputs and op.has_grad and is_plain(target) and target.dim()):
            return
        shape, inputs = self._inputs
        # An autoencoder's targets are its inputs.
        if (
            len(target) != shape[0]
            or 2 * target.numel() > shape.numel()
            or is_model_made(op.inputs[1])
        ):
            return
        first = target.reshape(len(target), -1)[:_MOST_ROWS, :1].float()
        columns, wanted = _standardised(inputs), _standardised(first)
        distances = torch.minimum((columns - wanted).std(0), (columns + wanted).std(0))
        distance, column = distances.nan_to_num(2.0).min(0)
        self.session.write(
            "nearest-input", site=op.site, shape=tuple(shape), column=column, distance=distance
        )


def _standardised(columns: Any) -> Any:
    return (columns - columns.mean(0)) / columns.std(0)
