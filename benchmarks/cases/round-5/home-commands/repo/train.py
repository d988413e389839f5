import random

import torch
import torch.nn.functional as F
from torch import nn

ROOMS = ["kitchen", "hall", "garage", "study", "porch", "attic"]
DEVICES = ["lamp", "fan", "heater", "radio"]
VERBS = {"start": "ON", "stop": "OFF", "check": "STATUS"}
VOCAB = ["</s>", "<reply>", "please", "the", *ROOMS, *DEVICES, *list(VERBS), *list(VERBS.values())]
INDEX = {word: i for i, word in enumerate(VOCAB)}
EOS = PAD = INDEX["</s>"]


class LanguageModel(nn.Module):
    def __init__(self, width=48):
        super().__init__()
        self.embed = nn.Embedding(len(VOCAB), width)
        self.rnn = nn.GRU(width, width, batch_first=True)
        self.head = nn.Linear(width, len(VOCAB))

    def forward(self, ids):
        return self.head(self.rnn(self.embed(ids))[0])


def example(rng):
    verb, room, device = rng.choice(list(VERBS)), rng.choice(ROOMS), rng.choice(DEVICES)
    prompt = ["please"] * rng.randint(0, 1) + [verb, "the", room, device, "<reply>"]
    return [INDEX[w] for w in prompt], [INDEX[w] for w in (device, room, VERBS[verb])]


def collate(pairs):
    rows = [prompt + reply + [EOS] for prompt, reply in pairs]
    width = max(map(len, rows))
    ids = torch.tensor([row + [PAD] * (width - len(row)) for row in rows])
    labels = ids.masked_fill(ids == PAD, -100)
    for i, (prompt, _) in enumerate(pairs):
        labels[i, : len(prompt)] = -100
    return ids[:, :-1], labels[:, 1:]


@torch.no_grad()
def generate(model, prompt, limit=6):
    reply = []
    for _ in range(limit):
        token = model(torch.tensor([prompt + reply]))[0, -1].argmax().item()
        if token == EOS:
            break
        reply.append(token)
    return reply


def main():
    torch.manual_seed(0)
    rng = random.Random(0)
    model = LanguageModel()
    optimizer = torch.optim.AdamW(model.parameters(), lr=8e-3)
    for step in range(1, 201):
        ids, labels = collate([example(rng) for _ in range(32)])
        loss = F.cross_entropy(model(ids).transpose(1, 2), labels)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        if step % 40 == 0:
            print(f"step {step}  loss {loss.item():.4f}")
    model.eval()
    tests = [example(rng) for _ in range(60)]
    replies = [generate(model, prompt) for prompt, _ in tests]
    print("sample:", " ".join(VOCAB[i] for i in tests[0][0] + replies[0]))
    print(
        "exact_match "
        f"{sum(r == t[1] for r, t in zip(replies, tests, strict=False)) / len(tests):.3f}"
    )


if __name__ == "__main__":
    main()
