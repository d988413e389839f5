"""Data-parallel training, under a launcher or in two forked processes."""

import os

import torch
import torch.distributed as dist
from torch import nn
from torch.nn.parallel import DistributedDataParallel
from torch.utils.data import DataLoader, DistributedSampler, TensorDataset


def train():
    torch.manual_seed(0)
    x = torch.randn(512, 8)
    data = TensorDataset(x, x[:, :3].argmax(1))
    sampler = DistributedSampler(data)
    loader = DataLoader(data, 16, sampler=sampler)
    model = nn.Sequential(nn.Linear(8, 16), nn.ReLU(), nn.Linear(16, 3))
    model = DistributedDataParallel(model)
    optimizer = torch.optim.Adam(model.parameters(), lr=1e-2)
    for epoch in range(3):
        sampler.set_epoch(epoch)
        for inputs, labels in loader:
            loss = nn.functional.cross_entropy(model(inputs), labels)
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        dist.all_reduce(total := loss.detach())
        if dist.get_rank() == 0:
            print(f"epoch {epoch} loss {total.item()}", flush=True)
    dist.barrier()


def run():
    # If the model outlives the group, freeing it can deadlock with gloo's thread over the GIL.
    train()
    dist.destroy_process_group()


def forked(rank):
    dist.init_process_group("gloo", f"file://{os.getcwd()}/meeting", rank=rank, world_size=2)
    run()


if "RANK" in os.environ:
    dist.init_process_group("gloo")
    run()
else:
    torch.multiprocessing.start_processes(forked, nprocs=2, start_method="fork")
