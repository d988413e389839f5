"""The loss and the optimizer step are compiled, with a checkpoint inside and no break allowed."""

import torch
from common import Net, class_loss, digest, note
from torch._dynamo.utils import counters
from torch.utils.checkpoint import checkpoint

model = Net(lambda block, x: checkpoint(block, x, use_reentrant=False))
optimizer = torch.optim.SGD(model.parameters(), 0.1)
loss_of = torch.compile(class_loss, backend="aot_eager", fullgraph=True)
step = torch.compile(optimizer.step, backend="eager")
for _ in range(12):
    loss = loss_of(model)
    optimizer.zero_grad()
    loss.backward()
    step()
    note(loss.item())
note(counters["stats"]["unique_graphs"])
digest(model.parameters())
