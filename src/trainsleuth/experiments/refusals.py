"""Tells a failure that the guard caused from one of the script's own."""

import os
import re
from pathlib import Path

from trainsleuth.evidence.run import Run
from trainsleuth.evidence.run.core import Crash
from trainsleuth.experiments.access import Access

REFUSED_WRITE = "the guard refused a write"
_NO_NETWORK = re.compile(
    r"Network is unreachable|Connection ?refused|Name or service not known|name resolution"
    r"|nodename nor servname|(could not|couldn't|cannot|can't|failed to|unable to) "
    r"(connect|reach|resolve|download)|\w*Connect(ion)?Error|URLError|urlopen error|gaierror"
    r"|offline ?mode|HF_HUB_OFFLINE|LocalEntryNotFound|outgoing traffic|internet connection"
    r"|network (connectivity is|was) disabled|Error downloading",
    re.IGNORECASE,
)
_NO_WRITE = re.compile(
    r"Read-only file system|readonly database|Invalid cross-device link"
    r"|Value too large for defined data type|Device or resource busy"
)
_DENIED = re.compile(r"Permission denied|Operation not permitted")
_QUOTED = re.compile("['\"\u2018]([^'\"\u2019]+)['\"\u2019]|([^\\s:]+): Permission denied")
_TRACEBACK = "Traceback (most recent call last)"
_CHAINED = ("another exception occurred:", "the following exception:")
_LAST_LINES = 8


def explain_refusal(text: str, cwd: Path, access: Access) -> str | None:
    """From the last line of `text` that tells of something which only the guard forbids."""
    for line in [] if access.in_place else reversed(text.splitlines()):
        said = line.strip()[:300]
        if _NO_WRITE.search(line) or (_DENIED.search(line) and _is_allowed_outside(line, cwd)):
            return (
                f"{REFUSED_WRITE} ({said}). Point that output into the project, or run "
                "with no guard: `trainsleuth watch`, or --in-place."
            )
        if not access.network and _NO_NETWORK.search(line):
            return (
                f"it needs a download or a server, and a trial run has no network ({said}). "
                "Give --network, or run it once yourself to fill the cache."
            )
    return None


def cause_of_failure(run: Run) -> str:
    """What was said of the error that ended the run, without the noise of earlier ones."""
    crashes = [crash for crash in run.facts(Crash) if "ChildFailed" not in crash.error]
    recorded = "".join(f"\n{crash.error}: {crash.message}" for crash in crashes[:1])
    if recorded and any(process.header.rank for process in run.processes):
        return recorded  # Once one rank has crashed, the others complain of their connections.
    before, *tracebacks = run.output[-50_000:].split(_TRACEBACK)
    tracebacks = [text for text in tracebacks if "ChildFailedError" not in text]
    if not tracebacks:
        return "\n".join(before.strip().splitlines()[-_LAST_LINES:]) + recorded
    chain = [tracebacks.pop()]
    while tracebacks and tracebacks[-1].rstrip().endswith(_CHAINED):
        chain.insert(0, tracebacks.pop())
    # Indented lines quote source, which may mention any error.
    return "\n".join(line for line in "".join(chain).splitlines() if line[:1].strip()) + recorded


def _is_allowed_outside(line: str, cwd: Path) -> bool:
    for found in _QUOTED.finditer(line):
        path = cwd / (found[1] or found[2])
        nearest = next(place for place in (path, *path.parents) if os.path.exists(place))
        # A shell has the same words for a script that may not be executed.
        was_run = found[2] and path.suffix in (".sh", ".py")
        if os.access(nearest, os.R_OK | os.W_OK) and not was_run:
            return True
    return False
