"""Turns rows of named numbers, as tables, JSON and console text give them, into a run."""

import itertools
from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from trainsleuth.evidence.logs.names import counter, meaning
from trainsleuth.evidence.logs.run import Floats, Run, Series

Row = Mapping[str, float]
Column = tuple[NDArray[np.integer], Floats]
"""The rows that hold a name, and its values there."""
T = TypeVar("T")

_MOST_NAMES = 5000
_RARE = 0.05
NAME_COLUMNS = ("tag", "metric", "key", "name")
SPLIT_COLUMNS = ("split", "mode", "phase", "stage")


def run_from_rows(rows: Iterable[Row], format: str) -> Run:
    columns: defaultdict[str, tuple[array[int], array[float]]] = defaultdict(
        lambda: (array("q"), array("d"))
    )
    count = 0
    for count, row in enumerate(rows, 1):
        for name, value in row.items():
            if name in columns or len(columns) < _MOST_NAMES:
                columns[name][0].append(count - 1)
                columns[name][1].append(value)
    arrays = {name: (np.asarray(at), np.asarray(values)) for name, (at, values) in columns.items()}
    return run_from_columns(arrays, count, format)


def run_from_columns(columns: Mapping[str, Column], count: int, format: str) -> Run:
    """`count` is the number of rows."""
    columns = dict(itertools.islice(columns.items(), _MOST_NAMES))
    counters = {"step": np.full(count, np.nan), "epoch": np.full(count, np.nan)}
    found = [(kind, name) for name in columns if (kind := counter(name))]
    for (unit, _), name in sorted(found, reverse=True):  # The most trusted is written last.
        counters[unit][columns[name][0]] = columns[name][1]
    unit_name, axis = _axis(counters["step"], counters["epoch"])

    if unit_name == "epoch" and any("episode" in name.lower() for _, name in found):
        unit_name = "episode"

    series = [
        Series.logged(name, axis[positions], values)
        for name, (positions, values) in columns.items()
        if not counter(name)
    ]
    run = Run(format, series, unit=unit_name, epoch_starts=epoch_starts(axis, counters["epoch"]))
    if len(columns) == _MOST_NAMES:
        run.notes.append(f"only the first {_MOST_NAMES:,} metric names were read")
    return run


def labelled(row: dict[str, T], labels: Mapping[str, str]) -> dict[str, T]:
    """Apply a row's text columns: the metric that its `value` is of, and its split."""
    labels = {key.lower(): text for key, text in labels.items()}
    value = next((name for name in row if name.lower() == "value"), None)
    if value and (name := next(filter(None, map(labels.get, NAME_COLUMNS)), None)):
        row[name] = row.pop(value)
    split = next(filter(None, map(labels.get, SPLIT_COLUMNS)), "")
    if not meaning(split).held_out:
        return row
    # An evaluation's own batch counter says nothing of the training's progress.
    return {
        name if counter(name) else f"{split}/{name}": value
        for name, value in row.items()
        if name.lower() not in ("iter", "batch")
    }


def epoch_starts(steps: Floats, epochs: Floats) -> Floats:
    if not np.isfinite(epochs).any():
        return np.empty(0)
    return steps[1:][np.diff(np.floor(_carried(epochs))) > 0]


def _axis(steps: Floats, epochs: Floats) -> tuple[str, Floats]:
    """The finest counter that measures progress through the whole run."""
    has_steps, has_epochs = (_varies(counts) for counts in (steps, epochs))
    if has_steps:
        steps = _carried(steps)
        back = np.diff(steps) < 0
        if has_epochs:
            new_epoch = np.diff(_carried(epochs)) > 0
            if back.any() and len(steps) >= 3 * (new_epoch.sum() + 1):
                # Counted within each epoch. An epoch's heading may come a row before its steps.
                restarted = back & (new_epoch | np.roll(new_epoch, 1))
                steps = steps + np.cumsum(np.r_[0, np.where(restarted, steps[:-1], 0)])
                back = np.diff(steps) < 0
        # A "steps" that falls all the time is an episode's length.
        if back.sum() <= max(1, _RARE * len(steps)):
            return "step", steps
    if has_epochs:
        return "epoch", _carried(epochs)
    return "entry", np.arange(1, len(steps) + 1, dtype=float)


def _varies(column: Floats) -> bool:
    known = column[np.isfinite(column)]
    return bool((known != known[:1]).any())


def _carried(column: Floats) -> Floats:
    """Each gap takes the value before it; gaps at the start take the first value."""
    known = np.isfinite(column)
    positions = np.where(known, np.arange(len(column)), known.argmax())
    carried: Floats = column[np.maximum.accumulate(positions)]
    return carried
