import torch
import torch.nn.functional as F
from torch import nn

LENGTH, PATCH = 48, 4


def make_traces(count):
    t = torch.linspace(0, 1, LENGTH)
    cycles = 1.5 + 2 * torch.rand(count, 1)
    wave = torch.sin(2 * torch.pi * (cycles * t + torch.rand(count, 1)))
    return wave * (0.7 + 0.6 * torch.rand(count, 1)) + 0.03 * torch.randn(count, LENGTH)


def patch_mask(count, ratio=0.35):
    return (torch.rand(count, LENGTH // PATCH) > ratio).repeat_interleave(PATCH, 1)


class Autoencoder(nn.Module):
    def __init__(self, width=16):
        super().__init__()
        self.net = nn.Sequential(
            nn.Conv1d(2, width, 7, padding=3),
            nn.ReLU(),
            nn.Conv1d(width, width, 7, padding=6, dilation=2),
            nn.ReLU(),
            nn.Conv1d(width, 1, 5, padding=2),
        )

    def forward(self, traces, mask):
        return self.net(torch.stack([traces * mask, mask.float()], 1))[:, 0]


def pretraining_loss(model, traces):
    mask = patch_mask(len(traces))
    output = model(traces, mask)
    return F.mse_loss(output[mask], traces[mask])


@torch.no_grad()
def gap_error(model, traces, start=20, stop=28):
    mask = torch.ones_like(traces, dtype=torch.bool)
    mask[:, start:stop] = False
    return F.mse_loss(model(traces, mask)[:, start:stop], traces[:, start:stop]).sqrt()


def main():
    torch.manual_seed(0)
    train, val = make_traces(1024), make_traces(300)
    model = Autoencoder()
    optimizer = torch.optim.AdamW(model.parameters(), lr=5e-3)
    for epoch in range(1, 11):
        model.train()
        for rows in torch.randperm(len(train)).split(32):
            loss = pretraining_loss(model, train[rows])
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        model.eval()
        print(f"epoch {epoch}  loss {loss.item():.4f}  gap_rmse {gap_error(model, val):.3f}")


if __name__ == "__main__":
    main()
