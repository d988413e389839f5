"""A small task and model for the programs beside this file, and a digest of their final state."""

import hashlib
import os
import random

import numpy as np
import torch
import torch.distributed as dist
from torch import nn

torch.manual_seed(0)
np.random.seed(0)
random.seed(0)
RULE = torch.randn(16, 4)


class Block(nn.Module):
    def __init__(self):
        super().__init__()
        self.up, self.down, self.drop = nn.Linear(32, 64), nn.Linear(64, 32), nn.Dropout(0.1)

    def forward(self, x):
        return x + self.drop(self.down(nn.functional.gelu(self.up(x))))


class Net(nn.Module):
    """`around(block, x)` makes each block's call."""

    def __init__(self, around=None):
        super().__init__()
        self.first, self.head = nn.Linear(16, 32), nn.Linear(32, 4)
        self.blocks, self.around = nn.ModuleList([Block(), Block()]), around

    def forward(self, x):
        x = self.first(x)
        for block in self.blocks:
            x = self.around(block, x) if self.around else block(x)
        return self.head(x)


class LanguageModel(nn.Module):
    def __init__(self):
        super().__init__()
        self.embed, self.head = nn.Embedding(20, 32), nn.Linear(32, 20, bias=False)
        self.blocks = nn.Sequential(Block(), Block())
        nn.init.normal_(self.embed.weight, std=0.1)

    def forward(self, ids):
        return self.head(self.blocks(self.embed(ids)))


def class_loss(model):
    x = torch.randn(32, 16)
    return nn.functional.cross_entropy(model(x).float(), (x @ RULE).argmax(1))


def token_loss(model):
    ids = (torch.randint(0, 20, (8, 1)) + 3 * torch.arange(13)) % 20
    return nn.functional.cross_entropy(model(ids[:, :-1]).flatten(0, 1), ids[:, 1:].flatten())


def train(model, loss_of=class_loss, optimizer=None, steps=20):
    optimizer = optimizer or torch.optim.AdamW(model.parameters(), 3e-3)
    for _ in range(steps):
        loss = loss_of(model)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        note(loss.item())
    model.eval()
    with torch.no_grad():
        note(loss_of(model).item())
    digest(model.parameters())


def note(*values):
    with open(f"numbers-{dist.get_rank() if dist.is_initialized() else 0}.txt", "a") as file:
        print(*values, file=file)


def digest(tensors):
    on_gpus = torch.cuda.get_rng_state_all() if torch.cuda.is_initialized() else ()
    for tensor in (*tensors, torch.get_rng_state(), *on_gpus):
        local = getattr(tensor, "_local_tensor", tensor).detach()
        note(hashlib.sha256(local.cpu().double().numpy().tobytes()).hexdigest())
    note(np.random.random(), random.random())


def on_two_ranks(main, same_data=False):
    def run(rank):
        dist.init_process_group("gloo", f"file://{os.getcwd()}/meeting", rank=rank, world_size=2)
        random.seed(0)
        main(lambda: torch.manual_seed(1 if same_data else 1 + rank))
        dist.barrier()
        dist.destroy_process_group()

    torch.multiprocessing.start_processes(run, nprocs=2, start_method="fork")
