"""Each block is compiled in place, under autocast."""

import torch
from common import Net, class_loss, note, train
from torch._dynamo.utils import counters

model = Net()
for block in model.blocks:
    block.compile(backend="aot_eager", fullgraph=True)
train(model, torch.autocast("cpu", torch.bfloat16)(class_loss))
note(counters["stats"]["unique_graphs"])
