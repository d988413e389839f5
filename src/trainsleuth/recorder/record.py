"""Appends facts to this process's JSON Lines file."""

from __future__ import annotations

import json
import os
import socket
import sys
import time
from typing import Any

import torch

from . import RECORD_FORMAT
from .redaction import redact_json

_MOST_WAITING = 500


class _OnDevice(Exception):
    """A fact holds a value that would make an accelerator wait."""


class Record:
    """Each fact is one whole line, written unbuffered, so a killed run leaves a readable file."""

    def __init__(self, folder: str, launch: str) -> None:
        self.folder, self.launch = folder, launch
        self.stem = ""
        """The path of this process's files, without their endings, once it has written."""
        self._file: int | None = None
        self._waiting: list[dict[str, Any]] = []
        self._broken = False

    def write(self, fact: dict[str, Any]) -> None:
        """Values may be small tensors. Those on an accelerator are read at the next `flush`."""
        if not self._waiting:
            try:
                return self._append(json.dumps(fact, default=_plain_unless_on_device))
            except _OnDevice:
                pass
        self._waiting.append(fact)
        if len(self._waiting) > _MOST_WAITING:
            self.flush()

    def write_plain(self, fact: dict[str, Any]) -> None:
        """For a fact with no tensor, from any thread: it passes those that wait for a device."""
        self._append(json.dumps(fact, default=_plain))

    def flush(self) -> None:
        waiting, self._waiting = self._waiting, []
        for fact in waiting:
            try:
                line = json.dumps(fact, default=_plain)
            except RuntimeError:  # After a device-side assert, no value can be read.
                continue
            self._append(line)

    @property
    def is_open(self) -> bool:
        return self._file is not None

    def close(self) -> None:
        """A later fact starts a new file, as a forked child needs."""
        if self._file is not None:
            os.close(self._file)
        self._file, self._waiting = None, []

    def _append(self, line: str) -> None:
        if self._broken:
            return
        try:
            if self._file is None:
                self._file = self._create()
            os.write(self._file, f"{redact_json(line)}\n".encode())
        except OSError as error:  # A full disk ends the record, not the training.
            self._broken = True
            print(f"trainsleuth: recording stopped: {error}", file=sys.stderr)

    def _create(self) -> int:
        header = {
            "kind": "process",
            "format": RECORD_FORMAT,
            "host": socket.gethostname(),
            "pid": os.getpid(),
            "parent": os.getppid(),
            "rank": launched_rank(),
            "started": time.time(),
            "script": sys.argv[0] if getattr(sys, "argv", None) else "",
            "python": sys.version.split()[0],
            "torch": str(torch.__version__),
        }
        name = f"{self.launch}.{header['host']}-rank{header['rank'] or 0}-{os.getpid()}"
        self.stem = os.path.join(self.folder, name)
        os.makedirs(self.folder, 0o700, exist_ok=True)
        file = os.open(f"{self.stem}.jsonl", os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
        os.write(file, f"{redact_json(json.dumps(header))}\n".encode())
        return file


def launched_rank() -> int | None:
    rank = os.environ.get("RANK") or os.environ.get("SLURM_PROCID")
    return int(rank) if rank and rank.isdigit() else None


def _plain_unless_on_device(value: Any) -> Any:
    if isinstance(value, torch.Tensor) and value.device.type != "cpu":
        raise _OnDevice
    return _plain(value)


def _plain(value: Any) -> Any:
    if isinstance(value, (set, frozenset)):
        return list(value)
    return value.tolist() if hasattr(value, "tolist") else str(value)
