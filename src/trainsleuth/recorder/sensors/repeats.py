"""Keeps a recent step's operations, and repeats them on the batch of a step that failed."""

from __future__ import annotations

from typing import Any

from ..events import Backward, Call
from ..feed import Fetched
from ..rehearsal import Rehearsal, Repeat, outline
from ..sensor import Sensor
from ..steps import OPS_AFTER_STEP
from ..tensors import is_plain, named_tensors

_MOST_VALUES = 400


class Repeats(Sensor):
    def install(self) -> None:
        self._is_due = True
        self._draft: Rehearsal | None = None
        self._draft_inputs: dict[int, dict[str, int]] = {}
        self._kept: Rehearsal | None = None
        self._inputs: dict[int, dict[str, int]] = {}
        """By the id of each model that was called: the slots of its arguments."""
        self._loss = self._step = 0

    def on_batch(self, dataset: Any, fetched: Fetched) -> None:
        session = self.session
        if self._begin():  # Fetching may have used up the trace.
            session.tape.trace(max(session.tape.ops_left, OPS_AFTER_STEP))

    def before_forward(self, call: Call) -> None:
        if not call.parent and call.grad_enabled and (self._draft or self._begin()):
            assert self._draft
            given = named_tensors((call.args, call.kwargs))
            slots = {name: self._draft.slot(tensor) for name, tensor in given}
            self._draft_inputs.setdefault(id(call.module), slots)

    def before_backward(self, backward: Backward) -> None:
        draft, loss = self._draft, backward.loss
        # A step that is not finite is no model of one that works.
        if draft and is_plain(loss) and (not loss.is_cpu or loss.isfinite().all()):
            self._kept, self._inputs = draft, self._draft_inputs
            self._loss, self._step = draft.slot(loss), self.session.step
            draft.close()
        self.end_of_trace()
        self._is_due = self.session.due("rehearsal", dense=2) or (self._is_due and not draft)

    def end_of_trace(self) -> None:
        self._draft = self.session.tape.rehearsal = None

    def stand_back(self) -> None:
        self.end_of_trace()
        self._kept = None

    def non_finite_values(self, fetched: Fetched) -> list[dict[str, Any]]:
        """The loss and the non-finite values behind it, with their operands."""
        if not (given := self._filled_from(fetched)) or not self._kept:
            return []
        repeat = self._kept.repeat(given)
        if "bad_rows" not in repeat.values.get(self._loss, {}):
            return []
        return repeat.history([self._loss], lambda slot: "bad_rows" in repeat.values[slot])

    def before_error(
        self, message: str, fetched: Fetched | None, model: Any, arguments: Any
    ) -> dict[str, Any] | None:
        """What led to an error, if the batch or else the model's arguments raise it again."""
        if not (kept := self._kept) or self.session.guards_reads:
            return None
        slots = self._inputs.get(id(model), {})
        passed = {slots[n]: t for n, t in named_tensors(arguments) if n in slots and is_plain(t)}
        for given in filter(None, (self._filled_from(fetched), passed)):
            # The program may have read a size off the batch, or may have it written in.
            resized = {
                old: new
                for slot, tensor in given.items()
                for old, new in zip(kept.outlines[slot]["shape"], tensor.shape)
                if old != new
            }
            for sizes in ({}, resized) if resized else ({},):
                repeat = kept.repeat(given, sizes)
                if repeat.error == message:
                    return self._account(kept, repeat, given)
        return None

    def _account(self, kept: Rehearsal, repeat: Repeat, given: dict[int, Any]) -> dict[str, Any]:
        assert repeat.failed
        return {
            "operation": repeat.failed.name,
            "operands": repeat.failed.inputs,
            "worked_at": self._step,
            "given": [(outline(tensor), kept.outlines[slot]) for slot, tensor in given.items()],
            "values": repeat.history(repeat.failed.inputs, lambda _: True)[:_MOST_VALUES],
        }

    def _filled_from(self, fetched: Fetched | None) -> dict[int, Any]:
        if not (self._kept and fetched) or self.session.guards_reads:
            return {}
        slots = self._kept.fields
        return {slots[name]: tensor for name, tensor in fetched.fields.items() if name in slots}

    def _begin(self) -> bool:
        session = self.session
        is_safe = not (session.guards_reads or session.compiles)
        if not (self._is_due and session.sampler.sampling and is_safe):
            return False
        self._draft = session.tape.rehearsal = Rehearsal(self._field_of)
        self._draft_inputs = {}
        return True

    def _field_of(self, tensor: Any) -> str | None:
        batches = (fetched.batch for fetched in self.session.feed.recent)
        return next((n for batch in batches for n, t in named_tensors(batch) if t is tensor), None)
