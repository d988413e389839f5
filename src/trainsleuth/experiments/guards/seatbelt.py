"""The rules for macOS's `sandbox-exec`. The last rule that matches wins."""

import json

from trainsleuth.recorder.guard.mirror import Mirror


def profile(mirror: Mirror, network: bool) -> str:
    rules = ["(version 1)", "(allow default)", "(deny file-write*)"]
    rules += [f"(allow file-write* {_under(folder)})" for folder in mirror.writable]
    if not network:
        rules += [
            "(deny network-outbound)",
            '(allow network-outbound (remote ip "localhost:*"))',
            f"(allow network-outbound (remote unix-socket {_under(mirror.scratch)}))",
        ]
    return "".join(rules)


def _under(folder: str) -> str:
    return f"(subpath {json.dumps(folder, ensure_ascii=False)})"
