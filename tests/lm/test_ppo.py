"""Token-level PPO, written by hand: the example for the trl thread, and edits of it."""

from pathlib import Path

import numpy as np
import pytest

from support.variants import assert_found, fault, watch_variant
from trainsleuth.diagnosis.case import Case
from trainsleuth.diagnosis.logs import examine_output
from trainsleuth.diagnosis.next_probe import usual_probe
from trainsleuth.evidence.run.lm.kind import kind_of

EXAMPLE = Path(__file__).parents[2] / "examples" / "rlhf-negative-kl"
LOGITS = "        logits = model(ids)[0][:, -1]\n"
DRAW = "torch.multinomial(logits.softmax(-1), 1)[:, 0]"
MASK = "mask = (is_eos.cumsum(1) - is_eos == 0).float()"
PLACE = "rewards[torch.arange(BATCH), mask.sum(1).long() - 1] += scores"
SAMPLING = "rlhf-sampling-differs-from-scoring"


def watch(folder, *edits, script="fixed.py", rounds="5"):
    return watch_variant(folder, EXAMPLE / script, *edits, args=[rounds])


def mean_of_last(name, output, count=20):
    rows = [line.split() for line in output.splitlines() if line.startswith("step")][-count:]
    return sum(float(row[row.index(name) + 1]) for row in rows) / count


@pytest.mark.fires("run", SAMPLING)
def test_broken_example_has_negative_kl_and_is_diagnosed(tmp_path):
    result = watch(tmp_path, script="broken.py", rounds="60")
    assert mean_of_last("kl", result.output) < 0
    assert_found(result, SAMPLING, "multinomial")
    assert "EOS is suppressed" in " ".join(result.finding(SAMPLING).evidence)


@pytest.mark.quiet(
    "run",
    SAMPLING,
    "rlhf-ratio-not-one",
    "rlhf-ratio-stays-one",
    "rlhf-logprobs-misaligned",
    "rlhf-tokens-after-eos",
    "rlhf-mask-misaligned",
    "rlhf-reward-misplaced",
    "rlhf-advantage-sign",
    "rlhf-kl-sign",
    "rlhf-kl-outweighs-score",
    "rlhf-reward-is-length",
    "rlhf-reference-moves",
    "rlhf-reference-mismatch",
    "rlhf-dropout-active",
    "rlhf-padding-side",
)
def test_fixed_example_learns_and_is_quiet(tmp_path):
    result = watch(tmp_path, rounds="60")
    assert mean_of_last("kl", result.output) > 0
    assert mean_of_last("score", result.output) > 0.75
    assert result.alarms == []


def test_a_policy_loss_under_a_plain_name_is_not_judged_as_a_supervised_one(tmp_path):
    result = watch(tmp_path)
    wander = np.random.default_rng(0).normal(0.5, 0.02, 400)
    text = "".join(f"step {step} loss {loss:.3f}\n" for step, loss in enumerate(wander))
    case = Case.open(tmp_path)
    assert [f.id for f in examine_output(case, text, finished=True).findings] == ["loss-flat"]
    assert not examine_output(case, text, finished=True, kind=kind_of(result.run)).findings
    assert usual_probe(result.run, thriving=False) is None


@pytest.mark.parametrize(
    ("entry_id", "at", "edits"),
    [
        fault(SAMPLING, "argmax", DRAW, "logits.argmax(-1)", name="greedy"),
        fault(SAMPLING, "multinomial", LOGITS, LOGITS[:-1] + " / 0.6\n", name="temperature"),
        fault(
            SAMPLING,
            "multinomial",
            DRAW,
            "(t := logits.topk(4))[1].gather(1, torch.multinomial(t[0].softmax(1), 1))[:, 0]",
            name="top-k-by-rank",
        ),
        fault("rlhf-logprobs-misaligned", "gather", "-NEW_TOKENS - 1 : -1", "-NEW_TOKENS:"),
        fault("rlhf-tokens-after-eos", "mask", MASK, "mask = torch.ones(responses.shape)"),
        fault("rlhf-mask-misaligned", "mask =", "cumsum(1) - is_eos == 0", "cumsum(1) == 0"),
        fault("rlhf-reward-misplaced", "+= scores", PLACE, "rewards[:, -1] += scores"),
        fault(
            "rlhf-reward-misplaced",
            "+= scores",
            "mask.sum(1).long() - 1]",
            "mask.sum(1).long().clamp(max=NEW_TOKENS - 1)]",
            name="one-past-the-end",
        ),
        fault("rlhf-kl-sign", "KL_COEF * kl", "-KL_COEF * kl", "KL_COEF * kl"),
        fault("rlhf-kl-outweighs-score", "KL_COEF * kl", "= 0.1, 0.95", "= 3.0, 0.95"),
        fault("rlhf-advantage-sign", "mask", "loss = -mean(gain", "loss = mean(gain"),
        fault(
            "rlhf-reward-is-length", "+= scores", "score(response)", "0.1 * (response > EOS).sum()"
        ),
        fault(
            "rlhf-reference-moves",
            "reference = policy",
            "copy.deepcopy(policy).requires_grad_(False)",
            "policy",
        ),
        fault(
            "rlhf-reference-moves",
            "reference =",
            "    responses = ",
            "    reference.load_state_dict(policy.state_dict())\n    responses = ",
            name="reference-refreshed-every-round",
        ),
        fault(
            "rlhf-reference-moves",
            "model(ids)",
            *("reference = copy.deepcopy(policy).requires_grad_(False)", "anchor = policy"),
            *("reference_logprobs, _ = evaluate(reference,", "anchored, _ = evaluate(anchor,"),
            *("- reference_logprobs", "- anchored"),
            name="reference-under-any-name",
        ),
        fault("rlhf-reference-mismatch", "reference =", "copy.deepcopy(policy)", "pretrained(0)"),
        fault("rlhf-dropout-active", "model(ids)", "pretrained()", "pretrained(dropout=0.2)"),
        fault(
            "rlhf-ratio-not-one",
            "ratio =",
            "        logprobs, values = evaluate(policy, ids)",
            "        logprobs, values = evaluate(policy, ids[torch.randperm(BATCH)])",
        ),
        fault("rlhf-ratio-stays-one", "ratio =", "- old_logprobs).exp", "- logprobs.detach()).exp"),
        fault(
            "rlhf-ratio-stays-one",
            "ratio =",
            "- old_logprobs).exp",
            "- evaluate(policy, ids)[0]).exp",
            name="old-logprobs-keep-their-graph",
        ),
    ],
)
def test_fault(tmp_path, entry_id, at, edits):
    assert_found(watch(tmp_path, *edits), entry_id, at)


@pytest.mark.parametrize(
    "edits",
    [
        pytest.param(
            (LOGITS, LOGITS[:-1] + " / 0.7\n", "logits.log_softmax", "(logits / 0.7).log_softmax"),
            id="one-temperature-for-both",
        ),
        pytest.param(
            (DRAW, "torch.distributions.Categorical(logits=logits).sample()"), id="categorical"
        ),
        pytest.param(
            (PLACE, "rewards = rewards + (mask - F.pad(mask[:, 1:], (0, 1))) * scores[:, None]"),
            id="score-placed-by-a-one-hot-product",
        ),
        pytest.param(
            (PLACE, "for i in range(BATCH): rewards[i, int(mask[i].sum()) - 1] += scores[i]"),
            id="score-placed-row-by-row",
        ),
        pytest.param(
            (PLACE, "rewards.scatter_add_(1, mask.sum(1, True).long() - 1, scores[:, None])"),
            id="score-scattered",
        ),
        pytest.param(
            (
                "policy = pretrained()\n",
                "policy, head = pretrained(), torch.nn.Linear(2, 1)\n"
                "head.load_state_dict(policy.state_dict(), strict=False)\n",
            ),
            id="new-head-offered-the-backbones-checkpoint",
        ),
        pytest.param(
            (
                "        optimizer.zero_grad()",
                "        bonus = torch.distributions.Categorical(logits=policy(ids)[0]).entropy()\n"
                "        loss = loss - 0.01 * bonus.mean()\n        optimizer.zero_grad()",
            ),
            id="entropy-bonus-on-every-position",
        ),
    ],
)
@pytest.mark.quiet("run", SAMPLING, "rlhf-reward-misplaced", "rlhf-tokens-after-eos")
def test_healthy_lookalike(tmp_path, edits):
    assert watch(tmp_path, *edits).alarms == []
