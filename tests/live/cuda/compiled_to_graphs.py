"""The compiler's CUDA graphs reuse their outputs' memory, and raise if an old output is read."""

import torch
from common import Net, train
from gpu import GPU, class_loss

train(torch.compile(Net().to(GPU), mode="reduce-overhead"), class_loss, steps=40)
