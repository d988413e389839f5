"""Tells a batch of pictures by its shape, and draws it in characters."""

import itertools

import numpy as np

from trainsleuth.evidence.snapshot import Array
from trainsleuth.evidence.snapshot.arrays import Numbers

_SHADES = " .:-=+*#%@"
_WIDTH, _HEIGHT = 20, 10
_SMALLEST = 8


def pictures_in(array: Array, most: int = 4) -> list[Numbers]:
    """Height by width by 1 or 3, all on the batch's one scale from 0 to 1."""
    rows, shape = array.first_rows, array.shape
    if rows is None or len(shape) != 4:
        return []
    if min(shape[2:]) >= _SMALLEST:
        rows = np.moveaxis(rows, 1, -1)
    elif min(shape[1:3]) < _SMALLEST or shape[3] > 4:
        return []
    return _on_one_scale(rows[:most])


def masks_in(array: Array, most: int = 4) -> list[Numbers]:
    """A target may be a picture too, or a class for each pixel."""
    if array.first_rows is None or len(array.shape) != 3 or min(array.shape[1:]) < _SMALLEST:
        return pictures_in(array, most)
    return _on_one_scale(array.first_rows[:most, ..., None])


def _on_one_scale(rows: Numbers) -> list[Numbers]:
    rows = np.nan_to_num(rows.astype(float), nan=0, posinf=0, neginf=0)
    rows = rows if rows.shape[-1] == 3 else rows.mean(-1, keepdims=True)
    return list((rows - rows.min()) / (np.ptp(rows) or 1))


def drawn(pictures: list[Numbers]) -> list[str]:
    """Side by side. A character is about twice as high as it is wide."""
    panels = []
    for picture in pictures:
        grey = picture.mean(-1)
        bands = np.array_split(grey, min(_HEIGHT, len(grey)))
        columns = np.arange(_WIDTH + 1) * grey.shape[1] / _WIDTH
        spans = [slice(int(a), max(int(a) + 1, int(b))) for a, b in itertools.pairwise(columns)]
        levels = [[band[:, span].mean() for span in spans] for band in bands]
        panels.append(["".join(_SHADES[round(level * 9)] for level in row) for row in levels])
    return [f"|{'|'.join(row)}|" for row in zip(*panels, strict=True)]
