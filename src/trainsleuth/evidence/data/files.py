"""Finds data files and reads each into a shard."""

import contextlib
import os
import tokenize
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

import safetensors

from trainsleuth.errors import TrainsleuthError
from trainsleuth.evidence.data import arrays, names, pickled, records
from trainsleuth.evidence.data.corpus import Shard

READERS: dict[str, Callable[[Path, int], records.Sample]] = {
    ".bin": arrays.read_arrays,
    ".csv": records.read_csv,
    ".csv.gz": records.read_csv,
    ".json": records.read_json,
    ".jsonl": records.read_json_lines,
    ".jsonl.gz": records.read_json_lines,
    ".ndjson": records.read_json_lines,
    ".npy": arrays.read_arrays,
    ".npz": arrays.read_arrays,
    ".parquet": records.read_parquet,
    ".pickle": pickled.read_pickled,
    ".pkl": pickled.read_pickled,
    ".pt": arrays.read_arrays,
    ".pth": arrays.read_arrays,
    ".safetensors": arrays.read_arrays,
    ".tsv": records.read_csv,
    ".txt": records.read_text,
}
_DAMAGE = (
    ValueError,
    TypeError,
    OverflowError,
    EOFError,
    RuntimeError,
    SyntaxError,
    OSError,
    tokenize.TokenError,
    zlib.error,
    zipfile.BadZipFile,
    safetensors.SafetensorError,
)
"""What the readers' libraries raise for a file that is not what its name says."""

_MOST_ENTRIES = 200_000
_NOT_DATA = frozenset({"__pycache__", "node_modules", "site-packages", "wandb", "lightning_logs"})


def format_of(file: Path) -> str:
    suffixes = [suffix.lower() for suffix in file.suffixes]
    return "".join(suffixes[-2:] if suffixes[-1:] == [".gz"] else suffixes[-1:])


def find_files(path: Path) -> Iterator[Path]:
    """A file as given, or the data files under a folder, in order."""
    if not path.exists():
        raise TrainsleuthError(f"{path}: no such file or folder")
    if not path.is_dir():
        if format_of(path) not in READERS:
            raise TrainsleuthError(f"{path}: not a kind of file that is read ({' '.join(READERS)})")
        yield path
        return
    seen = 0
    for folder, folders, files in os.walk(path):
        folders[:] = sorted(f for f in folders if not f.startswith(".") and f not in _NOT_DATA)
        found = (Path(folder, name) for name in sorted(files) if not name.startswith("."))
        yield from (file for file in found if format_of(file) in READERS and file.is_file())
        seen += len(files) + len(folders)
        if seen > _MOST_ENTRIES:
            return


def holds_weights(file: Path) -> bool:
    """Model files share their suffixes with data."""
    stem = set(names.words(file.stem))
    weights = {"model", "weights", "adapter", "optimizer", "checkpoint", "ckpt", "args"}
    return file.suffix in (".safetensors", ".bin", ".pt", ".pth") and bool(stem & weights)


@contextlib.contextmanager
def naming_damage(shown: str) -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError as error:
        raise TrainsleuthError(f"{shown}: not UTF-8 text") from error
    except _DAMAGE as error:
        reason = "nested too deeply" if isinstance(error, RecursionError) else error
        raise TrainsleuthError(f"{shown}: cannot be read: {reason}") from error


def read_shard(file: Path, shown: str, budget: int) -> Shard | None:
    """Keep about `budget` bytes of the file. None when it has no rows."""
    reader, notes = READERS[format_of(file)], list[str]()
    is_table = reader is records.read_csv
    fields, rows, total = (
        records.read_csv(file, budget, notes) if is_table else reader(file, budget)
    )
    fields = {name: values for name, values in fields.items() if values.size}
    header = tuple(fields) if is_table else ()
    shard = Shard(shown, fields, rows, total, names.split_of(shown), header=header, notes=notes)
    return shard if fields else None
