"""Each weight has its own optimizer, which steps as soon as its gradient is ready."""

import torch
from common import Net, class_loss, digest, note

model = Net()
optimizers = {weight: torch.optim.Adam([weight], 3e-3) for weight in model.parameters()}


def step(weight):
    optimizers[weight].step()
    optimizers[weight].zero_grad()


for weight in model.parameters():
    weight.register_post_accumulate_grad_hook(step)
for _ in range(20):
    loss = class_loss(model)
    loss.backward()
    note(loss.item())
digest(model.parameters())
