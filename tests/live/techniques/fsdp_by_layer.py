"""FSDP2 with a shard for each block, whose weights are freed after each use."""

from common import LanguageModel, on_two_ranks, token_loss, train
from torch.distributed.fsdp import fully_shard


def main(seed_data):
    model = LanguageModel()
    for block in model.blocks:
        fully_shard(block)
    seed_data()
    train(fully_shard(model), token_loss)


on_two_ranks(main)
