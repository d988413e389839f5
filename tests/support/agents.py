"""Runs one of the healthy agents in `tests/rl/programs`, with some of its text replaced."""

from pathlib import Path

from support.live import watch_program

PROGRAMS = Path(__file__).parents[1] / "rl" / "programs"

LONG = {"STEPS, EVERY, GAMMA = 700, 8": "STEPS, EVERY, GAMMA = 2400, 40"}
MANY_UPDATES = {"700, 8": "700, 1", "k=64": "k=8"}
GAUSSIAN = {
    "Ledge()": "Puck(1.0)",
    "import Ledge": "import Puck",
    "nn.Linear(16, 3))": "nn.Linear(16, 2))",
    "Categorical(logits=actor(states))": (
        "torch.distributions.Independent(torch.distributions.Normal(actor(states), 0.7), 1)"
    ),
}
SAMPLED_ENTROPY = {"(dist.log_prob(a[rows]) -": "((new := dist.log_prob(a[rows])) -"}
TEMPERATURE = {
    "memory = []": "memory, log_alpha = [], torch.zeros(1, requires_grad=True)\n"
    "tuner = torch.optim.Adam([log_alpha])",
    "    for online,": "    descend(tuner, -(log_alpha * (log_prob.detach() - 2)).mean())\n"
    "    for online,",
}
THREE_FIXED_STEPS = {
    "self.x, self.has_bonus, self.np_random.normal(0, 0.2)": "self.steps / 3, 1, self.x > 0",
    "-0.02 + 0.3 * earns_bonus + 1.0 * arrived - 1.0 * fell": "(self.steps == 3) * action / 2",
    "arrived or fell, self.steps >= 20": "self.steps == 3, False",
}
CORRIDOR = {
    "import Ledge": "import Corridor",
    "Ledge()": "Corridor()",
    "nn.Linear(3, 16)": "nn.Linear(6, 16)",
    "obs, _ = env.reset(seed=0)": "obs = env.reset()",
    "obs, _ = env.reset()": "obs = env.reset()",
    "next_obs, reward, terminated, truncated, _ = env.step(action)": (
        "next_obs, reward, done, info = env.step(action); "
        "truncated = info['TimeLimit.truncated']; terminated = done and not truncated"
    ),
    "range(8)": "range(0)",
}


def cartpole_batch(count):
    """Source that plays so many steps into `s, a, r, s2, ended`, and makes `q` to learn them."""
    return f"""\
env = gymnasium.make("CartPole-v1")
rows, obs = [], env.reset(seed=0)[0]
while len(rows) < {count}:
    following, reward, ended, _, _ = env.step(action := len(rows) % 3 % 2)
    rows.append((torch.tensor(obs), action, reward, torch.tensor(following), ended))
    obs = env.reset()[0] if ended else following
s, a, r, s2, ended = torch.utils.data.default_collate(rows)
q = torch.nn.Sequential(torch.nn.Linear(4, 16), torch.nn.ReLU(), torch.nn.Linear(16, 2))
optimizer = torch.optim.Adam(q.parameters())
"""


def edited(name, edits):
    """The program and its environments. Each edit must apply to one of the two."""
    texts = [(PROGRAMS / f"{stem}.py").read_text() for stem in (name, "worlds")]
    for old, new in edits.items():
        assert any(old in text for text in texts), old
        texts = [text.replace(old, new) for text in texts]
    return texts


def watch_agent(folder, name, edits=None, *, disposable=False):
    program, worlds = edited(name, edits or {})
    (folder / "worlds.py").write_text(worlds)
    return watch_program(folder, program, disposable=disposable)


def is_about_rl(finding_id):
    return finding_id.startswith(
        ("rl-", "q-values", "entropy", "constant-action", "explained", "return-")
    )


def rl_alarms(result):
    return list(filter(is_about_rl, result.alarms))
