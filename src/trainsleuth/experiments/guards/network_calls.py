"""Lets a run reach only the sockets that it has opened itself."""

import errno
import ipaddress
import os
import socket
import struct
from collections.abc import Callable, Iterator

from trainsleuth.experiments.guards.plan import HARMLESS_DAEMONS
from trainsleuth.experiments.guards.seccomp import Call
from trainsleuth.recorder.guard.mirror import is_within

_LONGEST_ADDRESS = 128
_MESSAGE_BYTES = 64
_WAITING_STATES = {"tcp": "0A", "tcp6": "0A", "udp": "07", "udp6": "07"}


class NetworkCalls:
    def __init__(self) -> None:
        self._own_sockets: set[str] = set()
        self._own_names: set[str] = set()

    def handlers(self) -> dict[str, Callable[[Call], None]]:
        return {
            "bind": self._bind,
            "listen": self._claim,
            "connect": lambda call: self._reach(call, [call.arguments[1:3]]),
            "sendto": lambda call: self._reach(call, [call.arguments[4:6]]),
            "sendmsg": lambda call: self._send(call, 1),
            "sendmmsg": lambda call: self._send(call, min(call.arguments[2], 1024)),
        }

    def _bind(self, call: Call) -> None:
        family, address = _address(call, *call.arguments[1:3])
        if family == socket.AF_UNIX:
            self._own_names.add(_unix_name(call, address))
        self._claim(call)

    def _claim(self, call: Call) -> None:
        self._own_sockets.add(call.descriptor(call.arguments[0]))
        call.let_through()

    def _send(self, call: Call, count: int) -> None:
        starts = [call.arguments[1] + _MESSAGE_BYTES * number for number in range(count)]
        self._reach(call, [list(struct.unpack("=QI", call.read(at, 12))) for at in starts])

    def _reach(self, call: Call, places: list[list[int]]) -> None:
        for pointer, length in places:
            family, address = _address(call, pointer, length)
            if family == socket.AF_UNIX:
                name = _unix_name(call, address)
                harmless = any(is_within(name, folder) for folder in HARMLESS_DAEMONS)
                if name not in self._own_names and not harmless:
                    return call.fail(errno.ECONNREFUSED)
            elif family in (socket.AF_INET, socket.AF_INET6):
                host = address[2:6] if family == socket.AF_INET else address[6:22]
                if not _is_this_machine(ipaddress.ip_address(host)):
                    return call.fail(errno.ENETUNREACH)
                if self._own_sockets.isdisjoint(_waiting_on(int.from_bytes(address[:2]))):
                    return call.fail(errno.ECONNREFUSED)
            elif family not in (socket.AF_UNSPEC, socket.AF_NETLINK):
                return call.fail(errno.ENETUNREACH)
        call.let_through()


def _address(call: Call, pointer: int, length: int) -> tuple[int, bytes]:
    data = call.read(pointer, min(length & 0xFFFF, _LONGEST_ADDRESS)) if pointer else b""
    return int.from_bytes(data[:2], "little"), data[2:]


def _unix_name(call: Call, address: bytes) -> str:
    if address.startswith(b"\0"):  # An abstract name, which is no file's.
        return os.fsdecode(address)
    path = os.fsdecode(address.partition(b"\0")[0])
    return os.path.realpath(os.path.join(call.descriptor(-1), path))


def _is_this_machine(host: ipaddress.IPv4Address | ipaddress.IPv6Address) -> bool:
    """A socket can be bound only to one of the machine's own addresses."""
    host = getattr(host, "ipv4_mapped", None) or host
    try:
        with socket.socket(socket.AF_INET if host.version == 4 else socket.AF_INET6) as trial:
            trial.bind((str(host), 0))
    except OSError:
        return False
    return not host.is_multicast


def _waiting_on(port: int) -> Iterator[str]:
    for protocol, state in _WAITING_STATES.items():
        if os.path.exists(table := f"/proc/net/{protocol}"):
            with open(table) as file:
                for cells in map(str.split, file):
                    if cells[3] == state and cells[1].endswith(f":{port:04X}"):
                        yield f"socket:[{cells[9]}]"
