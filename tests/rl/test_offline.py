"""With no environment, only the form of its loss tells an agent from a supervised program."""

import pytest

from support.live import watch_program
from trainsleuth.evidence.run.agent import Target

PROGRAM = """\
import copy, torch
from torch.nn.functional import mse_loss
net = torch.nn.Linear(4, 1)
frozen = copy.deepcopy(net)
optimizer = torch.optim.Adam(net.parameters())
for _ in range(6):
    x, r, going = torch.randn(8, 4), torch.randn(8, 1), torch.rand(8, 1) < 0.8
    q, v = net(x), frozen(torch.randn(8, 4)).detach()
    optimizer.zero_grad()
    (LOSS).backward()
    optimizer.step()
"""


@pytest.mark.parametrize(
    "loss",
    [
        "mse_loss(q, r.lerp(v, 0.9))",
        "mse_loss(q, r + (0.9 * v)[None].double().clone().squeeze(0).float())",
        "mse_loss(q, r + v.index_fill(0, torch.tensor([0]), 0))",
        "(-q + torch.addcmul(r, going, v, value=0.9)).square().mean()",
        "(r + 0.9 * net(x + 1) - q).abs().mean()",
    ],
)
def test_a_td_error_is_followed_however_it_is_spelt(tmp_path, loss):
    result = watch_program(tmp_path, PROGRAM.replace("LOSS", loss), disposable=False)
    assert len(result.run.facts(Target)) == 6


@pytest.mark.parametrize(
    "loss",
    [
        "mse_loss(x[:, :1] + 0.1 * q, r)",
        "(q * going - r * going).square().mean()",
        "torch.tensor(0.0) + 0.5 * mse_loss(q, r) + q.abs().mean()",
        "((q / 2 - r) - (net(x + 1) / 2 - r)).sigmoid().mean()",
    ],
)
def test_a_supervised_loss_that_adds_an_output_to_data_is_left_alone(tmp_path, loss):
    watch_program(tmp_path, PROGRAM.replace("LOSS", loss), disposable=False)
    assert not list(tmp_path.glob("record-0/*.update"))
