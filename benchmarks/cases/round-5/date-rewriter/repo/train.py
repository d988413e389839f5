import random

import torch
import torch.nn.functional as F
from torch import nn

VOCAB = list("0123456789/-=")
WIDTH, HEADS, PROMPT = 48, 4, 9


class Rotary:
    def __init__(self, dim):
        self.freqs = 30.0 ** (-torch.arange(0, dim, 2) / dim)
        self.tables = {}

    def __call__(self, x, offset):
        length = x.shape[-2]
        key = length
        if key not in self.tables:
            angles = torch.arange(offset, offset + length)[:, None] * self.freqs
            self.tables[key] = angles.cos(), angles.sin()
        cos, sin = self.tables[key]
        a, b = x.chunk(2, -1)
        return torch.cat([a * cos - b * sin, a * sin + b * cos], -1)


class Block(nn.Module):
    def __init__(self):
        super().__init__()
        self.qkv = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 3 * WIDTH))
        self.out = nn.Linear(WIDTH, WIDTH)
        self.mlp = nn.Sequential(
            nn.LayerNorm(WIDTH), nn.Linear(WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, WIDTH)
        )
        self.rotary = Rotary(WIDTH // HEADS)

    def forward(self, x, past):
        q, k, v = self.qkv(x).unflatten(-1, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
        offset = 0 if past is None else past[0].shape[2]
        q, k = self.rotary(q, offset), self.rotary(k, offset)
        if past is not None:
            k, v = torch.cat([past[0], k], 2), torch.cat([past[1], v], 2)
        mixed = F.scaled_dot_product_attention(q, k, v, is_causal=past is None)
        x = x + self.out(mixed.transpose(1, 2).flatten(2))
        return x + self.mlp(x), (k, v)


class Decoder(nn.Module):
    def __init__(self):
        super().__init__()
        self.embed = nn.Embedding(len(VOCAB), WIDTH)
        self.blocks = nn.ModuleList([Block(), Block()])
        self.head = nn.Linear(WIDTH, len(VOCAB))

    def forward(self, ids, past=(None, None)):
        x, present = self.embed(ids), []
        for block, state in zip(self.blocks, past, strict=False):
            x, state = block(x, state)
            present.append(state)
        return self.head(x), present


def dates(rng, count):
    parts = [(rng.randint(1, 28), rng.randint(1, 12), rng.randint(0, 99)) for _ in range(count)]
    lines = [f"{d:02}/{m:02}/{y:02}={y:02}-{m:02}-{d:02}" for d, m, y in parts]
    return torch.tensor([[VOCAB.index(c) for c in line] for line in lines])


@torch.no_grad()
def generate(model, ids, count):
    past, tokens = (None, None), []
    for _ in range(count):
        logits, past = model(ids, past)
        ids = logits[:, -1:].argmax(-1)
        tokens.append(ids)
    return torch.cat(tokens, 1)


def main():
    torch.manual_seed(0)
    rng = random.Random(0)
    model = Decoder()
    optimizer = torch.optim.AdamW(model.parameters(), lr=5e-3)
    for step in range(1, 201):
        ids = dates(rng, 24)
        logits, _ = model(ids[:, :-1])
        loss = F.cross_entropy(logits[:, PROMPT - 1 :].transpose(1, 2), ids[:, PROMPT:])
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        if step % 40 == 0:
            print(f"step {step}  loss {loss.item():.4f}")
    model.eval()
    test = dates(rng, 200)
    correct = generate(model, test[:, :PROMPT], 8) == test[:, PROMPT:]
    print(
        f"char_accuracy {correct.float().mean():.3f}"
        f"  exact_match {correct.all(1).float().mean():.3f}"
    )


if __name__ == "__main__":
    main()
