"""Offloading by hand: a frozen weight has memory only while it is in use."""

import torch
from common import Net, train

model = Net()
model.first.requires_grad_(False)
pretrained = torch.nn.Linear(16, 32).state_dict()
model.first.load_state_dict(pretrained)
weight = model.first.weight


def fetch(*_):
    weight.untyped_storage().resize_(weight.numel() * 4)
    weight.data.copy_(pretrained["weight"])


def free(*_):
    weight.untyped_storage().resize_(0)


model.first.register_forward_pre_hook(fetch)
model.first.register_forward_hook(free)
free()
model.parameters = lambda: (p for p in Net.parameters(model) if p is not weight)
train(
    model, optimizer=torch.optim.AdamW([*model.blocks.parameters(), *model.head.parameters()], 3e-3)
)
