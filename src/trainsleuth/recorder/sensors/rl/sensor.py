"""Wires the environments' taps and the networks' calls to the watchers of acting and of updates."""

from __future__ import annotations

import functools
import os
from threading import get_ident
from typing import Any

import torch

from ...environments.monitor import Monitor
from ...environments.protocol import Outcome, read_step
from ...environments.taps import Taps
from ...sensor import Sensor
from ...session import Session
from ...sites import Site
from ...tensors import is_plain, tensors_in
from .acting import Acting
from .environment_copy import EnvironmentCopy
from .updates import Updates

_FAMILIES = (
    ("gymnasium.core", "Env"),
    ("gymnasium.vector.vector_env", "VectorEnv"),
    ("gym.core", "Env"),
    ("stable_baselines3.common.vec_env.base_vec_env", "VecEnv"),
)
_RECURRENT = (torch.nn.RNNBase, torch.nn.RNNCellBase)
# Tracing would take these off their fused path, and change their numbers.
_FUSED = (
    torch.nn.MultiheadAttention,
    torch.nn.TransformerEncoder,
    torch.nn.TransformerEncoderLayer,
)
_UPDATES_TO_TELL = 4
_LARGEST_UNKNOWN_MODEL = 5_000_000
_FIRST_STEPS, _WINDOW, _FIRST_EPISODES, _RECURRENT_STEPS = 128, 24, 12, 3_000


class Reinforcement(Sensor):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.monitor = Monitor(session.sites, session.write)
        self.monitor.on_end = functools.partial(session.emit, "on_episode_end")
        self.acting = Acting(self.monitor.history, session.write)
        self.updates = Updates(session, self.monitor.history)
        self.environment_copy = EnvironmentCopy(session)
        self._taps = Taps(
            self._made, self._reset, self.monitor.note_fractions, self._step, self._failed
        )
        self._original = torch.nn.Module._call_impl
        self._spying = self._patched = self._inside = self._armed = False
        self._updates_left = 0
        """Before an environment is seen: how many more updates may show that this is RL."""
        self._watching = True
        self._is_settled = False
        """No update has run since the last environment step, so the schedule is unchanged."""
        self._noisy_kinds: dict[type, bool] = {}
        self._calls = self._next_window = 0
        self._window_left = _FIRST_STEPS

    def install(self) -> None:
        session = self.session
        for module, name in _FAMILIES:
            session.when_imported(module, lambda m, n=name: self._taps.tap_family(getattr(m, n)))  # type: ignore[misc]
        session.after(torch.optim.Optimizer, "__init__", self._optimizer_made)
        session.on_stop(self._taps.remove)
        session.on_stop(lambda: self._spy(False))
        os.register_at_fork(before=self._find_environments, after_in_child=self._forked)

    def before_forward(self, call: Any) -> None:
        if not call.parent and self.session.due("rl.classes", 3):
            self._find_environments()

    def every_backward(self, loss: Any) -> None:
        if self._spying:
            self.session.notify([self._update_begins], loss)
        else:
            self.session.unsubscribe(self.every_backward)

    def every_step(self, optimizer: Any) -> None:
        if self._spying:
            self.session.notify([self._update_ends], optimizer)
        else:
            self.session.unsubscribe(self.every_step)

    def _update_begins(self, loss: Any) -> None:
        self._is_settled = False
        self.monitor.catch_up()
        self.acting.forget()
        if latest := self.monitor.latest:
            latest.followed += 1
            self.monitor.latest = None
        self.updates.on_backward(loss)
        self._armed = self.updates.wanted
        self._updates_left -= 1
        self._spy(self._updates_left > 0 or self.updates.is_rl)

    def _update_ends(self, optimizer: Any) -> None:
        self.monitor.catch_up()
        self.updates.on_optimizer_step(optimizer)
        self._armed = self.updates.wanted
        self._spy(True)

    def stand_back(self) -> None:
        self._spy(False)

    def on_exit(self) -> None:
        self.monitor.catch_up()
        self.updates.write_update()
        self.acting.report()
        self.monitor.report()

    def examine_model(self) -> None:
        self.environment_copy.audit(self.monitor)

    def _optimizer_made(self, *_: Any, **__: Any) -> None:
        self._find_environments()
        self._updates_left, self._is_settled = _UPDATES_TO_TELL, False
        self.updates.new_stage()
        self._armed = True
        self._spy(True)

    def _find_environments(self) -> None:
        if self.session.active:
            self._taps.tap_project(self.session.sites, (torch.nn.Module, torch.optim.Optimizer))

    def _forked(self) -> None:
        self.updates.forked()
        self.monitor.forget()

    def _failed(self, error: Exception) -> None:
        self.session.note_failure("watch on an environment", error)

    def _made(self, env: Any) -> None:
        frames = (f for f in self.session.sites.frames() if f[1].f_code.co_name != "__init__")
        path, frame = next(frames, ("", None))
        self.monitor.made[id(env)] = Site(path, frame.f_lineno) if frame else None

    def _reset(self, env: Any, seed: Any, result: Any) -> None:
        self.monitor.reset(env, seed, result)
        self.acting.on_reset()
        self.environment_copy.consider(env)
        self._window_left += self.session.due("rl.resets", _FIRST_EPISODES)
        self._watching |= self._window_left > 0
        self._spy(True)

    def _step(self, env: Any, action: Any, result: Any, ends: list[Outcome]) -> bool:
        is_training_thread = get_ident() == self.session.thread
        is_idle = is_training_thread and not (self._watching or self.updates.is_tracing)
        is_routine = is_idle and self._is_settled and self._calls + 1 < self._next_window
        if is_routine and not ends and self.monitor.defer(env, action, result):
            self._calls += 1
            return True
        if not (outcome := read_step(result)):
            return False
        if is_idle or not is_training_thread:
            self.monitor.step(env, action, outcome, ends)
        else:
            with torch._C.DisableTorchFunction():
                watcher = self.acting.on_action if self._watching and self._spying else None
                self.monitor.step(env, action, outcome, ends, watcher)
            if self.updates.is_tracing:
                self.session.notify([self.updates.on_environment_step])
        profile = self.monitor.latest
        if is_routine and profile is not None and profile.steps > _WINDOW:
            self._calls += 1
        elif is_training_thread:
            self._armed = self.updates.wanted
            self._move_window()
            self._spy(True)
            self._is_settled = True
        return True

    def _move_window(self) -> None:
        """The agent's choices are watched at first, and then in ever rarer short windows."""
        self._calls += 1
        self._window_left = max(0, self._window_left - 1)
        profile, acting = self.monitor.latest, self.acting
        if self._calls >= self._next_window:
            self._next_window = self._calls + max(96, self._calls // 12)
            self._window_left += _WINDOW
            acting.report()
        elif profile and profile.steps <= _WINDOW:
            self._window_left = max(self._window_left, _WINDOW)
        elif self._calls in (32, 64):
            acting.report()
        is_needed = acting.preprocesses or (acting.is_recurrent and self._calls < _RECURRENT_STEPS)
        was_watching, self._watching = self._watching, self._window_left > 0 or is_needed
        if was_watching and not self._watching:
            acting.forget()

    def _spy(self, on: bool) -> None:
        """Module calls pass through here only while there may be something to see."""
        on = on and not self.session.compiles and self.session.active
        if self._spying and not on:
            self.updates.stop()
        elif on and not self._spying:
            self.session.subscribe(self.every_backward)
            self.session.subscribe(self.every_step)
        self._spying = on
        is_needed = on and (self._watching or self._armed or self.updates.is_tracing)
        if is_needed != self._patched:
            self._patched = is_needed
            torch.nn.Module._call_impl = self._spy_on_calls() if is_needed else self._original

    def _spy_on_calls(self) -> Any:
        original = self._original

        def _call_impl(module: Any, /, *args: Any, **kwargs: Any) -> Any:
            is_idle = not (self._watching or self.updates.is_tracing)
            if (is_idle and self._inside) or get_ident() != self.session.thread:
                return original(module, *args, **kwargs)
            if self._inside:
                return self._call_layer(module, args, kwargs)
            if not (is_idle and self._only_acts(args)):
                inputs = args, kwargs
                self.session.notify([self._network_called], module, inputs, torch.is_grad_enabled())
            return self._call_network(module, args, kwargs)

        return _call_impl

    def _only_acts(self, args: Any) -> bool:
        if torch.is_grad_enabled() or not (args and type(args[0]) is torch.Tensor):
            return False
        return self.monitor.has_streams and _rows(args[0]) in (1, self.monitor.lanes)

    def _call_network(self, module: Any, args: Any, kwargs: Any) -> Any:
        self._inside = True
        try:
            output = self._call_layer(module, args, kwargs)
        finally:
            self._inside = self.updates.entered_without_grad = False
        if self._watching:
            self.session.notify([self.acting.after_call], output)
        return output

    def _call_layer(self, module: Any, args: Any, kwargs: Any) -> Any:
        if self.updates.is_tracing and not module.training and isinstance(module, _FUSED):
            self.updates.stop()
        output = self._original(module, *args, **kwargs)
        if self._watching and (isinstance(module, _RECURRENT) or self._is_noisy(module)):
            site = self.session.sites.here()
            self.session.notify([self.acting.layer_ran], module, args, kwargs, output, site)
        return output

    def _is_noisy(self, module: Any) -> bool:
        """A noisy layer holds a second matrix in the shape of its weight, for the deviation."""
        if type(module) not in self._noisy_kinds:
            held = (*module._parameters.values(), *module._buffers.values())
            shapes = [t.shape for t in held if is_plain(t) and t.dim() == 2]
            self._noisy_kinds[type(module)] = len(set(shapes)) < len(shapes)
        return self._noisy_kinds[type(module)]

    def _network_called(self, module: Any, inputs: Any, grad_enabled: bool) -> None:
        updates = self.updates
        updates.entered_without_grad = not grad_enabled
        if watches_acting := self._watching and self.monitor.has_streams:
            self.acting.before_call(module, inputs, self.session.sites.here())
        if updates.is_tracing:
            updates.start()
        elif self._armed:
            tensor = next(iter(tensors_in(inputs)), None)
            rows = 1 if tensor is None else _rows(tensor)
            is_acting = self.monitor.has_streams and rows in (1, self.monitor.lanes)
            may_learn = updates.acts_with_graph is not False or updates.smallest_batch <= rows
            if (grad_enabled and may_learn) or not is_acting:
                if updates.is_rl or _size(module) <= _LARGEST_UNKNOWN_MODEL:
                    updates.start()
        if watches_acting or updates.is_tracing or updates.networks_wanted > 0:
            updates.note_call(module)


def _rows(tensor: Any) -> int:
    return int(tensor.size(0)) if tensor.dim() > 1 else 1


def _size(module: Any) -> int:
    return sum(parameter.numel() for parameter in module.parameters())
