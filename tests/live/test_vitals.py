"""The vital signs agree with what the program itself computes."""

import re

import pytest

from support.live import watch_program
from trainsleuth.views.vitals import vital_signs

PROGRAM = """\
import torch
import torch.nn.functional as F
from torch import nn
def main():
    torch.manual_seed(0)
    model = nn.Sequential(nn.Linear(4, 16).requires_grad_(False), nn.Tanh(), nn.Linear(16, 3))
    optimizer = torch.optim.AdamW(model[2].parameters(), 0.01, fused=True)
    scheduler = torch.optim.lr_scheduler.ExponentialLR(optimizer, 0.99)
    scaler = torch.amp.GradScaler("cpu", enabled=SCALED)
    x, y = torch.randn(8, 4), torch.tensor([1, 2, -100, -100] * 2)
    for step in range(150):
        for _ in range(4):
            loss = F.cross_entropy(model(x), y)
            scaler.scale(loss / DIVISOR).backward()
        scaler.step(optimizer)
        scaler.update()
        if step == 0:
            print(loss.item())
        rate, norm = scheduler.get_last_lr()[0], model[2].weight.grad.norm().item()
        optimizer.zero_grad()
        scheduler.step()
    print(rate, norm)
main()
"""


def numbers(text):
    return [float(number) for number in re.findall(r"\d[\d.]*(?:e[-+]\d+)?", text)]


@pytest.mark.parametrize(("scaled", "divisor"), [(False, 4), (True, 4), (True, 1)])
def test_vital_signs(tmp_path, scaled, divisor):
    source = PROGRAM.replace("SCALED", str(scaled)).replace("DIVISOR", str(divisor))
    result = watch_program(tmp_path, source)
    first_loss, last_rate, last_norm = numbers(result.output)[-3:]
    table, layers = vital_signs(result.run)
    signs = dict(table.rows)
    assert signs["parameters"] == "51 trained, 80 frozen"
    assert signs["optimizer"].endswith(f"rate 0.01 to {last_rate:.3g} at step 150")
    assert numbers(signs["loss"])[0] == pytest.approx(first_loss, rel=1e-3)
    assert "1 to 2, mean 1.5, deviation 0.5, of the 4 in 8" in signs["targets"]
    assert float(layers.rows[0][2]) == pytest.approx(last_norm, rel=1)
