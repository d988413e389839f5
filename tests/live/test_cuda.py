"""What only a real GPU can show. The programs place themselves, as a user's do."""

import itertools
import json
import shutil
import sys
from pathlib import Path

import pytest
from live.test_techniques import FOLDER as TECHNIQUES
from live.test_techniques import assert_same_and_quiet

from support.live import line_of, run_program, trainsleuth, watch_program
from support.live_child import DEVICE_VARIABLE

FOLDER = Path(__file__).with_name("cuda")
PROGRAMS = sorted(file.name for file in FOLDER.glob("*.py") if file.stem != "gpu")
LOOP = """\
import torch
from torch import nn

torch.manual_seed(0)
model = nn.Sequential(nn.Linear(16, WIDTH), nn.ReLU(), nn.Linear(WIDTH, 4)).cuda()
optimizer = torch.optim.Adam(model.parameters(), 1e-3)
rule = torch.randn(16, 4, device="cuda")
for step in range(STEPS):
    x = torch.randn(ROWS, 16, device="cuda")
    loss = nn.functional.cross_entropy(model(x), (x @ rule).argmax(1))
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
"""


@pytest.fixture(autouse=True)
def unplaced(request, monkeypatch):
    if request.config.getoption("device") != "cuda":
        pytest.skip("needs --device cuda")
    monkeypatch.setenv(DEVICE_VARIABLE, "cpu")


def loop(width=64, rows=32, steps=300):
    return LOOP.replace("WIDTH", str(width)).replace("ROWS", str(rows)).replace("STEPS", str(steps))


@pytest.mark.parametrize("program", PROGRAMS)
def test_the_run_is_the_same_and_raises_no_alarm(program, tmp_path):
    shutil.copytree(FOLDER, tmp_path, dirs_exist_ok=True)
    shutil.copy(TECHNIQUES / "common.py", tmp_path)
    assert_same_and_quiet(tmp_path, program)


def test_a_program_that_stays_on_the_host_never_opens_the_gpu(tmp_path):
    source = loop().replace(".cuda()", "").replace('"cuda"', '"cpu"')
    source += "print(torch.cuda.is_initialized())"
    assert watch_program(tmp_path, source, disposable=False).output.split() == ["False"]


def test_cuda_itself_counts_no_wait_between_samples(tmp_path):
    counting = """\
    session = Session.current
    steps.append((session.sampler.sampling or bool(session.tape.copier), len(waits)))
    waits.clear()
print(json.dumps(steps))
"""
    start = """\
import json, warnings, torch
from trainsleuth.recorder.session import Session
steps, waits = [], []
warnings.simplefilter("always")
warnings.showwarning = lambda message, *_: waits.extend([1] * ("synchroniz" in str(message)))
torch.cuda.set_sync_debug_mode("warn")
"""
    result = watch_program(tmp_path, start + loop() + counting, disposable=False)
    steps = json.loads(result.output.splitlines()[-1])
    pairs = itertools.pairwise(steps)
    between = [waits for (was, _), (sampled, waits) in pairs if not (was or sampled)]
    assert len(between) > 200 and not any(between), steps
    assert max(waits for _, waits in steps[1:]) <= 1, steps


@pytest.mark.parametrize("spare", [2, 300])
def test_a_job_that_fits_alone_fits_under_watch(tmp_path, spare):
    source = loop(width=4096, rows=32768, steps=20) + "print(torch.cuda.max_memory_reserved())"
    allowed = int(run_program(tmp_path, source)[1].split()[-1]) + spare * 2**20
    share = f"{allowed} / torch.cuda.get_device_properties(0).total_memory"
    source = f"import torch; torch.cuda.set_per_process_memory_fraction({share})\n{source}"
    assert run_program(tmp_path, source)[0] == 0
    assert watch_program(tmp_path, source, disposable=False).alarms == []


def test_memory_that_runs_out_is_traced_to_what_holds_it(tmp_path):
    source = "import torch; torch.cuda.set_per_process_memory_fraction(0.02); kept = []\n"
    source += loop(width=1024, rows=2048, steps=2000) + "    kept.append(model(x))\n"
    result = watch_program(tmp_path, source, disposable=False, crashes=True)
    assert "kept" in result.report.alarms[0].model_dump_json(), result.report.alarms


def test_diagnose_trains_on_the_gpu_inside_its_guard(tmp_path):
    source = loop().replace("model(x),", "model(x).softmax(1),") + "torch.save(model, 'last.pt')"
    (tmp_path / "train.py").write_text(source)
    done = trainsleuth("diagnose", ".", "--json", "--", sys.executable, "train.py", cwd=tmp_path)
    report = json.loads(done.stdout)
    first = report["findings"][0]
    assert first["id"] == "probabilities-as-logits"
    assert first["location"]["line"] == line_of(source, "softmax")
    assert [note for note in report["notes"] if " failed" in note] == []
    assert not (tmp_path / "last.pt").exists()
