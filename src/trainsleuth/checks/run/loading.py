"""Weights that the script means to load should arrive in the model, and stay there."""

import math
import os
import re
from collections import Counter

from trainsleuth.checks import Findings, Rule, Skip, check
from trainsleuth.checks.run.naming import listed, named
from trainsleuth.evidence.run import Process, Run
from trainsleuth.evidence.run.core import Parameter
from trainsleuth.evidence.run.model import CheckpointFile, Load, Refill, SnapshotIsLive
from trainsleuth.evidence.run.wiring import changes_by_parameter


def _loads(run: Run) -> list[tuple[Process, Load]]:
    if not (
        loads := [(process, load) for process in run.processes for load in process.facts(Load)]
    ):
        raise Skip("no weights were loaded")
    return loads


def _size(parameters: list[Parameter]) -> int:
    return sum(math.prod(parameter.shape) for parameter in parameters)


@check("checkpoint-keys-dropped")
def keys_dropped(run: Run, rule: Rule) -> Findings:
    """A load sets the weights that the checkpoint holds for the model."""
    for process, load in _loads(run):
        if not process.trained and not run.ending:  # A second attempt may follow.
            continue
        # What a later load set is not missing.
        missing = {
            k: p for k, n in load.missing.items() if (p := process.parameters[n]).origin == "fresh"
        }
        rule.examined(load.loaded)
        if not missing:
            continue
        share = _size(list(missing.values())) / (_size(list(missing.values())) + load.loaded_size)
        renamed = [(key, twin) for key, p in missing.items() if (twin := _renamed(key, p, load))]
        shapes = Counter(p.shape for p in missing.values() if len(p.shape) > 1) & Counter(
            filter(None, load.unused.values())
        )
        fitting = sum(math.prod(shape or ()) * count for shape, count in shapes.items())
        is_partial = fitting > rule.limit("share") * (
            _size(list(missing.values())) + load.loaded_size
        )
        if load.loaded and not is_partial and not (renamed and share > rule.limit("share")):
            continue
        offered = sum(math.prod(shape) for shape in load.unused.values() if shape)
        if not (shapes or renamed) and _size(list(missing.values())) < rule.limit("head") * offered:
            continue  # A new head was offered its backbone's checkpoint, in case it is in there.
        evidence = [
            rule.say(
                "seen",
                loaded=load.loaded,
                name=load.name,
                share=share,
                missing=listed(list(missing)),
            )
        ]
        if renamed:
            evidence.append(rule.say("renamed", key=renamed[0][0], twin=renamed[0][1]))
        elif load.unused:
            evidence.append(rule.say("unused", unused=listed(list(load.unused))))
        yield rule.finding(
            load.site, *evidence, severity=None if renamed or not load.loaded else "warning"
        )
        return


def _renamed(key: str, parameter: Parameter, load: Load) -> str | None:
    """An unused key of the same shape that ends as this one does."""
    ending = key.split(".")[-2:]
    twins = (k for k, shape in load.unused.items() if shape in (None, parameter.shape))
    return next((twin for twin in twins if twin.split(".")[-2:] == ending), None)


@check("weights-reinitialised-after-load")
def reinitialised(run: Run, rule: Rule) -> Findings:
    """Loaded weights are still there when training begins."""
    for process, load in _loads(run):
        rule.examined(process.trained and load.loaded)
        refills = [fact for fact in process.facts(Refill) if fact.loaded_at == load.site]
        lost = [
            p for fact in refills if (p := process.parameters[fact.parameter]).origin == "fresh"
        ]
        # A new head, or the top few layers, are drawn again on purpose.
        if (
            process.trained
            and len(lost) > 1
            and _size(lost) > rule.limit("share") * load.loaded_size
        ):
            evidence = rule.say(
                "seen", names=named(lost), share=_size(lost) / load.loaded_size, site=load.site
            )
            yield rule.finding(refills[0].site, evidence, related=[load.site])
            return
        if twin := _fresh_twin(process, load):
            evidence = rule.say("rebuilt", name=load.name, site=load.site, twin=twin.name)
            yield rule.finding(
                load.site,
                evidence,
                related=[twin.site],
                severity="warning",
                title=rule.say("rebuilt-title"),
            )
            return


def _fresh_twin(process: Process, load: Load) -> Parameter | None:
    """The model that trains, if it was built from scratch after a loaded one that never ran."""
    trained = [process.parameters[n] for n in process.derived(changes_by_parameter)]
    if (
        load.step > 1
        or load.from_live_model
        or not trained
        or load.model in process.progress.models_called
    ):
        return None
    others = [other for other in process.facts(Load) if other is not load]
    is_twin = all(
        p.origin == "fresh" and p.number > load.model and p.name.startswith(f"{load.name}.")
        for p in trained
    )
    return trained[0] if is_twin and not others and _size(trained) == load.loaded_size else None


@check("checkpoint-not-found-skipped")
def not_found(run: Run, rule: Rule) -> Findings:
    """A checkpoint that the script looks for is found."""
    facts = run.facts(CheckpointFile)
    if not run.trainers:
        raise Skip("no training step was seen")
    used = {event: {f.path for f in facts if f.event == event} for event in ("read", "written")}
    rule.examined(used["read"])
    for index, fact in enumerate(facts):
        goes_on = any(process.steps >= fact.step for process in run.trainers)
        if fact.event != "absent" or fact.path in used["read"] | used["written"] or not goes_on:
            continue
        unread = [path for path in fact.present if path not in used["read"] and path != fact.path]
        saved_earlier = {f.path for f in facts[:index] if f.event == "written"}
        misnamed = [path for path in unread if _is_misnaming(fact.path, path)]
        misplaced = [
            path for path in unread if os.path.basename(path) == os.path.basename(fact.path)
        ]
        absent = rule.say("absent", path=fact.path, step=fact.step)
        if misnamed or saved_earlier.intersection(misplaced):
            yield rule.finding(fact.site, absent, rule.say("near", path=(misnamed or misplaced)[0]))
        elif misplaced and run.complete:
            yield rule.finding(
                fact.site, absent, rule.say("near", path=misplaced[0]), severity="warning"
            )
        elif run.complete and not used["read"]:
            yield rule.finding(fact.site, absent, severity="note")
        else:
            continue
        return


def _is_misnaming(wanted: str, present: str) -> bool:
    """The same name in the same folder, but for a doubled or other suffix, case or separators."""
    if os.path.dirname(wanted) != os.path.dirname(present):
        return False
    one, other = (
        re.sub(r"[-_ ]", "", os.path.basename(path).lower()) for path in (wanted, present)
    )
    return (
        one.startswith(other)
        or other.startswith(one)
        or one.rpartition(".")[0] == other.rpartition(".")[0]
    )


@check("best-weights-alias-model")
def snapshot_is_live(run: Run, rule: Rule) -> Findings:
    """Restored weights are a copy of the model's, made earlier."""
    rule.examined(any(load.step > 1 for load in run.facts(Load)))
    for fact in (facts := run.facts(SnapshotIsLive))[:1]:
        evidence = rule.say("seen", taken=fact.taken, step=fact.step, site=fact.loaded_at)
        yield rule.finding(fact.site, evidence, related=[fact.loaded_at])
    if not facts:
        _loads(run)
