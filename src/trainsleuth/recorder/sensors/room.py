"""Gives way when an accelerator's memory is nearly full, so that the job gets all of it."""

from __future__ import annotations

from typing import Any

import torch

from ..events import Backward, Call, Step
from ..safety import RESERVE_BYTES, full_devices, too_full
from ..sensor import Sensor

_COSTLY = (
    *("before_forward", "after_forward", "before_backward", "after_backward"),
    *("before_step", "after_step", "every_training_call"),
)


class Room(Sensor):
    def before_forward(self, call: Call) -> None:
        if not call.parent:
            self._look(next(call.module.parameters(), None))

    def before_backward(self, backward: Backward) -> None:
        self._look(backward.loss)

    def after_step(self, step: Step) -> None:
        self._look(next(iter(step.parameters), None))

    def _look(self, tensor: Any) -> None:
        """None of these calls waits for the device."""
        if tensor is None or tensor.is_cpu:
            return
        device = tensor.device
        backend = getattr(torch, device.type, None)
        if hasattr(backend, "mem_get_info") and backend:
            free, total = backend.mem_get_info(device)
            # A job may have capped itself at a share of the device.
            share = getattr(backend, "get_per_process_memory_fraction", lambda _: 1)(device)
            allowed = min(free + backend.memory_reserved(device), share * total)
            if allowed - backend.memory_allocated(device) < RESERVE_BYTES:
                self._give_way(device)

    def _give_way(self, device: Any) -> None:
        """What each step's loss shows is still seen, as that takes nothing from the device."""
        session = self.session
        full_devices.add(device)
        session.guards_reads = True
        session.tape.listeners.clear()
        for event in _COSTLY:
            session.handlers[event].clear()
        raise too_full(device)
