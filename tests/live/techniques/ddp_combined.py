"""DDP with autocast, reentrant checkpointing and gradients that are views of its buckets."""

import torch
from common import Net, class_loss, on_two_ranks, train
from torch.nn.parallel import DistributedDataParallel
from torch.utils.checkpoint import checkpoint


def main(seed_data):
    model = Net(lambda block, x: checkpoint(block, x, use_reentrant=True))
    model = DistributedDataParallel(model, gradient_as_bucket_view=True)
    seed_data()
    train(model, torch.autocast("cpu", torch.bfloat16)(class_loss))


on_two_ranks(main)
