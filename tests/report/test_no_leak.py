"""A secret in a run reaches no report and no stored file."""

import os
import subprocess
import sys

from trainsleuth.report import Finding, Location, Report, Table
from trainsleuth.report.html import render_html
from trainsleuth.report.markdown import render_markdown
from trainsleuth.report.sarif import render_sarif

KEY = "hf_" + "madeup" * 6
PROGRAM = f"""
import argparse, os, torch
parser = argparse.ArgumentParser()
parser.add_argument("--db")
parser.add_argument("--password")
args = parser.parse_args()
model = torch.nn.Linear(4, 1)
optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
for step in range(5):
    optimizer.zero_grad(); model(torch.randn(8, 4)).square().mean().backward(); optimizer.step()
print("logging in with", args.password, os.environ["LAB_TOKEN"])
raise RuntimeError(f"{{args.db}} {{args.password}} refused {"." * 140} {KEY}")
"""
COMMAND = [sys.executable, "train.py", "--db", "pg://u:madeup1@db.invalid", "--password", "madeup2"]


def trainsleuth(folder, *arguments):
    return subprocess.run(
        [sys.executable, "-m", "trainsleuth", *arguments],
        cwd=folder,
        env={**os.environ, "LAB_TOKEN": "madeup three"},
        capture_output=True,
        text=True,
    )


def test_every_rendering_is_redacted():
    finding = Finding(
        id="crash",
        title="It crashed",
        severity="error",
        location=Location(path="train.py", line=1),
        source_line=f"login('{KEY}')",
        evidence=[f"refused {KEY}"],
        fix="Log in.",
    )
    table = Table(title="Settings", columns=["value"], rows=[[KEY]])
    report = Report(findings=[finding], notes=[f"ran with {KEY}"], tables=[table])
    for render in (render_html, render_markdown, render_sarif, Report.to_json):
        assert "madeup" not in render(report) and "redacted" in render(report)


def test_what_is_stored_is_private_and_verify_asks_for_the_password(tmp_path):
    (tmp_path / "train.py").write_text(PROGRAM)
    watched = trainsleuth(tmp_path, "watch", "--json", "--", *COMMAND)
    diagnosed = trainsleuth(tmp_path, "diagnose", ".", "--", *COMMAND)
    for done in (watched, diagnosed):
        assert "refused" in done.stdout and "madeup" not in done.stdout

    state = tmp_path / ".trainsleuth"
    stored = [path for path in state.rglob("*") if path.name != ".gitignore"]
    assert {".jsonl", ".json"} <= {path.suffix for path in stored}
    assert not [path for path in stored if path.is_file() and b"madeup" in path.read_bytes()]
    assert not [path for path in (state, *stored) if path.stat().st_mode & 0o077]

    verified = trainsleuth(tmp_path, "verify")
    assert verified.returncode == 2 and "Give it again" in verified.stderr
    assert "train.py --db" in verified.stderr
