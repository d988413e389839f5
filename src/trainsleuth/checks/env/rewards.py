"""Is there a reward, at a usable scale, and does finishing the task earn the most?"""

from statistics import median, pstdev

from trainsleuth.checks.env import each_environment
from trainsleuth.checks.registry import Findings, Rule, Skip, check
from trainsleuth.evidence.run.environments import Environment, Episode

_LEAST_EPISODES = 5
_SHOWN_RUNS = 8


@check("rl-reward-absent")
@each_environment
def absent(env: Environment, rule: Rule) -> Findings:
    """Some step pays a reward."""
    profile = env.profile
    if profile.steps < rule.limit("steps"):
        raise Skip("too few steps were seen")
    rule.examined()
    if not profile.rewarded and not any(e.total or e.last for e in env.episodes):
        said = rule.say("zero", steps=profile.steps, episodes=profile.episodes)
        yield rule.finding(env.place("reward"), said)


@check("rl-reward-scale")
@each_environment
def scale(env: Environment, rule: Rule) -> Findings:
    """Rewards have a moderate scale."""
    rewards = env.profile.rewards
    if not rewards or not env.profile.rewarded:
        raise Skip("no reward was seen")
    rule.examined()
    low, high, mean = rewards.low[0], rewards.high[0], rewards.mean[0]
    largest = max(-low, high)
    if largest > rule.limit("largest") or abs(mean) > rule.limit("mean"):
        yield rule.finding(env.place("reward"), rule.say("large", low=low, high=high, mean=mean))
    elif largest < rule.limit("smallest"):
        yield rule.finding(env.place("reward"), rule.say("small", largest=largest))


@check("rl-reward-repeats")
@each_environment
def repeats(env: Environment, rule: Rule) -> Findings:
    """A bonus cannot be collected again and again."""
    episodes = _episodes(env)
    unfinished = [e for e in episodes if not _is_finished(e, env)]
    streaks = [e for e in unfinished if _repeats_to_the_end(e, rule.limit("repeats"))]
    finished = _finished(env)
    if finished:
        rule.examined()
        bonus = median(e.last for e in finished)
        # Where many moves look alike, a loop may be only a second coin like the first.
        loops = [e for e in unfinished if e.loop > 2 * bonus > 0 and not _always_pays(e)]
        stalled = max(streaks + loops, key=lambda e: e.total, default=None)
        quickest = min(finished, key=lambda e: e.length)
        if stalled and _outearns(stalled, quickest, rule):
            evidence = _shown(rule, "stalled", stalled), _shown(rule, "finished", quickest)
            yield rule.finding(env.place("reward"), *evidence)
    elif len(streaks) >= _LEAST_EPISODES and any(e.success is False for e in streaks):
        # Nothing has finished to compare with, but a bonus that never stops is telling.
        stops = [e for e in episodes if any(value > 0 for value, _ in e.runs[:-2])]
        if not stops and any(e.end == "terminated" for e in episodes):
            longest = max(streaks, key=lambda e: e.total)
            yield rule.finding(env.place("reward"), _shown(rule, "stalled", longest))


@check("rl-reward-favours-stalling")
@each_environment
def favours_stalling(env: Environment, rule: Rule) -> Findings:
    """Finishing earns more than stalling."""
    stalls = [e for e in _episodes(env) if not _is_finished(e, env) and _always_pays(e)]
    stalled = max(stalls, key=lambda e: e.total, default=None)
    quickest = min(_finished(env), key=lambda e: e.length, default=None)
    rule.examined(quickest)
    if stalled and quickest and _outearns(stalled, quickest, rule):
        evidence = _shown(rule, "stalled", stalled), _shown(rule, "finished", quickest)
        yield rule.finding(env.place("reward"), *evidence)


@check("rl-reward-favours-quitting")
@each_environment
def favours_quitting(env: Environment, rule: Rule) -> Findings:
    """Failing early does not earn more than trying."""
    episodes, finished = _episodes(env), _finished(env)
    failures = [e for e in episodes if _is_failure(e, env, bool(finished)) and e.usual < 0]
    rule.examined(finished or any(_is_failure(e, env, False) for e in episodes))
    if len(failures) < _LEAST_EPISODES:
        return
    quickest = max(failures, key=lambda e: e.total)
    best = max(finished, key=lambda e: e.total, default=None)
    if best and best.total >= quickest.total:
        return
    evidence = [_shown(rule, "quit", quickest), *([_shown(rule, "finished", best)] if best else [])]
    # A better player would finish sooner, so only part of the best one's costs is counted.
    costs = rule.limit("costs" if _is_penalised(quickest) else "costs_if_free")
    if best and quickest.total > best.last + (best.total - best.last) * costs:
        yield rule.finding(env.place("reward"), *evidence)
    elif env.collects and len(episodes) >= 8 * _LEAST_EPISODES:
        early, late = episodes[: 2 * _LEAST_EPISODES], episodes[-2 * _LEAST_EPISODES :]
        lengths = [median(e.length for e in part) for part in (early, late)]
        totals = [median(e.total for e in part) for part in (early, late)]
        is_learned = lengths[1] < lengths[0] / 2 and totals[1] > totals[0] / 2 > totals[0]
        if is_learned and sum(e in failures for e in late) > 0.8 * len(late):
            said = rule.say("learned", lengths=lengths, totals=totals)
            yield rule.finding(env.place("reward"), *evidence, said)


def _episodes(env: Environment) -> list[Episode]:
    if len(env.episodes) < _LEAST_EPISODES:
        raise Skip(f"fewer than {_LEAST_EPISODES} episodes were seen")
    return env.episodes


def _ended_early(episode: Episode, env: Environment) -> bool:
    return episode.end == "terminated" and episode.length != env.time_limit


def _is_finished(episode: Episode, env: Environment) -> bool:
    """It ended by success: the environment says so, or the last step paid a bonus."""
    if episode.end != "terminated" or episode.success is False:
        return False
    others = [value for value, _ in episode.runs[:-1]]
    is_alone = episode.runs[-1][1] == 1 and bool(others)
    has_bonus = is_alone and episode.last > max(0, *others) + 0.5 * abs(max(others))
    return _ended_early(episode, env) and (episode.success or has_bonus)


def _finished(env: Environment) -> list[Episode]:
    return [episode for episode in env.episodes if _is_finished(episode, env)]


def _is_failure(episode: Episode, env: Environment, others_finish: bool) -> bool:
    if not _ended_early(episode, env) or _is_finished(episode, env):
        return False
    return (
        episode.success is False or _is_penalised(episode) or (others_finish and episode.last <= 0)
    )


def _is_penalised(episode: Episode) -> bool:
    return episode.last < 1.5 * episode.usual


def _always_pays(episode: Episode) -> bool:
    paid = sum(count for value, count in episode.runs if value > 0)
    return episode.usual > 0 and episode.runs[0][0] > 0 and paid >= 0.9 * _length(episode.runs)


def _repeats_to_the_end(episode: Episode, least: float) -> bool:
    """Such as -1, -1, 5, 5, 5: a last step may differ, as when it is charged for a failure."""
    runs = (
        episode.runs[:-1] if episode.runs[-1][0] <= 0 and episode.runs[-1][1] == 1 else episode.runs
    )
    start = max((i + 1 for i, (value, _) in enumerate(runs) if value <= 0), default=0)
    paid = [value for value, count in runs[start:] for _ in range(min(count, 50))]
    return start > 0 and len(paid) >= least and pstdev(paid) < 0.3 * median(paid)


def _length(runs: list[tuple[float, int]]) -> int:
    return sum(count for _, count in runs)


def _outearns(stalled: Episode, finished: Episode, rule: Rule) -> bool:
    margin = rule.limit("margin") * abs(finished.total)
    return stalled.length > finished.length and stalled.total > finished.total + margin


def _shown(rule: Rule, message: str, episode: Episode) -> str:
    runs = [f"{v:.3g}" + (f" ({n} times)" if n > 1 else "") for v, n in episode.runs[-_SHOWN_RUNS:]]
    is_cut = _length(episode.runs[-_SHOWN_RUNS:]) < episode.length
    return rule.say(
        message,
        policy=f" ({episode.policy})" if episode.policy else "",
        total=episode.total,
        length=episode.length,
        rewards=", ".join(["..."] * is_cut + runs),
    )
