"""torch.func: gradients for each sample by vmap, clipped and averaged."""

import torch
from common import RULE, Net, digest, note
from torch.func import functional_call, grad_and_value, vmap

model = Net()
optimizer = torch.optim.Adam(model.parameters(), 3e-3)


def loss_of(weights, x, label):
    return torch.nn.functional.cross_entropy(
        functional_call(model, weights, (x[None],)), label[None]
    )


for _ in range(12):
    x, weights = torch.randn(32, 16), {k: v.detach() for k, v in model.named_parameters()}
    each = vmap(grad_and_value(loss_of), (None, 0, 0), randomness="different")
    gradients, losses = each(weights, x, (x @ RULE).argmax(1))
    for name, weight in model.named_parameters():
        weight.grad = gradients[name].clamp(-1, 1).mean(0)
    optimizer.step()
    note(losses.mean().item())
digest(model.parameters())
