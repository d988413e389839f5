"""Built with no memory, measured on the meta device and under fake tensors, then filled."""

import torch
from common import Net, note, train
from torch._subclasses import FakeTensorMode

with torch.device("meta"):
    model = Net()
    note(model(torch.empty(2, 16)).shape)
with FakeTensorMode():
    Net()(torch.empty(2, 16)).sum().backward()
torch.__future__.set_swap_module_params_on_conversion(True)
model.to_empty(device="cpu")
for module in model.modules():
    if isinstance(module, torch.nn.Linear):
        module.reset_parameters()
train(model, steps=3)
model.double().float().train()
train(model)
