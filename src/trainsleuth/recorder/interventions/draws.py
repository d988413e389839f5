"""Gives each random draw its own stream, so that one more on a side of `diff` shifts no other."""

from __future__ import annotations

import functools
import random
import zlib
from collections import Counter
from typing import Any

import torch

from ..sensor import Sensor

_OF_TORCH = "rand randn randint randperm rand_like randn_like multinomial bernoulli normal"
_OF_NUMPY = "rand randn randint random choice shuffle permutation normal uniform"
_OF_PYTHON = "random randint randrange choice choices sample shuffle uniform gauss"


class Draws(Sensor):
    def install(self) -> None:
        self._counts: Counter[object] = Counter()
        generator = torch.default_generator
        self._patch(
            torch, _OF_TORCH, generator.get_state, generator.manual_seed, generator.set_state
        )
        self._patch(random, _OF_PYTHON, random.getstate, random.seed, random.setstate)
        self.session.when_imported(
            "numpy.random", lambda m: self._patch(m, _OF_NUMPY, m.get_state, m.seed, m.set_state)
        )

    def every_step(self, optimizer: Any) -> None:
        self._counts.clear()

    def _patch(self, module: Any, names: str, save: Any, seed: Any, restore: Any) -> None:
        def apart(original: Any) -> Any:
            @functools.wraps(original)
            def draw(*args: Any, **kwargs: Any) -> Any:
                sizes = [arg for arg in args if isinstance(arg, (int, tuple))]
                kind = (module.__name__, original.__name__, repr(sizes))
                self._counts[kind] += 1
                state = save()
                seed(zlib.crc32(repr((self.session.step, kind, self._counts[kind])).encode()))
                try:
                    return original(*args, **kwargs)
                finally:
                    restore(state)

            return draw

        for name in names.split():
            self.session.patch(module, name, apart)
