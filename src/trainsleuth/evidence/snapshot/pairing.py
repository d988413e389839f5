"""The same elements of several arrays of one size, however much of each was kept."""

import numpy as np

from trainsleuth.evidence.snapshot.arrays import Array, Numbers
from trainsleuth.recorder.schema import sample_stride


def paired(*arrays: Array) -> list[Numbers]:
    """Every element if all of them were kept whole, and else the sample of each."""
    is_whole = _are_whole(arrays)
    return [array.known if is_whole else array.sample for array in arrays]


def paired_positions(*arrays: Array) -> Numbers:
    """The flat index of each element that `paired` gives."""
    size = arrays[0].size
    return np.arange(0, size, 1 if _are_whole(arrays) else sample_stride(size))


def _are_whole(arrays: tuple[Array, ...]) -> bool:
    return all(array.values is not None for array in arrays)
