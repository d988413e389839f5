import torch
import torch.nn.functional as F
from torch import nn


def measure_wind(count):
    heading = 0.6 + 0.7 * torch.randn(count)
    speed = 7 + 1.2 * torch.randn(count)
    return torch.stack([speed * heading.cos(), speed * heading.sin()], 1)


class Coupling(nn.Module):
    def __init__(self):
        super().__init__()
        self.net = nn.Sequential(nn.Linear(1, 32), nn.Tanh(), nn.Linear(32, 2))

    def affine(self, a):
        shift, raw = self.net(a).chunk(2, 1)
        return shift, raw.tanh()

    def forward(self, x):
        a, b = x.chunk(2, 1)
        shift, log_scale = self.affine(a)
        return torch.cat([(b - shift) * torch.exp(-log_scale), a], 1), log_scale.sum(1)

    def inverse(self, z):
        b, a = z.chunk(2, 1)
        shift, log_scale = self.affine(a)
        return torch.cat([a, b * torch.exp(log_scale) + shift], 1)


class Flow(nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = nn.ModuleList(Coupling() for _ in range(4))

    def log_prob(self, x):
        total = 0.0
        for layer in self.layers:
            x, log_det = layer(x)
            total = total + log_det
        return total + torch.distributions.Normal(0.0, 1.0).log_prob(x).sum(1)

    @torch.no_grad()
    def sample(self, count):
        z = torch.randn(count, 2)
        for layer in reversed(self.layers):
            z = layer.inverse(z)
        return z


def main():
    torch.manual_seed(0)
    train, held_out = measure_wind(4096), measure_wind(2000)
    mean, std = train.mean(0), train.std(0)
    flow, q = Flow(), torch.linspace(0.05, 0.95, 19)
    optimizer = torch.optim.Adam(flow.parameters(), lr=4e-3)
    for epoch in range(1, 13):
        for rows in torch.randperm(len(train)).split(128):
            loss = -flow.log_prob((train[rows] - mean) / std).mean()
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        samples = flow.sample(2000) * std + mean
        gap = F.l1_loss(samples.quantile(q, dim=0), held_out.quantile(q, dim=0))
        print(f"epoch {epoch}  nll {loss.item():.3f}  quantile_gap {gap:.3f}")


if __name__ == "__main__":
    main()
