import torch
import torch.nn.functional as F
from torch import nn

SIZE = 16
JOINTS = ["head", "left_hand", "right_hand"]


def render(count):
    rest = torch.tensor([[7.5, 3.0], [11.5, 9.0], [3.5, 9.0]])
    points = rest + (torch.rand(count, 3, 2) - 0.5) * torch.tensor([4.0, 5.0])
    axis = torch.arange(SIZE).float()
    dx = axis.view(1, 1, 1, -1) - points[..., 0, None, None]
    dy = axis.view(1, 1, -1, 1) - points[..., 1, None, None]
    images = torch.exp(-(dx**2 + dy**2) / 3).sum(1)
    return images + 0.05 * torch.randn_like(images), points


def augment(images, points):
    images = images * torch.empty(len(images), 1, 1).uniform_(0.85, 1.15)
    pick = torch.rand(len(images), 1, 1) < 0.5
    mirrored = images.flip(-1)
    moved = torch.stack([SIZE - 1 - points[..., 0], points[..., 1]], -1)
    return torch.where(pick, mirrored, images), torch.where(pick, moved, points)


def main():
    torch.manual_seed(0)
    images, points = render(2048)
    val_images, val_points = render(400)
    model = nn.Sequential(
        nn.Flatten(),
        nn.Linear(SIZE * SIZE, 64),
        nn.ReLU(),
        nn.Linear(64, 2 * len(JOINTS)),
        nn.Unflatten(1, (len(JOINTS), 2)),
    )
    optimizer = torch.optim.Adam(model.parameters(), lr=2e-3)
    for epoch in range(1, 13):
        model.train()
        for rows in torch.randperm(len(images)).split(64):
            x, y = augment(images[rows], points[rows])
            loss = F.mse_loss(model(x), y / SIZE)
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        model.eval()
        with torch.no_grad():
            error = (model(val_images) * SIZE - val_points).norm(dim=-1).mean(0)
        detail = "  ".join(f"{name} {e:.2f}" for name, e in zip(JOINTS, error, strict=False))
        print(f"epoch {epoch}  loss {loss.item():.4f}  val_error_px {error.mean():.2f}  {detail}")


if __name__ == "__main__":
    main()
