import json
import sys
from pathlib import Path

import pytest

from support.live import trainsleuth
from trainsleuth.diagnosis import verify as verifying
from trainsleuth.diagnosis.case import Case
from trainsleuth.diagnosis.history import Diagnosis, Trial, last_diagnosis, remember
from trainsleuth.errors import TrainsleuthError
from trainsleuth.evidence.scores import Score
from trainsleuth.experiments.seeds import Outcome
from trainsleuth.report import CheckResult, Finding, Report

BROKEN = """\
import torch
torch.manual_seed(0)
x = torch.randn(64, 3)
y = x.sum(1)
model = torch.nn.Linear(3, 1)
optimizer = torch.optim.SGD(model.parameters(), 0.1)
for step in range(40):
    loss = ((model(x) - y) ** 2).mean()
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    print(f"step {step} loss {loss.item():.5f}")
"""


def test_an_idle_edit_or_a_respelling_is_rejected_and_the_fix_confirmed(tmp_path):
    def verify(source):
        (tmp_path / "train.py").write_text(source)
        result = trainsleuth("verify", "--json", "--seeds", 1, cwd=tmp_path)
        report = json.loads(result.stdout)
        return result.returncode, report["earlier"]["loss-shape-broadcast"], report["metric"]

    (tmp_path / "train.py").write_text(BROKEN)
    assert trainsleuth("diagnose", "--", sys.executable, "train.py", cwd=tmp_path).returncode == 1
    status, fate, metric = verify(BROKEN + "# a comment\n")
    assert (status, fate, metric["verdict"]) == (1, "still there", "unchanged")
    respelt = "model(x).expand(64, 64) - y.expand(64, 64)"
    status, fate, metric = verify(BROKEN.replace("model(x) - y", respelt))
    assert (status, fate) == (1, "not checked")
    status, fate, metric = verify(BROKEN.replace("model(x)", "model(x).squeeze(1)"))
    assert (status, fate) == (0, "gone") and metric["after"][0] < metric["before"] / 100
    assert len(list((tmp_path / ".trainsleuth/diagnoses").iterdir())) == 4


def accuracy(value):
    return [Score(name="val_acc", direction=1, held_out=True, values=[0.1, value])]


def diagnosis(*findings, score=0.5, status="clean", failed=False, steps=9, seen_in="run", **check):
    trial = Trial(
        command=["python"],
        cwd=".",
        budget=9,
        steps=steps,
        seconds=1,
        complete=not failed,
        failed=failed,
        scores=accuracy(score),
        provenance={},
    )
    report = Report(
        findings=[
            Finding(id=name, title="", severity=severity, fix="", seen_in=[seen_in])
            for name, severity in findings
        ],
        checks=[CheckResult(id="graph-cut", status=status, evidence=seen_in, **check)]
        if status
        else [],
    )
    return Diagnosis(trial=trial, report=report)


@pytest.fixture
def verify_against(tmp_path, monkeypatch):
    def verify(before, after, other_seeds=(0.5, 0.5)):
        remember(tmp_path, before)
        outcomes = [Outcome("", accuracy(value), {}) for value in other_seeds]
        monkeypatch.setattr(verifying, "_diagnose_again", lambda *_: after)
        monkeypatch.setattr(verifying, "run_locally", lambda *_: outcomes)
        return verifying.verify(Case.open(tmp_path))

    return verify


CUT = ("graph-cut", "error")


@pytest.mark.parametrize(
    ("after", "fate", "status"),
    [
        (diagnosis(), "gone", 0),
        (diagnosis(("overfitting", "warning")), "gone", 0),
        (diagnosis(("zero-grad-missing", "error")), "gone", 1),
        (diagnosis(failed=True), "not checked", 1),
        (diagnosis(steps=0, status="skipped"), "not checked", 1),
        (diagnosis(status=None), "not checked", 1),
        (diagnosis(status="skipped"), "not checked", 1),
        (diagnosis(status="fired"), "not checked", 1),
        (diagnosis(skipped_stages=[2]), "not checked", 1),
        (diagnosis(score=0.4981), "not checked", 1),
    ],
    ids=[
        *("fixed", "new warning", "new error", "crash", "training removed", "check ignored"),
        *("not recognised", "only a note", "one stage unseen", "same numbers"),
    ],
)
def test_what_became_of_the_finding(verify_against, after, fate, status):
    report, exit_status = verify_against(diagnosis(CUT, score=0.498), after)
    assert (report.earlier, exit_status) == ({"graph-cut": fate}, status)
    assert report.new == [finding.id for finding in after.report.findings]


@pytest.mark.parametrize(
    ("scores", "verdict"),
    [((0.9, 0.91, 0.89), "better"), ((0.6, 0.4, 0.7), "within noise"), ((0.2,) * 3, "worse")],
)
def test_with_no_finding_only_the_metric_can_confirm(verify_against, scores, verdict):
    report, status = verify_against(diagnosis(), diagnosis(score=scores[0]), scores[1:])
    assert (report.metric.verdict, status == 0) == (verdict, verdict == "better")


@pytest.mark.parametrize(("score", "confirmed"), [(0.502, False), (0.9, True)])
@pytest.mark.parametrize("after", [{"seen_in": "code"}, {"status": "skipped"}])
def test_what_no_live_check_clears_needs_the_metric(verify_against, after, score, confirmed):
    before = diagnosis(CUT, status="fired", seen_in=after.get("seen_in", "run"))
    report, _ = verify_against(before, diagnosis(score=score, **after), (score, score))
    assert (report.earlier, report.confirmed) == ({"graph-cut": "not checked"}, confirmed)


@pytest.mark.parametrize(
    ("entry_id", "fate"), [("train-eval-overlap", "not checked"), ("loss-kept-with-graph", "gone")]
)
def test_only_some_fixes_have_to_change_the_numbers(verify_against, entry_id, fate):
    after = diagnosis()
    after.report.checks[0].id = entry_id
    report, _ = verify_against(diagnosis((entry_id, "warning")), after)
    assert report.earlier == {entry_id: fate}


def test_a_diagnosis_that_ran_nothing_does_not_displace_one_that_did(tmp_path):
    remember(tmp_path, diagnosis(score=float("nan")))
    remember(tmp_path, Diagnosis(report=Report()))
    assert last_diagnosis(tmp_path).command == ["python"]


def test_the_first_format_stays_readable(tmp_path):
    folder = tmp_path / ".trainsleuth/diagnoses"
    folder.mkdir(parents=True)
    text = (Path(__file__).parent / "diagnosis-format-1.json").read_text()
    (folder / "1-diagnose.json").write_text(text)
    assert last_diagnosis(tmp_path).report.alarms[0].id == "graph-cut"
    for content, message in (('{"format": 2}', "newer"), (text[:50], "damaged")):
        (folder / "2-diagnose.json").write_text(content)
        with pytest.raises(TrainsleuthError, match=message):
            last_diagnosis(tmp_path)


def test_there_must_be_a_diagnosis(tmp_path):
    with pytest.raises(TrainsleuthError, match="run `trainsleuth diagnose` first"):
        verifying.verify(Case.open(tmp_path))
