"""What backward needs waits in pinned memory, and the model is inside `DataParallel`."""

import torch
from common import Net, train
from gpu import GPU, class_loss


def loss_of(model):
    with torch.autograd.graph.save_on_cpu(pin_memory=True):
        return class_loss(model)


train(torch.nn.DataParallel(Net().to(GPU)), loss_of, steps=40)
