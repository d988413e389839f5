"""Double backward through an inner update made with functional_call."""

import torch
from common import Net, class_loss, train
from torch.func import functional_call


def after_adapting(model):
    weights = dict(model.named_parameters())
    with torch.enable_grad():
        gradients = torch.autograd.grad(class_loss(model), weights.values(), create_graph=True)
    adapted = {k: w - 0.1 * g for (k, w), g in zip(weights.items(), gradients, strict=True)}
    return class_loss(lambda x: functional_call(model, adapted, (x,)))


train(Net(), after_adapting)
