"""What trainsleuth's process tells the program that puts a guard in place."""

from typing import Literal, TypedDict

GuardName = Literal["namespaces", "Landlock", "sandbox-exec"]

# Daemons that look up users and groups, or share out a GPU. They keep none of the user's data.
HARMLESS_DAEMONS = (
    "/run/nscd",
    "/run/nvidia-persistenced",
    "/run/systemd/userdb",
    "/tmp/nvidia-mps",
    "/var/lib/sss/pipes",
)


class Mount(TypedDict):
    kind: Literal["overlay", "needed overlay", "read-only", "writable", "memory"]
    """An overlay that the file system cannot take becomes read-only, unless it is needed."""
    path: str


class Plan(TypedDict):
    guard: GuardName
    scratch: str
    cwd: str
    network: bool
    canary: str
    """A file outside the workspace, which the guard must keep from changing."""
    failure: str
    """A file that says why the guard could not be put in place."""
    mirror: str
    """For Landlock: the `Mirror`, as JSON."""
    mounts: list[Mount]
    """For namespaces: each mount, after those above it."""
    addresses: list[str]
    """For namespaces: this machine's own addresses, at which the run's ranks may meet."""
