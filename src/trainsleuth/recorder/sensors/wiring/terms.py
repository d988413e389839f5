"""Terms of the loss that train nothing."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ...events import Backward, Op, Step
from ...flow import REARRANGING, loses_gradient, names
from ...inventory import parameters_of
from ...sensor import Sensor
from ...tensors import tensors_in

_ADDING = names("add radd sub")
_SUMMING = _ADDING | names("rsub neg sum mean stack") | REARRANGING
_SCALING = names("mul rmul div truediv")
_MOST_TERMS = 16


class Terms(Sensor):
    ops = _ADDING

    def install(self) -> None:
        self._cut_terms: list[tuple[set[int], dict[str, Any]]] = []
        """Those of the last backward pass with a cut behind them, and what they still reach."""
        self._stepped: set[int] = set()
        self._joined_later: set[Op] = set()

    def on_op(self, op: Op, args: Any, kwargs: dict[str, Any], result: Any) -> None:
        """A custom `autograd.Function` runs without gradient, and joins the graph afterwards."""
        for maker, tensor in zip(op.inputs, tensors_in((*args, *kwargs.values()))):
            if maker and not maker.has_grad and tensor.requires_grad and not maker.grad_enabled:
                self._joined_later.add(maker)

    def end_of_trace(self) -> None:
        self._joined_later = set()

    def before_step(self, step: Step) -> None:
        self._stepped.update(map(id, step.parameters))

    def before_backward(self, backward: Backward) -> None:
        self._write_unapplied()
        if not (self.session.sampler.detailed and backward.op and _is_linear(backward.op)):
            return
        optimizers = self.session.inventory.optimizers()
        trained = {id(p) for o in optimizers for p in parameters_of(o) if p.requires_grad}
        for _, (total, term) in zip(range(_MOST_TERMS), _terms(backward.op)):
            if term.has_grad:
                self._note_cut(total, term)
            elif total.shape in ((), (1,)) and term not in self._joined_later:
                self._write_constant(total, term, trained)

    def _write_constant(self, total: Op, term: Op, trained: set[int]) -> None:
        """It came from trained parameters, and carries no gradient."""
        history = list(term.ancestors())
        from_trained = any(trained.intersection(earlier.parameters) for earlier in history)
        cut = next((earlier for earlier in history if loses_gradient(earlier)), None)
        cancels = cut is not None and any(twin in total.parents for twin in cut.parents)
        if from_trained and not cancels and self.session.due(("term", total.site), dense=4):
            how, site = (cut.name, cut.site) if cut else ("no_grad", term.site)
            self.session.write("constant-term", how=how, site=site, added_at=total.site)

    def _note_cut(self, total: Op, term: Op) -> None:
        graph = list(term.ancestors(lambda earlier: earlier.has_grad))
        cut = next((op for op in graph if op.name in ("detach", "data")), None)
        reached = {key for op in graph if op.has_grad for key in op.parameters}
        # An untraced input may have a graph of its own, which reaches further.
        is_open = any(op.has_grad and not (op.parents or op.parameters) for op in graph)
        if cut and reached and not is_open:
            fact = {"how": cut.name, "site": cut.site, "added_at": total.site}
            self._cut_terms.append((reached, {**fact, "step": self.session.step}))

    def _write_unapplied(self) -> None:
        """Its gradient went only to parameters that the steps since then did not move."""
        terms, stepped = self._cut_terms, self._stepped
        self._cut_terms, self._stepped = [], set()
        for reached, fact in terms if stepped else ():
            if not reached & stepped and self.session.due(("term", fact["added_at"]), dense=4):
                self.session.write("constant-term", **fact)


def _terms(loss: Op) -> Iterator[tuple[Op, Op]]:
    """Each sum on the way to the loss, with each of its terms."""
    for op in loss.ancestors(_is_linear):
        if op.name in _ADDING and _is_linear(op):
            yield from ((op, term) for term in op.parents)


def _is_linear(op: Op) -> bool:
    if op.name not in _SCALING:
        return op.has_grad and op.name in _SUMMING
    # A weight or a gradient scaler's factor may be a tensor too.
    varying = [
        shape != () or bool(parent and parent.has_grad)
        for parent, shape in zip(op.inputs, op.input_shapes)
    ]
    return op.has_grad and sum(varying) <= 1
