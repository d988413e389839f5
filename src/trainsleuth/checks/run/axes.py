"""Shapes that fit prove little: each axis has to keep its meaning from one layer to the next."""

from trainsleuth.checks import Findings, Rule, check
from trainsleuth.checks.run import each_trainer
from trainsleuth.checks.run.loss_inputs import require_traced_loss
from trainsleuth.evidence.run import Process
from trainsleuth.evidence.run.axes import AttentionAxis, AxisMoved, PositionsAlongBatch
from trainsleuth.evidence.run.inputs import batch_sizes
from trainsleuth.evidence.run.subjects import has_subject


@check("reshape-instead-of-transpose")
@each_trainer
def axis_moved(process: Process, rule: Rule) -> Findings:
    """A reshape keeps the order of the axes."""
    require_traced_loss(process)
    rule.examined(has_subject(process, "rearranging"))
    facts = process.facts(AxisMoved)
    for fact in facts[-1:]:  # The earliest in the forward pass.
        related = [other.site for other in facts]
        yield rule.finding(fact.site, rule.say("seen", **dict(fact)), related=related)


@check("attention-softmax-wrong-axis")
@each_trainer
def attention_axis(process: Process, rule: Rule) -> Findings:
    """Attention is normalised over the keys."""
    require_traced_loss(process)
    rule.examined(has_subject(process, "attention"))
    for fact in process.facts(AttentionAxis)[:1]:
        message = "lone" if fact.shape[fact.axis] == 1 else "queries"
        yield rule.finding(fact.site, rule.say(message, **dict(fact)))


@check("positions-along-batch")
@each_trainer
def positions_along_batch(process: Process, rule: Rule) -> Findings:
    """Positions are added along the sequence."""
    require_traced_loss(process)
    rule.examined(has_subject(process, "positions"))
    sizes = batch_sizes(process)
    for fact in process.facts(PositionsAlongBatch):
        rule.examined()
        first, second, width = fact.shape
        is_by_size = fact.batch_first is None and first in sizes and second not in sizes
        if fact.batch_first or is_by_size:
            evidence = rule.say("seen", shape=fact.shape, added=(first, 1, width))
            yield rule.finding(fact.made_at or fact.site, evidence, related=[fact.site])
            return
