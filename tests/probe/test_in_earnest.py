"""The real commands, in real workspaces, and the Python API."""

import json
import os
import signal
import subprocess
import sys

import gymnasium
import pytest
import torch
from gymnasium import spaces
from gymnasium.utils.env_checker import check_env

from support.live import trainsleuth
from trainsleuth import probes
from trainsleuth.diagnosis.next_probe import best_probe
from trainsleuth.report import Hypothesis, Report

SLOW = """\
import torch
torch.manual_seed(0)
x = torch.randn(64, 8)
model = torch.nn.Sequential(torch.nn.Linear(8, 32), torch.nn.ReLU(), torch.nn.Linear(32, 1))
optimizer = torch.optim.SGD(model.parameters(), 3e-4)
for step in range(40):
    loss = torch.nn.functional.mse_loss(model(x), x[:, :1] - x[:, 1:2])
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
"""
DESTRUCTIVE = """
    torch.save(model.state_dict(), "best.pt")
    torch.save(model.state_dict(), {outside!r})
    print("saved", flush=True)
    import time; time.sleep(600)
"""


def test_diagnose_settles_a_complaint_with_a_probe_and_verify_repeats_it(tmp_path):
    (tmp_path / "train.py").write_text(SLOW)
    options = ["--json", "--budget", 3000, "--symptom", "the loss falls very slowly"]
    result = trainsleuth("diagnose", *options, "--", sys.executable, "train.py", cwd=tmp_path)
    finding = json.loads(result.stdout)["findings"][0]
    assert (finding["id"], finding["seen_in"]) == ("learning-rate-too-low", ["probe"])
    (tmp_path / "train.py").write_text(SLOW.replace("3e-4", "0.1"))
    result = trainsleuth("verify", "--json", cwd=tmp_path)
    assert json.loads(result.stdout)["earlier"] == {"learning-rate-too-low": "gone"}


@pytest.mark.parametrize(
    ("hypotheses", "usual", "expected"),
    [
        (["state-not-saved", "learning-rate-too-low"], "lr-range", "reload"),
        (["a", "b", "c", "run-not-repeatable"], "lr-range", "lr-range"),
        (["learning-rate-too-low"], "environments", "environments"),
        (["learning-rate-too-low", "b", "state-not-saved"], None, None),
        (["run-not-repeatable"], None, "determinism"),
    ],
)
def test_the_probe_follows_the_hypotheses(hypotheses, usual, expected):
    report = Report(hypotheses=[Hypothesis(id=name, title="", test="") for name in hypotheses])
    assert best_probe(report, usual) == expected


def test_a_trial_that_is_killed_halfway_changes_nothing(tmp_path):
    project, outside = tmp_path / "project", tmp_path / "last.pt"
    project.mkdir()
    (tmp_path / "temporary").mkdir()
    (project / "train.py").write_text(SLOW + DESTRUCTIVE.format(outside=str(outside)))
    for file in (project / "best.pt", outside):
        file.write_bytes(b"x" * (2 << 20))
    before = {file: file.read_bytes() for file in (*project.iterdir(), outside)}
    command = [sys.executable, "-m", "trainsleuth", "diagnose", "--", sys.executable, "train.py"]
    environment = os.environ | {"TMPDIR": str(tmp_path / "temporary")}
    with subprocess.Popen(command, cwd=project, env=environment, stderr=subprocess.PIPE) as process:
        assert b"saved\n" in process.stderr
        process.send_signal(signal.SIGKILL)
    assert {file: file.read_bytes() for file in (*project.iterdir(), outside)} == before


def test_an_unknown_probe_is_named(tmp_path):
    result = trainsleuth("probe", "overfits", "--", "true", cwd=tmp_path)
    assert result.returncode == 2 and "no probe is called overfits" in result.stderr


def test_the_api_measures_and_restores():
    torch.manual_seed(0)
    model, x = torch.nn.Linear(16, 3), torch.randn(8, 16)
    batch, start = (x, x[:, :3].argmax(1)), probes.fingerprint(model.state_dict())
    optimizer = torch.optim.SGD(model.parameters(), 0.1)

    def loss(batch, squash=lambda logits: logits):
        return torch.nn.functional.cross_entropy(squash(model(batch[0])), batch[1])

    assert probes.overfit(loss, batch, optimizer) > 0.9
    assert probes.overfit(lambda b: loss(b, torch.sigmoid), batch, optimizer) < 0.75
    losses = probes.lr_range(loss, [batch] * 10, optimizer)
    assert losses[0.1] < losses[min(losses)]
    assert probes.fingerprint(model.state_dict()) == start != probes.fingerprint(x)
    assert probes.reload_difference(model, torch.nn.Linear(16, 3), x) == 0
    blank = probes.blanked({"pixels": x, "labels": batch[1]})
    assert not blank["pixels"].any() and blank["labels"] is batch[1]
    order = probes.shuffled(torch.arange(20)).tolist()
    assert order != sorted(order) == list(range(20))


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    ("observations", "actions"),
    [
        (spaces.Box(0, 255, (8, 8, 3), "uint8"), spaces.Discrete(5, start=-2)),
        (spaces.Box(5, 1000, (1,)), spaces.Box(-12, 12, (2,))),
        (spaces.Discrete(16), spaces.MultiDiscrete([3, 2])),
        (spaces.Dict(a=spaces.MultiBinary(3), b=spaces.MultiDiscrete([4, 4])), spaces.Discrete(2)),
    ],
)
def test_the_rungs_are_valid_environments_in_any_space(observations, actions):
    for env in probes.environments(observations, actions).values():
        assert isinstance(env, gymnasium.Env)
        check_env(env, skip_render_check=True)
