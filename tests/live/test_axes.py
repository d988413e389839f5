"""Which reshapes are taken for a transpose."""

import pytest

from trainsleuth.evidence.snapshot.axes import moved_axis


@pytest.mark.parametrize(
    ("given", "shape"),
    [
        ((8, 16, 64), (8, 16, 4, 16)),  # Splitting heads.
        ((8, 4, 16, 16), (32, 16, 16)),  # Folding them into the batch.
        ((16, 64, 5, 5), (64, 16, 5, 5)),  # Folding groups, with sizes that coincide.
        ((8, 10, 64), (320, 16)),
        ((8, 12, 5), (8, 6, 10)),  # Stacking neighbouring frames.
        ((8, 1, 7), (8, 7, 1)),
        ((8, 3, 8, 8), (8, 3, 2, 4, 2, 4)),  # Cutting patches.
        ((), (1,)),
    ],
)
def test_splitting_and_merging_move_nothing(given, shape):
    assert moved_axis(given, shape) is None


@pytest.mark.parametrize(
    ("given", "shape", "size"),
    [
        ((8, 16, 64), (8, 4, 16, 16), 16),
        ((8, 4, 10, 16), (8, 10, 64), 10),
        ((8, 28, 28, 3), (8, 3, 28, 28), 28),
        ((8, 100, 6), (8, 6, 100), 100),
    ],
)
def test_an_axis_that_changes_place(given, shape, size):
    assert moved_axis(given, shape) == size
