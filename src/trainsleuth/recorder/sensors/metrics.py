"""How predictions are picked from scores: along which axis, and at which threshold."""

from __future__ import annotations

from typing import Any

from ..events import Op
from ..flow import REARRANGING, defining_site, is_model_made, names, source
from ..sensor import Sensor
from .subjects import note_subject

_SCORES = REARRANGING | names("detach data softmax log_softmax sigmoid")


class Thresholds(Sensor):
    ops = names("gt ge lt le")

    def on_op(self, op: Op, args: Any, kwargs: dict[str, Any], result: Any) -> None:
        if len(args) != 2 or type(args[1]) not in (int, float):
            return
        scores, session = source(op.inputs[0], REARRANGING | {"detach", "data"}), self.session
        if not scores:
            return
        if scores.name == "sigmoid" or (scores.parameters and args[1] == 0):
            note_subject(session, "threshold")
        elif scores.parameters and args[1] == 0.5 and session.due(("threshold", op.site), dense=2):
            made_at = defining_site(session, scores)
            session.write("half-threshold", site=op.site, made_by=scores.name, made_at=made_at)


class Picks(Sensor):
    ops = names("argmax max")

    def install(self) -> None:
        self._picks: list[Op] = []

    def on_op(self, op: Op, args: Any, kwargs: dict[str, Any], result: Any) -> None:
        shape = op.input_shapes[0] if len(op.input_shapes) == 1 else ()
        if op.call or len(shape) != 2 or shape[0] == 1 or (op.name == "max" and op.dim is None):
            return
        is_odd = shape[0] != shape[1] if op.dim in (None, 0, -2) else shape[1] == 1
        scores = source(op.inputs[0], _SCORES)
        if not (scores and scores.call):
            return
        if is_odd and is_model_made(scores):
            self._picks.append(op)
        elif not is_odd and op.dim in (1, -1):
            note_subject(self.session, "comparison")

    def end_of_trace(self) -> None:
        picks, self._picks = self._picks, []
        for op in picks:
            later = op.descendants(lambda other: other.name in REARRANGING)
            if any(other.name == "eq" for other in later) and self.session.due(
                ("pick", op.site), 2
            ):
                self.session.write("odd-pick", site=op.site, shape=op.input_shapes[0], axis=op.dim)
