"""An activation whose kernel fills its result behind torch's back."""

import torch
import triton
import triton.language as tl
from common import Net, train
from gpu import GPU, class_loss


@triton.jit
def leak(signs, values, result, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(result + at, tl.load(values + at) * tl.where(tl.load(signs + at) > 0, 1.0, 0.1))


def leaked(signs, values):
    result = torch.empty_like(signs)
    leak[(signs.numel() // 32,)](signs, values.contiguous(), result, BLOCK=32)
    return result


class Leaky(torch.autograd.Function):
    @staticmethod
    def forward(context, x):
        context.save_for_backward(x)
        return leaked(x, x)

    @staticmethod
    def backward(context, gradient):
        return leaked(*context.saved_tensors, gradient)


train(Net(lambda block, x: Leaky.apply(block(x))).to(GPU), class_loss, steps=40)
