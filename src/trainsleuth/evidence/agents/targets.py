"""Follows the weights that compute the TD target, against the online weights that they copy."""

import itertools
from dataclasses import dataclass
from typing import Any

import numpy as np

from trainsleuth.evidence.agents.backward_pass import number_of
from trainsleuth.evidence.snapshot import Node, Site
from trainsleuth.evidence.snapshot.arrays import Numbers
from trainsleuth.recorder.schema import AgentUpdate

_MOST_LAYERS = 12


@dataclass
class _Layer:
    twin: int | None
    """The number of the online weight."""
    values: Numbers
    twin_values: Numbers
    first_seen: int
    last_seen: int
    changed: int | None = None


class Targets:
    def __init__(self) -> None:
        self._layers: dict[int | None, _Layer | None] = {}
        self._described: dict[int | None, dict[str, Any]] = {}
        self._networks: list[dict[str, Any]] = []
        self._steps: dict[int | None, int] = {}
        """For each trained parameter, how many steps its optimizer has made."""
        self._trained: dict[int | None, Node] = {}

    def begin(self, update: AgentUpdate, nodes: list[Node]) -> None:
        self._networks = update.networks or self._networks
        self._steps = {n: each["steps"] for each in update.optimizers for n in each["parameters"]}
        sampled = (node for node in nodes if self._is_trained(node) and node.value.is_known)
        self._trained = {number_of(node): node for node in sampled}

    def look(
        self, online: list[Node], used: list[Node], site: Site | None
    ) -> dict[str, Any] | None:
        """The weights that computed the prediction, last layer first, and those of the target."""
        if not online or not self._is_trained(head := online[0]):
            return None
        updates = self._steps[number := number_of(head)]
        if number not in self._described:
            self._described[number] = self._find_missing_target(head, used)
        layers = []
        for weight in [w for w in used if not self._is_trained(w)][:_MOST_LAYERS]:
            if number_of(weight) not in self._layers:
                self._layers[number_of(weight)] = self._pair(weight, online, updates)
            if (layer := self._layers[number_of(weight)]) and layer.twin in self._trained:
                change = _follow(layer, weight, self._trained[layer.twin], updates)
                layers.append({"name": weight.value.parameter, **change})
        return {
            **self._described[number],
            "network": number,
            "updates": updates,
            "site": site,
            "bootstraps_from_itself": head in used,
            "shares_storage": any(w is not head and w.value.lies_in(head.value) for w in used),
            "layers": layers,
        }

    def _is_trained(self, node: Node) -> bool:
        return number_of(node) in self._steps

    def _find_missing_target(self, head: Node, used: list[Node]) -> dict[str, Any]:
        """Where the online network computes its own target, another may have been meant to.

        What a variable is called plays no part: only what it holds, and whether it is used.
        """
        if any(weight.shape == head.shape and not self._is_trained(weight) for weight in used):
            return {}
        online = [each for each in self._networks if number_of(head) in each["parameters"]]
        for pair in itertools.combinations((each for each in online if each["is_read"]), 2):
            if all(pair[0][field] == pair[1][field] for field in ("scope", "parameters")):
                return {"alias": pair[0]["name"], "alias_of": pair[1]["name"]}
        for each in self._networks:
            is_busy = each["is_read"] or each["has_run"] or self._steps.keys() & each["parameters"]
            if not is_busy and any(each["shapes"] == other["shapes"] for other in online):
                return {"idle": each["name"]}
        return {}

    def _pair(self, weight: Node, online: list[Node], updates: int) -> _Layer | None:
        """The trained weight that lies nearest. A copy of a frozen weight has no reason to move."""
        values = weight.value.sample
        frozen = (w for w in online if w.shape == weight.shape and not self._is_trained(w))
        if not values.size or any(np.array_equal(w.value.sample, values) for w in frozen):
            return None
        twins = [other for other in self._trained.values() if other.shape == weight.shape]
        twin = min(twins, key=lambda t: float(np.abs(t.value.sample - values).sum()), default=None)
        if twin is None or not twin.has_grad:
            return None
        return _Layer(number_of(twin), values, twin.value.sample, updates, updates)


def _follow(layer: _Layer, weight: Node, twin: Node, updates: int) -> dict[str, Any]:
    values, twin_values = weight.value.sample, twin.value.sample
    shares = None
    if not np.array_equal(values, layer.values):
        layer.changed = updates
        if updates == layer.last_seen + 1:
            shares = _shares(values, layer.values, (twin_values, layer.twin_values))
    layer.values, layer.twin_values, layer.last_seen = values, twin_values, updates
    return {
        "first_seen": layer.first_seen,
        "changed": layer.changed,
        "distance": float(np.linalg.norm(values - twin_values) / (np.linalg.norm(values) or 1)),
        "shares": shares,
    }


def _shares(new: Any, old: Any, online: tuple[Any, Any]) -> list[float] | None:
    """The a and b for which `new = a * old + b * online`, if there are any."""
    for candidate in online:
        design = np.column_stack([old, candidate])
        if np.isfinite(design).all() and np.isfinite(new).all() and len(new) >= 16:
            shares = np.linalg.lstsq(design, new, rcond=None)[0]
            gap = np.linalg.norm(old - candidate)
            if gap and np.linalg.norm(design @ shares - new) < 0.01 * gap:
                return [float(share) for share in shares]
    return None
