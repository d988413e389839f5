"""Decides when a snapshot opens and closes.

One covers the set-up. Then there is one for each of the first two steps, and for steps 4, 8, 16
and so on. Anything else that the program does (an evaluation, a save, the end of an episode) opens
one the first time, and again whenever the run has become twice as old. For a while between them,
the tracer only looks out for lines that have not run before.
"""

from __future__ import annotations

import functools
import math
import multiprocessing
import os
import sys
from collections import Counter
from collections.abc import Hashable
from threading import get_ident
from types import FrameType, ModuleType
from typing import Any

import torch
from torch.utils.data import DataLoader, get_worker_info
from torch.utils.data.dataloader import _DatasetKind

from .. import SNAPSHOT_STEPS_VARIABLE, schema
from ..events import Backward, Call, Step
from ..feed import Fetched
from ..record import launched_rank
from ..redaction import redact
from ..sensor import Sensor
from ..sites import Site
from ..steps import OPS_AFTER_STEP
from .adapters import add_batch, follow_transformers
from .lines import Activation, LineTracer
from .snapshot import CALLS_PER_ROUTE, Snapshot
from .statements import Statement
from .store import Store
from .vocabularies import Vocabularies

_RUNS_PER_STATEMENT = 3
_MOST_KEYS = 200
_LONGEST_SOURCE = 300_000
# An event is a call or a line, and costs a few microseconds.
_EVENTS_IN_SET_UP = 4_000_000
_EVENTS_IN_SNAPSHOT = 300_000
_EVENTS_TO_SCOUT = {True: 3_000_000, False: 200_000}
_LONGEST_TURN = 4


class Snapshots(Sensor):
    def install(self) -> None:
        session = self.session
        self.snapshot: Snapshot | None = None
        self.lines = LineTracer(session, self._move, self._keep_source)
        self._vocabularies, self._store = Vocabularies(session.sites), Store(session.record)
        self._seen: set[Statement] = set()
        self._runs: Counter[Statement] = Counter()
        self._sources: dict[str, str] = {}
        self._due: dict[Hashable, int] = {}
        """The tick from which each kind of happening is worth a snapshot again."""
        self._opened: tuple[Hashable, str, Site | None, int] = ("", "", None, 1)
        self._last_tick = self._stage_start = 0
        self._next_step = 1
        asked = session.environ.get(SNAPSHOT_STEPS_VARIABLE)
        self._asked = {int(step) - 1 for step in (asked or "").split(",") if step}
        self._scouting = self._to_scout = _EVENTS_TO_SCOUT[session.disposable] * (asked is None)
        self._modules_seen = 0
        self._forked_in_snapshot = False
        self._is_off = False
        self.lines.install()
        session.withdrawal.pause = self.lines.pause
        self._listen()
        self._open("set-up", "set-up", 0)
        self.lines.wake(_EVENTS_IN_SET_UP if self.snapshot else 0)

    def happened(self, reason: str, key: Hashable = None) -> None:
        """Open a snapshot, unless there is a recent one of the same thing."""
        if self._is_off or get_ident() != self.session.thread or self._is_setting_up:
            return
        key, ticks = (reason, key), self.session.sampler.ticks
        is_new = key not in self._due
        if is_new and len(self._due) >= _MOST_KEYS:
            return
        if not self.snapshot and ticks >= self._due.get(key, 0):
            self._open(key, reason, ticks)
        elif self.snapshot and is_new:
            self._count_afresh()
        if self.snapshot:
            self._due[key] = 2 * ticks + 1
            if reason == "evaluation" and not self.session.tracing:  # How its inputs are prepared.
                self.session.tape.trace(OPS_AFTER_STEP * (self._opened[0] == key or is_new))

    def on_route(self, module: Any, route: Hashable) -> None:
        if next(module.parameters(), None) is None:
            return
        if self._is_setting_up:
            self._close()
            self._open("step", "step", 0)
            self.lines.wake(_EVENTS_IN_SET_UP // 2)
        self.happened("a call of a model", route)

    def on_batch(self, dataset: Any, fetched: Fetched) -> None:
        if self.snapshot:
            add_batch(self.snapshot, dataset, fetched)

    def on_pass_end(self) -> None:
        self._called("the end of a pass over data")

    def on_episode_end(self, end: int) -> None:
        self.happened("the end of an episode", (end, *self.session.sites.stack(2)))

    def at_tick(self) -> None:
        session, ticks = self.session, self.session.sampler.ticks
        if self.snapshot and ticks > self._last_tick:
            self._close()
        if ticks >= self._next_step and not (self.snapshot or self._is_off):
            age = max(1, ticks - self._stage_start)
            self._next_step = self._stage_start + 2 * age + 1
            self._open("step", "step", ticks + self._turn() - 1)
            session.sampler.open(self._turn(), extra=True)
        if ticks in self._asked and not (self.snapshot or self._is_off):
            self._open("step", "step", ticks)
            session.sampler.open(1, extra=True)
        if not self.snapshot:
            self._scout()
        is_busy = self.snapshot or self.lines.is_on or ticks < max(self._asked, default=0)
        session.sampler.alarm = 0 if is_busy else math.inf if self._is_off else self._next_step

    def before_forward(self, call: Call) -> None:
        if self.snapshot:
            self.snapshot.before_forward(call)
            if not call.parent and self.lines.finds_lines:
                self.lines.wake()

    def after_forward(self, call: Call) -> None:
        if self.snapshot:
            self.snapshot.after_forward(call)

    def before_backward(self, backward: Backward) -> None:
        if self.snapshot:
            self.snapshot.before_backward(backward)

    def before_step(self, step: Step) -> None:
        if self.snapshot:
            self.snapshot.before_step(step)

    def after_step(self, step: Step) -> None:
        if self.snapshot:
            self.snapshot.after_step(step)

    def stand_back(self) -> None:
        if self.snapshot:
            self.snapshot.arrays.forget_tensors()

    def on_exit(self) -> None:
        if self.snapshot:
            self._close()

    def _listen(self) -> None:
        session, Module = self.session, torch.nn.Module
        os.register_at_fork(after_in_child=self._forked)
        session.after(torch.optim.Optimizer, "__init__", self._optimizer_made)
        session.after(_DatasetKind, "create_fetcher", self._fetcher_made)
        for owner, name, reason in (
            (Module, "__init__", "a new model"),
            (Module, "__setstate__", "a copied model"),
            (Module, "eval", "evaluation"),
            (Module, "load_state_dict", "loading"),
            (torch, "load", "loading"),
            (torch, "save", "saving"),
            (DataLoader, "__iter__", "a pass over data"),
        ):
            session.before(owner, name, functools.partial(self._called, reason))
        follow_transformers(session, lambda: self.snapshot, self._vocabularies)

    def _called(self, reason: str, /, *_: Any, **__: Any) -> None:
        if self.session.handling == 1:  # Not a call of the recorder's own.
            stack = self.session.sites.stack(16)
            # Each layer of a model is made on a line of its own.
            self.happened(reason, tuple(stack[-2:] if reason.endswith("model") else stack[:3]))
            self.lines.wake()
            if self.snapshot and self.snapshot.is_wanted((reason, *stack[:1]), CALLS_PER_ROUTE):
                self.snapshot.add(schema.Occasion(reason))

    def _fetcher_made(self, fetcher: Any, /, *_: Any, **__: Any) -> None:
        """A loader's first worker shows its first batch, if it was forked during a snapshot."""
        if worker := get_worker_info():
            self.snapshot, self._is_off = None, True
            self.lines.stop()
            if worker.id == 0 and self._forked_in_snapshot:
                self._forked_in_snapshot = False
                fetcher.fetch = functools.partial(self._fetch_in_snapshot, fetcher)

    def _fetch_in_snapshot(self, fetcher: Any, indices: Any) -> Any:
        del fetcher.fetch
        self.session.notify([self._open], "worker", "a loader's worker", 0)
        try:
            return fetcher.fetch(indices)
        finally:
            self.session.notify([self.on_exit])

    def _optimizer_made(self, *_: Any, **__: Any) -> None:
        """A later stage of training is followed as closely as the first."""
        ticks = self.session.sampler.ticks
        if ticks and self.session.due("stages", dense=4):
            self._stage_start, self._next_step = ticks, ticks + 1
            self._scouting = self._to_scout
            self.happened("a new stage", ticks)

    @property
    def _is_setting_up(self) -> bool:
        return bool(self.snapshot) and self._opened[1] == "set-up"

    @property
    def _step(self) -> int:
        session = self.session
        return session.step if session.inventory.has_optimizer else session.sampler.ticks + 1

    def _turn(self) -> int:
        """A GAN or an actor and its critic take a step each."""
        stepping = sum(info.steps > 0 for info in self.session.inventory.optimizer_infos())
        return min(max(1, stepping), _LONGEST_TURN)

    def _open(self, key: Hashable, reason: str, last_tick: int) -> None:
        session = self.session
        if _rank() != 0:
            self._is_off = True
            self.lines.stop()
            return
        self.snapshot = snapshot = Snapshot(session, self._vocabularies)
        self._opened, self._last_tick = (key, reason, session.sites.here(), self._step), last_tick
        session.tape.copier, session.forwards.calls_wanted = snapshot, CALLS_PER_ROUTE
        session.forwards.calls_made.clear()
        session.sampler.alarm = 0
        self._count_afresh()

    def _count_afresh(self) -> None:
        assert self.snapshot
        self.snapshot.count_afresh()
        self._runs.clear()
        self.lines.quiet = set()
        self.lines.forget_repeats()
        self.lines.wake(_EVENTS_IN_SNAPSHOT)
        for activation, frame in self.lines.running():
            if not activation.statement:  # It is under way, so only what it writes can be seen.
                activation.statement = activation.function.statements.get(frame.f_lineno)
                activation.read, activation.began = {}, len(self.snapshot.events)

    def _close(self) -> None:
        session, snapshot, self.snapshot = self.session, self.snapshot, None
        assert snapshot
        snapshot.is_open = False
        snapshot.arrays.forget_tensors()
        session.tape.copier, session.forwards.calls_wanted = None, 0
        for activation, _ in self.lines.running():
            if activation.statement:
                snapshot.leave(activation, None)
        self.lines.stop()
        # A spawned helper that only imports torch has nothing to show.
        is_helper = multiprocessing.parent_process() and not session.forwards.models_called
        if not snapshot.events or _rank() != 0 or (is_helper and self._opened[1] == "set-up"):
            return
        self._read_imported_files()
        while self._sources:
            path, text = self._sources.popitem()
            session.write("source", path=path, text=redact(text))
        if not session.record.is_open:
            session.write("start", disposable=session.disposable)
        key, reason, site, first_step = self._opened
        values = snapshot.arrays.finish()
        words = self._vocabularies.words(snapshot.sizes, lambda: snapshot.ids(values))
        last_step = max(first_step, self._step - 1)
        header = schema.Header(
            schema.SNAPSHOT_FORMAT, reason, site, first_step, last_step, snapshot.left_out, words
        )
        self._store.write(key, header, snapshot.arrays.table, snapshot.events, values)

    def _scout(self) -> None:
        lines = self.lines
        if lines.quiet is self._seen:
            self._scouting = lines.events_left
        if self._scouting > 0 and lines.finds_lines and not (self._is_off or self.session.compiles):
            if lines.quiet is not self._seen:
                lines.quiet = self._seen
                lines.wake(self._scouting)
        else:
            lines.stop()

    def _move(
        self, activation: Activation, frame: FrameType, statement: Statement | None, result: Any
    ) -> None:
        if statement and not self.snapshot:
            self._scouting = self.lines.events_left
            self._open(statement, "a new line", self.session.sampler.ticks)
            activation.statement = None
        if not (snapshot := self.snapshot):
            activation.statement = None
            return
        if activation.statement:
            returned = {} if result is None else {"return": snapshot.describer.variable("", result)}
            snapshot.leave(activation, frame, **returned)
        if statement:
            self._seen.add(statement)
            self._runs[statement] += 1
            if self._runs[statement] >= _RUNS_PER_STATEMENT or snapshot.is_full:
                self.lines.quiet.add(statement)
            if not snapshot.is_full:
                snapshot.enter(activation, frame, statement)

    def _read_imported_files(self) -> None:
        """A file of settings may have run before the recorder started, and never again."""
        roots = tuple(self.session.sites.roots)
        modules = list(sys.modules.values()) if len(sys.modules) != self._modules_seen else []
        self._modules_seen = len(sys.modules)
        for module in modules:
            file = vars(module).get("__file__") if type(module) is ModuleType else None
            if type(file) is str and file.startswith(roots) and file.endswith(".py"):
                self.lines.source(file)

    def _keep_source(self, path: str, text: str) -> None:
        if len(text) <= _LONGEST_SOURCE:
            self._sources[path] = text

    def _forked(self) -> None:
        """A child takes snapshots of its own, once it does something that opens one."""
        self._forked_in_snapshot = self.snapshot is not None
        self.snapshot, self._due, self._store = None, {}, Store(self.session.record)
        self.session.tape.copier, self.session.forwards.calls_wanted = None, 0
        self.lines.stop()


def _rank() -> int:
    """Only rank 0 takes snapshots, or a large job's record would be a thousand times the size."""
    if torch.distributed.is_available() and torch.distributed.is_initialized():
        return int(torch.distributed.get_rank())
    return launched_rank() or 0
