"""A learning-rate schedule has to be stepped once, after the optimizer, in its own unit."""

import re

from trainsleuth.checks import Findings, Rule, check
from trainsleuth.evidence.code import Codebase, Value
from trainsleuth.evidence.code.facts import (
    is_named,
    is_used,
    number,
    runs_over_epochs,
    upstream,
    written,
)
from trainsleuth.evidence.code.trace import Event, is_scheduler, traces

_SCHEDULER_NAME = re.compile(r"(LR|Plateau|Restarts)$|sched")
_ONLY_LOOKS = ("get_last_lr", "get_lr", "state_dict", "load_state_dict")
_HORIZONS = {
    "CosineAnnealingLR": (1, "T_max"),
    "OneCycleLR": (2, "total_steps"),
    "LinearLR": (3, "total_iters"),
    "PolynomialLR": (1, "total_iters"),
}


@check("scheduler-never-stepped")
def scheduler_never_stepped(code: Codebase, rule: Rule) -> Findings:
    """A scheduler that is made is stepped."""
    for scheduler in filter(is_scheduler, code.calls_matching(_SCHEDULER_NAME.search)):
        rule.examined()
        if "backward" in scheduler.module.call_names and _is_idle(code, scheduler):
            yield rule.finding(scheduler, rule.say("seen", scheduler=scheduler))


def _is_idle(code: Codebase, scheduler: Value) -> bool:
    name, function = scheduler.label.rpartition(".")[2], scheduler.function
    if not name or name in code.mentions or scheduler in function.returns:
        return False
    if function.owner and scheduler.label.startswith("self."):
        methods = (m for each in code.family(function.owner) for m in each.methods.values())
        return not is_used(scheduler) and all(name not in m.self_reads for m in methods)
    users = [user for f in scheduler.module.functions for user in f.users.get(scheduler, ())]
    return all(user.name in _ONLY_LOOKS for user in users) if users else not is_used(scheduler)


@check("scheduler-before-optimizer")
def scheduler_before_optimizer(code: Codebase, rule: Rule) -> Findings:
    """The scheduler steps after the optimizer."""
    for trace in traces(code):
        for schedule, turn in trace.own("schedule"):
            rule.examined(turn.of("step"))
            steps = turn.after(schedule, "step")
            if schedule.call.parts[1:] or not steps or turn.before(schedule, "step", "unread"):
                continue
            sets_rate_itself = code.target(schedule.call)
            is_once = not schedule.loop and steps[0].loop
            tests = (part for b in schedule.guards(steps[0]) if b.head for part in written(b.head))
            skips_first = any(part.kind == "constant" and part.data in (0, 1) for part in tests)
            if not (sets_rate_itself or is_once or skips_first):
                yield rule.finding(schedule.call, rule.say("seen"), related=[steps[0].call])


@check("scheduler-wrong-cadence")
def scheduler_wrong_cadence(code: Codebase, rule: Rule) -> Findings:
    """A scheduler is stepped once, in the unit that it was laid out in."""
    for trace in traces(code):
        for schedule, turn in trace.own("schedule"):
            scheduler = code.origin(schedule.target)
            steps = turn.of("step")
            if not (schedule.loop and steps and is_scheduler(scheduler)) or schedule.call.parts[1:]:
                continue
            step, related = steps[0], [scheduler]
            rule.examined(_horizon(scheduler) or scheduler.name in ("ExponentialLR", "StepLR"))
            if schedule.guards(step):
                continue
            again = [e for e in turn.of("schedule") if e is not schedule]
            if any(e.subject == schedule.subject and not e.guards(step) for e in again):
                yield rule.finding(schedule.call, rule.say("twice", scheduler=schedule.target))
            elif _is_per_batch(schedule, step) and _counts_epochs(code, scheduler, rule):
                yield rule.finding(
                    schedule.call, rule.say("batch", kind=scheduler.name), related=related
                )
            elif schedule.loop is not step.loop and _counts_batches(scheduler):
                yield rule.finding(
                    schedule.call, rule.say("epoch", kind=scheduler.name), related=related
                )


def _is_per_batch(schedule: Event, step: Event) -> bool:
    outer = [block for block in step.blocks if block.kind == "loop"][:-1]
    return schedule.loop is step.loop and any(map(runs_over_epochs, outer))


def _horizon(scheduler: Value) -> Value | None:
    if scheduler.imported.startswith("transformers"):
        return scheduler.argument(2 + (scheduler.name == "get_scheduler"), "num_training_steps")
    return scheduler.argument(*_HORIZONS[scheduler.name]) if scheduler.name in _HORIZONS else None


def _counts_epochs(code: Codebase, scheduler: Value, rule: Rule) -> bool:
    if horizon := _horizon(scheduler):
        is_plain = horizon.kind != "operation" and not is_named(horizon, "steps", "iters")
        return is_plain and is_named(horizon, "epoch", "epochs")
    if scheduler.name == "ExponentialLR":
        factor, period = number(code, scheduler.argument(1, "gamma")), 1.0
    elif scheduler.name == "StepLR":
        given = scheduler.argument(2, "gamma")
        factor = number(code, given) if given else 0.1
        period = number(code, scheduler.argument(1, "step_size")) or 0
    else:
        return False
    return bool(
        factor is not None
        and 0 < factor < rule.limit("decay_per_batch") ** max(period, 1)
        and period > 0
    )


def _counts_batches(scheduler: Value) -> bool:
    if "steps_per_epoch" in scheduler.keywords:
        return bool(scheduler.keywords["steps_per_epoch"].data != 1)
    horizon = _horizon(scheduler)
    return horizon is not None and any(part.is_call("len") for part in upstream(horizon))
