"""cuDNN keeps an LSTM's weights in one buffer, and its dropout has a random state of its own."""

import torch
from common import train
from gpu import GPU, tokens
from torch import nn


class Recurrent(nn.Module):
    def __init__(self):
        super().__init__()
        self.embed, self.head = nn.Embedding(20, 16), nn.Linear(32, 20)
        self.lstm = nn.LSTM(16, 32, 2, batch_first=True, dropout=0.1)

    def forward(self, ids, lengths):
        packed = nn.utils.rnn.pack_padded_sequence(self.embed(ids), lengths, True, False)
        return self.head(self.lstm(packed)[1][0][-1])


def loss_of(model):
    ids, lengths = tokens(32), torch.randint(3, 16, (32,))
    following = ids.gather(1, lengths.to(GPU)[:, None])[:, 0]
    return nn.functional.cross_entropy(model(ids[:, :-1], lengths), following)


train(Recurrent().to(GPU), loss_of, steps=40)
