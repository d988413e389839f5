"""Workers, pinned memory, and the next batch copied on a second stream, for a convolutional net."""

import torch
from common import digest, note
from gpu import GPU
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

labels = torch.randint(4, (1024,))
images = torch.randn(1024, 3, 8, 8) + torch.randn(4, 3, 8, 8)[labels] / 2
loader = DataLoader(TensorDataset(images, labels), 32, True, num_workers=2, pin_memory=True)
layers = (nn.Conv2d(3, 8, 3, bias=False), nn.BatchNorm2d(8), nn.ReLU(), nn.Flatten())
model = nn.Sequential(*layers, nn.Linear(288, 4)).to(GPU, memory_format=torch.channels_last)
optimizer, side = torch.optim.SGD(model.parameters(), 0.01, 0.9), torch.cuda.Stream()


def prefetched():
    ready = None
    for batch in loader:
        with torch.cuda.stream(side):
            coming = [tensor.to(GPU, non_blocking=True) for tensor in batch]
        if ready:
            yield ready
        torch.cuda.current_stream().wait_stream(side)
        for tensor in (ready := coming):
            tensor.record_stream(torch.cuda.current_stream())
    yield ready


for _ in range(2):
    for x, y in prefetched():
        loss = nn.functional.cross_entropy(model(x), y)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    note(loss.item())
digest(model.state_dict().values())
