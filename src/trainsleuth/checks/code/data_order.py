"""Batches that repeat, across steps, epochs or ranks."""

import re

from trainsleuth.checks import Findings, Rule, check
from trainsleuth.evidence.code import Codebase, Module, Value
from trainsleuth.evidence.code.facts import (
    constant,
    is_named,
    is_used,
    mentions,
    names_evaluation,
    names_training,
    number,
)
from trainsleuth.evidence.code.layers import trains_classifier

_DISTRIBUTED_SAMPLER = re.compile(r"torch\..*\.DistributedSampler")
_SAMPLERS = {"sampler", "batch_sampler", "**"}
# Libraries that shard the data and set the sampler's epoch themselves.
_FRAMEWORKS = {
    "lightning",
    "pytorch_lightning",
    "accelerate",
    "transformers",
    "ignite",
    "ray",
    "deepspeed",
}


@check("sampler-never-reshuffled")
def sampler_never_reshuffled(code: Codebase, rule: Rule) -> Findings:
    """A distributed sampler is told each epoch."""
    for sampler in code.calls_matching(lambda name: "sampler" in name.lower()):
        classes = [origin.name for origin in code.origins(sampler.base or sampler)]
        if not any(_DISTRIBUTED_SAMPLER.fullmatch(name) for name in classes):
            continue
        rule.examined()
        shuffle = sampler.argument(3, "shuffle")
        if shuffle and constant(code, shuffle) is not True:
            continue
        names = [sampler.spelling, sampler.function.name, *(a.spelling for a in sampler.args[:1])]
        if any(map(names_evaluation, names)) or mentions(sampler.keywords.get("seed"), "epoch"):
            continue
        if not _may_set_epoch(code, sampler.module):
            yield rule.finding(sampler, rule.say("seen"))


def _may_set_epoch(code: Codebase, module: Module) -> bool:
    """A file with its own loop answers for itself; a helper may be served from anywhere."""
    setters = {call.module for call in code.calls("set_epoch")}
    if "backward" not in module.call_names:
        return bool(setters or module.packages & _FRAMEWORKS or not code.calls("backward"))
    targets = (code.target(call) for call in module.calls() if call.name in code.defined_names)
    reached = {module, *(target.module for target in targets if target)}
    return bool(setters & reached or module.packages & (_FRAMEWORKS - {"transformers"}))


@check("ranks-share-data")
def ranks_share_data(code: Codebase, rule: Rule) -> Findings:
    """Each rank loads its own part of the data."""
    for module in {call.module: None for call in code.calls("DistributedDataParallel")}:
        rule.examined("DataLoader" in module.call_names)
        if module.packages & _FRAMEWORKS or code.calls_matching(
            lambda name: "Sampler" in name or "shard" in name
        ):
            continue
        for loader in (call for call in module.calls() if call.name == "DataLoader"):
            data = loader.argument(0, "dataset")
            if not data or loader.keywords.keys() & _SAMPLERS:
                continue
            made = code.origin(data)
            is_whole = made.imported.startswith("torch") and not any(
                mentions(arg, "rank") for arg in made.args
            )
            if is_whole and made.name != "Subset" and not names_evaluation(loader.spelling):
                yield rule.finding(loader, rule.say("seen", loader=loader))


@check("one-class-batches")
def training_data_not_shuffled(code: Codebase, rule: Rule) -> Findings:
    """Training data is shuffled."""
    for loader in code.calls("DataLoader"):
        data, shuffle = loader.argument(0, "dataset"), loader.argument(2, "shuffle")
        if not (data and names_training(loader.spelling or loader.function.name)):
            continue
        rule.examined()
        if loader.keywords.keys() & _SAMPLERS or (shuffle and shuffle.data is not False):
            continue
        is_sorted = code.origin(data).is_call("ImageFolder", "DatasetFolder")
        if is_sorted and trains_classifier(code, loader.module):
            yield rule.finding(loader, rule.say("sorted", loader=loader), severity="warning")
        elif code.origin(data).is_call("TensorDataset"):
            yield rule.finding(loader, rule.say("seen", loader=loader), title=rule.say("title"))


@check("batch-repeated")
def batch_repeated(code: Codebase, rule: Rule) -> Findings:
    """Each turn of the training loop takes a new batch."""
    loops = dict.fromkeys(loop for call in code.calls("backward") for loop in call.block.loops[-1:])
    for loop in loops:
        rule.examined()
        for value in (value for value in loop.function.values if value.block is loop):
            if loader := _restarted_loader(code, value):
                yield rule.finding(value, rule.say("restarted", loader=loader))
            elif value.kind == "element" and _is_ignored_batch(value):
                yield rule.finding(value, rule.say("ignored", loader=value.base))


def _restarted_loader(code: Codebase, value: Value) -> Value | None:
    """The loader in `next(iter(loader))`, if it does not shuffle."""
    iterator = value.argument(0) if value.imported == "next" else None
    if not iterator or iterator.imported != "iter" or iterator.label or not iterator.args:
        return None
    loader = code.origin(iterator.args[0])
    is_ordered = len(loader.args) < 3 and not loader.keywords.keys() & {"shuffle", *_SAMPLERS}
    return loader if loader.is_call("DataLoader") and is_ordered else None


def _is_ignored_batch(element: Value) -> bool:
    parts = [user for user in element.users if user.kind == "item" and user.data] or [element]
    is_unused = all(not is_used(part) and not part.label.startswith("_") for part in parts)
    return is_unused and is_named(element.base, "loader", "dataloader")


@check("augmentation-repeated")
def augmentation_repeated(code: Codebase, rule: Rule) -> Findings:
    """Samples are not all drawn from one fixed seed."""
    for call in code.calls("seed", "manual_seed", "default_rng", "RandomState"):
        seed = call.argument(0, "seed")
        if (
            not (seed and call.imported.startswith(("numpy.", "torch.", "random.")))
            or call.block.conditions
        ):
            continue
        name = call.function.name
        is_per_sample = name == "__getitem__" or "worker_init" in name or name == "seed_worker"
        rule.examined(is_per_sample)
        if is_per_sample and number(code, seed) is not None:
            yield rule.finding(call, rule.say("seen", function=name))
