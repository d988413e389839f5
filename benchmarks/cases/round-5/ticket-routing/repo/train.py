import functools
import operator
import random

import torch
import torch.nn.functional as F
from torch import nn

TEAMS = {
    "billing": ["invoice", "refund", "charge"],
    "network": ["router", "wifi", "cable"],
    "accounts": ["password", "login", "profile"],
    "shipping": ["parcel", "courier", "address"],
}
FILLER = ["hello", "my", "is", "broken", "again", "today", "help", "urgent", "thanks"]
VOCAB = [
    "<pad>",
    "<eos>",
    "team:",
    "desk",
    *FILLER,
    *list(TEAMS),
    *functools.reduce(operator.iadd, TEAMS.values(), []),
]
PAD = 0


class LanguageModel(nn.Module):
    def __init__(self, width=48):
        super().__init__()
        self.embed = nn.Embedding(len(VOCAB), width)
        self.rnn = nn.GRU(width, width, batch_first=True)
        self.head = nn.Linear(width, len(VOCAB))

    def forward(self, ids):
        return self.head(self.rnn(self.embed(ids))[0])


def encode(words):
    return [VOCAB.index(word) for word in words]


def ticket(rng):
    team = rng.choice(list(TEAMS))
    words = rng.choices(FILLER, k=rng.randint(1, 10))
    words.insert(rng.randint(0, len(words)), rng.choice(TEAMS[team]))
    return encode([*words, "team:"]), team


def pad(rows, value=PAD):
    width = max(map(len, rows))
    return torch.tensor([row + [value] * (width - len(row)) for row in rows])


@torch.no_grad()
def route(model, prompts):
    ids = pad(prompts)
    scores = []
    for team in TEAMS:
        answer = torch.tensor(encode([team, "desk"])).expand(len(ids), -1)
        logits = model(torch.cat([ids, answer], 1))[:, -3:-1]
        scores.append(logits.log_softmax(-1).gather(2, answer[..., None]).sum((1, 2)))
    return [list(TEAMS)[i] for i in torch.stack(scores, 1).argmax(1)]


def main():
    torch.manual_seed(0)
    rng = random.Random(0)
    model = LanguageModel()
    optimizer = torch.optim.AdamW(model.parameters(), lr=8e-3)
    for step in range(1, 161):
        batch = [
            (p, encode([team, "desk", "<eos>"])) for p, team in (ticket(rng) for _ in range(32))
        ]
        ids = pad([p + answer for p, answer in batch])
        labels = pad([[-100] * len(p) + answer for p, answer in batch], -100)
        loss = F.cross_entropy(model(ids[:, :-1]).transpose(1, 2), labels[:, 1:])
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        if step % 40 == 0:
            print(f"step {step}  loss {loss.item():.4f}")
    model.eval()
    prompts, teams = zip(*(ticket(rng) for _ in range(300)), strict=False)
    hits = sum(a == b for a, b in zip(route(model, prompts), teams, strict=False))
    print(f"routing_accuracy {hits / len(teams):.3f}")


if __name__ == "__main__":
    main()
