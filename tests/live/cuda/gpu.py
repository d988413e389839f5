"""The task of `techniques/common.py` on a GPU, with kernels that repeat bit for bit."""

import os

import common
import torch
import torch.distributed as dist
from torch import nn

os.environ["CUBLAS_WORKSPACE_CONFIG"] = ":4096:8"
torch.use_deterministic_algorithms(True)
GPU = torch.device("cuda", 0)
RULE = common.RULE.to(GPU)


def batch(size=32):
    x = torch.randn(size, 16, device=GPU)
    return x, (x @ RULE).argmax(1)


def class_loss(model):
    x, y = batch()
    return nn.functional.cross_entropy(model(x).float(), y)


def tokens(count=8):
    start = torch.randint(0, 20, (count, 1), device=GPU)
    return (start + 3 * torch.arange(17, device=GPU)) % 20


def join_one_rank():
    meeting = f"file://{os.getcwd()}/meeting"
    dist.init_process_group("nccl", meeting, rank=0, world_size=1, device_id=GPU)
