"""Does a recurrent agent's state last for an episode, and no longer?"""

from trainsleuth.catalog.schema import Severity
from trainsleuth.checks.registry import Findings, Rule, Skip, check
from trainsleuth.checks.run import each_trainer
from trainsleuth.checks.run.rl import require_environments
from trainsleuth.evidence.run import Process, Run, Site
from trainsleuth.evidence.run.agent import BurnIn
from trainsleuth.evidence.run.environments import Environment


def _recurrent(run: Run) -> list[tuple[Environment, Site]]:
    sites = (
        (env, next(filter(None, (w.memory_site for w in env.acting)), None))
        for env in require_environments(run)
    )
    if found := [(env, site) for env, site in sites if site]:
        return found
    raise Skip("no recurrent layer chose an action")


def _burn_ins(process: Process) -> list[BurnIn]:
    facts = process.facts(BurnIn)
    if found := [f for f in facts if f.warming_steps >= 2 and (f.learning_steps >= 2 or f.forced)]:
        return found
    raise Skip("no burn-in was seen")


@check("rl-recurrent-state-across-episodes")
def state_across_episodes(run: Run, rule: Rule) -> Findings:
    """A recurrent state is reset with the episode."""
    for env, site in _recurrent(run):
        carried = env.count("carried_first")
        starts = carried + env.count("blank_first") + env.count("other_first")
        rule.examined(starts > carried)
        if carried >= max(rule.limit("episodes"), rule.limit("share") * starts):
            message = rule.say("carried", carried=carried, starts=starts)
            place = env.profile.resetter if env.profile.layers[0].name.count("Vec") == 0 else None
            yield rule.finding(place or env.profile.caller, message, related=[site])
            return


@check("rl-recurrent-state-not-carried")
def state_not_carried(run: Run, rule: Rule) -> Findings:
    """A recurrent state is carried from step to step."""
    for env, site in _recurrent(run):
        blank = env.count("blank_later")
        rule.examined(env.count("carried_later"))
        if blank >= rule.limit("steps") and not env.count("carried_later") + env.count(
            "other_later"
        ):
            call = next(window.site for window in env.acting if window.blank_later)
            yield rule.finding(call, rule.say("blank", steps=blank), related=[site])
            return


@check("rl-burn-in-keeps-gradient")
@each_trainer
def burn_in_keeps_gradient(process: Process, rule: Rule) -> Findings:
    """The burn-in runs without gradient."""
    rule.examined()
    if fact := next((f for f in _burn_ins(process) if f.keeps_gradient or f.forced), None):
        evidence = [rule.say("keeps", warming=fact.warming_steps, learning=fact.learning_steps)]
        evidence += [rule.say("forced")] * fact.forced
        severity: Severity | None = "error" if fact.forced else None
        yield rule.finding(fact.site, *evidence, related=[fact.learning_site], severity=severity)


@check("rl-burn-in-state-dropped")
@each_trainer
def burn_in_state_dropped(process: Process, rule: Rule) -> Findings:
    """The burn-in's state is handed to the learning steps."""
    rule.examined(any(fact.handed_on for fact in _burn_ins(process)))
    dropped = (f for f in _burn_ins(process) if not (f.handed_on or f.left_the_trace))
    if fact := next(dropped, None):
        message = rule.say("dropped", warming=fact.warming_steps, learning=fact.learning_steps)
        yield rule.finding(fact.site, message, related=[fact.learning_site])
