"""Tied embeddings, a parametrised layer and a fused optimizer."""

import torch
from common import LanguageModel, token_loss, train

model = LanguageModel()
model.head.weight = model.embed.weight
torch.nn.utils.parametrizations.spectral_norm(model.blocks[0].up)
train(model, token_loss, torch.optim.AdamW(model.parameters(), 3e-3, fused=True))
