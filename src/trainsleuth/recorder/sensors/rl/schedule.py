"""Which updates are traced. A round is a run of updates with no environment step between."""

from __future__ import annotations

from collections import Counter

from ...schema import MOST_ROWS, AgentUpdate

_STRETCH = 4
_USUAL_ROWS, _USUAL_REPEATS = 256, 1_000
_LONGEST_EPOCH = 32
_LATER_IN_ROUND = (8, 16, 48, 128)
_LONG_ROUND = 400
_MOST = 600


class Schedule:
    def __init__(self, budget_factor: float) -> None:
        self.round = self.index = self.updates = 0
        self.fresh_since = self.clock = 0
        """The steps taken for this round lie between these two clocks."""
        self._rows_seen: Counter[object] = Counter()
        """In this round, by each loss."""
        self._awaits_optimizer = False
        """One that stepped in the last round has yet to in this."""
        self._is_on_policy = self._has_copy = False
        """A network's copy shows how it follows only over updates in a row."""
        self._budget_factor = budget_factor
        self._spent = 0.0
        self._round_is_sampled = False
        self._stretch = 0

    def wants_next(self, clock: int) -> bool:
        if clock != self.clock or not self.updates:
            return self._stretch > 0 or self._can_afford()
        index = self.index + 1
        if self._stretch > 0 or ((index > _LONG_ROUND or not clock) and self._can_afford()):
            return True
        if not (self._round_is_sampled and self._is_on_policy):
            return False
        rows = 0 if self._awaits_optimizer else min(self._rows_seen.values(), default=0)
        in_first_epoch = rows < self.clock - self.fresh_since and index < _LONGEST_EPOCH
        return in_first_epoch or index in _LATER_IN_ROUND

    def look_now(self) -> None:
        self._stretch = _STRETCH

    def begin_update(self, clock: int, *, traced: bool) -> None:
        if clock != self.clock or not self.updates:
            self.round, self.index, self._rows_seen = self.round + 1, 0, Counter()
            self.fresh_since, self.clock = self.clock, clock
            self._round_is_sampled = traced
        else:
            self.index += 1
        self.updates += 1
        if self._stretch > 0:
            self._stretch -= 1
        elif traced and (self.index == 0 or self._has_copy or not self._is_on_policy):
            self._stretch = _STRETCH - 1

    def note_batch(self, update: AgentUpdate, rows: int, loss: object, *, has_copy: bool) -> None:
        """`loss` tells an actor's updates from a critic's."""
        fresh = sum(step.clock >= self.fresh_since for step in update.steps)
        self._is_on_policy = bool(self.clock) and (2 * fresh > len(update.steps) or not has_copy)
        self._has_copy = has_copy
        self._rows_seen[loss] += rows
        moved = (max(0, optimizer["moved_at"]) for optimizer in update.optimizers)
        self._awaits_optimizer = self.fresh_since in moved
        self.spend(min(rows, MOST_ROWS) / _USUAL_ROWS - 1)
        # A grid's cell is written with every outcome that it has had.
        repeats = len(update.steps) - len({step.observation for step in update.steps})
        self.spend(repeats / _USUAL_REPEATS - 1)

    def spend(self, cost: float) -> None:
        """In ordinary updates: a large batch or a long trace counts as several."""
        self._spent += max(0, cost)

    def _can_afford(self) -> bool:
        return self._spent < self._budget_factor * min(_MOST, 24 + 4 * self.updates ** (1 / 3))
