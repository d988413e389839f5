"""The usual exceptions, told apart by their messages and placed by the record."""

import re

from trainsleuth.checks import Findings, Rule, Skip, check
from trainsleuth.checks.run.endings import describe, first_crash
from trainsleuth.evidence.run import Run


def _explain(run: Run, rule: Rule, *, show_inputs: bool = False) -> Findings:
    crash = first_crash(run)
    # A command that was killed, or failed without a message, leaves the cause open.
    rule.examined(crash or run.last_words is None)
    if crash and re.search(rule.say("pattern"), f"{crash.error}: {crash.message}", re.IGNORECASE):
        evidence = [f"step {crash.step}: {describe(crash)}"]
        if show_inputs and crash.last_call:
            evidence.append(f"it came in {crash.last_call}")
        yield rule.finding(
            crash.stack[0] if crash.stack else None, *evidence, related=crash.stack[1:3]
        )


@check("index-out-of-range")
def index_out_of_range(run: Run, rule: Rule) -> Findings:
    return _explain(run, rule, show_inputs=True)


@check("shape-mismatch")
def shape_mismatch(run: Run, rule: Rule) -> Findings:
    return _explain(run, rule, show_inputs=True)


@check("dtype-mismatch")
def dtype_mismatch(run: Run, rule: Rule) -> Findings:
    return _explain(run, rule, show_inputs=True)


@check("device-mismatch")
def device_mismatch(run: Run, rule: Rule) -> Findings:
    return _explain(run, rule, show_inputs=True)


@check("backward-twice")
def backward_twice(run: Run, rule: Rule) -> Findings:
    return _explain(run, rule)


@check("modified-in-place")
def modified_in_place(run: Run, rule: Rule) -> Findings:
    return _explain(run, rule)


@check("batch-too-large-for-memory")
def out_of_memory(run: Run, rule: Rule) -> Findings:
    if run.gpu_was_busy:
        raise Skip("another process had nearly filled the GPU")
    return _explain(run, rule, show_inputs=True)
