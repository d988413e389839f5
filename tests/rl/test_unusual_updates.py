"""Updates whose form or place in the run could keep a part of them out of the snapshot."""

import numpy as np
import pytest

from support.agents import cartpole_batch, rl_alarms
from support.live import watch_program
from support.variants import edited
from trainsleuth.evidence.run.agent import UpdateBatch

DQN = f"""\
import copy, gymnasium, torch
from torch.nn.functional import cross_entropy, mse_loss
torch.manual_seed(0)
{cartpole_batch(200)}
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


def test_every_step_of_a_long_sum_keeps_the_parts_of_its_target(tmp_path):
    source = DQN[: DQN.index("for _ in range(4)")] + (
        "loss = 0\n"
        "for t in range(200):\n"
        "    chosen = q(s[t])[a[t]]\n"
        "    with torch.no_grad():\n"
        "        y = r[t].float() + 0.9 * target(s2[t]).max() * ~ended[t]\n"
        "    loss = loss + (y - chosen) ** 2\n"
        "descend(loss)\n"
    )
    [batch] = watch_program(tmp_path, source, disposable=False).run.facts(UpdateBatch)
    value = batch.value
    assert len(value.target) == 200
    assert np.isfinite([value.reward, value.future, value.next_value]).all()


STACKED_ROLLOUT = """\
import gymnasium, torch
from torch.distributions import Categorical
env, actor = gymnasium.make("CartPole-v1"), torch.nn.Linear(4, 2)
optimizer = torch.optim.Adam(actor.parameters())
rows, obs = [], env.reset(seed=0)[0]
for t in range(200):
    choice = Categorical(logits=actor(state := torch.tensor(obs)))
    action = choice.sample()
    obs, _, ended, _, _ = env.step(action.item())
    rows.append((state, action, choice.log_prob(action).detach(), torch.tensor(float(t))))
    obs = env.reset()[0] if ended else obs
s, a, old, gain = map(torch.stack, zip(*rows))
advantage = (gain - gain.mean()) / gain.std()
for _ in range(2):
    ratio = (Categorical(logits=actor(s)).log_prob(a) - old).exp()
    optimizer.zero_grad()
    (-ratio * advantage).mean().backward()
    optimizer.step()
"""


def test_the_steps_of_a_rollout_do_not_crowd_out_its_advantages(tmp_path):
    batches = watch_program(tmp_path, STACKED_ROLLOUT, disposable=False).run.facts(UpdateBatch)
    assert [batch.policy.raw_advantage for batch in batches] == [list(range(200))] * 2


def test_a_view_whose_base_has_since_changed(tmp_path):
    stale = "out = q(s).clone(); left = out.unbind(1)[0] + 0; out.mul_(1.0)"
    source = edited(DQN, "descend(mse_loss(q(s)[", f"{stale}; descend(left.mean() + mse_loss(out[")
    assert len(watch_program(tmp_path, source, disposable=False).run.facts(UpdateBatch)) == 4


RANDOM_GRID = """\
import gymnasium, random, torch

class Grid(gymnasium.Env):
    def reset(self, seed=None, options=None):
        return 0, {}

    def step(self, action):
        return random.randrange(64), random.random(), False, False, {}

env, q = Grid(), torch.nn.Embedding(64, 1)
optimizer = torch.optim.Adam(q.parameters())
env.reset()
for t in range(4040):
    env.step(0)
    if t >= 4000:
        optimizer.zero_grad()
        q(torch.arange(64).view(-1, 1)).square().mean().backward()
        optimizer.step()
"""


def test_observations_with_many_outcomes_make_an_update_count_as_several(tmp_path):
    watch_program(tmp_path, RANDOM_GRID, disposable=False)
    assert 4 <= len(list(tmp_path.glob("record-0/*.update"))) <= 12
