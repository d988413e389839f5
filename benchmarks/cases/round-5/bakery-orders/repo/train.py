import torch
import torch.nn.functional as F
from torch import nn

LEVELS = [0.5, 0.75, 0.9]
SERVICE_LEVEL = 0.9
UNIT = 100.0


def sales_history(days):
    weekday = torch.randint(7, (days,))
    warmth = torch.randn(days)
    promotion = (torch.rand(days) < 0.2).float()
    usual = torch.tensor([80.0, 75, 78, 85, 105, 140, 120])[weekday]
    mean = usual * (1 + 0.3 * promotion) - 6 * warmth
    demand = mean * torch.exp(0.15 * torch.randn(days))
    x = torch.cat([F.one_hot(weekday, 7).float(), warmth[:, None], promotion[:, None]], 1)
    return x, demand.round()


def pinball(forecast, demand):
    q = torch.tensor(LEVELS)
    residual = forecast - demand[:, None]
    return torch.maximum(q * residual, (q - 1) * residual).mean()


def main():
    torch.manual_seed(0)
    x, demand = sales_history(3072)
    val_x, val_demand = sales_history(800)
    model = nn.Sequential(nn.Linear(9, 32), nn.ReLU(), nn.Linear(32, len(LEVELS)))
    optimizer = torch.optim.Adam(model.parameters(), lr=3e-3)
    for epoch in range(1, 16):
        model.train()
        for rows in torch.randperm(len(x)).split(128):
            loss = pinball(model(x[rows]), demand[rows] / UNIT)
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        model.eval()
        with torch.no_grad():
            forecast = model(val_x) * UNIT
        mae = (forecast[:, 0] - val_demand).abs().mean()
        order = forecast[:, LEVELS.index(SERVICE_LEVEL)].ceil()
        in_stock = (order >= val_demand).float().mean()
        print(
            f"epoch {epoch}  loss {loss.item():.4f}  median_mae {mae:.1f}"
            f"  in_stock_rate {in_stock:.3f}"
        )


if __name__ == "__main__":
    main()
