"""Exports in every format, in a step that is sampled, and then trains on."""

import warnings

import torch
from common import Net, note, train
from torch.fx.experimental.proxy_tensor import make_fx

warnings.simplefilter("ignore")
model, x = Net(), torch.randn(4, 16)
train(model, steps=2)
for strict in (False, True):
    program = torch.export.export(model, (x,), strict=strict)
    note(program.graph_module.code, program.module()(x).tolist())
torch.export.save(program, "model.pt2")
note(torch.export.load("model.pt2").module()(x).tolist())
note(torch.jit.trace(model, x).code, torch.jit.script(model.head).code)
note(torch.fx.symbolic_trace(model).code, make_fx(model)(x).code)
note(torch._dynamo.export(model)(x).graph_module.code)
torch.onnx.export(model, (x,), "traced.onnx", dynamo=False)
torch.onnx.export(model, (x,), "exported.onnx", verbose=False)
torch.save(model, "whole.pt")
train(model.train())
