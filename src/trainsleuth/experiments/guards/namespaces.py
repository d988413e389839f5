"""Moves this process into a private view of the files, and a network of its own."""

import contextlib
import fcntl
import os
import shutil
import socket
import struct

from trainsleuth.experiments.guards.kernel import checked, libc, syscall
from trainsleuth.experiments.guards.plan import Plan

_NEW_MOUNTS, _NEW_USERS, _NEW_NETWORK = 0x20000, 0x10000000, 0x40000000
_BIND, _RECURSIVE, _PRIVATE, _DETACH = 1 << 12, 1 << 14, 1 << 18, 2
_MOUNT_SETATTR, _AT_RECURSIVE, _READ_ONLY = 442, 0x8000, 1
_SET_FLAGS, _SET_ADDRESS, _UP = 0x8914, 0x8916, 1


def enter(plan: Plan) -> None:
    _unshare(_NEW_USERS | _NEW_MOUNTS | (0 if plan["network"] else _NEW_NETWORK))
    _mount(None, "/", flags=_RECURSIVE | _PRIVATE)
    os.chdir(plan["scratch"])
    _mount("files", "view", flags=_BIND)
    for number, mount in enumerate(plan["mounts"]):
        kind, path = mount["kind"], mount["path"]
        try:
            _apply(kind, path, number)
        except OSError:
            # What cannot be mounted stays empty: a disk that we may not read, or a file now gone.
            if kind in ("needed overlay", "writable", "memory"):
                raise
    if not plan["network"]:
        _open_loopback(plan["addresses"])
    os.chdir("view")
    checked(libc.pivot_root(b".", b"."), "pivot_root")
    checked(libc.umount2(b".", _DETACH), "umount")


def _unshare(flags: int) -> None:
    """Keep our own ids. Root keeps everyone's, or it could no longer read their files."""
    user, group, process = os.geteuid(), os.getegid(), os.getpid()
    maps = {"setgroups": "deny", "uid_map": f"{user} {user} 1", "gid_map": f"{group} {group} 1"}
    if user == 0:
        maps = {name: _every_id(name) for name in ("uid_map", "gid_map")}
    waiting, go = os.pipe()
    # Only a process that stays outside the namespace may map more ids than its own.
    if (mapper := os.fork()) == 0:
        try:
            os.close(go)
            os.read(waiting, 1)
            for name, text in maps.items():
                with open(f"/proc/{process}/{name}", "w") as file:
                    file.write(text)
            os._exit(0)
        finally:
            os._exit(1)
    checked(libc.unshare(flags), "unshare")
    os.close(go)
    if os.waitpid(mapper, 0)[1]:
        raise OSError("user ids may not be mapped")


def _every_id(name: str) -> str:
    with open(f"/proc/self/{name}") as file:
        return "".join(f"{first} {first} {count}\n" for first, _, count in map(str.split, file))


def _apply(kind: str, path: str, number: int) -> None:
    target = "view" + path
    if kind == "memory":
        _mount("tmpfs", target, "tmpfs", options=f"size={shutil.disk_usage(path).total}")
        return
    if not os.path.lexists(target):
        os.makedirs(target) if os.path.isdir(path) else os.mknod(target)
    if kind.endswith("overlay"):
        try:
            return _overlay(path, target, f"work/{os.getpid()}-{number}")
        except OSError:
            if kind != "overlay":
                raise
    _mount(path, target, flags=_BIND | _RECURSIVE)
    if kind != "writable":
        attributes = struct.pack("=4Q", _READ_ONLY, 0, 0, 0)
        try:
            syscall(_MOUNT_SETATTR, -100, os.fsencode(target), _AT_RECURSIVE, attributes, 32)
        except OSError as error:  # Never go on with a real folder that can be written.
            raise SystemExit(f"{path} cannot be made read-only: {error.strerror}") from error


def _overlay(path: str, target: str, work: str) -> None:
    os.makedirs(work, exist_ok=True)
    # By descriptor, since a comma or a colon in a name would end the option.
    opened = [os.open(folder, os.O_PATH) for folder in (path, "files" + path)]
    lower, upper = (f"/proc/self/fd/{number}" for number in opened)
    try:
        # Unless it is volatile, each overlay ends by flushing the whole disk.
        options = f"lowerdir={lower},upperdir={upper},workdir={work},userxattr,volatile"
        _mount("overlay", target, "overlay", options=options)
    finally:
        for number in opened:
            os.close(number)


def _mount(
    source: str | None, target: str, kind: str = "", flags: int = 0, options: str = ""
) -> None:
    words = [os.fsencode(word) if word else None for word in (source, target, kind, options)]
    checked(libc.mount(*words[:3], flags, words[3]), f"mount {target.removeprefix('view')}")


def _open_loopback(addresses: list[str]) -> None:
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as handle:
        fcntl.ioctl(handle, _SET_FLAGS, struct.pack("16sH22x", b"lo", _UP))
        for number, address in enumerate(addresses):
            request = (f"lo:{number}".encode(), socket.AF_INET, socket.inet_aton(address))
            with contextlib.suppress(OSError):
                fcntl.ioctl(handle, _SET_ADDRESS, struct.pack("16sH2x4s16x", *request))
