"""The two sides of a preference pair must answer one prompt, and differ."""

from trainsleuth.checks.registry import Findings, Rule, check
from trainsleuth.checks.run import each_trainer
from trainsleuth.checks.run.lm import require, share
from trainsleuth.evidence.run import Process
from trainsleuth.evidence.run.lm.facts import Tokenized
from trainsleuth.evidence.run.lm.pairs import Pairs, comparisons
from trainsleuth.evidence.run.lm.rows import Row


def _pairs(process: Process) -> Pairs:
    pairs = [pair for each in process.derived(comparisons) for pair in each.pairs]
    return require(pairs, "no preference pairs were trained on")


@check("rlhf-pairs-identical")
@each_trainer
def pairs_identical(process: Process, rule: Rule) -> Findings:
    """The two sides of a pair differ."""
    pairs = _pairs(process)
    rule.examined()
    same = [a for a, b in pairs if a.text == b.text]
    if len(pairs) >= rule.limit("fewest_pairs") and len(same) >= rule.limit("least_share") * len(
        pairs
    ):
        fact = same[0].source
        evidence = [rule.say("same", count=len(same), pairs=len(pairs))]
        place = fact.site
        if len(lengths := {len(row.text) for row in same}) == 1 and all(
            r.fills_width for r in same
        ):
            evidence.append(rule.say("full", length=lengths.pop()))
            cut = next((f.site for f in process.facts(Tokenized) if f.cut), None)
            place = fact.length_site or cut or place
        is_most = 2 * len(same) > len(pairs)
        yield rule.finding(
            place, *evidence, related=[fact.site], severity=None if is_most else "warning"
        )


@check("rlhf-pairs-mismatched")
@each_trainer
def pairs_mismatched(process: Process, rule: Rule) -> Findings:
    """The two sides of a pair answer one prompt."""
    prompted = [(a, b) for a, b in _pairs(process) if min(len(_prompt(a)), len(_prompt(b)))]
    pairs = require(prompted, "the pairs' prompts could not be told from their answers")
    rule.examined()
    differing = share(pairs, _prompts_differ)
    if len(pairs) >= rule.limit("fewest_pairs") and differing >= rule.limit("least_share"):
        fact = pairs[0][0].source
        yield rule.finding(fact.site, rule.say("differ", share=differing, pairs=len(pairs)))


def _prompt(row: Row) -> tuple[int, ...]:
    """The ungraded start. Its last token is left out, since a mask may start one token late."""
    return row.text[: int(row.graded[row.real_columns].argmax())][:-1] if row.text else ()


def _prompts_differ(pair: tuple[Row, Row]) -> bool:
    """Truncation from the left leaves one prompt as the end of the other."""
    shorter, longer = sorted(map(_prompt, pair), key=len)
    return shorter not in (longer[-len(shorter) :], longer[: len(shorter)])
