"""Writes a part of the graph as a formula, with a definition for each value that it names."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from trainsleuth.evidence.snapshot import Node, Snapshot
from trainsleuth.evidence.snapshot.describe import described, number, shape_of, summary
from trainsleuth.recorder.operations import CONVERSIONS, RESHAPES
from trainsleuth.recorder.schema import Call, Value

_DEEPEST = 5
_SIGNS = dict(eq="==", ne="!=", lt="<", le="<=", gt=">", ge=">=") | {"and": "&", "or": "|"}  # noqa: C408
_USUAL = {"reduction": "mean", "label_smoothing": 0.0, "inplace": False, "ignore_index": -100}


@dataclass(frozen=True)
class Definition:
    name: str
    formula: str | None
    """None for data, which nothing that was traced computed."""
    node: Node

    def __str__(self) -> str:
        node = self.node
        made = f" = {self.formula}" if self.formula else ""
        flow = " (no gradient)" * (node.is_learned and not node.has_grad)
        site = node.library_site or node.site
        return f"{self.name}{made}   is {summary(node.value)}{flow}" + f"   {site}" * bool(site)


class Formulas:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._names: dict[Node, str] = {}
        self._counts: Counter[str] = Counter()

    def name(self, node: Node, instead: str | None = None, *, insist: bool = False) -> str:
        """Its variable's name, numbered if earlier values had that name too."""
        if node not in self._names:
            own = None if insist else node.value.parameter or node.name
            name = (own or instead or f"v{len(self._names) + 1}").removeprefix("self.")
            self._counts[name] += 1
            self._names[node] = name + f"#{self._counts[name]}" * (self._counts[name] > 1)
        return self._names[node]

    def definitions(
        self, most: int, wanted: Callable[[Node], bool] = lambda _: True
    ) -> Iterator[Definition]:
        """Of each value named so far, and then of those that these name, nearest first."""
        done = 0
        while done < min(len(self._names), most):
            node, name = list(self._names.items())[done]
            done += 1
            if wanted(node):
                yield Definition(name, None if _is_data(node) else self._text(node, 0), node)

    def _text(self, node: Node, depth: int) -> str:
        """How the node was computed. Its named parts are left to their definitions."""
        if call := _model_call(node):
            given = self._snapshot.graph.nodes_in([call.args, {"entries": call.kwargs}]).values()
            inputs = ", ".join(self._part(part, _DEEPEST) for part in list(given)[:3])
            return f"{self._snapshot.name_of(call)}({inputs})"
        if _is_quiet(node):
            return self._part(node.inputs[0], depth - 1)
        if node.kind not in ("sum", "product"):
            return self._call(node, depth)
        is_broadcast = all(parent.value.size < node.value.size for parent in node.inputs)
        parts = [self._part(n, depth, node) + shape_of(n.value) * is_broadcast for n in node.inputs]
        write = _sum if node.kind == "sum" else _product
        return write(parts, node.form.weights, node.form.number)

    def _part(self, node: Node, depth: int, within: Node | None = None) -> str:
        while _is_quiet(node) and not (node.name or _model_call(node) or node in self._names):
            node = node.inputs[0]
        if node.value.size == 1 and (_is_data(node) or node.kind == "constant") and not node.name:
            return summary(node.value)
        if _is_data(node) or _model_call(node):
            return self.name(node, "data" if _is_data(node) else "output")
        is_shared = len(node.consumers) > 1 and node.kind != "move"
        if node.name or is_shared or depth >= _DEEPEST or node in self._names:
            return self.name(node)
        text = self._text(node, depth + 1)
        is_plain_term = within is not None and within.kind == "sum" and node.kind == "product"
        is_loose = node.kind in ("compare", "sum", "product") and not is_plain_term
        return f"({text})" if within and is_loose else text

    def _call(self, node: Node, depth: int) -> str:
        assert node.op
        given = [self._argument(value, depth) for value in node.op.args]
        if node.function in _SIGNS and len(given) == 2:
            return f"{given[0]} {_SIGNS[node.function]} {given[1]}"
        if node.op.name == "getitem":
            is_tuple = isinstance(node.op.args[1], dict) and node.op.args[1].get("type") == "tuple"
            return f"{given[0]}[{given[1][1:-1] if is_tuple else given[1]}]"
        for key, value in node.op.kwargs.items():
            is_idle = value is None or _USUAL.get(key, key) == value
            if not (is_idle or key.startswith("_") or key in ("device", "dtype")):
                given.append(f"{key}={self._argument(value, depth)}")
        outputs = node.op.outputs
        which = f"[{outputs.index(node.value.number)}]" * (len(outputs) > 1 and node.kind == "move")
        return f"{node.function}({', '.join(given)}){which}"

    def _argument(self, value: Value, depth: int) -> str:
        if array := self._snapshot.array(value):
            return self._part(self._snapshot.graph.nodes[array.number], depth)
        if not isinstance(value, dict) or "items" not in value:
            return described(value, self._snapshot, 40).replace("Ellipsis", "...")
        items = [self._argument(item, depth) for item in value["items"][:4]]
        if value["type"] == "slice":
            return ":".join("" if item == "None" else item for item in items).removesuffix(":")
        rest = [f"… {value['length']} in all"] * (value["length"] > len(items))
        return f"({', '.join(items + rest)})"


def _is_quiet(node: Node) -> bool:
    """It changes only a type, a device or the axes, and a definition shows those."""
    return len(node.inputs) == 1 and node.function in CONVERSIONS | RESHAPES


def _is_data(node: Node) -> bool:
    """Untraced, or only converted or gathered into a batch from what has no name."""
    is_collated = node.kind == "move" and len(node.inputs) > 2
    if (_is_quiet(node) or is_collated) and not _model_call(node):
        return all(_is_data(parent) and (is_collated or not parent.name) for parent in node.inputs)
    return node.kind in ("data", "parameter")


def _model_call(node: Node) -> Call | None:
    """The outermost call of a module with weights whose layers made it."""
    if node.kind == "module":
        return node.returned_by[-1]
    call = next((call for call in reversed(node.returned_by) if call.has_weights), None)
    made = node.source
    # What a model's own `forward` works out after its layers is part of the formula.
    is_own_work = call and made.op and made.op.module == call.name and made.kind != "layer"
    return None if is_own_work or (node.value.size == 1 and made.kind != "layer") else call


def _sum(parts: list[str], weights: list[float], offset: float) -> str:
    terms = [
        (weight, _scaled(part, abs(weight))) for part, weight in zip(parts, weights, strict=True)
    ]
    constant = [(offset, number(abs(offset), 4))] * bool(offset)
    terms = constant + terms if terms[0][0] < 0 < offset else terms + constant
    text = " ".join(f"{'-' if weight < 0 else '+'} {term}" for weight, term in terms)
    return text[2:] if text[0] == "+" else f"-{text[2:]}"


def _scaled(part: str, factor: float) -> str:
    divisor = 1 / factor if factor else 0.0
    if divisor > 10 and math.isclose(divisor, round(divisor)) and round(divisor) % 10:
        return f"{part}/{round(divisor)}"
    return part if factor == 1 else f"{number(factor, 4)}*{part}"


def _product(parts: list[str], powers: list[float], factor: float) -> str:
    text = "" if factor == 1 else number(factor, 4)
    for part, power in zip(parts, powers, strict=True):
        raised = part if abs(power) == 1 else f"{part}**{number(abs(power))}"
        text = f"{text or 1} / {raised}" if power < 0 else f"{text} * {raised}" if text else raised
    return text
