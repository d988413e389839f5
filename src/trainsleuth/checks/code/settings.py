"""Settings that are wrong on their face, or that never take effect."""

import re
from collections.abc import Iterable, Iterator

from trainsleuth.checks import Findings, Rule, check
from trainsleuth.checks.registry import Place
from trainsleuth.evidence.code import Codebase, Value
from trainsleuth.evidence.code.codebase import remembered
from trainsleuth.evidence.code.configs import Option
from trainsleuth.evidence.code.facts import number, words
from trainsleuth.evidence.code.options import flag_name, option_groups
from trainsleuth.evidence.code.trace import is_optimizer

_UNIT = "(steps|iters|iterations|epochs|updates)"
_WARMUP = re.compile(rf"(?:num_|n_|lr_)?warm_?up_{_UNIT}")
_LENGTH = re.compile(rf"(?:(?:max|total|num|n)_(?:train_|training_)?|(?=epochs)){_UNIT}")
_SCHEDULE = re.compile(r"LR$|[sS]chedule")
_EXPONENT = re.compile(r"[-+]?\d+(\.\d*)?[eE][-+]?\d+")
_FRACTION = re.compile(
    r"(\w+_)?dropout(_p|_prob|_rate)?|label_smoothing|warmup_ratio|gae_lambda|top_p"
)
_TRAINING_WORDS = {
    "lr", "learning", "momentum", "decay", "dropout", "warmup", "clip", "gamma", "smoothing",
    "epochs", "accumulation",
}  # fmt: skip
# PyYAML wants a point and a signed exponent in a float. These do not, or convert it afterwards.
_TYPED_READERS = {"omegaconf", "hydra", "pydantic", "jsonargparse"}


def _numbers(
    options: Iterable[Option], name: re.Pattern[str]
) -> Iterator[tuple[Option, float, str]]:
    """The numeric options with such a name, each with its value and the name's last group."""
    for option in options:
        match = name.fullmatch(option.name.lower())
        if match and isinstance(option.value, int | float):
            yield option, option.value, match[name.groups]


@check("warmup-longer-than-run")
def warmup_longer_than_run(code: Codebase, rule: Rule) -> Findings:
    """The warm-up ends before the run does."""
    for group in option_groups(code) if _warms_up_the_rate(code) else ():
        for warmup, steps, unit in _numbers(group, _WARMUP):
            lengths = [(o, n) for o, n, its_unit in _numbers(group, _LENGTH) if its_unit == unit]
            for length, total in lengths if len(lengths) == 1 else ():
                rule.examined()
                if steps > total > 1:
                    seen = rule.say("seen", steps=steps, total=total, unit=unit)
                    yield rule.finding(warmup, seen, related=[length])
    for call in code.calls_matching(lambda name: name.endswith("schedule_with_warmup")):
        steps = number(code, call.argument(1, "num_warmup_steps")) or 0
        total = number(code, call.argument(2, "num_training_steps")) or 0
        rule.examined(steps and total)
        if steps > total > 1:
            yield rule.finding(call, rule.say("seen", steps=steps, total=total, unit="steps"))


def _warms_up_the_rate(code: Codebase) -> bool:
    """In RL a warm-up fills the buffer and `max_steps` ends an episode. Elsewhere, a program with
    no schedule means a first phase of training by it."""
    if any("episode" in module.source for module in code.modules):
        return False
    has_schedule = "param_groups" in code.mentions or code.calls_matching(_SCHEDULE.search)
    return bool(has_schedule) or not code.calls("backward")


@check("number-read-as-string")
def number_read_as_string(code: Codebase, rule: Rule) -> Findings:
    """A number in a YAML file is written so that PyYAML reads it as one."""
    packages = {package for module in code.modules for package in module.packages}
    if "yaml" not in packages or packages & _TYPED_READERS or code.calls("add_implicit_resolver"):
        return
    for option in (option for config in code.configs for option in config.options):
        rule.examined()
        is_text = isinstance(option.value, str) and _EXPONENT.fullmatch(option.value)
        if is_text and (use := _use_as_number(code, option.name)):
            seen = rule.say("seen", name=option.name, value=option.value)
            yield rule.finding(option, seen, related=[use])


@remembered(lambda name: None)
def _use_as_number(code: Codebase, name: str) -> Value | None:
    """Arithmetic, or a call into torch, that takes a key's value when nothing converts it."""
    values = (v for module in code.modules if name in module.mentions for v in module.values())
    reads = (value for value in values if value.kind == "item" and value.args[0].data == name)
    uses = [user for read in reads for user in read.users]
    if any(use.imported in ("float", "eval") for use in uses):
        return None
    return next((u for u in uses if u.name in ("Mult", "Div") or "torch." in u.imported), None)


@check("option-never-read")
def option_never_read(code: Codebase, rule: Rule) -> Findings:
    """Every training option is read."""
    if not code.calls("backward"):
        return
    read = code.mentions.union(*(function.self_reads for function in code.functions))
    places: list[tuple[Place, str]] = []
    if not code.calls("vars", "asdict") and "__dict__" not in read:
        flags = (c for c in code.calls("add_argument") if "backward" in c.module.call_names)
        places += [(call, flag_name(call) or "") for call in flags]
    for config in () if code.calls_with("**") else code.configs:
        names = [option.name for option in config.options]
        # A file whose keys are mostly unread belongs to other code, such as a library's.
        is_ours = sum(name in read for name in names) >= rule.limit("share_read") * len(names)
        if is_ours and "_target_" not in names:
            places += [(o, o.name) for o in config.options if f"{o.name}}}" not in config.source]
    for place, name in places:
        rule.examined()
        if name not in read and words(name) & _TRAINING_WORDS:
            yield rule.finding(place, rule.say("seen", name=name))


@check("flag-always-true")
def flag_always_true(code: Codebase, rule: Rule) -> Findings:
    """A flag can be switched off."""
    for call in code.calls("add_argument"):
        rule.examined()
        kind = call.keywords.get("type")
        is_on = call.keywords.get("default", call).data is True
        if is_on and kind and kind.spelling == "bool" and "action" not in call.keywords:
            yield rule.finding(call, rule.say("seen", name=flag_name(call) or "the option"))


@check("setting-out-of-range")
def setting_out_of_range(code: Codebase, rule: Rule) -> Findings:
    """Fractions, momentum and decay lie in their ranges."""
    options = (option for group in option_groups(code) for option in group)
    for option, value, _ in _numbers(options, _FRACTION):
        rule.examined()
        if value > 1:  # A negative number is a common way to switch something off.
            yield rule.finding(option, rule.say("fraction", name=option.name, value=value))
    for call in code.calls("Dropout", "Dropout1d", "Dropout2d"):
        rate = number(code, call.argument(0, "p"))
        rule.examined(rate is not None)
        if rate and rate >= rule.limit("dropout") and call.imported.startswith("torch."):
            yield rule.finding(call, rule.say("dropout", value=rate))
    for call in filter(is_optimizer, code.calls("Adam", "SGD")):
        rule.examined(call.keywords.keys() & {"momentum", "weight_decay"})
        if (momentum := number(code, call.keywords.get("momentum")) or 0) > 1:
            yield rule.finding(call, rule.say("fraction", name="momentum", value=momentum))
        decay = number(code, call.keywords.get("weight_decay"))
        if decay and decay >= rule.limit("weight_decay"):
            yield rule.finding(call, rule.say("decay", value=decay, optimizer=call.name))
