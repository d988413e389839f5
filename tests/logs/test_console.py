"""Metrics in what programs print."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.curves import CASE, outcome, points
from trainsleuth.diagnosis.logs import examine_output
from trainsleuth.evidence.logs.console import read_console
from trainsleuth.evidence.logs.names import meaning, vocabulary

seeded = settings(max_examples=100, derandomize=True, deadline=None)
ROWS = [(1, 2.5, 0.25), (2, 1.25, 0.5), (3, 0.75, 0.625)]
LINES = [
    "epoch {0} loss {1} val_acc {2}",
    "Epoch [{0}/3], Loss: {1:.4f}, Val Acc: {2:.3f}",
    "step={0} | loss={1:.3e} | eval/accuracy={2} | 1.3s",
    "[{0}/3] train loss {1} | valid: acc {2}",
    "2024-02-15 01:27:25,123 - INFO - iter {0}: loss {1}, test accuracy {2}, time 35.2ms",
    "\x1b[32mepoch {0}\x1b[0m loss \x1b[1;31m{1}\x1b[0m val_acc {2}",
    "{{'loss': {1}, 'eval_accuracy': '{2}', 'epoch': {0}}}",
    "epoch {0} loss tensor({1}, grad_fn=<NllLossBackward0>) val_acc np.float64({2})",
    "Epoch {0}/3\n 5/10 [==>...] - loss: 9.0\r10/10 [======] - 1s - loss: {1} - val_accuracy: {2}",
    "| train/ | |\n|  loss | {1} |\n| eval/ | |\n|  accuracy | {2} |\n|  step | {0} |\n------",
    "Epoch {0}\n-------\nloss: {1}\nTest accuracy: {2}",
]


def by_meaning(text):
    run = read_console(text)
    return {(s.role, s.held_out): points(run)[s.name] for s in run.series if s.role}


EXPECTED = {
    ("loss", False): [(step, loss) for step, loss, _ in ROWS],
    ("accuracy", True): [(step, accuracy) for step, _, accuracy in ROWS],
}


@pytest.mark.parametrize("line", LINES)
def test_each_way_of_printing_gives_the_same_curves(line):
    assert by_meaning("\n".join(line.format(*row) for row in ROWS)) == EXPECTED


def test_columns_under_a_header():
    rows = "".join("{:5}  {:10}  {:8}\n".format(*row) for row in ROWS)
    assert by_meaning(f"Loading data\nepoch  train_loss  val_acc\n{rows}") == EXPECTED


@pytest.mark.parametrize(
    "line",
    [
        "Namespace(lr=0.1, loss=3, epochs=2)",
        '  File "loss.py", line 12, in loss 3',
        "torch 2.13.0 on 10.0.0.1, saved to runs/loss-3/model.pt",
        "loss 1.0 " + "x" * 4000,
    ],
    ids=["settings", "traceback", "versions and paths", "over 4,000 characters"],
)
def test_other_lines_hold_no_metrics(line):
    assert read_console(f"{line}\n" * 5).series == []


@pytest.mark.parametrize(
    ("name", "role", "held_out"),
    [
        ("rollout/ep_rew_mean", "return", False),
        ("cv_accuracy", "accuracy", True),
        ("AverageTestEpRet", "return", True),
        ("metrics/mAP50(B)", "accuracy", False),
        ("val/box_loss", "loss", True),
        ("losses/qf1_loss", "value_loss", False),
        ("best_val_loss", None, True),
        ("loss_scale", None, False),
        ("actor/kl_loss", "reference_kl", False),
        ("critic/returns/mean", None, False),
        ("critic/rewards/mean", "return", False),
        ("train/ppo/val/var_explained", "explained_variance", False),
        ("eval/chosen_reward", "chosen_reward", True),
        ("losses/qf2_loss", "value_loss", False),
        ("lr-Adam-momentum", None, False),
        ("eval_runtime", None, True),
    ],
)
def test_a_name_tells_its_role(name, role, held_out):
    assert (meaning(name).role, meaning(name).held_out) == (role, held_out)


@pytest.mark.parametrize(
    ("line", "entropy"),
    [
        ("train/entropy_loss:-0.5 - train/approx_kl:0.01", 0.5),
        ("train/entropy_loss:0.5 - train/ppo_clip_ratio:0.01", 0.5),
        ("actor/entropy_loss:0.5 - timing_s/step:31.5", 0.5),
    ],
)
def test_each_trainers_entropy_has_its_own_sign_and_a_duration_is_no_step(line, entropy):
    run = read_console("".join(f"step:{step} - {line}\n" for step in (1, 2, 3)))
    (curve,) = run.curves("entropy")
    assert (curve.steps.tolist(), curve.values[-1]) == ([1, 2, 3], entropy)


def test_every_trainers_name_has_a_role_that_exists():
    trainers = vocabulary().trainers.values()
    used = {role for trainer in trainers for role in (trainer.names | trainer.if_known).values()}
    assert used - {None} <= set(vocabulary().roles)


@pytest.mark.parametrize(("seconds", "severity"), [(40, "note"), (4000, "warning")])
def test_a_toy_that_overfits_gets_only_a_note(seconds, severity):
    text = "".join(f"epoch {n} loss {1 / n} val_loss {1 / n + n / 20}\n" for n in range(1, 30))
    report = examine_output(CASE, text, finished=True, seconds=seconds)
    assert outcome(report) == {"overfitting": severity}


def test_a_symptom_in_both_the_output_and_a_log_file_is_one_finding(tmp_path):
    (tmp_path / "metrics.csv").write_text("step,loss\n1,2.0\n2,nan\n3,nan\n")
    report = examine_output(CASE, "step 1 loss 2.0\nstep 2 loss nan\nstep 3 loss nan", tmp_path)
    assert [finding.id for finding in report.findings] == ["loss-non-finite"]
    assert {series.run for series in report.series} == {"<output>", "metrics.csv"}


@seeded
@given(
    st.lists(st.floats(allow_nan=False), min_size=2, max_size=9),
    st.sampled_from([" ", ": ", "=", " = "]),
    st.sampled_from([" ", ", ", " | ", "\t", " - "]),
)
def test_any_printed_values_come_back(values, equals, gap):
    text = "\n".join(f"step{equals}{n}{gap}loss{equals}{v}" for n, v in enumerate(values))
    assert points(read_console(text)) == {"loss": list(enumerate(values))}


PIECES = [*"|/[]%:=,.- \n\r", "loss", "epoch", "val", "0", "12", "1e999", "nan", "it/s", "9" * 400]


@settings(seeded, max_examples=300)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=40))
def test_any_output_can_be_judged(pieces):
    report = examine_output(CASE, "".join(pieces) * 3, finished=True)
    assert all(series.points for series in report.series)
