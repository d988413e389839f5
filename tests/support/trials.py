"""Trial runs that must succeed, and leave a home folder exactly as it was."""

import shutil
import subprocess
import sys
import textwrap

import pytest

from trainsleuth.experiments.disposable import disposable_run

LARGE = b"x" * (2 << 20)
TRAINING = """
import torch
model = torch.nn.Linear(4, 1)
optimizer = torch.optim.SGD(model.parameters(), 0.1)
for step in range(3):
    optimizer.zero_grad()
    model(torch.randn(8, 4)).square().mean().backward()
    optimizer.step()
"""


def unshared(*options):
    """The start of a command that runs as root in namespaces of its own."""
    start = ["unshare", "--map-root-user", *options]
    if not shutil.which("unshare") or subprocess.run([*start, "true"]).returncode:
        pytest.skip("needs user namespaces")
    return start


def contents(folder):
    return {
        path: (path.is_file() and path.read_bytes(), path.lstat().st_mode, path.lstat().st_mtime_ns)
        for path in folder.rglob("*")
    }


def run_harmlessly(home, command, **options):
    before = contents(home)
    with disposable_run(home / "project", command, **options) as made:
        assert made.run.complete, made.run.output
    assert contents(home) == before
    assert not made.folder.exists()
    return made


def run_python(home, code, **options):
    script = home / "project/train.py"
    header = "import os, shutil\nfrom pathlib import Path\nhome = Path.home()\n"
    script.write_text(header + textwrap.dedent(code))
    return run_harmlessly(home, [sys.executable, str(script)], **options)


def run_shell(home, code, **options):
    (home / "project/run.sh").write_text("set -eux\n" + textwrap.dedent(code))
    return run_harmlessly(home, ["bash", "run.sh"], **options)
