"""The environment checks on a live run, and those that need the training loop around it."""

import re
from collections import Counter

import numpy as np

from trainsleuth.checks.env import episodes, observations, rewards
from trainsleuth.checks.registry import Findings, Rule, Skip, check
from trainsleuth.checks.run.rl import require_environments
from trainsleuth.evidence.listing import listed
from trainsleuth.evidence.run import Run
from trainsleuth.evidence.run.agent import UpdateBatch, learned_from, supervised_inputs
from trainsleuth.evidence.run.agent_rows import value_rows
from trainsleuth.evidence.run.environments import Environment, environments
from trainsleuth.report.summary import counted

# Wrappers that leave the policy's task as it is, and arguments that are expected to differ.
_HARMLESS_LAYER = re.compile(
    r"Monitor|Record|Order|Check|Render|Reward|EpisodicLife|Autoreset|TimeLimit|"
    r"^(Dummy|Subproc)VecEnv$|^(Sync|Async)VectorEnv$|^VecNormalize$"
)
_HARMLESS_ARGUMENT = re.compile(
    r"render|verbose|train|test|^is_eval|^eval(uation)?(_mode)?$|split|mode$|num_envs|n_envs|rank|"
    r"^(env_|worker_)?(id|index|idx)$|name|norm_reward|clip_reward|gamma|log|^n$|batch"
)


def _judged(run: Run) -> list[Environment]:
    return [env for env in environments(run) if env.role != "evaluation"]


@check("rl-observation-aliased")
def observation_aliased(run: Run, rule: Rule) -> Findings:
    """Each step returns an array of its own."""
    live = require_environments(run)
    for finding in observations.aliased(live, rule):
        same = (rows.next_is("same").mean() for p in run.trainers for rows in p.derived(value_rows))
        if finding.severity == "note" and max(same, default=0) > rule.limit("stored_twice"):
            finding.severity = "error"
        yield finding


@check("rl-observation-outside-space")
def observation_outside_space(run: Run, rule: Rule) -> Findings:
    """Observations lie within their declared space."""
    return observations.outside_space(
        [env for env in require_environments(run) if env.collects], rule
    )


@check("rl-observation-rounded")
def observation_rounded(run: Run, rule: Rule) -> Findings:
    """Observations are not rounded by their space's type."""
    return observations.rounded(require_environments(run), rule)


@check("rl-observation-constant")
def observation_constant(run: Run, rule: Rule) -> Findings:
    """Observations change as the agent acts."""
    return observations.constant(_judged(run), rule)


@check("rl-observation-overflows")
def observation_overflows(run: Run, rule: Rule) -> Findings:
    """Observations stay finite and within their type."""
    return observations.overflows(require_environments(run), rule)


@check("rl-state-survives-reset")
def state_survives_reset(run: Run, rule: Rule) -> Findings:
    """A reset leaves nothing of the previous episode."""
    return episodes.state_survives_reset(environments(run), rule)


@check("rl-action-has-no-effect")
def action_has_no_effect(run: Run, rule: Rule) -> Findings:
    """Different actions lead to different outcomes."""
    return episodes.action_has_no_effect(environments(run), rule)


@check("rl-episode-never-ends")
def episode_never_ends(run: Run, rule: Rule) -> Findings:
    """Episodes come to an end."""
    return episodes.never_ends(require_environments(run), rule)


@check("rl-reward-repeats")
def reward_repeats(run: Run, rule: Rule) -> Findings:
    """A sub-goal is rewarded once."""
    return rewards.repeats(environments(run), rule)


@check("rl-reward-favours-stalling")
def reward_favours_stalling(run: Run, rule: Rule) -> Findings:
    """Finishing pays more than stalling."""
    return rewards.favours_stalling(environments(run), rule)


@check("rl-reward-favours-quitting")
def reward_favours_quitting(run: Run, rule: Rule) -> Findings:
    """Playing on pays more than ending the episode early."""
    return rewards.favours_quitting(environments(run), rule)


@check("rl-reward-absent")
def reward_absent(run: Run, rule: Rule) -> Findings:
    """Some reward is paid, and reaches the learner."""
    for rows in (rows for process in run.trainers for rows in process.derived(value_rows)):
        paid = rows.where(np.isfinite(rows["learner_reward"]) & (np.abs(rows["reward"]) > 0))
        lost = paid["learner_reward"] == 0
        if (
            lost.sum() >= rule.limit("rounded_rows")
            and (paid["learner_reward"] == np.trunc(paid["reward"])).all()
        ):
            message = rule.say("rounded", share=lost.mean(), example=paid["reward"][lost][0])
            yield rule.finding(rows.value.target_site, message, severity="error", variant="rounded")
            return
    live = require_environments(run)
    if any(env.profile.rewarded for env in live):
        rule.examined()
        return
    if not run.ending:
        raise Skip("no reward has been seen yet")
    yield from rewards.absent([env for env in live if env.collects], rule)


@check("rl-reward-scale")
def reward_scale(run: Run, rule: Rule) -> Findings:
    """Rewards are of a size that can be learned, after any rescaling by the learner."""
    targets = [np.abs(b.value.target) for b in run.facts(UpdateBatch) if b.value]
    if not targets:
        raise Skip("no value was trained")
    typical = float(np.quantile(np.concatenate(targets[:40]), 0.99))
    for finding in rewards.scale([env for env in require_environments(run) if env.collects], rule):
        if not rule.limit("smallest_target") < typical < rule.limit("largest_target"):
            finding.evidence.append(rule.say("targets", typical=typical))
            yield finding


@check("rl-step-after-end")
def step_after_end(run: Run, rule: Rule) -> Findings:
    """An environment is reset once its episode has ended."""
    for env in require_environments(run):
        overrun, steps = env.profile.overrun, env.profile.steps
        rule.examined(env.profile.episodes and env.profile.reports_ends)
        if overrun >= max(rule.limit("steps"), rule.limit("share") * steps):
            yield rule.finding(env.profile.caller, rule.say("overrun", count=overrun, steps=steps))


@check("rl-lanes-share-environment")
def lanes_share_environment(run: Run, rule: Rule) -> Findings:
    """Each lane has an environment of its own."""
    for env in require_environments(run):
        rule.examined(len(env.profile.openings) > 1)
        if shared := env.profile.shared:
            message = rule.say(
                "seen", lanes=shared.lanes, objects=counted(shared.objects, "object")
            )
            yield rule.finding(shared.site or env.profile.made, message, related=[env.profile.made])
            return


@check("rl-same-episode-repeated")
def same_episode_repeated(run: Run, rule: Rule) -> Findings:
    """Training episodes start in different ways."""
    live = require_environments(run)
    starts = {e.start for env in environments(run) for e in env.episodes}
    for env in live:
        seeds = Counter((e.seed, e.start) for e in env.episodes)
        is_in_batches = env.profile.number in env.process.derived(learned_from)
        is_learned_from = is_in_batches or env.profile.followed >= rule.limit("episodes")
        if not (env.collects and is_learned_from and seeds.total() >= rule.limit("episodes")):
            continue
        own, seed = {start for _, start in seeds} - {None}, next(iter(seeds))[0]
        rule.examined()
        if len(seeds) == 1 and seed is not None:
            place = env.profile.resetter or env.profile.caller
            message = rule.say("same", count=seeds.total(), seed=seed)
            yield rule.finding(place, message, severity=None if len(starts) > 1 else "note")
        elif 0 < len(own) <= min(len(env.profile.openings), seeds.total() / rule.limit("repeats")):
            # Each lane has one start, which is a fault only if the task has more.
            tests = [e for e in live if e.name == env.name and e.role == "evaluation"]
            others = {episode.start for test in tests for episode in test.episodes} - own - {None}
            if (
                len(others) >= max(rule.limit("other_starts"), 2 * len(own))
                and "seeding" in env.profile.places
            ):
                message = rule.say("few", count=seeds.total(), starts=len(own), others=len(others))
                yield rule.finding(env.place("seeding"), message, related=[env.place("reset")])


@check("rl-feature-constant-after-pretraining")
def feature_constant_after_pretraining(run: Run, rule: Rule) -> Findings:
    """A feature that varied in pretraining varies in the environment."""
    live = [env for env in require_environments(run) if env.profile.features]
    env = max(live, key=lambda env: env.profile.steps, default=None)
    if not env or env.profile.steps < rule.limit("steps"):
        raise Skip("too few environment steps were seen")
    seen = (batch for process in run.processes for batch in supervised_inputs(process))
    batches = [batch for batch in seen if len(batch.varying) == env.profile.width]
    if not batches:
        raise Skip("no supervised training on observations was seen")
    rule.examined()
    varying = np.average([b.varying for b in batches], axis=0, weights=[b.rows for b in batches])
    alike = [e.profile.features for e in live if e.name == env.name and e.profile.features]
    alike = [features for features in alike if len(features.low) == len(varying)]
    spans = np.max([f.high for f in alike], axis=0) - np.min([f.low for f in alike], axis=0)
    fixed = spans <= rule.limit("rounding") * spans.max()
    lost = np.flatnonzero(fixed & (varying > 0))
    if varying[lost].sum() >= rule.limit("share"):
        message = rule.say("lost", features=listed(lost.tolist()), steps=env.profile.steps)
        yield rule.finding(env.place("observation"), message, related=[batches[0].site])


@check("rl-evaluation-env-differs")
def evaluation_env_differs(run: Run, rule: Rule) -> Findings:
    """Evaluation builds its environment as training does."""
    live = require_environments(run)
    training = [env for env in live if env.collects]
    trained = max(training, key=lambda env: env.profile.steps, default=None)
    # Without a network's call, it gathers demonstrations or a random baseline.
    tests = [e for e in live if e.role == "evaluation" and e.count("unseen") < e.count("steps") / 2]
    if not (trained and tests):
        raise Skip("no separate evaluation was seen")
    compared = [
        (test, [_differences(env, test, rule) for env in training])
        for test in tests
        if test.name == trained.name
    ]
    rule.examined(compared)
    # A line that also builds it as training does tries the other conditions on purpose.
    sweeps = {test.profile.made for test, differences in compared if not all(differences)} - {None}
    for test, differences in compared:
        if all(differences) and test.profile.made not in sweeps:
            is_twin = test.profile.made == trained.profile.made and test.profile.caller
            place = test.profile.caller if is_twin else test.profile.made or test.profile.caller
            evidence = differences[training.index(trained)]
            yield rule.finding(place, *evidence, related=[trained.profile.made])
            return


def _differences(trained: Environment, test: Environment, rule: Rule) -> list[str]:
    ours, theirs = (
        {layer.name: layer.arguments for layer in env.profile.layers} for env in (trained, test)
    )
    found = [
        rule.say("wrapper", name=name, only="training" if name in ours else "evaluation")
        for name in sorted(ours.keys() ^ theirs.keys())
        if not _HARMLESS_LAYER.search(name)
    ]
    found += [
        rule.say("argument", layer=layer, name=name, ours=value, theirs=theirs[layer][name])
        for layer in ours
        if layer in theirs and not _HARMLESS_LAYER.search(layer)
        for name, value in ours[layer].items()
        if theirs[layer].get(name, value) != value and not _HARMLESS_ARGUMENT.search(name)
    ]
    first, second = trained.profile.normaliser, test.profile.normaliser
    if bool(first) != bool(second) and not found:
        found.append(rule.say("normaliser", only="training" if first else "evaluation"))
    elif first and second and len(first.std) == len(second.std):
        stds = np.array([first.std, second.std]) + 1e-4
        shift = np.abs(np.subtract(first.mean, second.mean)) / stds[0]
        factor = float((stds.max(axis=0) / stds.min(axis=0)).max())
        if max(factor - 1, shift.max()) > rule.limit("statistics"):
            found.append(rule.say("statistics", factor=factor, shift=shift.max()))
    changed = [env.count("preprocessed") / max(1, _seen(env)) for env in (trained, test)]
    if (
        min(_seen(trained), _seen(test)) >= rule.limit("steps")
        and max(changed) > rule.limit("always")
        and min(changed) < rule.limit("never")
    ):
        only = "training" if changed[0] > changed[1] else "evaluation"
        found.append(rule.say("preprocessing", only=only))
    return found


def _seen(env: Environment) -> int:
    return env.count("steps") - env.count("unseen")
