import torch
from torch import nn

FEATURES = 12


def service_records(count, weights):
    x = torch.randn(count, FEATURES)
    lifetime = torch.empty(count).exponential_() / torch.exp(x @ weights)
    follow_up = 2.0 * torch.empty(count).exponential_()
    failed = (lifetime <= follow_up).long()
    return x, torch.minimum(lifetime, follow_up), failed


def cox_loss(log_hazard, time, failed):
    order = time.argsort(descending=True)
    log_hazard = log_hazard[order]
    terms = log_hazard - log_hazard.logcumsumexp(0)
    return -terms[failed[order]].mean()


def concordance(risk, time, failed):
    comparable = (time[:, None] < time[None]) & (failed[:, None] == 1)
    agree = risk[:, None] > risk[None]
    return ((agree & comparable).sum() / comparable.sum()).item()


def main():
    torch.manual_seed(0)
    weights = 0.5 * torch.randn(FEATURES)
    x, time, failed = service_records(2048, weights)
    val_x, val_time, val_failed = service_records(600, weights)
    model = nn.Sequential(nn.Linear(FEATURES, 32), nn.ReLU(), nn.Linear(32, 1))
    optimizer = torch.optim.AdamW(model.parameters(), lr=3e-3)
    for epoch in range(1, 16):
        model.train()
        losses = []
        for rows in torch.randperm(len(x)).split(256):
            loss = cox_loss(model(x[rows]).squeeze(1), time[rows], failed[rows])
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            losses.append(loss.item())
        model.eval()
        with torch.no_grad():
            score = concordance(model(val_x).squeeze(1), val_time, val_failed)
        print(f"epoch {epoch}  loss {sum(losses) / len(losses):.4f}  val_concordance {score:.3f}")


if __name__ == "__main__":
    main()
