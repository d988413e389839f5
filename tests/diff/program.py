import torch
from torch import nn

NOISE = 0.5


def make_data(count):
    inputs = torch.randn(count, 6, 4)
    targets = inputs[:, -1].sum(1, keepdim=True) + NOISE * torch.randn(count, 1)
    return inputs, targets


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.body = nn.Linear(4, 16)
        self.drop = nn.Dropout(0.1)
        self.head = nn.Linear(16, 1)

    def forward(self, inputs):
        hidden = torch.tanh(self.body(inputs))
        last = hidden[:, -1]
        return self.head(self.drop(last))


def evaluate(model, inputs, targets):
    model.eval()
    with torch.no_grad():
        error = (model(inputs) - targets).abs().mean().item()
    model.train()
    return error


torch.manual_seed(0)
train_x, train_y = make_data(256)
val_x, val_y = make_data(256)
model = Net()
optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
scheduler = torch.optim.lr_scheduler.StepLR(optimizer, 1, 0.7)
for epoch in range(4):
    for rows in torch.randperm(256).split(24):
        predicted = model(train_x[rows])
        loss = ((predicted - train_y[rows]) ** 2).mean()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    scheduler.step()
    print(f"epoch {epoch} val_loss {evaluate(model, val_x, val_y):.5f}")
