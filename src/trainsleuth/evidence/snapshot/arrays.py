"""A recorded tensor or array: its contents where they were kept, and its statistics."""

import hashlib
import math
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trainsleuth.recorder import schema

Numbers = NDArray[Any]


class Array:
    def __init__(self, number: int, stored: schema.Array, content: bytes) -> None:
        self.number = number
        self.library, self.dtype, self.device = stored.library, stored.dtype, stored.device
        self.shape = tuple(stored.shape)
        self.requires_grad, self.parameter = stored.requires_grad, stored.parameter
        self.parameter_number, self.units = stored.parameter_number, stored.units
        self.offset, self.strides = stored.offset, tuple(stored.strides)
        self.memory, self.is_learned = stored.memory, stored.is_learned
        self._pieces, self._content = stored.pieces, content

    def __repr__(self) -> str:
        return f"Array({self.number}, {self.dtype}{list(self.shape)})"

    @cached_property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def is_float(self) -> bool:
        return "float" in self.dtype

    @property
    def is_integer(self) -> bool:
        return "int" in self.dtype

    @property
    def is_known(self) -> bool:
        """False where it could not be read safely, or has no elements."""
        return bool(self.sample.size)

    @cached_property
    def values(self) -> Numbers | None:
        """All of it, if it was small enough to keep."""
        return self._piece("all")

    @cached_property
    def column(self) -> Numbers | None:
        """Flat and in float32, with NaN past the elements that an agent's update has kept."""
        kept = self._piece("first") if self.values is None else self.values
        if kept is None:
            return None
        flat = kept.ravel().astype(np.float32)
        missing = self.size - flat.size
        return np.pad(flat, (0, missing), constant_values=np.nan) if missing else flat

    @cached_property
    def sample(self) -> Numbers:
        """Evenly spaced elements, in float64: the same ones for any array of this size."""
        if self.values is not None:
            return self.values.ravel()[:: schema.sample_stride(self.size)].astype(float)
        kept = self._piece("sample")
        return np.empty(0) if kept is None else kept.astype(float)

    @cached_property
    def first_rows(self) -> Numbers | None:
        """All of it, or else its first rows: cut short with two axes, and thinned with more."""
        return self._piece("corner") if self.values is None else self.values

    def whole_rows(self, axis: int) -> Numbers | None:
        """As a float64 matrix with this axis last: all rows, or the first if those are uncut."""
        kept = self.first_rows
        if kept is None or not self.shape:
            return None
        is_uncut = len(self.shape) == 2 and axis in (1, -1) and kept.shape[1] == self.shape[1]
        if self.values is None and not is_uncut:
            return None
        return np.moveaxis(kept, axis, -1).reshape(-1, self.shape[axis]).astype(float)

    def lies_in(self, other: "Array") -> bool:
        """Whether the two are known to be the same stretch of memory."""
        places = [(each.memory, each.offset, each.size) for each in (self, other)]
        return self.memory is not None and places[0] == places[1]

    @property
    def rounding(self) -> float:
        """The relative error to allow for, after a few operations in its type."""
        return {"bfloat16": 2e-2, "float16": 4e-3}.get(self.dtype, 1e-3)

    @cached_property
    def row_norms(self) -> Numbers | None:
        """Along the last axis. Of a large array, they are kept only for a gradient."""
        if self.values is not None and self.shape:
            return np.asarray(np.linalg.norm(self.values.astype(float), axis=-1))
        return self._piece("row_norms")

    @cached_property
    def nonzero_rows(self) -> Numbers | None:
        """Along the last axis. Of a large array, they are kept only if it has three axes."""
        if self.values is not None and self.shape:
            return np.asarray(self.values.any(-1))
        return self._piece("nonzero_rows")

    @cached_property
    def unit_highs(self) -> Numbers | None:
        """Of a layer's output in training: the greatest value of some of its `units`."""
        return self._piece("unit_highs")

    @cached_property
    def known(self) -> Numbers:
        """Every element if they were kept, and else the sample; flat, in float64."""
        return self.sample if self.values is None else self.values.ravel().astype(float)

    @property
    def low(self) -> float:
        """The least value. Like the other statistics, it leaves out NaN and infinity."""
        return self._statistics[0]

    @property
    def high(self) -> float:
        return self._statistics[1]

    @property
    def mean(self) -> float:
        return self._statistics[2]

    @property
    def rms(self) -> float:
        return self._statistics[3]

    @property
    def norm(self) -> float:
        return self.rms * math.sqrt(self.size)

    @cached_property
    def deviation(self) -> float:
        return float(self._finite.std()) if self._finite.size else math.nan

    @property
    def has_nan(self) -> bool:
        return bool(np.isnan(self.known).any() or np.isnan(self._summary[:2]).any())

    @property
    def has_infinity(self) -> bool:
        return bool(np.isinf(self.known).any() or np.isinf(self._summary[:2]).any())

    @property
    def is_constant(self) -> bool:
        return self.low == self.high and not (self.has_nan or self.has_infinity)

    @cached_property
    def fingerprint(self) -> str:
        """The same for equal arrays, however much of each was kept."""
        return hashlib.blake2b(self.sample.tobytes(), digest_size=6).hexdigest()

    @cached_property
    def _finite(self) -> Numbers:
        return np.asarray(self.known[np.isfinite(self.known)])

    @cached_property
    def _summary(self) -> Numbers:
        kept = None if self.values is not None else self._piece("summary")
        return np.empty(0) if kept is None else kept.astype(float)

    @cached_property
    def _statistics(self) -> list[float]:
        """Those of the whole where the recorder took them, and else those of the sample."""
        if not (finite := self._finite).size:
            return [math.nan] * 4
        with np.errstate(over="ignore"):
            found = [finite.min(), finite.max(), finite.mean(), np.sqrt((finite**2).mean())]
        for index, exact in enumerate(self._summary):
            if math.isfinite(exact):
                found[index] = exact / math.sqrt(self.size) if index == 3 else exact
        return [float(number) for number in found]

    def _piece(self, name: str) -> Numbers | None:
        if name not in self._pieces:
            return None
        dtype, shape, offset = self._pieces[name]
        stored = "uint16" if dtype == "bfloat16" else dtype
        flat = np.frombuffer(self._content, stored, math.prod(shape), offset)
        if dtype == "bfloat16":  # The upper half of a float32.
            flat = (flat.astype(np.uint32) << 16).view(np.float32)
        return flat.reshape(shape)
