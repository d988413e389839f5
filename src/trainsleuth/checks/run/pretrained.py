"""Loaded weights that do not fit the data: the layer or the inputs at fault."""

import itertools
import re
from collections.abc import Sequence

import numpy as np

from trainsleuth.checks.registry import Findings, Place, Rule, Skip, check
from trainsleuth.checks.run import each_trainer
from trainsleuth.evidence.run import Process
from trainsleuth.evidence.run.data import (
    InputSearch,
    LayerSearch,
    LoadedLayers,
    OpenedFile,
)
from trainsleuth.report import Finding, Location

_WEIGHTS = re.compile(r"\.(pt|pth|safetensors|bin)$")


def opened(process: Process, pattern: re.Pattern[str]) -> Place | None:
    """The one file of a kind that the run read."""
    paths = {file.path for file in process.facts(OpenedFile) if pattern.search(file.path.lower())}
    return Location(path=paths.pop()) if len(paths) == 1 else None


@check("pretrained-layer-damaged")
@each_trainer
def layer_damaged(process: Process, rule: Rule) -> Findings:
    """Every loaded layer fits those around it."""
    searches, calls = process.facts(LayerSearch), process.facts(LoadedLayers)
    if not searches and not calls:
        raise Skip("no loaded model was called")
    rule.examined()
    by_inputs = min((search.after for search in process.facts(InputSearch)), default=np.inf)
    real = [s for s in searches if s.how and s.after < by_inputs and _repair_is_real(s, rule)]
    # A repair that only half works may be no more than a way to blunt the damage.
    found = [_about_repair(process, search, rule) for search in real if _is_cure(search)]
    found += [finding for call in calls for finding in _out_of_line(process, call, rule)]
    yield from (found or [_about_repair(process, search, rule) for search in real])[:1]


def _out_of_line(process: Process, call: LoadedLayers, rule: Rule) -> Findings:
    place = opened(process, _WEIGHTS) or call.site
    matrices = [layer for layer in call.layers if layer.largest and "lora_" not in layer.name]
    untrained = [
        layer.name
        for layer in matrices
        if 0.97 < (layer.largest or 0) < 1.001 and abs((layer.deviation or 0) * 3**0.5 - 1) < 0.06
    ]
    # A random projection at the start is a design, and so is a new head that was saved.
    inner = [name for name in untrained if name not in (matrices[0].name, matrices[-1].name)]
    if inner and 3 * len(untrained) <= len(matrices):
        title = rule.say("untrained", layer=_some_of(inner))
        seen = rule.say("untrained_seen", trained=len(matrices) - len(untrained))
        yield rule.finding(place, seen, title=title, severity="warning", related=[call.site])
    usual = 0.0
    for before, layer in itertools.pairwise(call.layers):
        if layer.misfit:
            if usual and layer.misfit > max(rule.limit("misfit"), rule.limit("jump") * usual):
                title = rule.say("misfit", layer=before.name, norm=layer.name)
                seen = rule.say("misfit_seen", norm=layer.name, misfit=layer.misfit, usual=usual)
                yield rule.finding(
                    place, seen, title=title, severity="warning", related=[call.site]
                )
                return
            usual = max(usual, layer.misfit)


def _some_of(names: Sequence[str]) -> str:
    more = f" and {len(names) - 2} more" if names[2:] else ""
    return (", " if more else " and ").join(names[:2]) + more


def _is_cure(search: LayerSearch) -> bool:
    return search.how not in ("harmful", "scaled") and search.after < 0.6 * search.chance


def _about_repair(process: Process, search: LayerSearch, rule: Rule) -> Finding:
    return rule.finding(
        opened(process, _WEIGHTS) or search.site,
        rule.say(search.method, **vars(search)),
        title=rule.say(search.how or "", layer=_some_of(search.names)),
        severity=None if search.method == "loss" and _is_cure(search) else "warning",
        related=[search.site],
    )


def _repair_is_real(search: LayerSearch, rule: Rule) -> bool:
    """Blunting a model that is of no use here also lowers its loss, but not below chance."""
    is_crude = search.how in ("harmful", "scaled")
    least = rule.limit("crude_gain" if is_crude or search.method == "probe" else "gain")
    to_beat = search.before if is_crude else min(search.before, search.shuffled)
    return (
        search.significance > rule.limit("significance")
        and search.after < (1 - least) * to_beat
        and search.after < rule.limit("of_chance") * search.chance
    )


@check("pretrained-preprocessing-differs")
@each_trainer
def inputs_prepared_otherwise(process: Process, rule: Rule) -> Findings:
    """A loaded model is fed inputs like those that it learned on."""
    searches = process.facts(InputSearch)
    if not searches:
        raise Skip("no loaded model could be scored on other inputs after a disposable run")
    rule.examined()
    by_layers = min((s.after for s in process.facts(LayerSearch) if s.how), default=np.inf)
    for search in searches:
        enough = (1 - rule.limit(f"{search.method}_gain")) * min(search.before, search.chance)
        is_clear = search.significance > rule.limit("significance")
        # A model that is nearly perfect already has no fault worth the name.
        matters = search.before - search.after > rule.limit("of_chance") * search.chance
        if search.after < enough and search.after <= by_layers and is_clear and matters:
            title = rule.say("colours" if "BGR" in search.how else "range")
            yield rule.finding(search.site, rule.say(search.method, **vars(search)), title=title)
