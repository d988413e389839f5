"""The whole step is captured as a CUDA graph: once early, and again when nothing is sampled."""

import torch
from common import Net, digest, note
from gpu import GPU, batch

model = Net().to(GPU)
optimizer = torch.optim.Adam(model.parameters(), 3e-3, capturable=True)
x, y = batch()


def step():
    loss = torch.nn.functional.cross_entropy(model(x), y)
    loss.backward()
    optimizer.step()
    return loss.detach()


def refill():
    for static, fresh in zip((x, y), batch(), strict=True):
        static.copy_(fresh)


for warm_up in (3, 110):
    side = torch.cuda.Stream()
    side.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(side):
        for _ in range(warm_up):
            refill()
            optimizer.zero_grad()
            step()
    torch.cuda.current_stream().wait_stream(side)
    graph = torch.cuda.CUDAGraph()
    optimizer.zero_grad()
    with torch.cuda.graph(graph):
        loss = step()
    for _ in range(20):
        refill()
        graph.replay()
        note(loss.item())
digest(model.parameters())
