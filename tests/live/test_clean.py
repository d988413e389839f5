"""A check is clean only if it found what it tests, with sensors that worked."""

import ast
import json
from pathlib import Path

import pytest

from support.live import watch_program
from trainsleuth import recorder
from trainsleuth.checks import run_checks
from trainsleuth.checks.registry import NOT_RECOGNISED, RECORDER_FAILED
from trainsleuth.diagnosis.case import Case
from trainsleuth.diagnosis.diagnose import diagnose
from trainsleuth.diagnosis.hypotheses import suggest
from trainsleuth.diagnosis.run import examine_run
from trainsleuth.diagnosis.scan import scan
from trainsleuth.evidence.run import failures, read_record
from trainsleuth.report import CheckResult, Report

PLAIN = """\
import torch
import torch.nn.functional as F
torch.manual_seed(0)
model = torch.nn.Sequential(torch.nn.Linear(4, 8), torch.nn.ReLU(), torch.nn.Linear(8, 3))
optimizer = torch.optim.SGD(model.parameters(), 1e-9)
for step in range(60):
    x = torch.randn(32, 4)
    loss = F.cross_entropy(model(x), x[:, :3].argmax(1))
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    watch_program(folder, PLAIN)
    return folder


def outcomes(report):
    return {check.id: check.reason or check.status for check in report.checks}


def test_only_what_was_found_is_clean(project):
    seen = outcomes(
        run_checks("run", read_record(project / "record-0"), Case.open(project).catalog)
    )
    for present in ("zero-grad-missing", "probabilities-as-logits", "loss-shape-broadcast"):
        assert seen[present] == "clean"
    for absent in ("attention-softmax-wrong-axis", "positions-along-batch", "ema-aliases-source"):
        assert seen[absent] == NOT_RECOGNISED


@pytest.mark.parametrize(
    ("scores", "outcome"),
    [
        ("(e := model(x).exp()) / e.sum(1, keepdim=True)", "fired"),
        ("(e := model(x).square()) / e.sum(1, keepdim=True)", NOT_RECOGNISED),
    ],
)
def test_probabilities_by_hand_are_not_taken_for_raw_scores(tmp_path, scores, outcome):
    report = watch_program(tmp_path, PLAIN.replace("model(x)", scores)).report
    assert outcomes(report)["probabilities-as-logits"] == outcome


@pytest.mark.parametrize(
    ("part", "skipped", "clean"),
    [
        ("Gradients.after_backward", "zero-grad-missing", "dead-units"),
        ("GradientPaths.before_backward", "parameters-not-in-optimizer", "zero-grad-missing"),
        ("tape", "dead-units", None),
    ],
)
def test_a_failed_sensor_skips_the_checks_that_read_it(project, part, skipped, clean):
    run, catalog = read_record(project / "record-0"), Case.open(project).catalog
    run.processes[0].add({"kind": "failure", "part": part, "error": "KeyError"})
    for _ in range(2):  # The second time, what the checks share is already worked out.
        seen = outcomes(run_checks("run", run, catalog))
        assert seen[skipped] == f"{RECORDER_FAILED}: {part}"
        assert not clean or seen[clean] == "clean"


def test_every_listed_sensor_exists():
    files = Path(recorder.__file__).parent.rglob("*.py")
    trees = (ast.parse(file.read_text()) for file in files)
    classes = {node.name for tree in trees for node in tree.body if isinstance(node, ast.ClassDef)}
    assert {name for name in failures._KINDS_BY_SENSOR if name.isidentifier()} <= classes


def test_a_check_that_could_not_tell_leaves_its_hypothesis_in_place(tmp_path):
    case = Case.open(tmp_path, symptom="the loss does not go down")

    def ranking(*checks):
        watched = CheckResult(id="library-edited", status="clean", evidence="run")
        return [h.id for h in suggest(case, Report(checks=[watched, *checks]))]

    first = ranking()[0]
    unsure = CheckResult(id=first, status="skipped", reason=NOT_RECOGNISED, evidence="run")
    assert ranking(unsure) == ranking()


def test_an_environment_that_cannot_be_copied_is_reported(tmp_path):
    source = """\
        import threading, gymnasium as gym, numpy as np, torch
        class Locked(gym.Env):
            action_space = gym.spaces.Discrete(2)
            observation_space = gym.spaces.Box(0, 1, (2,))
            def reset(self, **_):
                self.lock = threading.Lock()
                return np.zeros(2, "f"), {}
            def step(self, action):
                return np.ones(2, "f"), 1.0, True, False, {}
        env = Locked()
        env.reset()
        env.step(0)
    """
    notes = examine_run(Case.open(tmp_path), watch_program(tmp_path, source).run).notes
    assert any("could not copy the environment" in note and "pickle" in note for note in notes)


@pytest.mark.parametrize(("package", "name"), [("jax", "JAX"), ("tensorflow", "TensorFlow")])
def test_scan_clears_nothing_in_another_framework(tmp_path, package, name):
    source = f"import {package}\nimport torch.utils.data\nparser.add_argument('--lr')\n"
    (tmp_path / "train.py").write_text(source)
    report = scan([tmp_path])
    assert set(outcomes(report).values()) == {f"{name} code cannot be read"}
    assert any(name in note and "train.py" in note for note in report.notes)


def test_scan_clears_only_what_it_found(project):
    seen = outcomes(scan([project]))
    assert (seen["zero-grad-missing"], seen["rl-entropy-sign"]) == ("clean", NOT_RECOGNISED)


def test_a_folder_with_two_runs_says_so_and_either_can_be_judged(project, tmp_path):
    [file] = (project / "record-0").glob("*.jsonl")
    crash = {"kind": "crash", "error": "KeyError", "message": "first", "stack": []}
    (tmp_path / "1.a.jsonl").write_text(file.read_text() + json.dumps(crash) + "\n")
    (tmp_path / "1.ending.json").write_text('{"status": 1, "seconds": 1}')
    (tmp_path / "2.a.jsonl").write_text(file.read_text())
    latest = diagnose(Case.open(tmp_path), record=tmp_path)
    assert any("holds 2 runs" in note and "1.a.jsonl" in note for note in latest.notes)
    assert "training-crashes" not in {finding.id for finding in latest.findings}
    earlier = diagnose(Case.open(tmp_path), record=tmp_path / "1.a.jsonl")
    assert "training-crashes" in {finding.id for finding in earlier.findings}


def test_the_saved_output_of_a_run_does_not_repeat_its_symptom(project, tmp_path):
    [file] = (project / "record-0").glob("*.jsonl")
    (record := tmp_path / "record").mkdir()
    (record / "1.a.jsonl").write_text(file.read_text())
    (record / "1.ending.json").write_text('{"status": 0, "seconds": 1}')
    lines = (f"epoch {n} loss {0.4 + n % 3 * 1e-4:.4f}\n" for n in range(60))
    (record / "1.output.txt").write_text("".join(lines))
    report = diagnose(Case.open(tmp_path), record=record)
    assert [finding.id for finding in report.findings].count("loss-flat") == 1
