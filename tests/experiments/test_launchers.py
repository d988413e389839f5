"""A trial run is recorded although its launcher sets PYTHONPATH."""

import shlex
import sys
from pathlib import Path

import pytest

from support.trials import run_harmlessly
from trainsleuth.experiments.launchers import keeping

PYTHON = shlex.quote(sys.executable)
CHECK = """
import sys, mylib
assert "_trainsleuth_recorder" in sys.modules
"""
LAUNCH = """
import os, subprocess, sys
subprocess.run([sys.executable, "train.py"], env={"PYTHONPATH": "src"}, check=True)
os.environ["PYTHONPATH"] = "src"
assert os.system(f"'{sys.executable}' train.py") == 0
"""


@pytest.mark.parametrize(
    "command",
    [
        ["sh", "run.sh"],
        ["env", "PYTHONPATH=src", sys.executable, "train.py"],
        ["bash", "-c", f'PYTHONPATH="$PWD/src" {PYTHON} train.py'],
        [sys.executable, "launch.py"],
    ],
    ids=["script", "env", "inline", "python"],
)
def test_the_recorder_and_the_users_path_both_arrive(home, guard, command):
    files = {"train.py": CHECK, "launch.py": LAUNCH, "env.sh": "export PYTHONPATH=src"}
    for name, text in (files | {"run.sh": f". ./env.sh\n{PYTHON} train.py"}).items():
        (home / "project" / name).write_text(text)
    assert run_harmlessly(home, command).run.output == ""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("PYTHONPATH= python", "PYTHONPATH=/boot python"),
        ("unset PYTHONPATH\n", "export PYTHONPATH=/boot\n"),
        ("export PYTHONPATH := src", "export PYTHONPATH := /boot:src"),
        ("MY_PYTHONPATH=a ${PYTHONPATH:=b}", "MY_PYTHONPATH=a ${PYTHONPATH:=b}"),
    ],
)
def test_other_spellings(text, expected):
    assert keeping(Path("/boot"), text) == expected
