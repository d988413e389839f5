"""Checkpointing whose dispatch mode caches reductions, such as a recorder also makes."""

import functools

import torch
from common import Net, train
from torch.utils.checkpoint import checkpoint, create_selective_checkpoint_contexts

aten = torch.ops.aten
kept = [
    aten.addmm.default,
    aten.mm.default,
    aten.max.default,
    aten.mean.default,
    aten.sum.default,
    aten.clone.default,
]
context = functools.partial(create_selective_checkpoint_contexts, kept)


def scaled(block, x):
    hidden = block.up(x).relu()
    scale = hidden.detach().max() + hidden.detach().mean()
    return x + (hidden / scale) @ block.down.weight.T * scale + block.down.bias


train(Net(lambda block, x: checkpoint(scaled, block, x, use_reentrant=False, context_fn=context)))
