"""An embedding with sparse gradients, and a sparse matrix as an input."""

import torch
from common import train
from torch import nn


class Graph(nn.Module):
    def __init__(self):
        super().__init__()
        self.nodes, self.head = nn.Embedding(64, 8, sparse=True), nn.Linear(8, 4)

    def forward(self, edges, ids):
        return self.head(torch.sparse.mm(edges, self.nodes(ids)))


def loss_of(model):
    ids = torch.randint(0, 64, (32,))
    return nn.functional.cross_entropy(model(torch.eye(32).to_sparse(), ids), ids % 4)


model = Graph()
train(model, loss_of, torch.optim.SGD(model.parameters(), 0.3))
