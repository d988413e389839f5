"""Turns the snapshots of an agent's updates, in their order, into the facts of `run/agent.py`."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from trainsleuth.evidence.agents import entropy
from trainsleuth.evidence.agents.backward_pass import BackwardPass, number_of
from trainsleuth.evidence.agents.matching import Steps
from trainsleuth.evidence.agents.recurrent import burn_ins
from trainsleuth.evidence.agents.states import States
from trainsleuth.evidence.agents.targets import Targets
from trainsleuth.evidence.snapshot import Node, Snapshot
from trainsleuth.recorder.schema import AgentUpdate

Found = Iterator[tuple[str, dict[str, Any]]]
"""The kind of each fact, and its fields."""


class Updates:
    def __init__(self) -> None:
        self._targets = Targets()
        self._critics: set[int | None] = set()
        self._bootstraps = False

    def facts_in(self, snapshot: Snapshot) -> list[dict[str, Any]]:
        with np.errstate(all="ignore"):
            return [
                {"kind": kind, "step": snapshot.step, **fields}
                for kind, fields in self._read(snapshot)
            ]

    def _read(self, snapshot: Snapshot) -> Found:
        [update], [(loss, _)] = snapshot.of_kind(AgentUpdate), snapshot.graph.losses
        nodes = snapshot.graph.nodes
        states = States({nodes[array]: keys for array, keys in update.observations})
        backward = BackwardPass(loss, states, self._critics)
        self._bootstraps |= any(regression.future for regression in backward.regressions)
        if not (update.clock or self._bootstraps):  # It only looked like RL to the recorder.
            return
        recent = [node for node in nodes[update.began :] if node.op]
        self._targets.begin(update, nodes)
        yield from (("rl.target", fact) for fact in self._target_facts(backward, recent) if fact)
        forced = {nodes[number] for number in update.forced}
        if not update.acts_with_graph:
            yield from (("rl.burn-in", fact) for fact in burn_ins(recent, loss, forced))
        about = _described(update, backward)
        yield from (("rl.batch", about | batch) for batch in backward.batches(Steps(update)))
        gradients = (*backward.term_gradients(), *backward.soft_terms())
        # A loss that is summed step by step has the same term many times.
        distinct = {(g["term"], g["site"], entropy.sign(g["gradient"])): g for g in gradients}
        for fact in distinct.values():
            yield "rl.pull", fact | {"maximises": about["maximises"]}
        yield from (("rl.squashing", fact) for fact in backward.squashings())

    def _target_facts(
        self, backward: BackwardPass, recent: list[Node]
    ) -> Iterator[dict[str, Any] | None]:
        for regression in backward.regressions[:2]:
            if regression.bootstraps:
                used = (regression.future or regression.target).weights()
            elif regression.all_actions and not regression.target.is_learned:  # Built in numpy.
                used = _weights_in(recent)
            else:
                continue
            site = (regression.next_value or regression.target).site
            yield self._targets.look(regression.prediction.weights(), used, site)
        if not (backward.regressions or self._bootstraps or any(t.ratio for t in backward.terms)):
            online = [node for node in backward.nodes if node.weight]
            if online and _has_copy_on_other_inputs(online[0], recent, backward.states):
                site = backward.nodes[0].site
                yield self._targets.look(_weights_in(online), _weights_in(recent), site)


def _described(update: AgentUpdate, backward: BackwardPass) -> dict[str, Any]:
    policy = {number_of(weight) for term in backward.terms[:1] for weight in term.node.weights()}
    moving = (each for each in update.optimizers if policy.intersection(each["parameters"]))
    return {
        "round": update.round,
        "index": update.in_round,
        "clock": update.clock,
        "fresh_since": update.fresh_since,
        "policy_moved_at": max((each["moved_at"] for each in moving), default=None),
        "maximises": any(each["maximises"] for each in update.optimizers),
    }


def _has_copy_on_other_inputs(head: Node, nodes: list[Node], states: States) -> bool:
    """A distribution of returns is trained towards a copy's output on the next observations.

    That tells its target network from a frozen teacher, which is shown the same observations.
    """
    assert head.weight
    for node in nodes:
        if not node.weight or node.weight is head.weight or node.weight.shape != head.weight.shape:
            continue
        ours, theirs = states.of(head), states.of(node)
        if ours or theirs:
            if ours and theirs and len(ours) == len(theirs) and ours != theirs:
                return True
        elif (first := _network_input(head)) and (second := _network_input(node)):
            if first.shape == second.shape and first.value.fingerprint != second.value.fingerprint:
                return True
    return False


def _network_input(output: Node) -> Node | None:
    layers = (node for node in output.ancestors(lambda node: node.is_learned) if node.weight)
    return next((node.inputs[0] for node in layers if not node.inputs[0].is_learned), None)


def _weights_in(nodes: list[Node]) -> list[Node]:
    return list(dict.fromkeys(node.weight for node in nodes if node.weight))
