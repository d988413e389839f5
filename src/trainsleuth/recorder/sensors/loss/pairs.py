"""Which pairs of embeddings a loss pulls together, and how far apart they were to begin with."""

from __future__ import annotations

import functools
from typing import Any

import torch

from ...events import Backward, Op
from ...flow import REGRESSION_LOSSES, names, source
from ...sensor import Sensor
from ...sites import Site
from ...tensors import argument, is_plain

_REDUCING = names("sum norm linalg_norm linalg_vector_norm")
_UNSIGNED = names("pow square abs")
# Mining picks far partners and near rivals on purpose.
_MINING = names("topk argmax argmin max min sort argsort nonzero")
_FEWEST_PAIRS = 8
_LAST_STEP = 8


class Pairs(Sensor):
    ops = _REDUCING | names("pairwise_distance cosine_similarity cosine_embedding_loss")

    def install(self) -> None:
        self._seen: dict[Op, dict[str, Any]] = {}

    def on_op(self, op: Op, args: Any, kwargs: dict[str, Any], result: Any) -> None:
        if self.session.step > _LAST_STEP or not (op.has_grad and is_plain(result)):
            return
        if op.name == "cosine_embedding_loss":
            labels = argument(args, kwargs, 2, "target")
            if len(args) > 1 and args[0].dim() == 2:
                distances = -torch.cosine_similarity(args[0], args[1])
                self._write(op.site, distances, labels.expand_as(distances))
        elif result.numel() >= _FEWEST_PAIRS and _is_of_pairs(op):
            sign = -1 if op.name == "cosine_similarity" else 1
            seen = self._seen[op] = {"distances": sign * result.detach().flatten()}
            self.session.on_gradient(result, functools.partial(_keep_pulls, seen, sign))

    def after_backward(self, backward: Backward) -> None:
        for op, seen in self._seen.items():
            if "pulls" in seen and _is_graded_by_kind(op):
                self._write(op.site, **seen)
        self._seen = {}

    def end_of_trace(self) -> None:
        self._seen = {}

    def _write(self, site: Site | None, distances: Any, pulls: Any) -> None:
        if self.session.due(("pairs", site)):
            distances, pulls = distances[:256].float(), pulls[:256].sign().float()
            self.session.write("pairs", site=site, distances=distances, pulls=pulls)


def _keep_pulls(seen: dict[str, Any], sign: int, gradient: Any) -> None:
    seen["pulls"] = sign * gradient.detach().flatten()


def _is_of_pairs(op: Op) -> bool:
    """It gives one distance for each row of two embeddings."""
    meeting = source(op.inputs[0], _UNSIGNED) if op.name in _REDUCING else op
    if not meeting or (op.name in _REDUCING and meeting.name != "sub"):
        return False
    is_twofold = len(meeting.parents) == 2 and all(side.has_grad for side in meeting.parents)
    shapes = meeting.input_shapes
    return is_twofold and len(shapes[0]) == 2 and shapes[0] == shapes[1] and op.shape != ()


def _is_graded_by_kind(op: Op) -> bool:
    """Under a learned head, a score to match or mining, the gradient's sign is not the label."""
    after = list(op.descendants())[1:]
    is_matched = any(
        later.name in REGRESSION_LOSSES or (later.name == "sub" and len(later.inputs) == 2)
        for later in after
    )
    before = op.ancestors(lambda earlier: not earlier.parameters)
    is_mined = any(earlier.name in _MINING for earlier in before)
    return not (is_matched or is_mined or any(later.parameters for later in after))
