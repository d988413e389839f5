"""Traces some of the agent's updates, and writes each as a snapshot for `evidence/agents`."""

from __future__ import annotations

import bisect
import functools
import math
from threading import get_ident
from typing import Any

import torch

from ... import schema
from ...environments.history import History
from ...inventory import parameters_of
from ...session import Session
from ...snapshot.store import Store
from ...tensors import has_graph, is_plain
from .bootstrapping import is_td_error
from .networks import Networks
from .observations import steps_behind
from .schedule import Schedule
from .selection import Selection
from .trace import Distribution, Trace, Value
from .update_copy import UpdateCopy

_DISTRIBUTIONS = ("Bernoulli", "Beta", "Categorical", "MultivariateNormal", "Normal")
_MOST_VALUES, _MOST_VALUES_UNLESS_RL = 60_000, 3_000
_WIDEST_INPUT = 256
_UPDATES_WITH_NETWORKS = 8
# What an ordinary update costs. A larger one counts as several.
_USUAL_VALUES = 1_000


class Updates:
    def __init__(self, session: Session, history: History) -> None:
        self.session, self.history = session, history
        self.schedule = Schedule(2.0 if session.disposable else 1.0)
        self.is_tracing = self.may_bootstrap = False
        self.acts_with_graph: bool | None = None
        """Whether losses are built from the graph of the acting calls; None while unknown."""
        self.smallest_batch = math.inf
        self.entered_without_grad = False
        self.networks = Networks(session.sites, session.inventory)
        self.networks_wanted = _UPDATES_WITH_NETWORKS
        """How many more updates are written with the variables that hold networks."""
        self._trace = Trace(session.sites)
        self._store = Store(session.record, schema.UPDATE_SUFFIX)
        self._paused = self._patched = False
        self._unfinished: tuple[UpdateCopy, schema.AgentUpdate, int] | None = None
        self._forced: set[Value] = set()
        self._last_steps: dict[int, int] = {}
        """The clock at each optimizer's last step."""
        self._first_op = self._first_value = self._last_action = 0

    @property
    def is_rl(self) -> bool:
        return self.may_bootstrap or self.history.clock > 0

    @property
    def wanted(self) -> bool:
        """Whether the next update is to be traced. An acting call may be the start of it."""
        return self.schedule.wants_next(self.history.clock + bool(self.acts_with_graph))

    def new_stage(self) -> None:
        self.networks_wanted = _UPDATES_WITH_NETWORKS
        self.schedule.look_now()

    def note_call(self, module: Any) -> None:
        """A call from a new place may begin another stage, with the optimizer of the last."""
        if self.networks.note_call(module):
            self.networks_wanted = _UPDATES_WITH_NETWORKS

    def start(self) -> None:
        """Or go on, after a backward pass."""
        if self._paused or not self.is_tracing:
            self._patch_distributions()
            self.is_tracing, self._paused = True, False
            self.session.tape.follow(self._on_op)

    def stop(self) -> None:
        if self.is_tracing:
            self.is_tracing = False
            self.session.tape.follow(None)
        self._trace.clear()
        self._forced = set()
        self._first_op = self._first_value = self._last_action = 0

    def forked(self) -> None:
        self.is_tracing, self.session.tape.follower, self._unfinished = False, None, None
        self._store = Store(self.session.record, schema.UPDATE_SUFFIX)

    def on_environment_step(self) -> None:
        self.write_update()
        if self.acts_with_graph is False or self._paused:
            self.stop()
        self._last_action = len(self._trace.values)

    def on_backward(self, loss: Any) -> None:
        self.write_update()
        trace, was_wanted = self._trace, self.wanted
        value = trace.value_of(loss) if self.is_tracing else None
        self.schedule.begin_update(self.history.clock, traced=value is not None)
        if value is None or value.op is None:
            self._note_graph(is_older=was_wanted)
            return self.stop()
        self._paused = True
        self.session.tape.follow(None)
        selection = Selection(value, trace.ops[self._first_op :])
        self.schedule.spend(max(1, (len(trace.values) - self._first_value) / _USUAL_VALUES))
        if not self.is_rl:
            self.may_bootstrap = any(map(is_td_error, selection.trained))
        if self.history.clock:
            made = [each for each in selection.trained if not each.is_parameter]
            has_acted = any(each.number < self._last_action for each in made)
            self.acts_with_graph = bool(self.acts_with_graph) or has_acted
            self._note_graph(is_older=any(map(_was_made_untraced, made)))
        self._note_inputs(selection)
        if self.is_rl:
            self._copy(value, selection)
        self._first_op, self._first_value = len(trace.ops), len(trace.values)

    def on_optimizer_step(self, optimizer: Any) -> None:
        self._last_steps[id(optimizer)] = self.history.clock
        if self.is_tracing:
            self.write_update()
            self.start() if self.wanted else self.stop()

    def write_update(self) -> None:
        unfinished, self._unfinished = self._unfinished, None
        if unfinished:
            copy, update, step = unfinished
            copy.release()
            values = copy.finish()
            header = schema.Header(schema.SNAPSHOT_FORMAT, "an update", None, step, step, 0, {})
            events = [*copy.events, update]
            self._store.write(object(), header, copy.arrays.table, events, values)

    def _note_graph(self, *, is_older: bool) -> None:
        """A graph that is older than the trace may come from acting, as after pretraining."""
        if is_older and self.acts_with_graph is False and self.session.due("rl.graph", dense=1):
            self.acts_with_graph = None

    def _copy(self, loss: Value, selection: Selection) -> None:
        session, schedule, inventory = self.session, self.schedule, self.session.inventory
        copy, optimizers = UpdateCopy(loss, selection, inventory), inventory.optimizers()
        observations = copy.observations(self.history)
        trained = [p for o in optimizers for p in parameters_of(o) if p.dim() > 1]
        has_copy = copy.keep_weights(trained)
        update = schema.AgentUpdate(
            schedule.round,
            schedule.index,
            schedule.clock,
            schedule.fresh_since,
            bool(self.acts_with_graph),
            began=bisect.bisect_left([value.number for value in copy.numbers], self._first_value),
            optimizers=list(map(self._described, optimizers)),
            forced=[copy.numbers[value] for value in self._forced if value in copy.numbers],
            networks=self.networks.variables() if self.networks_wanted > 0 else [],
            **steps_behind(self.history, observations, schedule.fresh_since),
        )
        self.networks_wanted -= 1
        self._unfinished = copy, update, session.step
        copy.keep_values(observations)
        trains = next((id(v.tensor) for v in selection.trained if v.is_parameter), None)
        schedule.note_batch(update, selection.rows, trains, has_copy=has_copy)
        self.smallest_batch = min(self.smallest_batch, selection.rows)

    def _described(self, optimizer: Any) -> dict[str, Any]:
        inventory = self.session.inventory
        return {
            "parameters": [inventory.known(each).number for each in parameters_of(optimizer)],
            "steps": inventory.optimizer(optimizer).steps,
            "moved_at": self._last_steps.get(id(optimizer), -1),
            "maximises": any(group.get("maximize") for group in optimizer.param_groups),
        }

    def _note_inputs(self, selection: Selection) -> None:
        """What varies in the batches, in case this is pretraining for RL."""
        layers = (value.op for value in selection.trained if value.op and value.op.name == "linear")
        for layer in layers:
            given = layer.inputs[0]
            if not given.is_learned and is_plain(given.tensor) and len(given.shape) == 2:
                count, width = given.shape
                if count >= 8 and width <= _WIDEST_INPUT and self.session.due(("rl.inputs", width)):
                    rows = given.tensor.detach().float()
                    middle = rows.sort(dim=0).values[(count - 1) // 2]
                    varying = (rows != middle).float().mean(dim=0)
                    self.session.write("rl.inputs", rows=count, varying=varying, site=layer.site)
                return

    def _on_op(self, name: str, args: Any, kwargs: Any, result: Any) -> None:
        if self._paused:
            return
        trace = self._trace
        known = len(trace.values)
        try:
            trace.add(name, args, kwargs, result)
        except Exception as error:
            self._paused = True
            self.session.note_failure("trace of an RL update", error)
        if len(trace.values) == known:
            return
        if self.entered_without_grad:
            self._forced.update(v for v in trace.values[known:] if v.has_grad and v.op)
        if known > (_MOST_VALUES if self.is_rl else _MOST_VALUES_UNLESS_RL) or trace.is_full:
            self.schedule.spend(known / _USUAL_VALUES)
            self.acts_with_graph = False if self._last_action else self.acts_with_graph
            self.stop()

    def _patch_distributions(self) -> None:
        if not self._patched:
            self._patched = True
            for kind in _DISTRIBUTIONS:
                for method in ("log_prob", "entropy"):
                    wrap = functools.partial(self._as_one_op, kind)
                    self.session.patch(getattr(torch.distributions, kind), method, wrap)

    def _as_one_op(self, kind: str, original: Any) -> Any:
        @functools.wraps(original)
        def method(distribution: Any, *args: Any, **kwargs: Any) -> Any:
            if not self.is_tracing or self._paused or get_ident() != self.session.thread:
                return original(distribution, *args, **kwargs)
            held = {n: v for n, v in vars(distribution).items() if isinstance(v, torch.Tensor)}
            self._paused = True
            try:
                result = original(distribution, *args, **kwargs)
            finally:
                self._paused = False
            with torch._C.DisableTorchFunction():
                self._on_op(original.__name__, (Distribution(kind, held), *args), kwargs, result)
            return result

        return method


def _was_made_untraced(value: Value) -> bool:
    return value.op is None and value.tensor is not None and has_graph(value.tensor)
