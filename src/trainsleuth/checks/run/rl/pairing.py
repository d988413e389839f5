"""Is each observation trained with its own action, reward, next observation and return?"""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from trainsleuth.checks.registry import Findings, Rule, Skip, check
from trainsleuth.checks.run import each_trainer
from trainsleuth.checks.run.rl import (
    correlation,
    equal,
    require_policy_rows,
    require_value_rows,
    share,
    varies,
)
from trainsleuth.checks.run.rl.targets import Targets, targets_of
from trainsleuth.evidence.run import Process
from trainsleuth.evidence.run.agent_rows import Column, Rows, policy_rows, value_rows
from trainsleuth.recorder.environments.history import CONTINUED, TRUNCATED
from trainsleuth.report import Finding

_LEAST_ROWS = 48


@check("rl-transitions-misaligned")
@each_trainer
def transitions_misaligned(process: Process, rule: Rule) -> Findings:
    """Each observation is trained with its own action, reward and successor."""
    if not (process.derived(value_rows) or process.derived(policy_rows)):
        raise Skip("no training batch held observations that an environment had returned")
    rule.examined()
    yield from next(([finding] for finding in _misalignments(process, rule)), [])


def _misalignments(process: Process, rule: Rule) -> Iterator[Finding]:
    for rows in process.derived(value_rows):
        value = rows.value
        place = value.next_site if value.reuses_input else rows.environment.profile.caller
        related = [rows.value.target_site, rows.value.site]
        for name, message in (
            ("next", _wrong_next(rows, rule)),
            ("reward", _wrong_reward(rows, rule)),
        ):
            if message:
                yield rule.finding(place, message, related=related, variant=name)
        if rows.value.picks_action or rows.value.action_width == _action_width(rows):
            yield from _wrong_action(rows, rows["value_action"], rule)
    for rows in process.derived(policy_rows):
        yield from _wrong_action(rows, rows["policy_action"], rule)
    for targets in process.derived(targets_of):
        if message := _scrambled_returns(targets, rule):
            yield rule.finding(
                targets.rows.value.site, message, variant="return", severity="warning"
            )
    for rows in process.derived(policy_rows):
        first = rows.where(rows["index"] < 4)
        agreement = correlation(first["raw_advantage"], first["target"] - first["prediction"], 256)
        if abs(agreement) < rule.limit("unrelated_to") and _is_erratic(rows, "raw_advantage", rule):
            message = rule.say("advantage", agreement=agreement)
            yield rule.finding(rows.policy.loss_site, message, variant="return", severity="warning")


def _wrong_next(rows: Rows, rule: Rule) -> str | None:
    known = ~rows.next_is("unknown") & (rows["ends"] == CONTINUED)
    certain = known & (rows["certain"] == 1)
    # A step into a wall really leaves the observation as it was, so "same" has its own limit.
    for relation, among in (("same", known), ("previous", certain), ("unrelated", certain)):
        if (part := share(rows.next_is(relation), among, _LEAST_ROWS)) > rule.limit(relation):
            return rule.say(relation, share=part)
    one_reward = equal(rows["learner_reward"], rows["reward"]) & (rows["reward_after"] != 0)
    if (part := share(rows.next_is("later") & one_reward, certain, _LEAST_ROWS)) > rule.limit(
        "later"
    ):
        return rule.say("later", share=part)
    return None


def _wrong_reward(rows: Rows, rule: Rule) -> str | None:
    rows = rows.where((rows["certain"] == 1) & np.isfinite(rows["learner_reward"]))
    ours, real = rows["learner_reward"], rows["reward"]
    if (
        len(rows) < _LEAST_ROWS
        or not varies(real)
        or abs(correlation(ours, real)) > rule.limit("exact")
    ):
        return None
    for neighbour in ("before", "after"):
        other = rows[f"reward_{neighbour}"]
        differs = np.isfinite(other) & ~equal(other, real)
        if share(equal(ours, other), differs, 5) > rule.limit("shifted") and correlation(
            ours, other
        ) > rule.limit("exact"):
            return rule.say(f"reward_{neighbour}", count=differs.sum())
    usual = np.median(real)
    is_rare, seems_rare = ~equal(real, usual), ~equal(ours, usual)
    agrees = max(share(equal(ours, real), rare, 8) for rare in (is_rare, seems_rare))
    same_values = np.allclose(
        np.percentile(ours, [1, 50, 99]), np.percentile(real, [1, 50, 99]), 0.2
    )
    is_unrelated = agrees < rule.limit("rare_rewards") and abs(
        correlation(ours, real)
    ) < 2 * rule.limit("unrelated_to")
    if (same_values and is_unrelated) or _holds_rewards_of_others(rows):
        return rule.say("reward_other", agreement=correlation(ours, real))
    return None


def _holds_rewards_of_others(rows: Rows) -> bool:
    """With varied rewards, a row that holds another step's exact reward was mixed up with it."""
    ours, real = (rows[name].astype(np.float32) for name in ("learner_reward", "reward"))
    differs = ~equal(rows["learner_reward"], rows["reward"])
    is_rich = len(np.unique(real)) > 0.9 * len(np.unique(rows["clock"]))
    return is_rich and differs.mean() > 0.2 and len(np.intersect1d(ours[differs], real)) >= 20


def _action_width(rows: Rows) -> int:
    actions = rows.environment.profile.actions
    return len(actions.low) if actions and not rows.environment.profile.action_counts else 0


def _wrong_action(rows: Rows, learned: Column, rule: Rule) -> Findings:
    """The environment may get a mapped, scaled or clipped action, but always the same for one."""
    known = np.isfinite(learned) & np.isfinite(rows["action"])
    # Where states recur, a row is matched by its next observation, which only works if that is the
    # very next one. With n-step targets it may be where another action would have led at once.
    if share(rows.next_is("next"), ~rows.next_is("unknown")) < rule.limit("one_step"):
        known &= rows["certain"] == 1
    learned, taken, batch = learned[known], rows["action"][known], rows["batch"][known]
    if len(learned) < _LEAST_ROWS:
        return
    is_discrete = bool((learned == np.round(learned)).all() and (taken == np.round(taken)).all())
    if is_discrete:
        pairs = Counter(zip(learned.tolist(), taken.tolist(), strict=True))
        usual = {ours: count for (ours, _), count in sorted(pairs.items(), key=lambda p: p[1])}
        wrong = 1 - sum(usual.values()) / len(learned)
    else:
        order = np.lexsort((learned, batch))
        steps = np.diff(taken[order])[(np.diff(batch[order]) == 0)]
        steps = steps[np.abs(steps) > 1e-4 * np.ptp(taken)]
        wrong = min((steps > 0).mean(), (steps < 0).mean()) if len(steps) >= _LEAST_ROWS else 0
    if wrong > rule.limit("actions"):
        message = rule.say("action" if is_discrete else "continuous_action", share=wrong)
        place, variant = rows.environment.profile.caller, "action"
        if (value := rows.batches[0].value) and value.takes_best:
            place, variant = value.prediction_site, "best"
        # A safety layer or sticky actions replace some on purpose.
        yield rule.finding(place, message, variant=variant, severity="warning")


def _scrambled_returns(targets: Targets, rule: Rule) -> str | None:
    rows = targets.rows
    if targets.is_explained or rows.value.picks_action or not np.isfinite(rows["weight"]).any():
        return None
    last_rewards = np.unique(rows["reward"][targets.terminal & (np.abs(rows["reward"]) > 0)])[:20]
    stray = targets.ordinary & equal(rows["target"][:, None], last_rewards[None]).any(axis=1)
    missed = share(~targets.cut, targets.terminal, 8)
    if (
        stray.sum() >= rule.limit("stray_rows")
        and stray.sum() < 3 * targets.terminal.sum()
        and missed > rule.limit("missed_ends")
        and not targets.shift
    ):
        return rule.say("ends", stray=stray.sum(), missed=missed)
    if _is_erratic(rows, "target", rule) and not abs(
        correlation(rows["target"], rows["reward"])
    ) > rule.limit("follows_reward"):
        return rule.say("erratic") if np.isfinite(rows["raw_advantage"]).any() else None
    return None


def _is_erratic(rows: Rows, name: str, rule: Rule) -> bool:
    """Successive steps of an episode share most of their future, so their returns are close."""
    step, following = rows.pairs()
    inside = step["ends"] == CONTINUED
    rounds = [inside & (step["round"] == number) for number in np.unique(step["round"])]
    found = [correlation(step[name][part], following[name][part], 100) for part in rounds]
    found = [value for value in found if np.isfinite(value)]
    return bool(found) and max(map(abs, found)) < rule.limit("unrelated_to")


@check("rl-reset-observation-as-next")
@each_trainer
def reset_observation_as_next(process: Process, rule: Rule) -> Findings:
    """A truncated step bootstraps from its own last observation."""
    for rows in require_value_rows(process):
        ends = (rows["ends"] == TRUNCATED) & ~rows.next_is("unknown")
        wrong = rows.next_is("reset") & (np.abs(rows["future"]) > 0)
        rule.examined(ends.any() and np.isfinite(rows["future"]).any())
        if share(wrong, ends, int(rule.limit("rows"))) > rule.limit("share"):
            message = rule.say("reset", count=(wrong & ends).sum())
            yield rule.finding(
                rows.environment.profile.caller, message, related=[rows.value.target_site]
            )


@check("rl-rollouts-reused")
@each_trainer
def rollouts_reused(process: Process, rule: Rule) -> Findings:
    """A policy gradient is taken on fresh rollouts."""
    for rows in require_policy_rows(process):
        is_gradient = rows.policy.ratios_per_row or (
            varies(rows["weight"]) and rows["weight"].min() < 0
        )
        rows = rows.where((rows["certain"] == 1) & (rows["round"] > rows["round"].min() + 1))
        is_old = rows["clock"] < rows["fresh_since"]
        # A deliberate replay buffer drops its oldest steps; a list that is never cleared does not.
        keeps_first = rows["clock"] < rows.batches[0].clock
        last = rows["round"] == rows["round"].max(initial=0)
        old = share(is_old, last, _LEAST_ROWS)
        rule.examined(old <= rule.limit("share"))
        if is_gradient and rule.limit("share") < old < 1 and keeps_first[last].any():
            yield rule.finding(rows.policy.site, rule.say("old", share=old))


@check("rl-replay-samples-few")
@each_trainer
def replay_samples_few(process: Process, rule: Rule) -> Findings:
    """Replay draws from the whole buffer."""
    for rows in require_value_rows(process):
        late = rows.where(
            (rows["now"] > rule.limit("late") * rows["now"].max()) & (rows["certain"] == 1)
        )
        steps = rows.environment.profile.steps
        is_replay = np.isfinite(rows["future"]).any() and not np.isfinite(rows["weight"]).any()
        if not is_replay or len(late) < 4 * _LEAST_ROWS or steps < rule.limit("steps"):
            continue
        rule.examined()
        newest, oldest = late["clock"].max() + 1, (late["now"] - late["clock"]).max()
        reuse = (
            len(late) / len(np.unique(late["batch"])) / np.median(late["now"] - late["fresh_since"])
        )
        if newest < rule.limit("share") * min(steps, late["now"].min()):
            yield rule.finding(rows.value.site, rule.say("first", newest=newest, steps=steps))
        elif oldest < rule.limit("newest") and reuse > rule.limit("reuse"):
            yield rule.finding(rows.value.site, rule.say("last", oldest=oldest, steps=steps))
