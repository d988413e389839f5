"""Checks on a recorded run. Each takes a `Run`, or one process or stage of it at a time."""

import functools
from collections.abc import Callable

from trainsleuth.checks.registry import Findings, Rule, Skip
from trainsleuth.evidence.run import Process, Run
from trainsleuth.evidence.run.stages import stages
from trainsleuth.report import Finding

ProcessCheck = Callable[[Process, Rule], Findings]
RunCheck = Callable[[Run, Rule], Findings]


def each_trainer(function: ProcessCheck) -> RunCheck:
    """Judge each training process alone, for what has to hold from one stage to the next."""

    @functools.wraps(function)
    def on_run(run: Run, rule: Rule) -> Findings:
        for _, finding in _judge_apart(function, run.trainers, rule)[0]:
            yield finding

    return on_run


def each_stage(function: ProcessCheck) -> RunCheck:
    """Judge each stage alone, so that a healthy one cannot hide a faulty one."""

    @functools.wraps(function)
    def on_run(run: Run, rule: Rule) -> Findings:
        parts = stages(run)
        found, rule.skipped_stages = _judge_apart(function, [p.process for p in parts], rule)
        first_seen: dict[object, int] = {}
        for number, finding in found:
            # Every fold of a loop shows the same fault at the same line.
            key = (finding.location, finding.title, finding.severity)
            if first_seen.setdefault(key, number) != number:
                continue
            if len(parts) > 1:
                stage, finding.stage = parts[number - 1], number
                steps = f"steps {stage.first:,} to {stage.last:,}"
                finding.evidence.append(f"in stage {number} of {len(parts)}, {steps}")
            yield finding

    return on_run


def _judge_apart(
    function: ProcessCheck, parts: list[Process], rule: Rule
) -> tuple[list[tuple[int, Finding]], list[int]]:
    """The findings and the parts that were not judged, with parts numbered from 1."""
    found, unjudged, skips = [], [], []
    for number, part in enumerate(parts, 1):
        own = Rule(rule.entry, rule.kind)
        try:
            for finding in function(part, own):
                found.append((number, finding))
        except Skip as skip:
            own.has_examined = False
            skips.append(skip)
        rule.examined(own.has_examined)
        if not own.has_examined:
            unjudged.append(number)
    if not found and len(skips) == len(parts):
        raise skips[-1] if skips else Skip("no training step was seen")
    return found, unjudged
