"""Keeps the recorder on the PYTHONPATH of a trial run whose launcher sets that variable."""

import contextlib
import itertools
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from trainsleuth.experiments.project_files import files_under

_ASSIGNED = re.compile(r"(?<![\w${-])(PYTHONPATH[:?]?=)(?=(\"\"|''|[\s;]|$)?)")
_ASSIGNED_IN_MAKE = re.compile(r"^((?:export +)?PYTHONPATH +[:?]?= *)(?=($)?)", re.MULTILINE)
_UNSET = re.compile(r"\bunset +PYTHONPATH(?= *(?:$|;|&&))", re.MULTILINE)
_SUFFIXES = ("", ".bash", ".env", ".mk", ".sbatch", ".sh", ".slurm", ".zsh")
_LARGEST_LAUNCHER = 1 << 17
_MOST_ENTRIES = 3000


def keeping(boot: Path, text: str) -> str:
    """Shell text in which every value given to PYTHONPATH begins with `boot`."""

    def prefixed(found: re.Match[str]) -> str:
        is_empty = found[2] is not None
        return f"{found[1]}{boot}{'' if is_empty else os.pathsep}"

    text = _ASSIGNED_IN_MAKE.sub(prefixed, _ASSIGNED.sub(prefixed, text))
    return _UNSET.sub(lambda _: f"export PYTHONPATH={boot}", text)


def edited_command(boot: Path, command: list[str]) -> list[str]:
    """Covers `env PYTHONPATH=src python` and `bash -c`."""
    return command if _is_python(command[0]) else [keeping(boot, word) for word in command]


def edited_launchers(boot: Path, root: Path, named: Iterable[Path]) -> dict[Path, bytes | None]:
    """The run's own version of each shell script or Makefile that sets PYTHONPATH."""
    edited: dict[Path, bytes | None] = {}
    for file in (*named, *map(Path, itertools.islice(files_under(str(root)), _MOST_ENTRIES))):
        with contextlib.suppress(OSError):
            if file.suffix in _SUFFIXES and file.is_file() and _is_small(file):
                content = file.read_bytes()
                if b"PYTHONPATH" in content and b"\0" not in content:
                    text = os.fsdecode(content)
                    first_line = text.partition("\n")[0]
                    is_script = first_line.startswith("#!") and _is_python(first_line)
                    if not is_script and (kept := keeping(boot, text)) != text:
                        edited[file.resolve()] = os.fsencode(kept)
    return edited


def keeping_in_env(boot: Path, command: Sequence[str]) -> list[str]:
    """`env PYTHONPATH=src python` is the one spelling that can be mended outside a script."""
    program, *words = command
    if os.path.basename(program) == "env":
        for index, word in enumerate(itertools.takewhile(lambda word: "=" in word, words)):
            name, _, value = word.partition("=")
            if name == "PYTHONPATH":
                words[index] = f"{name}={os.pathsep.join(filter(None, (str(boot), value)))}"
    return [program, *words]


def place_that_sets_path(root: Path, cwd: Path, command: Sequence[str]) -> str | None:
    """The command or a launcher, where it gives PYTHONPATH a value that drops the earlier one."""
    if not _is_python(command[0]) and os.path.basename(command[0]) != "env":
        if any(map(_drops_path, command)):
            return "the command"
    for file in edited_launchers(Path("boot"), root, [cwd / word for word in command]):
        for number, line in enumerate(os.fsdecode(file.read_bytes()).splitlines(), 1):
            if _drops_path(line):
                return f"{os.path.relpath(file, root)}:{number}"
    return None


def _drops_path(line: str) -> bool:
    is_kept = re.search(r"\$[{(]?PYTHONPATH|^\s*#", line)
    return not is_kept and keeping(Path("boot"), line) != line


def _is_small(file: Path) -> bool:
    return file.stat().st_size <= _LARGEST_LAUNCHER


def _is_python(program: str) -> bool:
    return "python" in os.path.basename(program)
