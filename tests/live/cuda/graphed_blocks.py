"""Each block's forward and backward pass is a CUDA graph, inside an ordinary loop."""

import torch
from common import Net, train
from gpu import GPU, class_loss

model = Net().to(GPU)
samples = tuple((torch.randn(32, 32, device=GPU, requires_grad=True),) for _ in model.blocks)
torch.cuda.make_graphed_callables(tuple(model.blocks), samples)
train(model, class_loss, steps=40)
