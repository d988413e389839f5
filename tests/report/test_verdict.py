"""The verdicts, on real runs."""

import sys
from types import SimpleNamespace

import numpy as np
import pytest
from matplotlib.figure import Figure

from support.live import watch_program
from trainsleuth.diagnosis import notebook
from trainsleuth.diagnosis.case import Case
from trainsleuth.diagnosis.conclude import conclude
from trainsleuth.diagnosis.looking import add_views
from trainsleuth.diagnosis.run import examine_ended_run
from trainsleuth.evidence.run import Run
from trainsleuth.evidence.run.core import Ending
from trainsleuth.report import Chart, Finding, Line, Location, Report, plot
from trainsleuth.report.html import render_html
from trainsleuth.report.markdown import render_markdown

PROGRAM = """
import random, torch
from torch import nn
torch.manual_seed(0), random.seed(0)
model = nn.Sequential(nn.Linear(6, 16), nn.ReLU(), nn.Linear(16, 3))
optimizer = torch.optim.Adam(model.parameters(), lr=3e-3)
for step in range(220):
    x = torch.randn(64, 6)
    loss = {loss}
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    if step % 50 == 0:
        {printed}
"""
LEARNS = "nn.functional.cross_entropy(model(x), x[:, :3].argmax(1))"
NO_SIGNAL = "nn.functional.cross_entropy(model(x), torch.tensor(random.choices(range(3), k=64)))"
PREDICTS_NOISE = "nn.functional.mse_loss(model(x), torch.randn(64, 3))"


def record(folder, loss, printed="pass"):
    return watch_program(folder, PROGRAM.format(loss=loss, printed=printed)).run


def judged(folder, run, symptom=None, also=()):
    case = Case.open(folder, symptom, command=["python", "train.py"])
    report = conclude(case, [*examine_ended_run(case, run), Report(findings=also)])
    add_views(case, report, run, folder / "record-0")
    return report


def test_a_healthy_run_learned(tmp_path):
    report = judged(tmp_path, record(tmp_path, LEARNS))
    assert (report.answer.outcome, report.exit_status) == ("learned", 0)
    assert [chart.title for chart in report.charts] == ["loss"]
    page = render_html(report)
    assert page.index("It learned: the loss went from") < page.index("python train.py")
    assert f"torch <code>{report.about['torch']}" in page
    assert report._repr_html_().startswith("<iframe") and len(repr(report)) < 100


def test_a_run_that_did_not_learn_is_a_warning_unless_it_was_cut_short(tmp_path):
    run = record(tmp_path, NO_SIGNAL)
    report = judged(tmp_path, run)
    assert (report.answer.outcome, report.exit_status) == ("not-learning", 1)
    assert "ignores the input" in render_markdown(report).splitlines()[2]
    guesses = [guess.id for guess in report.hypotheses]
    assert "signal-too-weak" in guesses
    assert not [name for name in guesses if name.startswith(("batchnorm", "gan", "half", "rl-"))]
    assert all("--record" in guess.test for guess in report.hypotheses if " show " in guess.test)

    run.ending = Ending(status=143, seconds=9, stopped="the budget was spent")
    report = judged(tmp_path, run)
    assert (report.answer.outcome, report.exit_status) == ("not-seen", 0)
    assert "trainsleuth watch -- python train.py" in report.answer.next


def test_an_accuracy_of_zero_is_a_warning_though_the_loss_falls(tmp_path):
    report = judged(tmp_path, record(tmp_path, LEARNS, "print(f'step {step} val_acc 0.0')"))
    assert report.answer.outcome == "not-learning"
    assert [finding.id for finding in report.alarms] == ["loss-falls-metric-does-not"]


def test_a_flat_loss_on_noise_is_no_alarm(tmp_path):
    report = judged(tmp_path, record(tmp_path, PREDICTS_NOISE))
    assert report.answer.outcome != "not-learning" and report.exit_status == 0


def test_a_cause_leads_with_its_line_and_its_fix(tmp_path):
    report = judged(tmp_path, record(tmp_path, LEARNS.replace("model(x)", "model(x).softmax(1)")))
    assert report.answer.outcome == "cause-found"
    assert report.answer.summary.startswith("A cause was found")
    assert "(train.py:9)" in report.answer.summary
    assert report.answer.next.split() == report.findings[0].fix.split()
    assert not report.worth_a_look


def test_a_warning_is_not_called_the_cause_and_the_report_says_where_else_to_look(tmp_path):
    run, complaint = record(tmp_path, LEARNS), "the held-out loss climbs"
    leak = Finding(
        id="near-duplicates-across-splits", title="Rows recur", severity="warning", fix="Split."
    )
    report = judged(tmp_path, run, complaint, also=[leak])
    assert report.answer.summary == "A likely fault, which may not be the cause: rows recur."
    assert (report.answer.outcome, report.answer.next) == ("cause-found", "Split.")
    assert report.worth_a_look == judged(tmp_path, run, complaint).worth_a_look != []


@pytest.mark.parametrize(("imported", "status"), [("jax.numpy as jnp", 0), ("torch", 1)])
def test_jax_is_named_and_raises_no_alarm(tmp_path, imported, status):
    (tmp_path / "train.py").write_text(f"import {imported}\n")
    report = judged(tmp_path, Run(ending=Ending(status=0, seconds=3)))
    assert (report.answer.outcome, report.exit_status) == ("not-seen", status)
    assert ("JAX" in report.answer.summary) == (status == 0)


def test_the_axis_of_a_flat_loss_leaves_it_flat():
    axes = Figure().add_subplot()
    falling = np.linspace(2.31, 2.29, 20).tolist()
    plot._draw(axes, Chart(title="loss", lines=[Line(label="", x=list(range(20)), y=falling)]))
    assert np.ptp(axes.get_ylim()) > 1


def test_a_finding_in_a_notebook_names_its_cell(monkeypatch):
    path = "/tmp/ipykernel_12/345.py"
    shell = SimpleNamespace(compile=SimpleNamespace(format_code_name={path: ("Cell", "In[7]")}.get))
    monkeypatch.setitem(sys.modules, "IPython", SimpleNamespace(get_ipython=lambda: shell))
    fields = {"id": "graph-cut", "title": "", "severity": "error", "fix": ""}
    finding = Finding(**fields, location=Location(path=path, line=2), evidence=[f"at {path}:4"])
    (named,) = notebook._with_cells_named(Report(findings=[finding])).findings
    assert (str(named.location), named.evidence) == ("notebook:cell 7:2", ["at notebook:cell 7:4"])
