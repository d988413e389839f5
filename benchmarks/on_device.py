"""Runs the live tests on an accelerator, and then measures what `watch` costs there.

python benchmarks/on_device.py cuda|mps|simulated
"""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
# The other live tests start processes of their own, or are about the host.
TESTS = (
    "live/test_accelerators.py",
    "live/test_ctc.py",
    "live/test_failures.py",
    "live/test_graphs_and_views.py",
    "live/test_healthy_programs.py",
    "live/test_invariants.py",
    "live/test_losses.py",
    "live/test_planted_faults.py",
    "live/test_relabelled.py",
    "live/test_scored_units.py",
    "lm/test_plain_loops.py",
)
# These need CUDA's own features, or a trainer that knows the device.
CUDA_TESTS = ("live/test_cuda.py", "lm/test_libraries.py", "rl/test_libraries.py")


def main(device: str) -> int:
    files = [f"tests/{name}" for name in TESTS + CUDA_TESTS * (device == "cuda")]
    status = subprocess.call([sys.executable, "-m", "pytest", "--device", device, *files], cwd=ROOT)
    if device != "simulated":  # Its speed means nothing.
        overhead = [sys.executable, "benchmarks/overhead.py", "--device", device]
        status |= subprocess.call(overhead, cwd=ROOT)
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
