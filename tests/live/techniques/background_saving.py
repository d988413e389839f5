"""Checkpoints are written by another process, which is sent torch functions."""

import os
import pickle
import random
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import torch
from common import Net, note, train

model = Net()
train(model)
with ProcessPoolExecutor(1) as pool:
    pool.submit(torch.save, [p.tolist() for p in model.parameters()], "last.pt").result()
functions = [
    torch.load,
    torch.compile,
    torch.nn.init.zeros_,
    torch.nn.utils.clip_grad_norm_,
    torch.autograd.backward,
    torch.nn.Module.state_dict,
    torch.export.export,
    os.path.exists,
    random.seed,
    np.random.seed,
    model.train,
    model.zero_grad,
]
note([callable(pickle.loads(pickle.dumps(function))) for function in functions])
