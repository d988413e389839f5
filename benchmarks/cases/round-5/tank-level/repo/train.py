import copy

import torch
import torch.nn.functional as F
from torch import nn

MAX_FLOW, HORIZON, GAMMA = 5.0, 10, 0.7


class Tanks:
    """A batch of tanks; the observation is the level error and the current outflow."""

    def __init__(self, count, seed):
        self.count, self.rng = count, torch.Generator().manual_seed(seed)

    def reset(self):
        self.level, self.outflow = 2 * torch.rand(2, self.count, 1, generator=self.rng) - 1
        return torch.cat([self.level, self.outflow], 1)

    def step(self, flow):
        self.level = (self.level + 0.3 * (flow - self.outflow)).clamp(-2, 2)
        return torch.cat([self.level, self.outflow], 1), -self.level.abs()


def mlp(inputs, *tail):
    return nn.Sequential(
        nn.Linear(inputs, 48), nn.ReLU(), nn.Linear(48, 48), nn.ReLU(), nn.Linear(48, 1), *tail
    )


@torch.no_grad()
def evaluate(actor):
    env, total = Tanks(200, seed=1), 0.0
    obs = env.reset()
    for _ in range(HORIZON):
        obs, reward = env.step(MAX_FLOW * actor(obs))
        total += reward.mean().item()
    return total


def main():
    torch.manual_seed(0)
    actor, critic = mlp(2, nn.Tanh()), mlp(3)
    target = copy.deepcopy(critic)
    actor_opt = torch.optim.Adam(actor.parameters(), lr=1e-3)
    critic_opt = torch.optim.Adam(critic.parameters(), lr=4e-3)
    env, replay = Tanks(32, seed=0), []
    for round_ in range(1, 21):
        obs = env.reset()
        for _ in range(HORIZON):
            with torch.no_grad():
                action = (actor(obs) + 0.3 * torch.randn(len(obs), 1)).clamp(-1, 1)
            flow = MAX_FLOW * action
            next_obs, reward = env.step(flow)
            replay.append(torch.cat([obs, flow, reward, next_obs], 1))
            obs = next_obs
        memory = torch.cat(replay)
        for _ in range(30):
            s, a, r, s2 = memory[torch.randint(len(memory), (96,))].split([2, 1, 1, 2], 1)
            with torch.no_grad():
                goal = r + GAMMA * target(torch.cat([s2, actor(s2)], 1))
            critic_loss = F.mse_loss(critic(torch.cat([s, a], 1)), goal)
            critic_opt.zero_grad()
            critic_loss.backward()
            critic_opt.step()
            actor_loss = -critic(torch.cat([s, actor(s)], 1)).mean()
            actor_opt.zero_grad()
            actor_loss.backward()
            actor_opt.step()
        target.load_state_dict(critic.state_dict())
        if round_ % 4 == 0:
            print(
                f"round {round_}  critic_loss {critic_loss.item():.4f}"
                f"  eval_return {evaluate(actor):.2f}"
            )


if __name__ == "__main__":
    main()
