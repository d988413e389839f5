"""Keeps two runs of `diff` in step, and notes the value of every loss.

The random streams are set afresh for each layer, each pass over data and each step. One more draw
on one side, or layers made in another order, then shifts nothing for long.
"""

from __future__ import annotations

import functools
import itertools
import random
import sys
import zlib
from collections import Counter
from typing import Any

import torch
from torch.utils.data import DataLoader

from ..sensor import Sensor
from ..tensors import local_part, stacked

_LONGEST_WAIT_SECONDS = 0.5


class Lockstep(Sensor):
    def install(self) -> None:
        session = self.session
        self._counts: Counter[str] = Counter()
        self._steps: list[int] = []
        self._losses: list[Any] = []
        self._next_write = 0.0
        self._seed = 0
        session.sampler.ignore_the_clock()
        self._reseed("start")
        session.before(torch, "manual_seed", self._seeded)
        session.before(torch.nn.Module, "__init__", self._module_made)
        session.before(DataLoader, "__iter__", lambda *_: self._reseed("pass"))
        session.when_imported("numpy.random", self._patch_numpy)
        session.when_imported("gymnasium.utils.seeding", self._patch_gymnasium)

    def every_backward(self, loss: Any) -> None:
        session = self.session
        self._steps.append(session.step if session.inventory.has_optimizer else session.backwards)
        self._losses.append(local_part(loss).detach().float().sum())

    def every_step(self, optimizer: Any) -> None:
        self._counts.clear()
        self._reseed("step")
        if self.session.seconds >= self._next_write:
            self.on_exit()

    def on_exit(self) -> None:
        self.session.write("losses", steps=self._steps, values=stacked(self._losses))
        self._steps, self._losses = [], []
        self._next_write = self.session.seconds + _LONGEST_WAIT_SECONDS

    def _seeded(self, seed: Any) -> None:
        """Ranks that the script seeds apart must stay apart, and so must sides with other seeds."""
        if self.session.handling == 1:
            self._seed = int(seed)

    def _module_made(self, module: Any, /, *args: Any, **kwargs: Any) -> None:
        # The project's own classes may have been renamed, and containers draw nothing.
        if hasattr(type(module), "reset_parameters") and type(module).__module__.startswith(
            "torch"
        ):
            self._reseed(type(module).__name__)

    def _reseed(self, occasion: str) -> None:
        self._counts[occasion] += 1
        moment = (self._seed, self.session.step, occasion, self._counts[occasion])
        seed = zlib.crc32(repr(moment).encode())
        # `torch.manual_seed` queues a call for each kind of device that is not in use.
        torch.default_generator.manual_seed(seed)
        if torch.cuda.is_initialized():
            torch.cuda.manual_seed_all(seed)
        random.seed(seed)
        if numpy := sys.modules.get("numpy.random"):
            numpy.seed(seed)

    def _patch_numpy(self, module: Any) -> None:
        module.seed(0)
        self.session.patch(module, "default_rng", _seeding_in_turn)

    def _patch_gymnasium(self, module: Any) -> None:
        self.session.patch(module, "np_random", _seeding_in_turn)


def _seeding_in_turn(make: Any) -> Any:
    """A generator that is given no seed would take one from the system."""
    turns = itertools.count(1)

    @functools.wraps(make)
    def seeded(seed: Any = None) -> Any:
        return make(next(turns) if seed is None else seed)

    return seeded
