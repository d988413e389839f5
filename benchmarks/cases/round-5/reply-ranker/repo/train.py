import random

import torch
import torch.nn.functional as F
from torch import nn

TOPIC = [
    "where",
    "is",
    "my",
    "order",
    "can",
    "you",
    "change",
    "the",
    "date",
    "price",
    "size",
    "today",
]
POLITE = ["gladly", "certainly", "thanks", "welcome"]
RUDE = ["whatever", "nope", "obviously", "ugh"]
VOCAB = ["<pad>", "<user>", "<assistant>", "<eos>", *TOPIC, *POLITE, *RUDE]
INDEX = {word: i for i, word in enumerate(VOCAB)}


class RewardModel(nn.Module):
    def __init__(self, width=32):
        super().__init__()
        self.embed = nn.Embedding(len(VOCAB), width, padding_idx=0)
        self.rnn = nn.GRU(width, width, batch_first=True)
        self.score = nn.Linear(width, 1, bias=False)

    def forward(self, ids, mask):
        hidden, _ = self.rnn(self.embed(ids))
        last = mask.sum(1) - 1
        return self.score(hidden[torch.arange(len(ids)), last]).squeeze(1)


def comparison(rng):
    prompt = ["<user>", *rng.choices(TOPIC, k=rng.randint(2, 10)), "<assistant>"]
    return [
        [*prompt, rng.choice(tone), *rng.choices(TOPIC, k=rng.randint(1, 3)), "<eos>"]
        for tone in (POLITE, RUDE)
    ]


def tokenize(texts):
    width = max(map(len, texts))
    ids = torch.tensor([[0] * (width - len(text)) + [INDEX[w] for w in text] for text in texts])
    return ids, (ids != 0).long()


def margins(model, pairs):
    chosen, rejected = zip(*pairs, strict=False)
    good, bad = model(*tokenize(chosen + rejected)).chunk(2)
    return good - bad


def main():
    torch.manual_seed(0)
    rng = random.Random(0)
    held_out = [comparison(rng) for _ in range(400)]
    model = RewardModel()
    optimizer = torch.optim.AdamW(model.parameters(), lr=5e-3)
    for step in range(1, 151):
        model.train()
        loss = -F.logsigmoid(margins(model, [comparison(rng) for _ in range(24)])).mean()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        if step % 30 == 0:
            model.eval()
            with torch.no_grad():
                accuracy = (margins(model, held_out) > 0).float().mean()
            print(f"step {step}  loss {loss.item():.4f}  pair_accuracy {accuracy:.3f}")


if __name__ == "__main__":
    main()
