"""What a user's words, and the symptoms that were measured, say about the trouble."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from trainsleuth.catalog import Catalog, Entry
from trainsleuth.catalog.likeness import likeness, troubles
from trainsleuth.catalog.schema import Area
from trainsleuth.catalog.search import clipped, relevance
from trainsleuth.catalog.vocabulary import load_vocabulary, mentions

_RL_FAMILIES: set[Area] = {"on-policy", "off-policy", "offline-rl", "distributed-rl"}
_TOPICS: set[Area] = {"numerics", "data", "evaluation"}  # These arise in every kind of training.
_NOT_LEARNING = ("loss-flat", "metric-plateau", "return-flat", "learns-slowly")
_PASTED_SETTING = re.compile(r"^[ \t]*-+ ?[\w.-]+=\S*[ \t\\\r]*$", re.MULTILINE)
_AREA_OF_TRAIT: dict[str, Area] = {
    "language-model": "llm",
    "several-ranks": "multi-gpu",
    "rollouts": "rlhf",
    "preference-pairs": "rlhf",
    "critic": "rl",
    "policy-gradient": "on-policy",
    "action-values": "off-policy",
}

# An entry's weight, by how its areas fit the complaint's.
_SAME_AREA, _GENERAL_ELSEWHERE, _AREA_UNSTATED, _OTHER_AREA = 1.0, 0.6, 0.3, 0.05
_AREA_IN_SEARCH = 0.25
_TRAIT_UNSTATED = 0.6
_SAYS_NOTHING = {"unlearned", "worse", "result", "results", "neural", "network", "net"}
_BACKGROUND = 0.05  # Any complaint may at bottom be a failure to learn.
_SHARPNESS = 3
_WEAKEST_MATCH = 0.03
_CROWD = 10
_LEAST_LIKENESS = 1.5
_CLEAR_RELEVANCE = 20
"""The search score at which a cause is named in so many words."""


@dataclass(frozen=True)
class Complaint:
    areas: frozenset[Area]
    """The kinds of training that it is about."""
    matches: dict[str, float]
    """How well each entry matches, best first. 1 is a clear match. For ranking only."""
    known: tuple[str, ...]
    """The symptoms that were measured, or that the user gave by id."""
    suggested: frozenset[str]
    """The symptoms and causes that the words resemble."""
    traits: dict[str, bool]
    """What the user says that the run has or lacks."""
    vague: bool
    """Nothing matched, so `matches` holds the ways in which any model fails to learn."""


def read_complaint(
    catalog: Catalog,
    text: str,
    measured: Sequence[str] = (),
    areas: Iterable[Area] = (),
    facts: Mapping[str, bool] | None = None,
) -> Complaint:
    """`measured` are symptoms, and `facts` traits, that are known apart from the text."""
    text, facts = _PASTED_SETTING.sub("", clipped(text)), facts or {}
    traits = {name: True for name, trait in catalog.traits.items() if mentions(text, trait.words)}
    traits |= facts
    named = areas_of(name for name, is_present in facts.items() if is_present)
    if "imitation" not in facts and mentions(text, ["rewards?"]):  # Then the robot learns by RL.
        traits.pop("imitation", None)
    kinds = _implied({*load_vocabulary().areas(text), *areas, *named}, traits)
    alike = {
        name: score
        * fit(catalog[name], kinds) ** _AREA_IN_SEARCH
        * (1 if all(map(traits.get, catalog.symptoms[name].presupposes)) else _TRAIT_UNSTATED)
        for name, score in likeness(catalog, text).items()
    }
    found = relevance(catalog, troubles(text))
    causes, practices = (
        {name: score for name, score in found.items() if name in kind}
        for kind in (catalog.causes, catalog.practices)
    )
    matches = _scaled(alike, _LEAST_LIKENESS)
    named_causes = {
        name: (score / _CLEAR_RELEVANCE) ** _SHARPNESS for name, score in causes.items()
    }
    # A long text shares many words with many causes, which makes none of them likelier.
    crowd = max(1.0, sum(sorted(named_causes.values())[-_CROWD:]) / _CROWD)
    matches |= {n: s / crowd for n, s in named_causes.items() if s >= _WEAKEST_MATCH}
    is_empty = set(load_vocabulary().terms(text)) <= _SAYS_NOTHING
    vague = not measured and (is_empty or max(matches.values(), default=0) < 1 / 2)
    matches = {} if vague else matches
    suggested = frozenset(matches)
    matches |= _scaled(practices) | dict.fromkeys(measured, 1.0)
    for name in _NOT_LEARNING:
        matches[name] = max(matches.get(name, 0.0), 1.0 if vague else _BACKGROUND)
    if "rl" in kinds:  # An agent's loss says little, so not learning is a matter of its return.
        for name in ("loss-flat", "learns-slowly", *["metric-plateau"] * vague):
            matches["return-flat"] = max(matches["return-flat"], matches[name])
            matches[name] *= _BACKGROUND
    ranked = dict(sorted(matches.items(), key=lambda item: -item[1]))
    return Complaint(kinds, ranked, tuple(measured), suggested, traits, vague)


def areas_of(traits: Iterable[str]) -> set[Area]:
    return {_AREA_OF_TRAIT[trait] for trait in traits if trait in _AREA_OF_TRAIT}


def fit(entry: Entry, areas: frozenset[Area]) -> float:
    """How well the kinds of training that an entry is for fit those of a complaint."""
    own = set(entry.areas) - _TOPICS
    if not own:
        return _GENERAL_ELSEWHERE if areas - {"supervised", "llm"} else _SAME_AREA
    if not areas:
        return _SAME_AREA if "supervised" in own else _AREA_UNSTATED
    if own & _RL_FAMILIES and not own & areas - {"rl"} and "rl" in areas:
        return _OTHER_AREA if areas & _RL_FAMILIES else _GENERAL_ELSEWHERE
    if own & areas:
        return _SAME_AREA
    related = (
        ("supervised" in own and not areas & {"rl", "rlhf"})
        or ("rlhf" in areas and own & {"llm", "rl"})
        or ("rlhf" in own and "llm" in areas)
    )
    return _AREA_UNSTATED if related else _OTHER_AREA


def is_elsewhere(entry: Entry, areas: frozenset[Area]) -> bool:
    return fit(entry, areas) == _OTHER_AREA


def needs_rewards(entry: Entry) -> bool:
    own = set(entry.areas) - _TOPICS
    return bool(own) and own <= {*_RL_FAMILIES, "rl", "rlhf"}


def _implied(areas: set[Area], traits: Mapping[str, bool]) -> frozenset[Area]:
    if traits.get("imitation") and not areas & _RL_FAMILIES:  # It has a policy, and no reward.
        areas = areas - {"rl"} | {"supervised"}
    if areas & _RL_FAMILIES:
        areas.add("rl")
    if "rlhf" in areas or {"rl", "llm"} <= areas:
        return frozenset(areas - _RL_FAMILIES - {"rl", "llm", "supervised"} | {"rlhf"})
    return frozenset(areas - {"supervised"} if "rl" in areas else areas)


def _scaled(scores: dict[str, float], at_least: float = 0.0) -> dict[str, float]:
    best = max([*scores.values(), at_least])
    scaled = {entry_id: (score / best) ** _SHARPNESS for entry_id, score in scores.items()}
    return {entry_id: score for entry_id, score in scaled.items() if score >= _WEAKEST_MATCH}
