"""Stable-Baselines3, vectorised environments, actors in other processes, and leaving runs alone."""

import pytest

from support.agents import edited, rl_alarms, watch_agent
from support.live import run_program, watch_program
from trainsleuth.evidence.run.agent import UpdateBatch
from trainsleuth.evidence.run.environments import environments
from trainsleuth.evidence.run.returns import standing

SB3 = """
import gymnasium as gym
from stable_baselines3 import DQN, PPO, SAC
from stable_baselines3.common import buffers, env_util, evaluation, vec_env

small = dict(policy_kwargs=dict(net_arch=[16]), seed=0)
short = dict(max_episode_steps=20)
"""
PPO = """
def make(**options):
    envs = env_util.make_vec_env("Pendulum-v1", 2, 0, env_kwargs=short)
    return vec_env.VecNormalize(envs, **options)

env = make()
model = PPO("MlpPolicy", env, n_steps=128, n_epochs=3, **small).learn(700)
test_env = make(training=False, norm_reward=False)
vec_env.sync_envs_normalization(env, test_env)
evaluation.evaluate_policy(model, test_env, 4)
"""
DQN = """
env = gym.make("CartPole-v1", **short)
DQN("MlpPolicy", env, target_update_interval=100, exploration_fraction=0.5, **small).learn(600)
"""
SAC = """
SAC("MlpPolicy", gym.make("Pendulum-v1", **short), batch_size=64, train_freq=8, **small).learn(400)
"""
ACTORS = """
import multiprocessing
import random

import torch
from worlds import Ledge

def actor(number):
    random.seed(SEED)
    env, net = Ledge(), torch.nn.Linear(3, 3)
    obs, _ = env.reset(seed=number)
    for _ in range(400):
        scores = net(torch.tensor(obs))
        obs, _, *ends, _ = env.step(random.randrange(len(scores)))
        if any(ends):
            obs, _ = env.reset()

actors = [multiprocessing.Process(target=actor, args=(n,)) for n in range(3)]
[process.start() for process in actors]
[process.join() for process in actors]
"""


WITHOUT_ENDS = """
import numpy as np
import torch

torch.manual_seed(0)
random = np.random.default_rng(0)

class Drifters:
    def reset(self):
        self.places = random.normal(size=(16, 3))
        return torch.tensor(self.places).float()

    def step(self, pushes):
        self.places = self.places + 0.5 * pushes
        return torch.tensor(self.places).float(), -np.abs(self.places).mean(1)

env, actor = Drifters(), torch.nn.Linear(3, 3)
optimizer = torch.optim.Adam(actor.parameters())
for _ in range(6):
    obs, rows = env.reset(), []
    for _ in range(8):
        with torch.no_grad():
            policy = torch.distributions.Normal(actor(obs), 0.7)
        action = policy.sample()
        following, reward = env.step(action.clamp(-1, 1).numpy())
        rows.append((obs, action, policy.log_prob(action).sum(1), torch.tensor(reward).float()))
        obs = following
    obs, action, old, reward = map(torch.cat, zip(*rows))
    gain = reward - reward.mean()
    for _ in range(3):
        ratio = (torch.distributions.Normal(actor(obs), 0.7).log_prob(action).sum(1) - old).exp()
        optimizer.zero_grad()
        (-torch.min(ratio * gain, ratio.clamp(0.8, 1.2) * gain).mean()).backward()
        optimizer.step()
"""


@pytest.mark.parametrize(
    ("stored", "alarms"), [("action", []), ("action.clamp(-1, 1)", ["rl-ratio-not-one"])]
)
def test_an_environment_that_returns_no_end_flag(tmp_path, stored, alarms):
    source = WITHOUT_ENDS.replace("(obs, action, policy", f"(obs, {stored}, policy")
    assert watch_program(tmp_path, source).alarms == alarms


ENDING_TOGETHER = """
import numpy as np
import torch

torch.manual_seed(0)
random = np.random.default_rng(0)

class Gliders:
    def __init__(self, count):
        self.count = count

    def reset(self):
        self.places, self.time = random.normal(size=(self.count, 2)), 0
        return self.places.astype("float32")

    def step(self, action):
        self.places, self.time = self.places + 0.2 * action[:, None] - 0.1, self.time + 1
        reward = -np.abs(self.places).mean(1) * (self.time == 5) - 0.01 * action
        return self.places.astype("float32"), reward, self.time == 5

def play(env):
    obs, done, rows = env.reset(), False, []
    while not done:
        policy = torch.distributions.Categorical(logits=actor(torch.from_numpy(obs)))
        action = policy.sample()
        obs, reward, done = env.step(action.numpy())
        rows.append((policy.log_prob(action), torch.tensor(reward).float()))
    return map(torch.stack, zip(*rows))

env, actor = Gliders(16), torch.nn.Linear(2, 2)
optimizer = torch.optim.Adam(actor.parameters(), 0.01)
for _ in range(8):
    log_probs, rewards = play(env)
    returns = rewards.flip(0).cumsum(0).flip(0)
    optimizer.zero_grad()
    (-log_probs * (returns - returns.mean(1, keepdim=True))).mean().backward()
    optimizer.step()
with torch.no_grad():
    play(Gliders(40))
"""


@pytest.mark.quiet("run", "rl-reward-not-propagated", "rl-lanes-share-environment")
def test_lanes_that_end_together_and_more_of_them_in_evaluation(tmp_path):
    assert watch_program(tmp_path, ENDING_TOGETHER).alarms == []


def test_rewards_that_are_not_summed_under_a_baseline_for_each_time(tmp_path):
    source = ENDING_TOGETHER.replace(".flip(0).cumsum(0).flip(0)", "")
    assert watch_program(tmp_path, source).alarms == ["rl-reward-not-propagated"]


@pytest.mark.fires("run", "rl-lanes-share-environment")
def test_wrappers_of_their_own_around_one_environment(tmp_path):
    source = """
import gymnasium as gym, torch
env, net = gym.make("Pendulum-v1").unwrapped, torch.nn.Linear(3, 1)
envs = gym.vector.SyncVectorEnv([lambda: gym.wrappers.TimeLimit(env, 10)] * 3)
obs = envs.reset(seed=0)[0]
for _ in range(30):
    obs = envs.step(net(torch.tensor(obs)).detach().numpy())[0]
"""
    finding = watch_program(tmp_path, source).finding("rl-lanes-share-environment")
    assert "SyncVectorEnv" in finding.source_line


@pytest.mark.fires("run", "rl-observation-rounded")
def test_observations_that_a_vector_rounds(tmp_path):
    worlds = edited("dqn", {"(3,), np.float32": "(3,), np.int32"})[1]
    (tmp_path / "worlds.py").write_text(worlds)
    source = (
        SB3 + 'import worlds\nPPO("MlpPolicy", worlds.Ledge(), n_steps=128, **small).learn(300)'
    )
    result = watch_program(tmp_path, source, disposable=False)
    assert result.alarms == ["rl-observation-rounded"]
    assert "np.int32" in result.report.findings[0].source_line


@pytest.mark.quiet("run", "rl-observation-rounded")
@pytest.mark.parametrize("program", [PPO, DQN, SAC], ids=["ppo", "dqn", "sac"])
def test_healthy_stable_baselines(tmp_path, program):
    result = watch_program(tmp_path, SB3 + program)
    assert result.alarms == []
    assert all(batch.matched for batch in result.run.facts(UpdateBatch))


@pytest.mark.parametrize(
    ("program", "finding_id"),
    [
        (
            PPO.replace("vec_env.sync_envs_normalization(env, test_env)", ""),
            "rl-evaluation-env-differs",
        ),
        (
            DQN.replace("CartPole-v1", "Acrobot-v1").replace(
                "**small", "replay_buffer_kwargs={'handle_timeout_termination': False}, **small"
            ),
            "rl-truncation-as-terminal",
        ),
    ],
    ids=["normaliser-not-shared", "timeouts-not-handled"],
)
def test_faults_in_stable_baselines(tmp_path, program, finding_id):
    assert rl_alarms(watch_program(tmp_path, SB3 + program)) == [finding_id]


def test_returns_stand_beside_random_play_on_a_copy(tmp_path):
    source = SB3 + 'DQN("MlpPolicy", "CartPole-v1", learning_starts=0, **small).learn(600)'
    found = standing(watch_program(tmp_path, source).run)
    assert found.random.mean() == pytest.approx(22, abs=4)


@pytest.mark.parametrize(
    ("seed", "alarms"), [("number", []), ("0", ["rl-exploration-same-in-workers"])]
)
def test_actors_in_other_processes(tmp_path, seed, alarms):
    (tmp_path / "worlds.py").write_text(edited("dqn", {})[1])
    assert rl_alarms(watch_program(tmp_path, ACTORS.replace("SEED", seed))) == alarms


@pytest.mark.parametrize("mode", ["NEXT_STEP", "SAME_STEP"])
@pytest.mark.parametrize("vectorisation", ["sync", "async"])
def test_vectors_give_the_true_episodes(tmp_path, mode, vectorisation):
    source = f"""
import gymnasium as gym, torch
options = {{"autoreset_mode": gym.vector.AutoresetMode.{mode}}}
envs = gym.make_vec("Pendulum-v1", 2, "{vectorisation}", options, max_episode_steps=10)
obs, net = envs.reset(seed=0)[0], torch.nn.Linear(3, 1)
for _ in range(33):
    obs = envs.step(net(torch.tensor(obs)).detach().numpy())[0]
envs.close()
"""
    [env] = environments(watch_program(tmp_path, source, disposable=False).run)
    assert [(episode.length, episode.end) for episode in env.episodes] == [(10, "truncated")] * 6


def test_an_agent_with_step_and_reset_is_no_environment(tmp_path):
    noise = "class Noise:\n    def reset(self): pass\n    def step(self, x): return x, 0.5, 0.3\n"
    edits = {
        "def act(": f"{noise}\ndef act(",
        "    obs = next_obs": "    obs = Noise().step(next_obs)[0]",
    }
    result = watch_agent(tmp_path, "dqn", edits)
    assert {env.name for env in environments(result.run)} == {"Ledge"}


def test_a_tapped_class_is_pickled_without_the_recorder(tmp_path):
    source = (
        edited("dqn", {})[1]
        + "import cloudpickle\nprint(b'trainsleuth' in cloudpickle.dumps(Ledge))"
    )
    assert watch_program(tmp_path, source).output.split() == ["False"]


@pytest.mark.parametrize("name", ["dqn", "ppo", "reinforce", "sac", "recurrent"])
def test_the_run_is_the_same_bit_for_bit(tmp_path, name):
    program, worlds = edited(name, {})
    program += (
        "import hashlib\n"
        "nets = [v for v in list(globals().values()) if isinstance(v, nn.Module)]\n"
        "state = [p.detach() for net in nets for p in net.parameters()] + [torch.get_rng_state()]\n"
        "print(hashlib.sha256(b''.join(t.numpy().tobytes() for t in state)).hexdigest())\n"
    )
    (tmp_path / "worlds.py").write_text(worlds)
    _, alone = run_program(tmp_path, program)
    assert watch_program(tmp_path, program).output == alone


@pytest.mark.parametrize("lanes", [0, 3])
def test_steps_that_are_taken_together_give_the_same_history(tmp_path, lanes):
    source = f"""
import gymnasium as gym, torch
from trainsleuth.recorder.environments import monitor
from trainsleuth.recorder.sensors.rl.sensor import Reinforcement
from trainsleuth.recorder.session import Session

monitor._LONGEST_DELAY = DELAY
env = gym.make_vec("CartPole-v1", {lanes}, "sync") if {lanes} else gym.make("CartPole-v1")
env.reset(seed=0), env.action_space.seed(0)
for _ in range(1500):
    if env.step(env.action_space.sample())[2] is True:
        env.reset()
watching = Session.current.sensor(Reinforcement).monitor
watching.catch_up()
for s in watching.history.since(0):
    print(s.episode.lane, s.t, s.clock, s.action, s.reward, s.end, s.key, s.next_key)
"""
    # Every program is forked from one server, so they all hash alike.
    singly, together = (watch_program(tmp_path, source.replace("DELAY", n)) for n in ("1", "128"))
    assert singly.output == together.output
    assert together.output.count("\n") == 1500 * max(1, lanes)
