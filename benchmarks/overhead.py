"""What `watch` costs a training loop, after start-up.

    python benchmarks/overhead.py [mlp] [transformer] [ppo] [gpt2] [--pairs 3] [--steps N]
        [--device D]

The bare and the watched run of a pair go at the same moment, so that both meet the same machine.
On an accelerator they would share it, so there they take turns.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

import click

WORKLOADS = Path(__file__).with_name("workloads")
STEPS = {"mlp": 100_000, "transformer": 1_000, "ppo": 60_000, "gpt2": 500}


def start(*command: str) -> subprocess.Popen:
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    return subprocess.Popen(
        command, cwd=WORKLOADS, env=environment, stdout=subprocess.PIPE, text=True
    )


def figures(process: subprocess.Popen) -> list[float]:
    """Seconds on the clock, seconds of processor time, and peak megabytes."""
    line = next(line for line in process.communicate()[0].splitlines() if line.startswith("TIMED"))
    return [float(word) for word in line.split()[1:]]


def pair(workload: str, steps: int) -> list[float]:
    command = (sys.executable, f"{workload}.py", str(steps))
    with tempfile.TemporaryDirectory() as record:
        watch = ("trainsleuth", "watch", "--record", record, "--")
        runs = (start(*prefix, *command) for prefix in ((), watch))
        bare, watched = map(figures, list(runs) if os.environ["WORKLOAD_DEVICE"] == "cpu" else runs)
        size = sum(file.stat().st_size for file in Path(record).rglob("*")) / 1e6
    return [bare[0], watched[0] / bare[0], watched[1] / bare[1], watched[2] - bare[2], size]


@click.command(help=__doc__)
@click.argument("workloads", nargs=-1, type=click.Choice(list(STEPS)))
@click.option("--pairs", default=3)
@click.option("--steps", type=int)
@click.option("--device", default="cpu")
def main(workloads: tuple[str, ...], pairs: int, steps: int | None, device: str) -> None:
    os.environ["WORKLOAD_DEVICE"] = device
    for workload in workloads or [name for name in STEPS if name != "gpt2" or device == "cuda"]:
        results = [pair(workload, steps or STEPS[workload]) for _ in range(pairs)]
        seconds, clock, processor, memory, size = map(median, zip(*results, strict=True))
        click.echo(
            f"{workload}: {seconds:.0f} s bare; watched {clock:.3f} times on the clock, "
            f"{processor:.3f} in processor time, {memory:+.0f} MB; record {size:.1f} MB"
        )


if __name__ == "__main__":
    main()
