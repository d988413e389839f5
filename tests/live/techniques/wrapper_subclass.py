"""Activations in a subclass with its own kernels, which rounds at random."""

import torch
from common import RULE, Net, digest, note
from torch.utils._pytree import tree_map_only


class Noisy(torch.Tensor):
    __torch_function__ = torch._C._disabled_torch_function_impl

    @staticmethod
    def __new__(cls, inner):
        return torch.Tensor._make_wrapper_subclass(
            cls, inner.shape, inner.stride(), dtype=inner.dtype
        )

    def __init__(self, inner):
        self.inner = inner

    @classmethod
    def __torch_dispatch__(cls, func, types, args=(), kwargs=None):
        torch.rand(())
        args, kwargs = tree_map_only(Noisy, lambda t: t.inner, (args, kwargs or {}))
        return tree_map_only(torch.Tensor, Noisy, func(*args, **kwargs))


model = Net()
optimizer = torch.optim.SGD(model.parameters(), 0.1)
for _ in range(12):
    x = torch.randn(32, 16)
    loss = torch.nn.functional.cross_entropy(model(Noisy(x)), (x @ RULE).argmax(1))
    optimizer.zero_grad()
    loss.backward()
    for weight in model.parameters():
        weight.grad = weight.grad.inner
    optimizer.step()
    note(loss.item())
digest(model.parameters())
