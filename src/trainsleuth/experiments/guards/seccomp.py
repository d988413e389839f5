"""Has the kernel hold chosen system calls until another process answers them."""

import contextlib
import ctypes
import errno
import fcntl
import os
import struct
from collections.abc import Collection

from trainsleuth.experiments.guards.kernel import syscall

# Each call's number on x86-64 and on ARM64, which lacks the older ones.
_NUMBERS: dict[str, tuple[int, int | None]] = {
    "open": (2, None), "creat": (85, None), "openat": (257, 56), "openat2": (437, 437),
    "stat": (4, None), "lstat": (6, None), "newfstatat": (262, 79), "statx": (332, 291),
    "statfs": (137, 43), "access": (21, None), "faccessat": (269, 48), "faccessat2": (439, 439),
    "readlink": (89, None), "readlinkat": (267, 78), "chdir": (80, 49),
    "fchdir": (81, 50), "getcwd": (79, 17), "getdents64": (217, 61),
    "getxattr": (191, 8), "lgetxattr": (192, 9), "listxattr": (194, 11), "llistxattr": (195, 12),
    "mkdir": (83, None), "mkdirat": (258, 34), "mknod": (133, None), "mknodat": (259, 33),
    "rmdir": (84, None), "unlink": (87, None), "unlinkat": (263, 35), "truncate": (76, 45),
    "rename": (82, None), "renameat": (264, 38), "renameat2": (316, 276),
    "link": (86, None), "linkat": (265, 37), "symlink": (88, None), "symlinkat": (266, 36),
    "chmod": (90, None), "fchmod": (91, 52), "fchmodat": (268, 53), "fchmodat2": (452, 452),
    "chown": (92, None), "fchown": (93, 55), "lchown": (94, None), "fchownat": (260, 54),
    "utime": (132, None), "utimes": (235, None), "futimesat": (261, None), "utimensat": (280, 88),
    "setxattr": (188, 5), "lsetxattr": (189, 6), "fsetxattr": (190, 7), "setxattrat": (463, 463),
    "removexattr": (197, 14), "lremovexattr": (198, 15), "fremovexattr": (199, 16),
    "removexattrat": (466, 466), "bind": (49, 200), "listen": (50, 201), "connect": (42, 203),
    "sendto": (44, 206), "sendmsg": (46, 211), "sendmmsg": (307, 269),
    "io_uring_setup": (425, 425), "seccomp": (317, 277),
}  # fmt: skip
_MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
# These would get past the calls that we hold. Programs do without them, as on an older kernel.
_ABSENT = ("io_uring_setup", "openat2", "fchmodat2", "setxattrat", "removexattrat")

_LOAD, _IF_EQUAL, _RETURN = 0x20, 0x15, 0x06
_ALLOW, _HOLD, _NO_SUCH_CALL = 0x7FFF0000, 0x7FC00000, 0x50000 | errno.ENOSYS
_NEW_LISTENER, _UNINTERRUPTED = 1 << 3, 1 << 5
_RECEIVE, _ANSWER, _GIVE_FILE = 0xC0502100, 0xC0182101, 0x40182103
_SET_FLAGS = 0x40082104
_CONTINUE, _AND_ANSWER = 1, 2
_PAGE = 4096


def numbers() -> dict[str, int]:
    if (machine := os.uname().machine) not in _MACHINES:
        raise OSError(f"the system calls of {machine} are not known")
    column = _MACHINES[machine][0]
    return {name: n for name, both in _NUMBERS.items() if (n := both[column]) is not None}


def hold(names: Collection[str]) -> int:
    """Applies to this thread and what it starts. Returns the descriptor on which calls arrive."""
    known = numbers()
    steps = [(_LOAD, 0, 0, 4), (_IF_EQUAL, 1, 0, _MACHINES[os.uname().machine][1])]
    steps += [(_RETURN, 0, 0, _NO_SUCH_CALL), (_LOAD, 0, 0, 0)]
    for name in known.keys() & {*names, *_ABSENT}:
        verdict = [(_RETURN, 0, 0, _NO_SUCH_CALL if name in _ABSENT else _HOLD)]
        if name == "sendto":  # With no address it is a plain send, which ranks make all the time.
            no_length = [(_LOAD, 0, 0, 16 + 8 * 5), (_IF_EQUAL, 0, 1, 0), (_RETURN, 0, 0, _ALLOW)]
            verdict = no_length + verdict
        steps += [(_IF_EQUAL, 0, len(verdict), known[name]), *verdict]
    steps.append((_RETURN, 0, 0, _ALLOW))
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    program = struct.pack("HP", len(steps), ctypes.addressof(code))
    return syscall(known["seccomp"], 1, _NEW_LISTENER | _UNINTERRUPTED, program, what="seccomp")


def ids_of(thread: int) -> tuple[int, int]:
    """Those of its process and of that one's parent."""
    with open(f"/proc/{thread}/status", "rb") as file:
        fields = dict(line.split(b":", 1) for line in file)
    return int(fields[b"Tgid"]), int(fields[b"PPid"])


def prefer_speed(listener: int) -> None:
    """From Linux 6.6, a caller can hand its processor straight to us, and get it back."""
    with contextlib.suppress(OSError):
        fcntl.ioctl(listener, _SET_FLAGS, 1)


class Call:
    """One held call. The thread that made it waits until it is answered."""

    def __init__(self, listener: int) -> None:
        notice = bytearray(80)
        fcntl.ioctl(listener, _RECEIVE, notice)
        self._listener = listener
        self._id, self.thread, self.number, *rest = struct.unpack("=QI4xi12x6q", notice)
        self.arguments: list[int] = rest

    def read(self, address: int, size: int) -> bytes:
        memory = os.open(f"/proc/{self.thread}/mem", os.O_RDONLY)
        try:
            return os.pread(memory, size, address)
        finally:
            os.close(memory)

    def write(self, address: int, data: bytes) -> None:
        memory = os.open(f"/proc/{self.thread}/mem", os.O_WRONLY)
        try:
            os.pwrite(memory, data, address)
        finally:
            os.close(memory)

    def text(self, address: int) -> str:
        return os.fsdecode(self.read(address, _PAGE).partition(b"\0")[0]) if address else ""

    def descriptor(self, number: int) -> str:
        """What one of the caller's descriptors leads to. A negative one is its current folder."""
        number = ctypes.c_int(number).value
        return os.readlink(f"/proc/{self.thread}/" + ("cwd" if number < 0 else f"fd/{number}"))

    def let_through(self) -> None:
        self._answer(0, 0, _CONTINUE)

    def succeed(self, result: int = 0) -> None:
        self._answer(result, 0, 0)

    def fail(self, number: int) -> None:
        self._answer(0, -number, 0)

    def give(self, descriptor: int, flags: int) -> int:
        """Answer with a file that we have opened. Returns its number in the caller."""
        request = struct.pack("=Q4I", self._id, _AND_ANSWER, descriptor, 0, flags & os.O_CLOEXEC)
        try:
            return int(fcntl.ioctl(self._listener, _GIVE_FILE, bytearray(request)))
        finally:
            os.close(descriptor)

    def _answer(self, result: int, error: int, flags: int) -> None:
        with contextlib.suppress(FileNotFoundError):  # The caller was killed meanwhile.
            fcntl.ioctl(
                self._listener, _ANSWER, struct.pack("=QqiI", self._id, result, error, flags)
            )
