"""Plays the capture of a CUDA graph, during which a read by the host is an error."""

import torch
from common import Net, class_loss, digest, note

capturing, reads = False, []


def refusing(name):
    original = getattr(torch.Tensor, name)

    def read(tensor, *args):
        reads.extend([name] * capturing)
        return original(tensor, *args)

    setattr(torch.Tensor, name, read)


for name in ("item", "tolist", "cpu", "numpy", "__bool__", "__float__", "__int__"):
    refusing(name)
torch.cuda.is_current_stream_capturing = lambda: capturing
model = Net()
optimizer = torch.optim.SGD(model.parameters(), 0.1)
for step in range(8):
    torch.cuda._initialized = capturing = step == 3
    loss = class_loss(model)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    torch.cuda._initialized = capturing = False
    note(loss.item())
note(reads)
digest(model.parameters())
