"""Activation checkpointing that calls backward from within backward."""

from common import Net, train
from torch.utils.checkpoint import checkpoint

train(Net(lambda block, x: checkpoint(block, x, use_reentrant=True)))
