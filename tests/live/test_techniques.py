"""Whatever a program uses, watching leaves its losses, weights, random state and files alone."""

import shutil
import sys
from pathlib import Path

import pytest

from support.live import run_program, watch_program

FOLDER = Path(__file__).with_name("techniques")
PROGRAMS = sorted(file.name for file in FOLDER.glob("*.py") if file.stem != "common")
# These hold a random id or an address, so two bare runs differ too.
UNREPEATABLE = {"model.pt2", "whole.pt", "exported.onnx"}


def take_files(folder):
    written = [f for f in folder.iterdir() if f.is_file() and f.suffix != ".py"]
    files = {f.name: f.name in UNREPEATABLE or f.read_bytes() for f in written}
    for file in written:
        file.unlink()
    return {name: files[name] for name in files.keys() - {"output.txt", "meeting"}}


def assert_same_and_quiet(folder, program):
    status, output = run_program(folder, script=program)
    assert status == 0, output
    bare = take_files(folder)
    assert bare["numbers-0.txt"]
    for disposable in (False, True):
        watched = watch_program(folder, script=program, disposable=disposable)
        assert take_files(folder) == bare
        assert watched.run.trainers
        assert watched.report.alarms == []


@pytest.mark.parametrize("program", PROGRAMS)
def test_the_run_is_the_same_and_raises_no_alarm(program, tmp_path, monkeypatch):
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", "lo" if sys.platform == "linux" else "lo0")
    shutil.copytree(FOLDER, tmp_path, dirs_exist_ok=True)
    assert_same_and_quiet(tmp_path, program)
