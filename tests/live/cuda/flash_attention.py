"""A decoder in bfloat16, with dropout inside the attention kernel, recomputed in backward."""

import torch
from common import Block, train
from gpu import GPU, tokens
from torch import nn
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.utils.checkpoint import checkpoint


class Attention(nn.Module):
    def __init__(self):
        super().__init__()
        self.norm, self.qkv, self.out = nn.LayerNorm(32), nn.Linear(32, 96), nn.Linear(32, 32)

    def forward(self, x):
        q, k, v = self.qkv(self.norm(x)).unflatten(2, (3, 2, 16)).permute(2, 0, 3, 1, 4)
        with sdpa_kernel([SDPBackend.FLASH_ATTENTION, SDPBackend.MATH]):
            mixed = nn.functional.scaled_dot_product_attention(
                q, k, v, dropout_p=0.1 * self.training, is_causal=True
            )
        return x + self.out(mixed.transpose(1, 2).flatten(2))


class Decoder(nn.Module):
    def __init__(self):
        super().__init__()
        self.embed, self.head = nn.Embedding(20, 32), nn.Linear(32, 20)
        self.layers = nn.Sequential(Attention(), Block())

    def forward(self, ids):
        return self.head(checkpoint(self.layers, self.embed(ids), use_reentrant=False))


def loss_of(model):
    ids = tokens()
    with torch.autocast("cuda", torch.bfloat16):
        return nn.functional.cross_entropy(model(ids[:, :-1]).flatten(0, 1), ids[:, 1:].flatten())


train(Decoder().to(GPU), loss_of, steps=40)
