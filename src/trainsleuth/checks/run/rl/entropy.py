"""Does a stochastic policy keep its spread, and are its samples accounted for in the loss?"""

from trainsleuth.checks.registry import Findings, Rule, Skip, check
from trainsleuth.checks.run import each_trainer
from trainsleuth.checks.run.rl import learns_costs, policies
from trainsleuth.evidence.run import Process
from trainsleuth.evidence.run.agent import Pull, Squashing
from trainsleuth.evidence.run.environments import environments_of


@check("rl-entropy-sign")
@each_trainer
def entropy_sign(process: Process, rule: Rule) -> Findings:
    """The loss rewards entropy."""
    pulls = [pull for pull in process.facts(Pull) if pull.term == "entropy"]
    if not pulls:
        raise Skip("no entropy term was seen")
    rule.examined()
    for term in () if learns_costs(process) else ("soft-value", "temperature"):
        soft = [pull for pull in process.facts(Pull) if pull.term == term]
        if soft and all(pull.gradient > 0 and not pull.maximises for pull in soft):
            yield rule.finding(soft[0].site, rule.say(term))
    # A target for the entropy pulls either way, and two terms may make up one divergence.
    if all(pull.gradient > 0 and not pull.maximises for pull in pulls):
        yield rule.finding(
            pulls[0].loss_site, rule.say("raises", count=len(pulls)), related=[pulls[0].site]
        )


@check("entropy-collapse")
@each_trainer
def entropy_collapse(process: Process, rule: Rule) -> Findings:
    """The policy keeps its spread until the return improves."""
    seen = [p for p in policies(process) if p.entropy is not None or p.deviation is not None]
    envs = [env for env in process.derived(environments_of) if env.collects]
    if len(seen) < 8 or not envs:
        raise Skip("too few updates of the policy were seen")
    rule.examined()
    first, last = (p.entropy or p.deviation or 0.0 for p in (seen[0], seen[-1]))
    if last < rule.limit("share") * first and not any(env.has_improved for env in envs):
        what = "entropy" if seen[0].entropy else "deviation"
        yield rule.finding(seen[0].site, rule.say(what, first=first, last=last))


@check("entropy-grows")
@each_trainer
def entropy_grows(process: Process, rule: Rule) -> Findings:
    """A Gaussian policy's deviation does not run away."""
    deviations = [policy.deviation for policy in policies(process) if policy.deviation]
    if len(deviations) < 8:
        raise Skip("too few updates of a Gaussian policy were seen")
    rule.examined()
    if deviations[-1] > max(1, rule.limit("factor") * deviations[0]):
        said = rule.say("deviation", first=deviations[0], last=deviations[-1])
        yield rule.finding(policies(process)[0].site, said)


@check("rl-squashing-uncorrected")
@each_trainer
def squashing_uncorrected(process: Process, rule: Rule) -> Findings:
    """A squashed sample's log-probability is corrected."""
    facts = process.facts(Squashing)
    if not facts:
        raise Skip("no squashed Gaussian sample was seen")
    rule.examined()
    if all(fact.correction in ("missing", "added", "after-tanh") for fact in facts):
        yield rule.finding(facts[0].site, rule.say(facts[0].correction))


@check("rl-sample-not-reparameterised")
@each_trainer
def sample_not_reparameterised(process: Process, rule: Rule) -> Findings:
    """The critic's gradient reaches the actor through its sample."""
    pulls = [pull for pull in process.facts(Pull) if pull.term in ("critic", "critic-detached")]
    if not pulls:
        raise Skip("no actor was trained through a critic")
    rule.examined()
    if all(pull.term == "critic-detached" for pull in pulls):
        yield rule.finding(pulls[0].site, rule.say("detached"), related=[pulls[0].loss_site])
