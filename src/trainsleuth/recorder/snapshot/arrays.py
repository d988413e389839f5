"""Bounded copies of tensors and numpy arrays. Those on an accelerator stay there until the end."""

from __future__ import annotations

import array as packed
import ctypes
import math
import sys
import weakref
from collections.abc import Callable
from typing import Any

import torch

from ..inventory import ParameterInfo
from ..safety import has_own_kernels, is_freed
from ..schema import SAMPLE_SIZE, Array, Piece, sample_stride
from ..tensors import local_part

BRIEF, USUAL, FULL = 0, 1, 2
"""How much is kept: of a value inside a layer, of most values, and of what a model is fed."""

_WHOLE_UP_TO = (SAMPLE_SIZE, 8192, 32_768)
_CORNER_SIZE = (0, 1024, 32_768)
# Beyond so many bytes in a snapshot, a level gives way to the one below it.
_BYTES = (math.inf, 2_000_000, 4_000_000)
_MOST_UNITS = 128
_MOST_ROW_NORMS = 16_384
_MOST_SEQUENCE_STEPS = 65_536
# Summing up more could read a whole memory-mapped data set from the disk.
_LARGEST_SUMMED_ON_CPU = 1 << 25
_FLOATS = (torch.float32, torch.float64, torch.float16, torch.bfloat16)
_INTEGERS = (torch.int64, torch.int32, torch.int16, torch.int8, torch.uint8, torch.bool)
_DTYPE_NAMES = {dtype: str(dtype)[6:] for dtype in (*_FLOATS, *_INTEGERS)}

Copy = tuple[str, tuple[int, ...], Any]
"""A type, a shape, and the bytes or a tensor on a device."""


class Arrays:
    def __init__(self, parameter_info: Callable[[int], ParameterInfo | None]) -> None:
        self.table: list[Array] = []
        self._parameter_info = parameter_info
        self._levels: list[int] = []
        self._by_tensor: dict[int, tuple[Any, int, int]] = {}
        self._by_content: dict[Any, int] = {}
        self._bytes = 0

    def of_tensor(self, tensor: Any, level: int = USUAL, *, is_new: bool = False) -> int:
        """The number of the tensor's present value. An operation's result `is_new`."""
        version = 0 if tensor.is_inference() else tensor._version
        known = None if is_new else self._by_tensor.get(id(tensor))
        if known and known[0]() is tensor and known[1] == version:
            number = known[2]
            if self._levels[number] < self._affordable(level):
                self._copy_tensor(number, tensor, level)
            return number
        is_parameter = isinstance(tensor, torch.nn.Parameter)
        info = self._parameter_info(id(tensor)) if is_parameter else None
        number = self._add(
            "torch",
            _DTYPE_NAMES.get(tensor.dtype) or str(tensor.dtype)[6:],
            () if tensor.is_nested else tuple(tensor.shape),
            "cpu" if tensor.is_cpu else str(tensor.device),
            tensor.requires_grad,
            info.name if info else "parameter" if is_parameter else None,
            info.number if info else None,
            *_geometry(tensor),
        )
        self._by_tensor[id(tensor)] = (weakref.ref(tensor), version, number)
        self._copy_tensor(number, tensor, level)
        return number

    def of_variable(self, tensor: Any, level: int) -> int:
        """Writes through numpy or `.data` leave a tensor's version as it was, so look again."""
        count = len(self.table)
        number = self.of_tensor(tensor, level)
        pieces = self.table[number].pieces
        if number < count and tensor.is_cpu and pieces and _is_readable(tensor):
            kept = pieces.get("all")
            if (kept or pieces["sample"]) != _copied(tensor if kept else _sample(tensor)):
                return self.of_tensor(tensor, level, is_new=True)
        return number

    def of_gradient(self, gradient: Any, level: int) -> int:
        number = self.of_tensor(gradient, level, is_new=True)
        pieces = self.table[number].pieces
        rows = math.prod(gradient.shape[:-1])
        if level and "summary" in pieces and 1 < rows <= _MOST_ROW_NORMS:
            self._keep(number, row_norms=_copied(torch.linalg.vector_norm(gradient, dim=-1)))
        return number

    def keep_unit_highs(self, number: int, tensor: Any, axis: int) -> None:
        if tensor.dim() > 1 and tensor.is_floating_point() and _is_readable(tensor):
            units = tensor.movedim(axis, 0)
            some = units[:: -(-len(units) // _MOST_UNITS)]
            self._keep(number, unit_highs=_copied(some.amax(tuple(range(1, some.dim())))))
            self.table[number] = self.table[number]._replace(units=len(units))

    def of_numpy(self, values: Any, level: int) -> int | None:
        """None unless it holds plain numbers."""
        if values.dtype.kind not in "fiub" or values.itemsize > 8 or not values.dtype.isnative:
            return None
        level, size = self._affordable(level), values.size
        is_whole = size <= _WHOLE_UP_TO[level]
        copy = _of_numpy(values if is_whole else values.flat[:: sample_stride(size)])
        key = (copy, values.shape, is_whole or id(values))
        if key not in self._by_content:
            number = self._by_content[key] = self._add("numpy", copy[0], values.shape)
            self._keep(number, **{"all" if is_whole else "sample": copy})
            if not is_whole and level:
                self._keep(number, corner=_of_numpy(values[_corner(values.shape, level)]))
            if not is_whole and size <= _LARGEST_SUMMED_ON_CPU // 8:
                with sys.modules["numpy"].errstate(all="ignore"):
                    summary = [values.min(), values.max(), values.mean(dtype="f8"), math.nan]
                self._keep(number, summary=_of_numbers(list(map(float, summary)), "d"))
        return self._by_content[key]

    def of_list(self, numbers: list[Any]) -> int | None:
        """None unless it holds only ints and floats."""
        is_whole = len(numbers) <= _WHOLE_UP_TO[USUAL] // 4
        kept = numbers if is_whole else numbers[:: sample_stride(len(numbers))]
        kinds = set(map(type, kept))
        if not kinds <= {int, float} or (int in kinds and max(map(abs, kept)) >= 1 << 63):
            return None
        copy = _of_numbers(kept, "d" if float in kinds else "q")
        key = (copy, len(numbers))
        if key not in self._by_content:
            number = self._by_content[key] = self._add("list", copy[0], (len(numbers),))
            self._keep(number, **{"all" if is_whole else "sample": copy})
        return self._by_content[key]

    def add(self, array: Array) -> int:
        """One that the caller describes. It has no values until some are kept."""
        self.table.append(array)
        self._levels.append(BRIEF)
        return len(self.table) - 1

    def keep_first(self, number: int, tensor: Any, most: int) -> None:
        if _is_readable(tensor):
            is_whole = tensor.numel() <= most
            kept = tensor if is_whole else tensor.reshape(-1)[:most]
            self._keep(number, **{"all" if is_whole else "first": _copied(kept)})

    def keep_sample(self, number: int, tensor: Any) -> None:
        if _is_readable(tensor):
            self._keep(number, sample=_copied(_sample(tensor)))

    def forget_tensors(self) -> None:
        self._by_tensor = {}

    def finish(self) -> bytes:
        """Turns the copies into `Piece`s of the bytes returned, with one read from each device."""
        on_device: dict[Any, list[tuple[dict[str, Any], str]]] = {}
        parts, offset = [], 0
        offsets: dict[bytes, int] = {}
        for array in self.table:
            for name, (dtype, shape, content) in array.pieces.items():
                if isinstance(content, bytes):
                    if content not in offsets:
                        offsets[content] = offset
                        parts.append(content)
                        offset += len(content)
                    array.pieces[name] = Piece(dtype, shape, offsets[content])
                else:
                    on_device.setdefault(content.device, []).append((array.pieces, name))
        for places in on_device.values():
            copies = [pieces.pop(name) for pieces, name in places]
            try:
                raw = [content.view(-1).view(torch.uint8) for _, _, content in copies]
                parts.append(_bytes_of(torch.cat(raw).cpu()))
            except RuntimeError:  # After a device-side assert, no value can be read.
                continue
            for (pieces, name), (dtype, shape, _), part in zip(places, copies, raw):
                pieces[name] = Piece(dtype, shape, offset)
                offset += len(part)
        return b"".join(parts)

    def _add(
        self,
        library: str,
        dtype: str,
        shape: tuple[int, ...],
        device: str = "cpu",
        requires_grad: bool = False,
        parameter: str | None = None,
        parameter_number: int | None = None,
        offset: int = 0,
        strides: tuple[int, ...] = (),
    ) -> int:
        about = library, dtype, shape, device, requires_grad, parameter
        return self.add(Array(*about, {}, offset, strides, parameter_number))

    def _affordable(self, level: int) -> int:
        while self._bytes > _BYTES[level]:
            level -= 1
        return level

    def _copy_tensor(self, number: int, tensor: Any, level: int) -> None:
        array, local = self.table[number], local_part(tensor)
        level = BRIEF if array.parameter else self._affordable(level)
        self._levels[number] = FULL if array.parameter else level
        if "all" in array.pieces or not _is_readable(local):
            return
        size = local.numel()
        if size <= _WHOLE_UP_TO[level] and local is tensor:
            return self._keep(number, all=_copied(local))
        if "sample" not in array.pieces:
            self._keep(number, sample=_copied(_sample(local)))
            if size <= _LARGEST_SUMMED_ON_CPU or not local.is_cpu:
                self._keep(number, summary=_copied(_summary(local)))
        if level and local is tensor:
            self._keep(number, corner=_copied(local[_corner(array.shape, level)]))
            if local.dim() == 3 and size <= min(
                _MOST_SEQUENCE_STEPS * array.shape[2], _LARGEST_SUMMED_ON_CPU // 4
            ):
                self._keep(number, nonzero_rows=_copied(local.any(-1)))

    def _keep(self, number: int, **copies: Copy) -> None:
        self.table[number].pieces.update(copies)
        for _, _, content in copies.values():
            self._bytes += len(content) if isinstance(content, bytes) else content.nbytes


def _geometry(tensor: Any) -> tuple[Any, ...]:
    if tensor.layout != torch.strided or tensor.is_nested or has_own_kernels(tensor):
        return ()
    return tensor.storage_offset(), tensor.stride()


def _is_readable(tensor: Any) -> bool:
    return (
        tensor.dtype in _DTYPE_NAMES
        and tensor.layout == torch.strided
        and not (tensor.is_meta or tensor.is_nested or has_own_kernels(tensor))
        and torch._C._has_storage(tensor)
        and tensor.numel() > 0
        and not is_freed(tensor)
        and tensor.data_ptr() != 0
    )


def _copied(tensor: Any) -> Copy:
    if tensor.is_cpu:
        content = _bytes_of(tensor.resolve_neg().contiguous())
    else:
        content = tensor.detach().clone(memory_format=torch.contiguous_format)
    return _DTYPE_NAMES[tensor.dtype], tuple(tensor.shape), content


def _bytes_of(tensor: Any) -> bytes:
    """Without numpy, which the user need not have, and which has no bfloat16."""
    return ctypes.string_at(tensor.data_ptr(), tensor.nbytes)


def _sample(tensor: Any) -> Any:
    size = tensor.numel()
    if tensor.is_contiguous():
        return tensor.view(-1)[:: sample_stride(size)]
    # Flattening would copy all of it.
    return tensor.take(torch.arange(0, size, sample_stride(size), device=tensor.device))


def _summary(tensor: Any) -> Any:
    """Only reductions that need no copy of the tensor."""
    ends = [tensor.amin(), tensor.amax()]
    if tensor.is_floating_point():
        return torch.stack([*ends, tensor.mean(), torch.linalg.vector_norm(tensor)])
    return torch.stack(ends)


def _corner(shape: tuple[int, ...], level: int) -> tuple[slice, ...]:
    """The first rows: cut short if they are sequences, and thinned if they are pictures."""
    most = _CORNER_SIZE[level]
    if len(shape) == 1:
        return (slice(most),)
    if len(shape) == 2:
        columns = min(shape[1], most // min(shape[0], 2))
        return slice(most // columns), slice(columns)
    whole_rows = most // math.prod(shape[1:]) if len(shape) == 3 and level == FULL else 0
    rows, steps = min(shape[0], max(4, whole_rows)), [1] * (len(shape) - 1)
    while rows * math.prod(sizes := [-(-n // step) for n, step in zip(shape[1:], steps)]) > most:
        steps[sizes.index(max(sizes))] *= 2
    return (slice(rows), *(slice(None, None, step) for step in steps))


def _of_numpy(values: Any) -> Copy:
    # `dtype.name` goes wrong in a program that has set `numpy.bool`, as old ones do.
    kind = {"f": "float", "i": "int", "u": "uint"}.get(values.dtype.kind)
    return f"{kind}{8 * values.itemsize}" if kind else "bool", values.shape, values.tobytes()


def _of_numbers(numbers: list[Any], code: str) -> Copy:
    dtype = "float64" if code == "d" else "int64"
    return dtype, (len(numbers),), packed.array(code, numbers).tobytes()
