"""The values that a model is fed, and whether its output varies with them."""

from __future__ import annotations

from typing import Any

import torch

from ...events import Call, Op
from ...flow import is_model_made, names, source
from ...sensor import Sensor
from ...tensors import is_plain, named_tensors, tensors_in, thinned

_SCALING = names("mul rmul div truediv")
_MOST_INPUTS = 3
_MOST_FEATURES = 64
_MOST_ROWS = 256
_FEWEST_ROWS = 4


def data_inputs(session: Any, module: Any, args: Any, kwargs: Any) -> list[tuple[str, Any]]:
    """An outermost call's arguments that are data, as opposed to another module's output."""
    if next(module.parameters(), None) is None:
        return []
    found = named_tensors({**dict(enumerate(args)), **kwargs})
    return [
        (name, tensor)
        for name, tensor in found
        if is_plain(tensor)
        and tensor.dim()
        and tensor.grad_fn is None
        and not is_model_made(session.tape.maker(tensor))
    ][:_MOST_INPUTS]


class ModelInputs(Sensor):
    ops = names("linear conv1d conv2d conv3d lstm gru rnn_tanh")

    def install(self) -> None:
        self._fact: dict[str, Any] | None = None
        self._rows = 0

    def before_forward(self, call: Call) -> None:
        session = self.session
        if call.parent:
            return
        self._fact = None
        if not session.due(("batch", call.route), dense=16):
            return
        if inputs := data_inputs(session, call.module, call.args, call.kwargs):
            self._rows = len(inputs[0][1])
            self._fact = {
                "route": call.route,
                "module": session.inventory.module(call.module).number,
                "name": session.inventory.name(call.module),
                "stack": session.sites.stack(4),
                "with_gradient": call.grad_enabled,
                "training": call.module.training,
                "inputs": [{"name": name, **_described(tensor)} for name, tensor in inputs],
            }

    def on_op(self, op: Op, args: Any, kwargs: dict[str, Any], result: Any) -> None:
        """What the first layer gets matters more, since a model may normalise for itself."""
        fact = self._fact
        if fact is None or "first_layer" in fact or not op.call or not is_plain(args[0]):
            return
        is_raw = not is_model_made(op.inputs[0])
        fact["first_layer"] = _described(args[0]) if is_raw else None
        maker = source(op.inputs[0])
        if is_raw and maker and maker.name in _SCALING:
            fact["scaled_at"] = maker.site

    def after_forward(self, call: Call) -> None:
        if call.parent or self._fact is None:
            return
        fact, self._fact = self._fact, None
        outputs = [t for t in tensors_in(call.output) if is_plain(t) and t.is_floating_point()]
        per_row = [t for t in outputs if t.dim() and len(t) == self._rows >= _FEWEST_ROWS]
        spread = _spread_over_rows(per_row[0]) if per_row else None
        self.session.write("batch", output_spread=spread, **fact)


def _described(tensor: Any) -> dict[str, Any]:
    values = thinned(tensor, 16384)
    low, high = torch.aminmax(values)
    facts = {
        "shape": tuple(tensor.shape),
        "is_float": tensor.is_floating_point(),
        "low": low,
        "high": high,
        "mean": values.mean(),
        "spread": values.std(correction=0),
        "row_spread": _spread_over_rows(tensor),
    }
    if tensor.is_floating_point() and tensor.dim() > 1:
        # Images keep their channels first; of a sequence's two axes, features are the shorter.
        first = tensor.dim() > 3 or (tensor.dim() == 3 and tensor.shape[1] < tensor.shape[2])
        columns = tensor[:_MOST_ROWS].movedim(1 if first else -1, 0)
        if len(columns) <= _MOST_FEATURES:
            columns = columns.flatten(1)
            columns = columns[:, :: columns.shape[1] // 4096 | 1].float()
            facts["feature_spreads"], facts["feature_means"] = torch.std_mean(
                columns, 1, correction=0
            )
    return facts


def _spread_over_rows(tensor: Any) -> Any:
    """The largest difference between samples, relative to the values' size."""
    rows = tensor[:: len(tensor) // 16 | 1]
    rows = rows.reshape(len(rows), -1)
    rows = rows[:, :: rows.shape[1] // 4096 | 1].float()
    return (rows - rows[0]).abs().max() / rows.abs().max().clamp(min=1e-30)
