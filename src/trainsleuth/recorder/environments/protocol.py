"""Reads what `reset` and `step` return, in gymnasium's, old gym's, SB3's or a home-made form."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

_FINAL_OBSERVATION = ("terminal_observation", "final_obs", "final_observation")
_TIMED_OUT = ("TimeLimit.truncated",)
_SUCCESS = ("is_success", "success", "succeeded", "solved", "goal_reached", "reached_goal", "won")
_MOST_ACTION_DIMENSIONS = 16
_ARRAYS = (np.ndarray, np.bool_)


class Outcome(NamedTuple):
    """One step. From a vectorised environment, each field has an entry for each lane."""

    observation: Any
    reward: Any
    terminated: Any
    truncated: Any
    info: Any
    reports_ends: bool = True


def read_step(result: Any) -> Outcome | None:
    """None when this is no environment's step, or its values lie on an accelerator."""
    if not isinstance(result, (tuple, list)) or not 2 <= len(result) <= 5:
        return None
    if len(result) == 2:
        return _without_ends(*result)
    observation, reward, done, *rest = result
    if not _is_flag(done) or isinstance(reward, dict):
        return None
    if type(done) is bool and _has_lanes(observation, reward):  # They all end together.
        done = [done] * len(reward)
        if len(rest) == 2 and type(rest[0]) is bool:
            rest[0] = [rest[0]] * len(reward)
    if len(rest) == 2 and _is_flag(rest[0]):
        return Outcome(observation, reward, done, *rest)
    info = rest[-1] if rest else None
    if is_vector(done):
        ended = as_list(done)
        if not any(ended):
            return Outcome(observation, reward, ended, ended, info)
        timed_out = [bool(from_info(info, _TIMED_OUT, lane)) for lane in range(len(ended))]
        terminated = [bool(end) and not late for end, late in zip(ended, timed_out)]
        return Outcome(observation, reward, terminated, timed_out, info)
    if isinstance(info, (bool, np.bool_)):
        return Outcome(observation, reward, done, info and not done, None)
    truncated = bool(from_info(info, _TIMED_OUT))
    return Outcome(observation, reward, done and not truncated, truncated, info)


def goes_on(result: Any) -> bool:
    """Whether it plainly ends no episode. That is quicker to tell than `read_step` is."""
    if type(result) is not tuple or len(result) < 3:
        return False
    has_info = len(result) > 3 and type(result[-1]) in (dict, list)
    for flag in result[2:-1] if has_info else result[2:]:
        if flag is not False and (not isinstance(flag, _ARRAYS) or any(flag.tobytes())):
            return False
    return True


def _has_lanes(observation: Any, reward: Any) -> bool:
    shape: tuple[int, ...] = getattr(reward, "shape", ())
    return len(shape) == 1 and shape[0] > 1 and getattr(observation, "shape", ())[:1] == shape


def _without_ends(observation: Any, reward: Any) -> Outcome | None:
    """The loop around it decides when an episode is over."""
    if getattr(reward, "requires_grad", False) or not np.ndim(_detached(observation)):
        return None
    rewards = np.asarray(reward)
    if rewards.dtype.kind not in "iuf" or rewards.shape not in ((), (len(observation),)):
        return None
    never = np.zeros(len(rewards), bool) if rewards.ndim else False
    return Outcome(observation, reward, never, never, None, reports_ends=False)


def is_vector(flag: Any) -> bool:
    return isinstance(flag, (list, tuple)) or bool(getattr(flag, "ndim", 0))


def as_list(values: Any) -> list[Any]:
    """An entry for each lane. This runs on every step, so the usual types come first."""
    if isinstance(values, (int, float)):
        return [values]
    if type(values) is list:
        return values
    flat: list[Any] = (values.ravel() if type(values) is np.ndarray else np.ravel(values)).tolist()
    return flat


def read_reset(result: Any) -> Any:
    is_pair = isinstance(result, tuple) and len(result) == 2 and isinstance(result[1], Mapping)
    return result[0] if is_pair else result


def from_info(info: Any, names: tuple[str, ...], lane: int | None = None) -> Any:
    if lane is not None and isinstance(info, (list, tuple)):
        info, lane = info[lane], None
    if isinstance(info, Mapping):
        for name in names:
            if name in info:
                return info[name][lane] if lane is not None and np.ndim(info[name]) else info[name]
    return None


def final_observation(info: Any, lane: int) -> Any:
    return from_info(info, _FINAL_OBSERVATION, lane)


def success(info: Any, lane: int | None) -> bool | None:
    flag = from_info(info, _SUCCESS, lane)
    return bool(flag) if np.ndim(flag) == 0 and _is_flag(flag) else None


def as_rows(observation: Any, lanes: int = 1) -> Any:
    """A float32 copy with one row for each lane. The parts of a dict or tuple lie side by side."""
    if type(observation) is np.ndarray:
        return observation.astype(np.float32, order="C").reshape(lanes, -1)
    if isinstance(observation, Mapping):
        parts = [observation[name] for name in sorted(observation)]
    elif isinstance(observation, tuple) and lanes != len(observation):
        parts = list(observation)
    else:
        return np.array(_detached(observation), np.float32, order="C").reshape(lanes, -1)
    return np.concatenate([as_rows(part, lanes) for part in parts], axis=1)


def final_row(outcome: Outcome, lane: int, row: Any, cause: Outcome | None) -> Any:
    """A vector that resets itself returns the next start in place of the final observation."""
    told = final_observation(outcome.info, lane)
    for final in (told, cause and cause.observation):
        rows = rows_if_whole(final, 1, len(row))
        if rows is not None and not np.array_equal(rows[0], row):
            return rows[0]
    return row if told is None else row.copy()


def rows_if_whole(observation: Any, lanes: int, width: int) -> Any:
    try:
        rows = None if observation is None else as_rows(observation, lanes)
    except (TypeError, ValueError):
        return None
    return rows if rows is not None and rows.shape[1] == width else None


def copied(observation: Any) -> Any:
    if isinstance(observation, dict):
        return {name: copied(part) for name, part in observation.items()}
    if isinstance(observation, tuple):
        return tuple(map(copied, observation))
    copy = getattr(observation, "copy", None) or getattr(observation, "clone", None)
    return copy() if copy else observation


def read_actions(action: Any, lanes: int = 1) -> list[tuple[float, ...]]:
    if type(action) is int:
        return [(float(action),)] * lanes
    try:
        return [tuple(row[:_MOST_ACTION_DIMENSIONS]) for row in as_rows(action, lanes).tolist()]
    except (TypeError, ValueError):  # A name, an enum or an object of the user's.
        return [()] * lanes


def fingerprints(rows: Any) -> list[int]:
    return [hash(row.tobytes()) for row in rows]


def _detached(value: Any) -> Any:
    return value.detach().numpy() if hasattr(value, "detach") else value


def _is_flag(value: Any) -> bool:
    if isinstance(value, (bool, np.bool_)):
        return True
    if type(value) is np.ndarray and value.dtype.kind == "b":
        return value.ndim <= 1
    if getattr(value, "requires_grad", False):
        return False
    try:
        array = np.asarray(value)
    except (TypeError, ValueError):
        return False
    if array.ndim > 1 or array.dtype.kind not in "biuf":
        return False
    return array.dtype.kind == "b" or bool(((array == 0) | (array == 1)).all())
