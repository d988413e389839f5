"""float16 with a scale so large that the first steps overflow, and a fused optimizer."""

import torch
from common import Net, digest, note
from gpu import GPU, class_loss

model = Net().to(GPU)
optimizer = torch.optim.AdamW(model.parameters(), 3e-3, fused=True)
scaler = torch.amp.GradScaler(init_scale=2.0**22, growth_interval=10)
for _ in range(60):
    with torch.autocast("cuda", torch.float16):
        loss = class_loss(model)
    scaler.scale(loss).backward()
    scaler.unscale_(optimizer)
    torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
    scaler.step(optimizer)
    scaler.update()
    optimizer.zero_grad()
    note(loss.item(), scaler.get_scale())
digest(model.parameters())
