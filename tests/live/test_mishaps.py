"""A full disk, a read-only project and a second run cost neither the training nor the report."""

import json
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.injection import program_source
from support.live import trainsleuth
from support.trials import unshared

BROKEN = program_source("regression").replace("[rows]).squeeze(1)", "[rows])") + "print('done')\n"
TRAIN = ["--json", "--", sys.executable, "train.py"]
SPAWNED_WORKERS = """
import torch

class Rows(torch.utils.data.Dataset):
    def __len__(self):
        return 320

    def __getitem__(self, index):
        torch.manual_seed(0)
        return torch.randn(6) + index / 320, index % 2

if __name__ == "__main__":
    model = torch.nn.Linear(6, 2)
    optimizer = torch.optim.Adam(model.parameters())
    for x, y in torch.utils.data.DataLoader(
        Rows(), 8, shuffle=True, num_workers=1, multiprocessing_context="spawn"
    ):
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(model(x), y).backward()
        optimizer.step()
"""


@pytest.fixture
def project(tmp_path):
    (tmp_path / "train.py").write_text(BROKEN)
    return tmp_path


def with_mounts(project, mounts, *args):
    """Permissions do not bind root, so the file system itself is made full or read-only."""
    script = f'mount {shlex.join(map(str, mounts))} && cd "$PWD" && exec "$0" -m trainsleuth "$@"'
    command = [*unshared("--mount"), "sh", "-c", script, sys.executable, *args]
    return subprocess.run(command, cwd=project, capture_output=True, text=True, timeout=900)


def first_finding(done):
    assert "Traceback" not in done.stderr
    return json.loads(done.stdout)["findings"][0]["id"]


def test_the_disk_fills_up(project):
    (project / "record").mkdir()
    small_disk = ["-t", "tmpfs", "-o", "size=200k", "tmpfs", project / "record"]
    done = with_mounts(project, small_disk, "watch", "--record", "record", *TRAIN)
    assert first_finding(done) == "loss-shape-broadcast"
    assert "recording stopped: [Errno 28]" in done.stderr
    assert not any(".jsonl" in note for note in json.loads(done.stdout)["notes"])
    assert "done" in done.stderr.splitlines()


@pytest.mark.parametrize("command", ["watch", "diagnose"])
def test_a_read_only_project(project, command):
    done = with_mounts(project, ["-o", "bind,ro", project, project], command, *TRAIN)
    assert first_finding(done) == "loss-shape-broadcast"


def test_two_at_once_keep_their_own_findings(project):
    (project / "healthy.py").write_text(program_source("regression"))
    with ThreadPoolExecutor() as pool:
        broken, healthy = pool.map(
            lambda script: trainsleuth("watch", *TRAIN[:-1], script, cwd=project),
            ["train.py", "healthy.py"],
        )
    assert first_finding(broken) == "loss-shape-broadcast"
    assert healthy.returncode == 0


def test_the_recorder_follows_spawned_loader_workers(project):
    (project / "train.py").write_text(SPAWNED_WORKERS)
    findings = json.loads(trainsleuth("diagnose", *TRAIN, cwd=project).stdout)["findings"]
    assert "run" in next(f for f in findings if f["id"] == "augmentation-repeated")["seen_in"]
