"""What a snapshot holds, that it is bounded, and that following lines changes nothing."""

import textwrap

import numpy as np
import pytest

from support.live import line_of, run_program, watch_program
from trainsleuth.errors import TrainsleuthError
from trainsleuth.evidence.run import read_record
from trainsleuth.evidence.snapshot.terms import gradient_norms, terms_of
from trainsleuth.recorder import schema
from trainsleuth.recorder.schema import Batch, Line

START = """\
import torch
import torch.nn.functional as F
torch.manual_seed(0)
model = torch.nn.Linear(4, 3)
optimizer = torch.optim.SGD(model.parameters(), 0.1)
x = torch.randn(64, 4)
y = x[:, :3].argmax(1)
def learn(loss):
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
"""


def snapshots(folder, body, **options):
    source = START + textwrap.dedent(body)
    result = watch_program(folder, source, disposable=False, **options)
    return source, [s for process in result.run.processes for s in process.snapshots]


def written(found, line):
    events = ((s, event) for s in found for event in s.of_kind(Line) if event.line == line)
    return [(s, event.written) for s, event in events if event.written]


def test_lines_are_seen_in_the_set_up_early_late_in_a_rare_branch_and_after_the_end(tmp_path):
    source, found = snapshots(
        tmp_path,
        """
        scale = 2.5
        for step in range(70):
            learn(F.cross_entropy(model(x), y))
            now = step * scale
            if step == 44:
                rare = "reached"
        copy = torch.nn.Linear(4, 3)
        accuracy = (copy(x).argmax(1) == y).float().mean().item()
        """,
    )
    values = {
        name: [values[name] for _, values in written(found, line_of(source, f"{name} ="))]
        for name in ("scale", "now", "rare", "accuracy")
    }
    assert values["scale"] == [2.5]
    assert values["now"][0] == 0 and values["now"][-1] >= 60 * 2.5
    assert values["rare"] == ["reached"]
    assert 0 < values["accuracy"][0] < 1


@pytest.mark.parametrize("dtype", ["float32", "bfloat16", "float16", "int64", "bool"])
def test_a_large_tensor_is_kept_small_with_its_true_extremes(tmp_path, dtype):
    source, found = snapshots(
        tmp_path,
        f"""
        large = torch.zeros(1000, 2000, dtype=torch.{dtype}).T
        large[1234, 567] = 1
        learn(F.cross_entropy(model(x), y))
        """,
    )
    snapshot, values = written(found, line_of(source, "large[1234"))[0]
    array = snapshot.array(values["large"])
    assert (array.shape, array.low, array.high) == ((2000, 1000), 0, 1)
    assert array.values is None
    assert sum(s.file.stat().st_size for s in found) < 100_000


def test_values_are_those_of_their_moment_even_when_changed_behind_torchs_back(tmp_path):
    source, found = snapshots(
        tmp_path,
        """
        import numpy
        raw = numpy.zeros(3)
        shared = torch.from_numpy(raw)
        raw += 1
        alias = shared
        learn(F.cross_entropy(model(x), y))
        """,
    )
    for name, expected in (("shared", 0), ("alias", 1)):
        snapshot, values = written(found, line_of(source, f"{name} ="))[0]
        assert snapshot.array(values[name]).values.tolist() == [expected] * 3


def test_following_lines_runs_no_code_of_the_users_and_changes_no_variable(tmp_path):
    source = START + textwrap.dedent(
        """
        import sys, weakref
        class Wary:
            reads = 0
            @property
            def value(self):
                Wary.reads += 1
                return 1.0
            def __getattr__(self, name):
                Wary.reads += 1
                raise AttributeError(name)
            def __repr__(self):
                Wary.reads += 1
                return "wary"
        def train(rate=0.1):
            settings = locals()
            wary, count = Wary(), 0
            def bump():
                nonlocal count
                count += 1
            for _ in range(3):
                learn(wary.value * F.cross_entropy(model(x), y))
                bump()
            print(sorted(settings), count, Wary.reads, sys.gettrace())
        def free():
            large = torch.ones(10)
            alive = weakref.ref(large)
            del large
            print(alive())
        free()
        train()
        """
    )
    _, bare = run_program(tmp_path, source)
    assert bare == "None\n['rate'] 3 3 None\n"
    assert watch_program(tmp_path, source, disposable=False).output == bare


def test_a_debugger_or_coverage_tool_keeps_its_trace_function(tmp_path):
    source = START + textwrap.dedent(
        """
        import sys
        calls = []
        def tracer(frame, event, arg):
            calls.extend([frame.f_code.co_name] * (frame.f_code.co_name == "learn"))
        sys.settrace(tracer)
        for _ in range(9):
            learn(F.cross_entropy(model(x), y))
        print(len(calls), sys.gettrace() is tracer)
        """
    )
    assert watch_program(tmp_path, source, disposable=False).output == "9 True\n"


def test_no_secret_is_stored_in_a_value_or_in_the_source(tmp_path):
    _, found = snapshots(
        tmp_path,
        """
        import os
        login = {"password": os.environ["DB_PASSWORD"]}
        address = "postgres://me:" + login["password"] + "@db.invalid/x"
        literal = "hf_madeupmadeupmadeupmadeupmadeup123"
        learn(F.cross_entropy(model(x), y))
        """,
        environ={"DB_PASSWORD": "madeupword"},
    )
    stored = repr([s.events for s in found]) + next(tmp_path.glob("record-0/*.jsonl")).read_text()
    assert "db.invalid" in stored and "madeup" not in stored
    assert all(s.file.stat().st_mode & 0o077 == 0 for s in found)


@pytest.mark.parametrize("workers", [0, 2])
def test_a_batch_names_its_samples_and_a_workers_lines_are_seen(tmp_path, workers):
    source, found = snapshots(
        tmp_path,
        f"""
        class Rows(torch.utils.data.Dataset):
            def __len__(self):
                return 64
            def __getitem__(self, index):
                row = x[index] + 0
                return row, y[index], index
        for rows, labels, _ in torch.utils.data.DataLoader(Rows(), 8, True, num_workers={workers}):
            learn(F.cross_entropy(model(rows), labels))
        """,
    )
    batches = [(s, batch) for s in found for batch in s.of_kind(Batch)]
    assert len(batches) >= 3
    for snapshot, batch in batches:
        assert snapshot.arrays_in(batch.batch)["2"].values.tolist() == batch.indices
    assert written(found, line_of(source, "row = x[index]"))


@pytest.mark.parametrize(
    "total",
    [
        "fit + 0.25 * size",
        "torch.add(fit, size, alpha=0.25)",
        "(4 * fit - -size) / 4",
        "torch.stack([2 * fit, size / 2]).mean()",
        "(F.cross_entropy(scores, y, reduction='none') + scores.square().mean(1) / 4).sum() / 64",
    ],
)
def test_equal_losses_have_equal_terms_and_gradient_shares(tmp_path, total):
    _, found = snapshots(
        tmp_path,
        f"""
        scores = model(x)
        fit, size = F.cross_entropy(scores, y), (scores * scores).mean()
        parts = fit, size / 4
        norms = [torch.autograd.grad(part, scores, retain_graph=True)[0].norm() for part in parts]
        expected = torch.stack([*parts, *norms]).tolist()
        scores = model(x)
        fit, size = F.cross_entropy(scores, y), (scores * scores).mean()
        learn({total})
        """,
    )
    (snapshot,) = [s for s in found if s.graph.losses]
    lines = (line.written for line in snapshot.of_kind(Line))
    expected = next(values["expected"]["items"] for values in lines if "expected" in values)
    terms = terms_of(snapshot.graph.losses[0][0])
    assert np.allclose([*(term.value for term in terms), *gradient_norms(terms)], expected, 1e-4)


def test_old_snapshots_are_pruned_but_the_first_and_latest_stay(tmp_path):
    source = "from trainsleuth.recorder.snapshot import store\n"
    source += "store._MOST_BYTES['.snapshot'] = 40_000\n" + START
    source += "for _ in range(300): learn(F.cross_entropy(model(x), y))\n"
    found = watch_program(tmp_path, source, disposable=False).run.processes[0].snapshots
    assert sum(s.file.stat().st_size for s in found) <= 40_000
    steps = [s.step for s in found if s.reason == "step"]
    assert steps[0] == 1 and steps[-1] == 256 and len(steps) < 9


def test_a_damaged_snapshot_is_passed_over_and_a_newer_one_is_refused(tmp_path, monkeypatch):
    _, found = snapshots(tmp_path, "for _ in range(3): learn(F.cross_entropy(model(x), y))")
    found[0].file.write_bytes(found[0].file.read_bytes()[:200])
    (process,) = read_record(tmp_path / "record-0").processes
    assert (process.unreadable, len(process.snapshots)) == (1, len(found) - 1)
    monkeypatch.setattr(schema, "SNAPSHOT_FORMAT", 0)
    with pytest.raises(TrainsleuthError, match="needs a newer trainsleuth"):
        read_record(tmp_path / "record-0")


def test_a_program_that_sets_numpy_bool_can_be_read(tmp_path):
    body = "import numpy\nnumpy.bool = bool\nflags = numpy.ones(3) > 0\nlearn(model(x).sum())\n"
    run = watch_program(tmp_path, START + body).run
    arrays = [array for taken in run.processes[0].snapshots for array in taken.arrays]
    assert [a.values.tolist() for a in arrays if a.dtype == "bool"][:1] == [[True] * 3]
