"""Changes part of an input on the live model, and sees which outputs move that should not."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_map

from ...events import Call, Op
from ...flow import CLASS_LOSSES
from ...sensor import Sensor
from ...sites import Site
from ...tensors import argument, is_plain, tensors_in
from ..inputs.loaders import Loaders
from ..inputs.model_inputs import data_inputs
from .next_tokens import graded_on_next_token

_MOST_MODELS = 4
_MOST_OPS = 5_000
_MOST_KEPT_VALUES = 4096
_TOLERANCE = 1e-3
_SEQUENCE_LAYERS = (torch.nn.RNNBase, torch.nn.MultiheadAttention)

Part = Callable[[Any], Any]
"""Picks from a tensor what must not change, or gives None if it has no such part."""


@dataclass
class TrainingCall:
    """A training call, kept whole: only a disposable run may hold on to the user's objects."""

    module: Any
    arguments: tuple[Any, Any]
    site: Site | None
    next_token_task: Any = None


class InformationFlow(Sensor):
    ops = CLASS_LOSSES

    def install(self) -> None:
        self._losses: list[tuple[Any, Any]] = []
        """The targets of this trace's losses, each with the flags of those that are graded."""
        self._training_calls: dict[int, TrainingCall] = {}
        self._pending: list[tuple[Call, TrainingCall]] = []

    def before_forward(self, call: Call) -> None:
        session = self.session
        if call.parent or not (session.disposable and call.grad_enabled):
            return
        if len(self._pending) < _MOST_MODELS and session.due(("kept call", call.route), dense=2):
            if data_inputs(session, call.module, call.args, call.kwargs):
                copy = tree_map(_detached_copy, (call.args, call.kwargs))
                self._pending.append((call, TrainingCall(call.module, copy, call.site)))

    def on_op(self, op: Op, args: Any, kwargs: dict[str, Any], result: Any) -> None:
        target = argument(args, kwargs, 1, "target")
        is_wanted = self._pending and op.has_grad and len(self._losses) < 2 * _MOST_MODELS
        if is_wanted and is_plain(target) and not target.is_floating_point():
            graded = target != kwargs.get("ignore_index", -100)
            self._losses.append((target.clone(), graded))
            if result.dim():  # A mask on the unreduced losses shows only in the gradient.
                self.session.on_gradient(result, lambda sent: graded.logical_and_(sent != 0))

    def end_of_trace(self) -> None:
        for call, kept in self._pending:
            given = [(ids, loss) for ids in tensors_in(kept.arguments) for loss in self._losses]
            tasks = ((ids, graded_on_next_token(ids, *loss)) for ids, loss in given)
            kept.next_token_task = next((task for task in tasks if task[1] is not None), None)
            earlier = self._training_calls.get(id(kept.module))
            if call.fed_loss and (
                kept.next_token_task or not (earlier and earlier.next_token_task)
            ):
                self._training_calls.pop(id(kept.module), None)
                self._training_calls[id(kept.module)] = kept
        self._pending, self._losses = [], []
        for key in list(self._training_calls)[:-_MOST_MODELS]:
            del self._training_calls[key]

    def examine_model(self) -> None:
        for kept in self._training_calls.values():
            module = kept.module
            if isinstance(module, torch.nn.parallel.DistributedDataParallel):
                kept.module = module.module
            kept.module = getattr(kept.module, "_orig_mod", kept.module)
            about = {"name": self.session.inventory.name(module), "site": kept.site}
            try:
                self.session.write("information-flow", **about, **self._examine(kept))
            except Exception as error:  # Out of memory, or a model that cannot be rerun alone.
                reason = f"the model could not be rerun ({type(error).__name__})"
                self.session.write("information-flow", **about, skipped=reason)

    def _examine(self, kept: TrainingCall) -> dict[str, Any]:
        module = kept.module
        is_sharded = any(
            "fsdp" in type(m).__module__ or "deepspeed" in type(m).__module__
            for m in module.modules()
        )
        if is_sharded or not all(map(is_plain, module.parameters())):
            return {"skipped": "the model is sharded"}
        module.eval()
        first, second = (_outputs(module, kept.arguments) for _ in range(2))
        if not first or any(not torch.equal(a, b) for a, b in zip(first, second)):
            return {"skipped": "the same input does not give the same output in eval mode"}
        return {
            "mixing": self._mixing(kept, first[0]),
            "foresight": self._foresight(kept, first[0]),
        }

    def _mixing(self, kept: TrainingCall, output: Any) -> dict[str, Any] | None:
        inputs = [tensor for tensor in tensors_in(kept.arguments) if tensor.dim()]
        shape, size = tuple(inputs[0].shape), len(inputs[0])
        # Edges, adjacency matrices and tables of pairs tie the rows together on purpose.
        others = (*inputs, output, *kept.module.buffers())
        if size < 3 or len(output) != size or any(t.shape[1:2] == (size,) for t in others):
            return None
        if any(
            len(t) != size and not t.is_floating_point() and t.dtype != torch.bool for t in inputs
        ):
            return None
        row = size // 2

        def replace_others(tensor: Any) -> Any:
            if not (isinstance(tensor, torch.Tensor) and tensor.dim() and len(tensor) == size):
                return tensor
            rows = torch.zeros(size, dtype=torch.long, device=tensor.device)
            rows[row] = row
            return tensor[rows]

        def kept_row(tensor: Any) -> Any:
            is_batch = tensor.dim() and len(tensor) == size and size not in tensor.shape[1:]
            return tensor[row] if is_batch else None

        changed = tree_map(replace_others, kept.arguments)
        shift, inside = self._compare(kept, changed, kept_row)
        inventory = self.session.inventory
        batch_sizes = self.session.sensor(Loaders).batch_sizes
        layers = [m for m in kept.module.modules() if isinstance(m, _SEQUENCE_LAYERS)]
        time_major = next((layer for layer in layers if not layer.batch_first), None)
        return {
            "shift": shift,
            "first_at": inside and inside[0],
            "first_in": inside and inside[1],
            "input_shape": shape,
            "output_shape": tuple(output.shape),
            "output_is_constant": _shift(output[:1].expand_as(output), output) < 1e-5,
            "is_surely_batch": size in batch_sizes or bool(kept.next_token_task),
            "time_major_layer": time_major and inventory.name(time_major),
            "time_major_at": time_major and inventory.module(time_major).site,
        }

    def _foresight(self, kept: TrainingCall, output: Any) -> dict[str, Any] | None:
        if not kept.next_token_task:
            return None
        ids, graded = kept.next_token_task
        batch, length = ids.shape
        positions = graded[0, : length - 1].nonzero().flatten().tolist()
        if not positions or output.shape[:2] != ids.shape:
            return None
        position = positions[len(positions) // 2]
        other = next((token for token in ids[0].tolist() if token != ids[0, position + 1]), None)

        def replace_next(tensor: Any) -> Any:
            if _is_same(ids, tensor):
                tensor = tensor.clone()
                tensor[0, position + 1] = other
            return tensor

        def present(tensor: Any) -> Any:
            axes = [axis for axis, size in enumerate(tensor.shape) if size == length and axis]
            is_sequence = len(axes) == 1 and len(tensor) == batch
            return tensor.select(axes[0], position)[0] if is_sequence else None

        shift, inside = self._compare(
            kept,
            tree_map(replace_next, kept.arguments),
            present,
            lambda t: t[0, position],
        )
        return {
            "shift": shift,
            "position": position,
            "first_at": inside and inside[0],
            "first_in": inside and inside[1],
        }

    def _compare(
        self, kept: TrainingCall, changed: Any, part: Part, of_output: Part | None = None
    ) -> tuple[float, Any]:
        """How far the output's part moves, and the first operation whose part does."""
        traces = [_PartTrace(part, self.session.sites.here) for _ in range(2)]
        outputs = []
        for trace, call in zip(traces, (kept.arguments, changed)):
            with trace:
                outputs.append((of_output or part)(_outputs(kept.module, call)[0]))
        moved = (
            where
            for (where, before), (elsewhere, after) in zip(traces[0].parts, traces[1].parts)
            if where == elsewhere
            and before.shape == after.shape
            and _shift(before, after) > _TOLERANCE
        )
        return (_shift(*outputs) if outputs[0] is not None else 0.0), next(moved, None)


class _PartTrace(TorchFunctionMode):
    def __init__(self, part: Part, here: Callable[[], Site | None]) -> None:
        super().__init__()
        self.part, self.here = part, here
        self.parts: list[tuple[tuple[Site | None, str], Any]] = []

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = func(*args, **(kwargs or {}))
        tensor = result[0] if isinstance(result, tuple) and result else result
        if is_plain(tensor) and tensor.is_floating_point() and len(self.parts) < _MOST_OPS:
            if (part := self.part(tensor)) is not None:
                where = (self.here(), getattr(func, "__name__", "").strip("_"))
                self.parts.append((where, part.flatten()[:_MOST_KEPT_VALUES].clone()))
        return result


def _outputs(module: Any, call: tuple[Any, Any]) -> list[Any]:
    args, kwargs = tree_map(_detached_copy, call)  # The model may change its inputs in place.
    with torch._C._EnableTorchFunction():
        outputs = tensors_in(module(*args, **kwargs))
    return [tensor for tensor in outputs if tensor.dim() and tensor.is_floating_point()]


def _is_same(ids: Any, value: Any) -> bool:
    is_alike = is_plain(value) and (value.shape, value.device) == (ids.shape, ids.device)
    return is_alike and value.dtype == ids.dtype and bool(torch.equal(value, ids))


def _detached_copy(value: Any) -> Any:
    return value.detach().clone() if isinstance(value, torch.Tensor) else value


def _shift(before: Any, after: Any) -> float:
    """Relative to the values' size, and past the rounding of their type."""
    noise = 8 * torch.finfo(before.dtype).eps
    before, after = (torch.nan_to_num(t.float(), posinf=0, neginf=0) for t in (before, after))
    return max(
        0.0, float((before - after).abs().max() / before.abs().max().clamp(min=1e-30)) - noise
    )
