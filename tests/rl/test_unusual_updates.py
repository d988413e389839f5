"""Updates whose form or place in the run could keep a part of them out of the snapshot."""

import pytest

from support.agents import rl_alarms
from support.live import watch_program
from support.variants import edited
from trainsleuth.evidence.run.agent import UpdateBatch

DQN = """\
import copy, gymnasium, torch
from torch.nn.functional import cross_entropy, mse_loss
torch.manual_seed(0)
env = gymnasium.make("CartPole-v1")
rows, obs = [], env.reset(seed=0)[0]
while len(rows) < 200:
    following, reward, ended, _, _ = env.step(action := len(rows) % 3 % 2)
    rows.append((torch.tensor(obs), action, reward, torch.tensor(following), ended))
    obs = env.reset()[0] if ended else following
s, a, r, s2, ended = torch.utils.data.default_collate(rows)
q = torch.nn.Sequential(torch.nn.Linear(4, 16), torch.nn.ReLU(), torch.nn.Linear(16, 2))
optimizer = torch.optim.Adam(q.parameters())

def descend(loss):
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()

for _ in range(0):
    descend(cross_entropy(q(s), a))
target = copy.deepcopy(q)
for _ in range(4):
    env.reset(), env.step(0)
    y = r.float() + 0.9 * ~ended * target(s2).detach().max(1).values
    descend(mse_loss(q(s)[range(200), a], y))
"""


@pytest.mark.parametrize("index", ["[range(200), a]", "[list(range(200)), a.tolist()]"])
def test_an_index_that_is_a_list_of_indices(tmp_path, index):
    source = edited(DQN, "[range(200), a]", f"[{index}]")
    [batch, *_] = watch_program(tmp_path, source, disposable=False).run.facts(UpdateBatch)
    assert batch.value.action[:3] == [0, 1, 0]


@pytest.mark.parametrize(
    ("old", "new", "alarms"),
    [
        ("", "", []),
        ("copy.deepcopy(q)", "q", ["rl-target-network-aliased"]),
        ("target(s2)", "q(s2)", ["rl-target-network-aliased"]),
    ],
)
def test_a_target_network_that_is_made_after_cloning(tmp_path, old, new, alarms):
    source = edited(DQN, "range(0)", "range(12)").replace(old, new)
    assert rl_alarms(watch_program(tmp_path, source)) == alarms
