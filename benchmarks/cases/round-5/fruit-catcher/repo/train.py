import copy
import random

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn

COLUMNS, ROWS, GAMMA = 5, 5, 0.9


class Orchard:
    def __init__(self, seed):
        self.rng = random.Random(seed)

    def observe(self):
        return self.state

    def reset(self):
        self.state = np.array([self.rng.randrange(COLUMNS), 0, self.rng.randrange(COLUMNS)])
        return self.observe()

    def step(self, action):
        self.state[2] = min(max(self.state[2] + action - 1, 0), COLUMNS - 1)
        self.state[1] += 1
        done = bool(self.state[1] == ROWS - 1)
        reward = (1.0 if self.state[0] == self.state[2] else -1.0) if done else 0.0
        return self.observe(), reward, done


def features(observations):
    return torch.tensor(np.array(observations), dtype=torch.float32) / 2 - 1


@torch.no_grad()
def greedy(net, obs):
    return net(features([obs])).argmax().item()


def evaluate(net, episodes=100):
    env, caught = Orchard(1), 0
    for _ in range(episodes):
        obs, done = env.reset(), False
        while not done:
            obs, reward, done = env.step(greedy(net, obs))
        caught += reward > 0
    return caught / episodes


def main():
    torch.manual_seed(0)
    rng, env, replay = random.Random(2), Orchard(0), []
    net = nn.Sequential(nn.Linear(3, 48), nn.ReLU(), nn.Linear(48, 48), nn.ReLU(), nn.Linear(48, 3))
    target = copy.deepcopy(net)
    optimizer = torch.optim.Adam(net.parameters(), lr=4e-3)
    for episode in range(1, 801):
        obs, done = env.reset(), False
        while not done:
            action = (
                rng.randrange(3) if rng.random() < max(0.2, 1 - episode / 500) else greedy(net, obs)
            )
            next_obs, reward, done = env.step(action)
            replay.append((obs, action, reward, next_obs, float(done)))
            obs = next_obs
        if len(replay) < 200:
            continue
        s, a, r, s2, d = zip(*rng.sample(replay, 64), strict=False)
        with torch.no_grad():
            goal = torch.tensor(r) + GAMMA * (1 - torch.tensor(d)) * target(features(s2)).amax(1)
        loss = F.mse_loss(net(features(s)).gather(1, torch.tensor(a)[:, None])[:, 0], goal)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        if episode % 25 == 0:
            target.load_state_dict(net.state_dict())
        if episode % 200 == 0:
            print(f"episode {episode}  loss {loss.item():.4f}  catch_rate {evaluate(net):.2f}")


if __name__ == "__main__":
    main()
