import sys
from pathlib import Path

import pytest

from support.trials import LARGE
from trainsleuth.experiments import workspace


@pytest.fixture(params=workspace.GUARDS)
def guard(request, monkeypatch, tmp_path):
    """Each of this system's guards in turn, with no other to fall back on."""
    monkeypatch.setattr(workspace, "GUARDS", [request.param])
    try:
        with workspace.scratch_workspace(tmp_path, tmp_path, [sys.executable]):
            return request.param
    except workspace.NoGuard as error:
        pytest.skip(str(error))


@pytest.fixture
def home(tmp_path, monkeypatch):
    files = {
        "project/best.pt": LARGE,
        "project/history.csv": LARGE,
        "project/config.txt": b"small",
        **{f"project/runs/checkpoint-{n}/model.bin": LARGE for n in (1, 2)},
        **{f"project/data/cats/{n}.txt": b"cat" for n in range(400)},
        "project/data/cats/more/last.txt": b"cat",
        "project/src/mylib/__init__.py": b"from pathlib import Path\nHERE = Path(__file__).parent",
        "outputs/last.pt": b"precious",
        "outputs/old/model.bin": b"precious",
        "corpus/train.txt": b"words",
        ".cache/mine/model.pt": b"precious",
    }
    home = Path(tmp_path, "my home, really")
    for name, content in files.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_bytes(content)
    (home / "project/linked").symlink_to(home / "outputs")
    monkeypatch.setenv("HOME", str(home))
    for name in ("XDG_CACHE_HOME", "HF_HOME", "PYTHONDONTWRITEBYTECODE"):
        monkeypatch.delenv(name, raising=False)
    return home
