"""Watches the agent choose: what its network is shown, and what it does with the output."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable
from typing import Any

import torch

from ...environments.history import Episode, History
from ...environments.profile import Profile
from ...sites import Site
from ...tensors import argument, is_plain, tensors_in
from .observations import Keys, keys_of, recognise

_MOST_CALLS, _MOST_ROWS = 8, 4096
_MOST_ALIASES = 100_000
_LOOK_BACK = 8
_MOST_MARKS = 512


class NetworkCall:
    """One outermost call of a network between two steps."""

    def __init__(self, tensor: Any, history: History, site: Site | None) -> None:
        self.site = site
        known = recognise(tensor, history, acting=True)
        self.raw = known is not None
        """Its input is the observation as the environment returned it."""
        rows = tensor.reshape(-1, tensor.shape[-1]) if 0 < tensor.dim() < 4 else tensor.flatten(-3)
        self.width = rows.shape[-1]
        self.keys: Keys = known or keys_of(rows.reshape(-1, self.width))
        self.outputs: list[Any] = []
        self.only_output: Any = None
        """A copy of its only output, to which the agent may go on to add noise in place."""
        self.memory: list[str] = []
        """For each row, whether its recurrent state was "blank", "carried" or "other"."""
        self.memory_site: Site | None = None


class Acting:
    def __init__(self, history: History, write: Callable[..., None]) -> None:
        self.history, self._write = history, write
        self.preprocesses = self.is_recurrent = False
        self._calls: list[NetworkCall] = []
        self._served: set[int] = set()
        self._tallies: dict[Profile, tuple[Counter[str], dict[str, Any]]] = {}
        self._states: deque[int] = deque(maxlen=1024)
        self._choices: dict[Profile, list[tuple[float, float]]] = {}
        """The network's output and the continuous action, in their first dimension."""
        self._last_input: dict[int, int | None] = {}
        self._bound = self._conflicts = 0
        self._has_noise = False

    def before_call(self, module: Any, inputs: Any, site: Site | None) -> None:
        if self._served:
            self.forget()
        tensor = next(iter(tensors_in(inputs)), None)
        if is_plain(tensor) and len(self._calls) < _MOST_CALLS:
            tensor = tensor.reshape(1) if tensor.dim() == 0 else tensor
            if tensor.numel() <= _MOST_ROWS * 64:
                self._calls.append(NetworkCall(tensor, self.history, site))

    def after_call(self, output: Any) -> None:
        if self._calls:
            call = self._calls[-1]
            call.outputs += [t.detach() for t in tensors_in(output) if is_plain(t)]
            if is_plain(output) and output.numel() <= _MOST_ROWS:
                call.only_output = output.clone()

    def layer_ran(self, module: Any, args: Any, kwargs: Any, output: Any, site: Any) -> None:
        """A recurrent or noisy layer has run."""
        if not isinstance(module, (torch.nn.RNNBase, torch.nn.RNNCellBase)):
            self._has_noise = True
            return
        self.is_recurrent = True
        if isinstance(output[0], torch.nn.utils.rnn.PackedSequence):  # Whole sequences, not a step.
            return
        is_cell = isinstance(module, torch.nn.RNNCellBase)
        results = tensors_in(output)
        after = results[0] if is_cell else results[1][-1]
        after = after.reshape(-1, after.shape[-1])
        given = tensors_in(argument(args, kwargs, 1, "hx"))
        if self._calls and results[0].numel() == after.numel():
            before = (given[0] if is_cell else given[0][-1]) if given else torch.zeros_like(after)
            before = before.reshape(after.shape)
            self._calls[-1].memory_site = site
            self._calls[-1].memory = [
                "blank" if not row.any() else "carried" if key in self._states else "other"
                for row, key in zip(before, keys_of(before))
            ]
        self._states.extend(key for key in keys_of(after[:256]) if key)

    def forget(self) -> None:
        self._calls, self._served = [], set()

    def on_reset(self) -> None:
        """A call since the last step was about the episode that has ended."""
        if not self._served:
            self.forget()

    def on_action(self, episode: Episode, profile: Profile, action: tuple[float, ...]) -> None:
        if episode.lane in self._served:
            self.forget()
        row, key = len(self._served), episode.keys[-1]
        self._served.add(episode.lane)
        if key is None:
            return
        counts, sites = self._tallies.setdefault(profile, (Counter(), {}))
        counts["steps"] += 1
        calls = [call for call in self._calls if row < len(call.keys)]
        marks = ".P" if episode.rewards else "nN"
        sites["planned"] = sites.get("planned", "")[:_MOST_MARKS] + marks[bool(calls)]
        if not calls:
            counts["unseen"] += 1
            counts["deviations"] += bool(episode.actions) and action != episode.actions[-1]
            return
        for call in calls:
            call.raw = call.raw or key in call.keys
        moment = "later" if episode.rewards else "first"
        if verdict := self._freshness(episode, calls, row):
            counts[f"{verdict}_{moment}"] += 1
        counts["preprocessed"] += not any(call.raw for call in calls)
        sites["site"] = calls[0].site
        for call in calls:
            if row < len(call.memory) and (episode.rewards or episode.ordinal):
                counts[f"{call.memory[row]}_{moment}"] += 1
                sites["memory_site"] = call.memory_site
        if scores := _scores(calls, row, key, profile):
            best, worst = scores.index(max(scores)), scores.index(min(scores))
            counts["scored"] += 1
            counts["deviations"] += action[:1] != (best,)
            counts["worst"] += action[:1] == (worst,) != (best,)
            sites["options"] = len(scores)
        elif profile.action_bounds and (only_output := calls[-1].only_output) is not None:
            if only_output.numel() == len(calls[-1].keys) * len(action):
                output = float(only_output.reshape(-1)[row * len(action)])
                self._choices.setdefault(profile, []).append((output, action[0]))

    def report(self) -> None:
        tallies, self._tallies = self._tallies, {}
        for profile, (counts, sites) in tallies.items():
            taken = [action for _, action in sorted(self._choices.pop(profile, ()))]
            counts["rises"] = sum(a < b for a, b in zip(taken, taken[1:]))
            counts["falls"] = sum(a > b + 1e-5 for a, b in zip(taken, taken[1:]))
            about = {"environment": profile.number, "at": profile.steps, "noisy": self._has_noise}
            self._write("rl.acting", **about, **counts, **sites)

    def _freshness(self, episode: Episode, calls: list[NetworkCall], row: int) -> str | None:
        key = episode.keys[-1]
        raw = [call for call in calls if call.raw]
        if not raw:
            return self._bind(episode, calls[0], row)
        if any(key in call.keys for call in raw):
            return "fresh"
        earlier = (*episode.keys[-_LOOK_BACK:], episode.keys[0], episode.previous_final)
        seen = raw[-1].keys[row]
        is_repeated = seen == self._last_input.get(episode.lane)
        self._last_input[episode.lane] = seen
        return "stale" if seen is not None and (seen in earlier or is_repeated) else None

    def _bind(self, episode: Episode, call: NetworkCall, row: int) -> str | None:
        """Note which observation a preprocessed input stands for, to know it again in training."""
        aliases, seen, key = self.history.aliases, call.keys[row], episode.keys[-1]
        assert seen is not None
        self._bound += 1
        if aliases.setdefault(seen, key) != key:
            aliases[seen] = None
            self._conflicts += 1
        self.preprocesses = self._conflicts <= 0.05 * self._bound and self._bound < _MOST_ALIASES
        if self._conflicts > 0.05 * self._bound:  # The input drops part of the observation.
            aliases.clear()
        if len(self.history.widths) < 8:
            self.history.widths.add(call.width)
        previous, self._last_input[episode.lane] = self._last_input.get(episode.lane), seen
        if len(episode.keys) < 2 or episode.keys[-2] == key:
            return None
        return "stale" if seen == previous else "fresh"


def _scores(calls: list[NetworkCall], row: int, key: int, profile: Profile) -> list[float] | None:
    """What the network made of each discrete action."""
    choices = profile.choices or len(profile.action_counts)
    if not choices or sum(bool(call.raw) for call in calls) > 1:
        return None
    first = next((call for call in calls if call.raw), calls[0])
    if first.raw and first.keys[row] != key:
        return None
    for output in reversed([output for call in calls for output in call.outputs]):
        if output.is_floating_point() and output.numel() == len(first.keys) * choices:
            return list(output.reshape(-1, choices)[row].tolist())
    return None
