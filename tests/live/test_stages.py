"""Each stage and fold of a script is judged by itself, and has vital signs of its own."""

import pytest

from support.live import watch_program
from trainsleuth.evidence.run.stages import stages
from trainsleuth.views.vitals import vital_signs

START = """\
import torch
import torch.nn.functional as F
from torch import nn
torch.manual_seed(0)
def network():
    return nn.Sequential(nn.Linear(4, 16), nn.Tanh(), nn.Linear(16, 3))
def supervised(model):
    x = torch.randn(32, 4)
    return F.cross_entropy(model(x), x[:, :3].argmax(1))
def preference(model):
    scores = model(torch.randn(32, 4))
    return -F.logsigmoid(scores[:, 0] - scores[:, REJECTED]).mean()
def train(model, objective, optimizer=None, steps=40, clears=True):
    optimizer = optimizer or torch.optim.Adam(model.parameters(), 0.01)
    for step in range(steps):
        if clears:
            optimizer.zero_grad()
        objective(model).backward()
        optimizer.step()
model = network()
"""
TWO_CALLS = "train(model, supervised)\ntrain(model, preference)\n"
ONE_CALL = "for objective in (supervised, preference):\n    train(model, objective)\n"
ONE_OPTIMIZER = """\
adam = torch.optim.Adam(model.parameters(), 0.01)
train(model, supervised, adam)
train(model, preference, adam)
"""


def spans(result):
    return [(stage.first, stage.last) for stage in stages(result.run)]


def signs(result):
    return [dict(t.rows) for t in vital_signs(result.run) if t.title.startswith("Vital")]


@pytest.mark.parametrize("script", [TWO_CALLS, ONE_CALL, ONE_OPTIMIZER])
def test_a_healthy_stage_does_not_hide_one_with_no_gradient(tmp_path, script):
    result = watch_program(tmp_path, START.replace("REJECTED", "0") + script)
    assert spans(result) == [(1, 40), (41, 80)]
    assert result.finding("parameters-get-no-gradient").stage == 2
    assert signs(result)[1]["loss"].startswith("0.6931 at step 41")


def test_two_healthy_stages_are_quiet_and_say_what_each_could_show(tmp_path):
    result = watch_program(tmp_path, START.replace("REJECTED", "1") + TWO_CALLS)
    assert result.alarms == []
    checks = {check.id: check for check in result.report.checks}
    assert checks["zero-grad-missing"].is_clean_throughout
    assert checks["labels-all-ignored"].skipped_stages == [2]


def test_the_faulty_fold_is_named_once(tmp_path):
    folds = "for fold in range(4):\n    train(network(), supervised, clears=fold < 2)\n"
    result = watch_program(tmp_path, START + folds)
    assert len(spans(result)) == 4
    assert [(f.id, f.stage) for f in result.report.alarms] == [("zero-grad-missing", 3)]


@pytest.mark.parametrize(
    "script",
    [
        "for epoch in range(3):\n    train(model, supervised)\n",
        "other = network()\n"
        "pairs = [(m, torch.optim.Adam(m.parameters())) for m in (model, other)]\n"
        "for turn in range(20):\n"
        "    for m, optimizer in pairs:\n"
        "        train(m, supervised, optimizer, steps=1)\n",
    ],
    ids=["a new optimizer for each epoch", "optimizers in turns"],
)
def test_what_is_one_stage(tmp_path, script):
    assert len(spans(watch_program(tmp_path, START + script))) == 1
