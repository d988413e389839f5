"""Text that the run generated, beside its target, and text that the program handled."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass

from trainsleuth.evidence.snapshot import Array, Snapshot
from trainsleuth.evidence.snapshot.describe import described, shortened
from trainsleuth.evidence.snapshot.model_calls import model_calls
from trainsleuth.evidence.snapshot.tokens import token_input
from trainsleuth.evidence.snapshot.words import best_for
from trainsleuth.recorder.schema import Generation, Line, Value
from trainsleuth.views.moments import Moments
from trainsleuth.views.page import Page

_MOST_GENERATIONS = 4
_MOST_VARIABLES = 12
_VALUES_PER_VARIABLE = 2
_LONGEST = 240
_SHORTEST_SAMPLE = 16


@dataclass(frozen=True)
class Generated:
    step: int
    prompt: str
    text: str
    target: str | None
    """How the same prompt went on in a training batch, if one was seen."""


def add_texts(page: Page, moments: Moments) -> None:
    """Only for a run on text, since any other program's strings are paths and messages."""
    found = list(generations(moments))
    latest = found[-_MOST_GENERATIONS:]
    page.data["generations"] = list(map(asdict, latest))
    if not (found or any(map(token_input, moments.calls))):
        return
    lines = []
    for row in latest:
        lines += [f"step {row.step}, prompt: {quoted(row.prompt)}", f"  reply: {quoted(row.text)}"]
        lines += [f"  in training, it went on: {quoted(row.target)}"] if row.target else []
    page.add("Generated", lines)
    prompts = {row.prompt for row in latest}
    if len(prompts) >= 3 and len({row.text for row in latest}) == 1:
        page.remark(2, f"{len(prompts)} prompts all got the reply {quoted(latest[0].text)}.")
    for snapshot in moments.snapshots[:1]:
        page.add("Text handled in the set-up", _handled(snapshot, 0))
    for snapshot in reversed(moments.snapshots):
        start = next((c.event for c in model_calls(snapshot) if not c.call.grad_enabled), None)
        if start and (lines := list(_handled(snapshot, start))):
            page.add(f"Text handled in an evaluation, {moments.when(snapshot)}", lines)
            break


def generations(moments: Moments) -> Iterator[Generated]:
    inputs = (token_input(each) for each in moments.calls if each.is_trained)
    trained = [row for found in inputs if found for row in _rows(found[0].value)]
    for snapshot in moments.snapshots:
        for event in snapshot.of_kind(Generation):
            given, made = snapshot.array(event.prompts), snapshot.array(event.output)
            if not made or made.first_rows is None:
                continue
            text, prompts = best_for(moments.vocabularies, made.first_rows, None).text, _rows(given)
            copies = max(1, made.shape[0] // given.shape[0]) if given and prompts else 1
            for n, row in enumerate(_rows(made)[:_MOST_GENERATIONS]):
                prompt = prompts[n // copies] if n // copies < len(prompts) else []
                size = len(prompt)
                target = next((r[size:] for r in trained if prompt and r[:size] == prompt), None)
                reply = row[size:] if row[:size] == prompt else row
                yield Generated(
                    snapshot.step, text(prompt), text(reply), text(target or ()) or None
                )


def quoted(text: str) -> str:
    return repr(shortened(text, _LONGEST))


def _rows(array: Array | None) -> list[list[int]]:
    if array and array.is_integer and len(array.shape) == 2 and array.first_rows is not None:
        return list(array.first_rows.tolist())
    return []


def _handled(snapshot: Snapshot, start: int) -> Iterator[str]:
    """A hand-written loop's reply and its target are simply variables of the program."""
    seen: set[str] = set()
    counts: Counter[str] = Counter()
    for number, line in snapshot.numbered(Line):
        for name, value in (line.read | line.written).items() if number >= start else ():
            label = f"{line.function}() returned" if name == "return" else f"{name} ="
            new = {
                s for s in _strings(value) if len(s) >= (2 if start else _SHORTEST_SAMPLE)
            } - seen
            if new and counts[label] < _VALUES_PER_VARIABLE and counts.total() < _MOST_VARIABLES:
                seen |= new
                counts[label] += 1 if isinstance(value, str) else _VALUES_PER_VARIABLE
                yield f"{label} {described(value, snapshot, 2 * _LONGEST)}"


def _strings(value: Value) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        for part in (*value.get("items", ()), *value.get("entries", {}).values()):
            yield from _strings(part)
