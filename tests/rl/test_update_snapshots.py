"""An agent's update is copied by the recorder, and read outside its process."""

import random
import zipfile

import numpy as np
import pytest

from support.agents import cartpole_batch, rl_alarms, watch_agent
from support.live import watch_program
from trainsleuth.evidence.agents.selections import repeated_on
from trainsleuth.evidence.run import read_record
from trainsleuth.evidence.run.agent import UpdateBatch
from trainsleuth.evidence.run.core import Failure
from trainsleuth.evidence.snapshot import Snapshot
from trainsleuth.recorder.schema import INDEX_MEMBER, MOST_ROWS, VALUES_MEMBER

MOVES = [
    *("x[1:]", "x[:, ::2]", "x[..., -1]", "x[None, :, 0]", "x[[1, 0]]", "x[range(2), 1:]"),
    *("x[np.array([1, 1, 0])]", "x[:, torch.tensor([1, 0])]", "x[torch.arange(len(x)) > 0]"),
    *("x.narrow(1, 1, 1)", "x.select(0, -1)", "x.unbind(1)[1]", "x.chunk(2, 1)[-1]", "x.mT"),
    *("x.permute(2, 0, 1)", "x.movedim(0, 1)", "x.unfold(0, 2, 1)", "x.flip(0, 2)"),
    *("torch.flip(x, dims=[1])", "x.roll(1, 0)", "torch.roll(x, shifts=-1, dims=1)"),
    *("x.repeat(2, 1, 1)", "x.tile((1, 2, 1))", "x.repeat_interleave(2, dim=0)"),
    *("x.index_select(1, torch.tensor([1]))", "x.index_select(index=torch.tensor([0]), dim=2)"),
]
MOVING = """\
import gymnasium, numpy as np, torch
env = gymnasium.make("CartPole-v1")
env.reset(), env.step(0)
model = torch.nn.Linear(1, 1)
optimizer = torch.optim.SGD(model.parameters(), 0.1)
total = model(torch.ones(8, 1)).sum()
for shape, move in CASES:
    x = torch.arange(np.prod(shape)).reshape(shape).float()
    total = total + eval(move).erfinv().sum()
total.backward()
optimizer.step()
"""
LARGE_BATCH = f"""\
import gymnasium, torch
{cartpole_batch(3000)}
for _ in range(3):
    target = r.float() + 0.9 * MASK * q(s2).detach().max(1).values
    optimizer.zero_grad()
    torch.nn.functional.mse_loss(q(s).gather(1, a[:, None])[:, 0], target).backward()
    optimizer.step()
"""


def updates_in(folder):
    return sorted(folder.glob("record-0/*.update"))


def test_every_way_to_move_rows_is_repeated_as_torch_does_it(tmp_path):
    chance = random.Random(0)
    cases = [([chance.randint(2, 5) for _ in range(3)], move) for move in MOVES * 2]
    watch_program(tmp_path, MOVING.replace("CASES", repr(cases)), disposable=False)
    nodes = Snapshot(updates_in(tmp_path)[0]).graph.nodes
    moved = [node.inputs[0] for node in nodes if node.function == "erfinv"]
    for node, (shape, move) in zip(moved, cases, strict=True):
        numbers = np.arange(np.prod(shape)).reshape(shape)
        assert np.array_equal(repeated_on(numbers, node), node.value.values), move


@pytest.mark.parametrize(
    ("mask", "alarms"), [("~ended", []), ("1", ["rl-bootstrap-across-episodes"])]
)
def test_a_large_batch_is_judged_by_its_first_rows(tmp_path, mask, alarms):
    result = watch_program(tmp_path, LARGE_BATCH.replace("MASK", mask), disposable=False)
    assert rl_alarms(result) == alarms
    value = result.run.facts(UpdateBatch)[0].value
    assert len(value.target) == MOST_ROWS
    assert np.isfinite([value.target, value.prediction, value.future, value.next_best]).all()


def test_what_only_passes_between_layers_is_left_out(tmp_path):
    watch_agent(tmp_path, "dqn")
    snapshot = Snapshot(updates_in(tmp_path)[0])
    layers = [node for node in snapshot.graph.nodes if node.weight and node.has_grad]
    assert [node.value.column is not None for node in layers] == [False, True]
    assert snapshot.file.stat().st_mode & 0o077 == 0


def test_a_supervised_run_writes_none(tmp_path):
    source = MOVING.replace("env.reset(), env.step(0)", "").replace("CASES", "()")
    watch_program(tmp_path, source, disposable=False)
    assert updates_in(tmp_path) == []


def test_a_damaged_update_costs_only_itself(tmp_path):
    whole = len(watch_agent(tmp_path, "dqn").run.facts(UpdateBatch))
    cut, emptied, *_ = updates_in(tmp_path)
    cut.write_bytes(cut.read_bytes()[:500])
    with zipfile.ZipFile(emptied) as archive:
        index = archive.read(INDEX_MEMBER)
    with zipfile.ZipFile(emptied, "w") as archive:
        archive.writestr(INDEX_MEMBER, index)
        archive.writestr(VALUES_MEMBER, b"")
    run = read_record(tmp_path / "record-0")
    assert len(run.facts(UpdateBatch)) == whole - 2
    assert (run.processes[0].unreadable, len(run.facts(Failure))) == (1, 1)
