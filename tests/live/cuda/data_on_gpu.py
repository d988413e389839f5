"""The whole data set lies on the GPU, and the weights are in bfloat16."""

import torch
from common import Net, train
from gpu import GPU, batch
from torch.utils.data import DataLoader, TensorDataset

x, y = batch(2048)
batches = iter(DataLoader(TensorDataset(x.bfloat16(), y), 32, shuffle=True))


def loss_of(model):
    x, y = next(batches)
    return torch.nn.functional.cross_entropy(model(x).float(), y)


train(Net().to(GPU, torch.bfloat16), loss_of, steps=40)
