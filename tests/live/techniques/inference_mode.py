"""Evaluates under inference_mode first, as Lightning does, with deterministic algorithms."""

import warnings

import torch
from common import Net, class_loss, note, train

torch.use_deterministic_algorithms(True)
model = Net().eval()
with torch.inference_mode():
    note(class_loss(model).item())
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    train(model.train())
note([str(warning.message) for warning in caught if "torch" in str(warning.message).lower()])
