"""Weights lie on the host, and come to the GPU in bfloat16 on streams of FSDP's own."""

import torch
from common import Net, train
from gpu import class_loss, join_one_rank
from torch.distributed.fsdp import CPUOffloadPolicy, MixedPrecisionPolicy, fully_shard

join_one_rank()
model = Net()
policies = {"mp_policy": MixedPrecisionPolicy(torch.bfloat16), "offload_policy": CPUOffloadPolicy()}
for module in (*model.blocks, model):
    fully_shard(module, **policies)
train(model, class_loss, steps=40)
torch.distributed.destroy_process_group()
