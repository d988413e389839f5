"""float16 autocast that stays open over a pass without gradient, with a GradScaler."""

import torch
from common import Net, class_loss, digest, note

model, scaler = Net(), torch.amp.GradScaler("cpu", init_scale=2.0**20, growth_interval=4)
optimizer = torch.optim.AdamW(model.parameters(), 3e-3)
for _ in range(24):
    with torch.autocast("cpu", torch.float16):
        loss = class_loss(model) + class_loss(model)
    optimizer.zero_grad()
    scaler.scale(loss).backward()
    scaler.unscale_(optimizer)
    torch.nn.utils.clip_grad_norm_(model.parameters(), 5.0)
    scaler.step(optimizer)
    scaler.update()
    note(loss.item(), scaler.get_scale())
digest(model.parameters())
