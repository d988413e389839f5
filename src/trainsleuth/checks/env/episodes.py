"""Do episodes start afresh, respond to actions and end?"""

from trainsleuth.checks.env import each_environment
from trainsleuth.checks.registry import Findings, Rule, Skip, check
from trainsleuth.evidence.run.environments import Environment, Replay


def _replay(env: Environment) -> Replay:
    if not env.replay:
        raise Skip("the environment was not replayed; `trainsleuth env` does that")
    return env.replay


@check("rl-state-survives-reset")
@each_environment
def state_survives_reset(env: Environment, rule: Rule) -> Findings:
    """A reset leaves nothing of the last episode."""
    place = env.profile.places.get("reset") or env.place("reset")
    first = [e.length for e in env.episodes if e.ordinal == 0 and e.end != "abandoned"]
    later = [e for e in env.episodes if e.ordinal > 0][-30:]
    evidence = []
    if env.replay and env.replay.survivors:
        evidence.append(rule.say("survivors", names=", ".join(env.replay.survivors)))
    if len(later) >= rule.limit("episodes"):
        if all(e.length == 1 for e in later) and max(first, default=0) >= rule.limit("length"):
            evidence.append(rule.say("one_step", first=max(first), count=len(later)))
    rule.examined(env.replay and env.replay.survivors is not None)
    if evidence:
        yield rule.finding(place, *evidence)


@check("rl-seed-ignored")
@each_environment
def seed_ignored(env: Environment, rule: Rule) -> Findings:
    """The same seed gives the same episode."""
    replay = _replay(env)
    if not replay.takes_seed:
        raise Skip("reset() takes no seed")
    rule.examined()
    if not replay.seed_repeats:
        yield rule.finding(env.place("reset"), rule.say("differs", name=env.name))


@check("rl-action-has-no-effect")
@each_environment
def action_has_no_effect(env: Environment, rule: Rule) -> Findings:
    """Different actions lead to different outcomes."""
    replay = _replay(env)
    if replay.alike is None:
        raise Skip("two plays of the same actions never agree, or take too long")
    rule.examined(replay.constants > 1)
    if len(replay.alike) == replay.constants * (replay.constants - 1) // 2 > 0:
        yield rule.finding(env.place("step"), rule.say("all", count=replay.constants))
    elif replay.alike:
        pairs = "; ".join(f"{first} and {second}" for second, first in replay.alike[:6])
        is_discrete = env.profile.choices or not env.profile.action_bounds
        place, said, title = env.place("step"), rule.say("some", pairs=pairs), rule.say("title")
        yield rule.finding(place, said, severity="note" if is_discrete else None, title=title)


@check("rl-episode-never-ends")
@each_environment
def never_ends(env: Environment, rule: Rule) -> Findings:
    """Episodes end."""
    if not env.profile.reports_ends:
        raise Skip("step() returns no flag for the end of an episode")
    has_ended = any(e.end != "abandoned" for e in env.episodes if e.policy in (None, "random"))
    rule.examined(has_ended)
    if not has_ended and env.profile.longest >= rule.limit("steps"):
        yield rule.finding(env.place("ending"), rule.say("longest", steps=env.profile.longest))
