"""Tensor parallelism: every rank sees the same batch, and the loss is a DTensor."""

import torch
from common import RULE, Net, digest, note, on_two_ranks
from torch.distributed.device_mesh import init_device_mesh
from torch.distributed.tensor.parallel import (
    ColwiseParallel,
    RowwiseParallel,
    loss_parallel,
    parallelize_module,
)


def main(seed_data):
    plan = {
        "blocks.*.up": ColwiseParallel(),
        "blocks.*.down": RowwiseParallel(),
        "head": ColwiseParallel(use_local_output=False),
    }
    model = parallelize_module(Net(), init_device_mesh("cpu", (2,)), plan)
    optimizer = torch.optim.AdamW(model.parameters(), 3e-3, foreach=False)
    seed_data()
    for _ in range(12):
        x = torch.randn(32, 16)
        with loss_parallel():
            loss = torch.nn.functional.cross_entropy(model(x), (x @ RULE).argmax(1))
            optimizer.zero_grad()
            loss.backward()
        optimizer.step()
        note(loss.full_tensor().item())
    digest(model.parameters())


on_two_ranks(main, same_data=True)
