"""Token ids that change from one process to the next."""

from trainsleuth.checks import Findings, Rule, check
from trainsleuth.evidence.code import Codebase, Module, Value
from trainsleuth.evidence.code.facts import is_named, mentions, upstream

_TEXT_CALLS = ("split", "splitlines", "tokenize", "lower", "strip", "read", "read_text", "listdir")
_TEXT_WORDS = ("word", "words", "text", "texts", "char", "chars", "sentence", "sentences")
_TABLE_WORDS = ("vocab", "vocabulary", "tokenizer", "stoi", "itos", "tokens", "words", "chars")
_WRITERS = ("dump", "dumps", "save", "write", "writelines", "write_text")


@check("vocabulary-mismatch")
def numbered_in_set_order(code: Codebase, rule: Rule) -> Findings:
    """Tokens are numbered in the same order in every process."""
    for call in code.calls("enumerate"):
        rule.examined(_fills_a_table(call))
        source = _unordered(call.args[0]) if call.args else None
        if source and _holds_text(source) and _fills_a_table(call) and not _is_stored(code):
            if load := _load_in_another_process(code, call.module):
                yield rule.finding(source, rule.say("unordered", source=source), related=[load])


def _unordered(value: Value) -> Value | None:
    """The set whose order a sequence takes."""
    if value.imported == "set" or (value.kind == "collection" and value.name == "set"):
        return value
    if any(user.name == "sort" for user in value.users):
        return None
    if value.imported in ("list", "tuple") or value.is_operation("Add"):
        parts = value.args
    elif value.kind == "collection" and value.name in ("list", "tuple"):
        starred = [arg.base for arg in value.args if arg.kind == "starred" and arg.base]
        parts = (value.data,) if isinstance(value.data, Value) else tuple(starred)
    else:
        return None
    return next(filter(None, map(_unordered, parts)), None)


def _holds_text(source: Value) -> bool:
    """Only strings are hashed differently in each process."""
    parts = [*upstream(source), *upstream(source.data)] if source.data else upstream(source)
    return any(part.is_call(*_TEXT_CALLS) or is_named(part, *_TEXT_WORDS) for part in parts)


def _fills_a_table(numbering: Value) -> bool:
    function = numbering.function
    if any(value.name == "dict" and value.data is numbering for value in function.values):
        return True
    return any(store.index and store.at.block.head is numbering for store in function.stores)


def _is_stored(code: Codebase) -> bool:
    parts = (part for call in code.calls(*_WRITERS) for part in call.parts)
    return any(mentions(part, *_TABLE_WORDS) for part in parts)


def _load_in_another_process(code: Codebase, builder: Module) -> Value | None:
    """Weights that a script loads and did not save, where it builds the table anew."""
    defined = {kind.name for kind in builder.classes} | {
        f.name for f in builder.functions if f.name
    }
    for load in code.calls("load_state_dict"):
        called = load.module.call_names
        if "load" in called and "save" not in called:
            if load.module is builder or called & defined - {"forward", "__init__"}:
                return load
    return None
