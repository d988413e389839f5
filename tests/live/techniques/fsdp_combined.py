"""FSDP2 from a meta-device model, with checkpointing, bfloat16 and clipping."""

import torch
from common import Net, class_loss, digest, note, on_two_ranks
from torch.distributed.fsdp import MixedPrecisionPolicy, fully_shard
from torch.utils.checkpoint import checkpoint


def main(seed_data):
    with torch.device("meta"):
        model = Net(lambda block, x: checkpoint(block, x, use_reentrant=False))
    for part in (*model.blocks, model):
        fully_shard(part, mp_policy=MixedPrecisionPolicy(torch.bfloat16, torch.float32))
    model.to_empty(device="cpu")
    seed_data()
    for weight in model.parameters():
        weight.detach().to_local().normal_(std=0.1)
    optimizer = torch.optim.AdamW(model.parameters(), 3e-3)
    for _ in range(12):
        for _ in range(2):
            loss = class_loss(model) / 2
            loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        note(loss.item())
    digest(model.parameters())


on_two_ranks(main)
