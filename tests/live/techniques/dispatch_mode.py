"""A dispatch mode that counts operations, as profilers and counters of FLOPs do."""

from common import Net, note, train
from torch.utils._python_dispatch import TorchDispatchMode


class Counter(TorchDispatchMode):
    count = 0

    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        self.count += 1
        return func(*args, **(kwargs or {}))


with Counter() as counter:
    train(Net())
note(counter.count)
