"""Sees backward passes and optimizer steps, which are the recorder's clock."""

from __future__ import annotations

import functools
import time
from operator import methodcaller
from threading import get_ident
from typing import Any

import torch
from torch.optim.optimizer import (
    register_optimizer_step_post_hook,
    register_optimizer_step_pre_hook,
)

from .events import Backward, Step
from .forwards import Forwards
from .inventory import Inventory, parameters_of
from .recording import Recording
from .safety import has_own_kernels, is_capturing
from .tape import Tape

OPS_AFTER_STEP = 400
# With more backward passes than this and no step, each pass counts as one.
_LONGEST_ACCUMULATION = 32
_RATE = methodcaller("get", "lr")


class Steps:
    def __init__(
        self, session: Recording, tape: Tape, inventory: Inventory, forwards: Forwards
    ) -> None:
        self.session, self.tape, self.inventory, self.forwards = session, tape, inventory, forwards
        self._next_progress = 0.0
        self._stepped_in_backward = False
        self._since_step = 0
        self._in_backward = False
        self._stepping: list[tuple[Any, Step | None]] = []

    def install(self) -> None:
        self.session.patch(torch.autograd, "backward", self._wrap_backward)
        for handle in (
            register_optimizer_step_pre_hook(self._step_begins),
            register_optimizer_step_post_hook(self._step_ends),
        ):
            self.session.on_stop(handle.remove)

    def report_progress(self, *, ended: bool = False) -> None:
        session = self.session
        self._next_progress = time.monotonic() + min(max(0.5, session.seconds / 50), 300)
        session.write(
            "progress",
            backwards=session.backwards,
            optimizer_steps={info.number: info.steps for info in self.inventory.optimizer_infos()},
            evaluated=self.forwards.evaluated,
            models_called=self.forwards.models_called,
            ended=ended,
        )

    def _wrap_backward(self, original: Any) -> Any:
        session = self.session

        @functools.wraps(original)
        def backward(tensors: Any, *args: Any, **kwargs: Any) -> Any:
            # Checkpointing calls it from within itself.
            is_inner = self._in_backward or session.passing
            if is_inner or (session.may_compile and session.is_compiling) or is_capturing():
                return original(tensors, *args, **kwargs)
            loss = tensors[0] if isinstance(tensors, (list, tuple)) and tensors else tensors
            event = self._backward_begins(loss) if isinstance(loss, torch.Tensor) else None
            self._in_backward = session.passing = True
            ops_left, self.tape.ops_left = self.tape.ops_left, 0
            try:
                result = original(tensors, *args, **kwargs)
            finally:
                self._in_backward = session.passing = False
                self.tape.ops_left = ops_left
            if event:
                session.emit("after_backward", event)
            self._since_step += 1
            if self._stepped_in_backward:
                self._tick(stepped=True)
            elif self._since_step > _LONGEST_ACCUMULATION or not self.inventory.has_optimizer:
                self._tick(stepped=False)
            return result

        return backward

    def _backward_begins(self, loss: Any) -> Backward | None:
        session = self.session
        session.backwards += 1
        session.thread = get_ident()
        if session.backwards == 1:
            self.report_progress()
        session.backward_site = session.sites.here(own_frames=2)
        if type(loss) is torch.Tensor:
            session.emit_lightly("every_backward", loss)
        else:
            session.guards_reads |= has_own_kernels(loss)
            session.emit("every_backward", loss)
        if not session.sampler.sampling:
            return None
        event = Backward(loss, self.tape.maker(loss), session.sites.stack())
        for op in event.ops:
            if op.call:
                op.call.root.fed_loss = True
        session.emit("before_backward", event)
        return event

    def _step_begins(self, optimizer: Any, args: Any, kwargs: Any) -> Any:
        if self.session.may_compile and self.session.is_compiling:
            return None
        if self._stepping and self._is_nested(optimizer):
            self._stepping.append((optimizer, None))
            return None
        self._stepping = [(optimizer, None)]
        closure = kwargs.get("closure", args[1] if len(args) > 1 else None)
        if not callable(closure):
            if self.session.sampler.sampling:
                self._gradients_ready(optimizer)
            elif self.tape.is_on:
                self.tape.trace(0)
            return None

        def closure_then_look(*args: Any, **kwargs: Any) -> Any:
            loss = closure(*args, **kwargs)
            if self._stepping == [(optimizer, None)] and self.session.sampler.sampling:
                self._gradients_ready(optimizer)
            return loss

        if "closure" in kwargs:
            return args, {**kwargs, "closure": closure_then_look}
        return (args[0], closure_then_look, *args[2:]), kwargs

    def _is_nested(self, optimizer: Any) -> bool:
        """A subclass calls its parent's `step`, or a wrapper that of the optimizer inside it."""
        outer = self._stepping[0][0]
        return outer is optimizer or any(part is optimizer for part in vars(outer).values())

    def _gradients_ready(self, optimizer: Any) -> None:
        session = self.session
        self.tape.trace(0)
        number = self.inventory.optimizer(optimizer).number
        step = Step(optimizer, number, session.sites.here(), parameters_of(optimizer))
        self._stepping[0] = (optimizer, step)
        session.emit("before_step", step)

    def _step_ends(self, optimizer: Any, args: Any, kwargs: Any) -> None:
        session = self.session
        if not self._stepping or (session.may_compile and session.is_compiling):
            return
        _, step = self._stepping.pop()
        if self._stepping:
            return
        info = self.inventory.optimizer(optimizer)
        info.steps += 1
        info.last_step, info.last_rates = session.step, tuple(map(_RATE, optimizer.param_groups))
        if step:
            session.emit("after_step", step)
        if info.steps >= info.next_note:
            info.next_note = info.steps + 1 + info.steps // 8
            session.emit("some_steps", optimizer)
        if session.handlers["every_step"]:
            session.emit_lightly("every_step", optimizer)
        if info.steps == 1:
            session.sampler.notice()
            session.notify(session.handlers["first_step"] * (session.step == 1))
        # There, each parameter has its own optimizer, and together they make one step.
        if self._in_backward:
            self._stepped_in_backward = True
        else:
            self._tick(stepped=True)

    def _tick(self, *, stepped: bool) -> None:
        sampler, tape, now = self.session.sampler, self.tape, time.monotonic()
        if stepped:
            self.session.step += 1
            self._since_step, self._stepped_in_backward = 0, False
        if tape.ops or sampler.sampling:
            tape.end()
        sampler.tick(now)
        if sampler.ticks >= sampler.alarm:
            self.session.emit("at_tick")
        if sampler.sampling or tape.is_on:
            tape.trace(OPS_AFTER_STEP if sampler.sampling else 0)
        if now >= self._next_progress:
            self.report_progress()
