"""The macOS route, with a stand-in for `sandbox-exec` that enforces its writable folders."""

import os
import sys

import pytest

from support.trials import run_python, run_shell
from trainsleuth.errors import TrainsleuthError
from trainsleuth.experiments import workspace
from trainsleuth.experiments.guards import landlock

STAND_IN = f"""#!{sys.executable}
import os, re, sys
from trainsleuth.experiments.guards import landlock
landlock.allow_writes_only_in(re.findall(r'allow file-write\\* \\(subpath "(.*?)"', sys.argv[2]))
os.execv(sys.argv[3], sys.argv[3:])
"""


@pytest.fixture(autouse=True)
def as_on_macos(tmp_path, monkeypatch):
    if sys.platform != "linux" or landlock._version() < 3:
        pytest.skip("the stand-in needs Landlock")
    (tmp_path / "sandbox-exec").write_text(STAND_IN)
    (tmp_path / "sandbox-exec").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    monkeypatch.setattr(workspace, "GUARDS", ["sandbox-exec"])


def test_python_sees_its_own_writes(home):
    run_python(
        home,
        """
        import torch
        for name in ("best.pt", home / ".cache/mine/model.pt", "linked/last.pt"):
            torch.save(1, name)
            assert torch.load(name) == 1
        shutil.rmtree(home / "outputs/old")
        os.rename("runs/checkpoint-2", "runs/checkpoint-3")
        assert os.path.getsize("runs/checkpoint-3/model.bin") == 2 << 20
        assert sum(len(files) for _, _, files in os.walk("data")) == 401
        """,
    )


def test_a_refused_write_is_the_guards_doing(home):
    with pytest.raises(TrainsleuthError, match="the guard refused a write"):
        run_shell(home, "echo > best.pt")
