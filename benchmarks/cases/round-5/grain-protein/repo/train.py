import torch
import torch.nn.functional as F
from torch import nn

BANDS = 48


def scan(count):
    axis = torch.linspace(0, 1, BANDS)
    peaks = torch.exp(-(((axis - torch.tensor([[0.3], [0.45], [0.75]])) / 0.1) ** 2))
    content = torch.randn(count, 3)
    spectra = content @ peaks + 0.3 * torch.randn(count, 1) + 0.1 * torch.randn(count, BANDS)
    return spectra, 12 + 2 * content[:, :1]


def blend(batch, weight):
    return weight * batch + (1 - weight) * batch[torch.randperm(len(batch))]


def mixup(spectra, protein, alpha=1.0):
    weight = torch.distributions.Beta(alpha, alpha).sample((len(spectra), 1))
    return blend(spectra, weight), blend(protein, weight)


def main():
    torch.manual_seed(0)
    spectra, protein = scan(2048)
    val_spectra, val_protein = scan(500)
    mean, std = protein.mean(), protein.std()
    model = nn.Sequential(nn.Linear(BANDS, 48), nn.GELU(), nn.Linear(48, 1))
    optimizer = torch.optim.AdamW(model.parameters(), lr=2e-3)
    for epoch in range(1, 13):
        model.train()
        losses = []
        for rows in torch.randperm(len(spectra)).split(64):
            x, y = mixup(spectra[rows], (protein[rows] - mean) / std)
            loss = F.mse_loss(model(x), y)
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            losses.append(loss.item())
        model.eval()
        with torch.no_grad():
            rmse = F.mse_loss(model(val_spectra) * std + mean, val_protein).sqrt()
        print(f"epoch {epoch}  loss {sum(losses) / len(losses):.4f}  val_rmse {rmse:.3f}")


if __name__ == "__main__":
    main()
