import torch
import torch.nn.functional as F
from torch import nn

SIDE, LATENT = 12, 6


def make_tiles(count):
    axis = torch.arange(SIDE).float()
    cx, cy = 2 + 7 * torch.rand(2, count, 1, 1)
    radius = 2.5 + 2 * torch.rand(count, 1, 1)
    distance = ((axis.view(1, 1, -1) - cx) ** 2 + (axis.view(1, -1, 1) - cy) ** 2).sqrt()
    return (distance < radius).float().flatten(1)


class VAE(nn.Module):
    def __init__(self):
        super().__init__()
        self.encoder = nn.Sequential(
            nn.Linear(SIDE * SIDE, 64), nn.ReLU(), nn.Linear(64, 2 * LATENT)
        )
        self.decoder = nn.Sequential(nn.Linear(LATENT, 64), nn.ReLU(), nn.Linear(64, SIDE * SIDE))

    def forward(self, tiles):
        mu, logvar = self.encoder(tiles).chunk(2, 1)
        z = mu + torch.randn_like(mu) * (0.5 * logvar).exp() if self.training else mu
        return self.decoder(z), mu, logvar


def negative_elbo(tiles, logits, mu, logvar):
    reconstruction = F.binary_cross_entropy_with_logits(logits, tiles)
    kl = 0.5 * (mu**2 + logvar.exp() - 1 - logvar).sum(1).mean()
    return reconstruction + kl


def main():
    torch.manual_seed(0)
    train, val = make_tiles(2048), make_tiles(400)
    model = VAE()
    optimizer = torch.optim.Adam(model.parameters(), lr=4e-3)
    for epoch in range(1, 16):
        model.train()
        for rows in torch.randperm(len(train)).split(64):
            loss = negative_elbo(train[rows], *model(train[rows]))
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        model.eval()
        with torch.no_grad():
            error = ((model(val)[0] > 0).float() != val).float().mean()
        print(f"epoch {epoch}  loss {loss.item():.4f}  val_pixel_error {error:.4f}")


if __name__ == "__main__":
    main()
