"""Inputs in a subclass that sees every torch function, as images with metadata are."""

import torch
from common import RULE, Net, note, train


class Tagged(torch.Tensor):
    calls = 0

    @classmethod
    def __torch_function__(cls, func, types, args=(), kwargs=None):
        Tagged.calls += 1
        return super().__torch_function__(func, types, args, kwargs)


def loss_of(model):
    x = torch.randn(32, 16)
    return torch.nn.functional.cross_entropy(model(x.as_subclass(Tagged)), (x @ RULE).argmax(1))


train(Net(), loss_of)
note(Tagged.calls)
