"""Learning rates that are out of range for any ordinary network."""

from collections.abc import Iterator

from trainsleuth.checks import Findings, Rule, check
from trainsleuth.evidence.code import Codebase, Value
from trainsleuth.evidence.code.facts import number
from trainsleuth.evidence.code.trace import is_optimizer

_ADAPTIVE = ("Adam", "AdamW", "RMSprop", "NAdam", "RAdam", "Adamax")


def _rates(code: Codebase) -> Iterator[tuple[Value, Value, float]]:
    """Each optimizer of a network's parameters, with the place and size of its learning rate."""
    for call in filter(is_optimizer, code.calls(*_ADAPTIVE, "SGD")):
        given, parameters = call.argument(1, "lr"), call.argument(0, "params")
        if not (given and parameters and parameters.is_call("parameters")):
            continue
        scales_it = (
            call.module.call_names & {"LambdaLR", "OneCycleLR", "CyclicLR"}
            or "param_groups" in code.mentions
        )
        if not scales_it and (rate := number(code, given)) is not None:
            yield call, code.origin(given), rate


@check("learning-rate-too-high")
def learning_rate_too_high(code: Codebase, rule: Rule) -> Findings:
    """The stated rate is not far above the usual range."""
    for optimizer, place, rate in _rates(code):
        rule.examined()
        if rate > rule.limit("sgd" if optimizer.name == "SGD" else "adaptive"):
            yield rule.finding(
                place, rule.say("seen", optimizer=optimizer.name, rate=rate), related=[optimizer]
            )


@check("learning-rate-too-low")
def learning_rate_too_low(code: Codebase, rule: Rule) -> Findings:
    """The stated rate is not far below the usual range."""
    for optimizer, place, rate in _rates(code):
        rule.examined()
        if 0 < rate < rule.limit("rate"):
            yield rule.finding(
                place, rule.say("seen", optimizer=optimizer.name, rate=rate), related=[optimizer]
            )


@check("learning-rate-zero")
def learning_rate_zero(code: Codebase, rule: Rule) -> Findings:
    """The stated rate is not zero."""
    for optimizer, place, rate in _rates(code):
        rule.examined()
        if rate == 0 and "backward" in optimizer.module.call_names:
            yield rule.finding(
                place, rule.say("seen", optimizer=optimizer.name), related=[optimizer]
            )
