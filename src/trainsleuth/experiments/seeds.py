"""Runs commands over several seeds, side by side on this machine or on a Ray cluster."""

import math
import os
import shutil
import threading
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import TextIO

from trainsleuth.errors import TrainsleuthError
from trainsleuth.evidence import provenance
from trainsleuth.evidence.scores import Score
from trainsleuth.experiments.access import GUARDED, Access
from trainsleuth.experiments.disposable import disposable_run
from trainsleuth.experiments.launch import INTERRUPTED
from trainsleuth.experiments.reruns import scores_of
from trainsleuth.recorder import SENSORS_VARIABLE
from trainsleuth.recorder.interventions import SEED_VARIABLE

PLACEHOLDER = "{seed}"


@dataclass(frozen=True)
class Job:
    root: Path
    command: Sequence[str]
    seed: int
    budget: float = math.inf
    access: Access = GUARDED
    replaced: Mapping[Path, bytes | None] = field(default_factory=dict)


@dataclass(frozen=True)
class Outcome:
    name: str
    scores: list[Score]
    provenance: provenance.Provenance
    complete: bool = True
    failure: str | None = None
    notes: list[str] = field(default_factory=list)


def run_job(job: Job, threads: int | None = None, stop: threading.Event | None = None) -> Outcome:
    """The seed fills `{seed}` in the command. Without that, it shifts the script's own seeds."""
    command = [word.replace(PLACEHOLDER, str(job.seed)) for word in job.command]
    environment = {SENSORS_VARIABLE: "sensors.config"}
    if command == list(job.command):
        environment[SENSORS_VARIABLE] += ",interventions.seeds"
        environment[SEED_VARIABLE] = str(job.seed)
    if threads:
        environment["OMP_NUM_THREADS"] = os.environ.get("OMP_NUM_THREADS", str(threads))
    with disposable_run(
        job.root,
        command,
        budget=job.budget,
        access=job.access,
        replaced=job.replaced,
        environment=environment,
        enough=lambda _: INTERRUPTED if stop and stop.is_set() else None,
    ) as made:
        run = made.run
        made_from = provenance.of_run(run, job.root)
        return Outcome(
            f"seed {job.seed}", scores_of(made), made_from, run.complete, run.last_words, made.notes
        )


def run_locally(jobs: Sequence[Job], at_once: int | None, progress: TextIO | None) -> list[Outcome]:
    cores = os.cpu_count() or 1
    # Runs that share one GPU would take each other's memory.
    at_once = min(at_once or (1 if shutil.which("nvidia-smi") else cores), len(jobs))
    if any(job.access.in_place for job in jobs):  # They would write over each other's files.
        at_once = 1
    stop = threading.Event()
    with ThreadPoolExecutor(at_once) as pool:
        try:
            futures = [pool.submit(run_job, job, max(cores // at_once, 1), stop) for job in jobs]
            return [_counted(f.result(), n, len(jobs), progress) for n, f in enumerate(futures, 1)]
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)


def run_on_ray(jobs: Sequence[Job], address: str, progress: TextIO | None) -> list[Outcome]:
    """Each node needs trainsleuth, and the project at the same path."""
    try:
        import ray
    except ImportError as error:
        raise TrainsleuthError("--ray needs Ray: pip install 'trainsleuth[ray]'") from error
    try:
        ray.init(address, log_to_driver=False, logging_level="error")
    except (ConnectionError, ValueError) as error:
        raise TrainsleuthError(f"no Ray cluster answers at {address}") from error
    try:
        task = ray.remote(num_gpus=min(ray.cluster_resources().get("GPU", 0), 1))(_run_on_node)
        references = [task.remote(job) for job in jobs]
        return [_counted(ray.get(r), n, len(jobs), progress) for n, r in enumerate(references, 1)]
    except ray.exceptions.RayError as error:
        cause = str(getattr(error, "cause", error)).strip().splitlines()[-1]
        raise TrainsleuthError(f"a run on Ray failed: {cause}") from error
    finally:
        ray.shutdown()


def _run_on_node(job: Job) -> Outcome:
    if not job.root.is_dir():
        raise TrainsleuthError(f"{job.root} does not exist on {os.uname().nodename}")
    return run_job(job)


def _counted(outcome: Outcome, number: int, total: int, progress: TextIO | None) -> Outcome:
    if progress:
        print(f"trainsleuth: {number} of {total} reseeded runs done", file=progress, flush=True)
    return outcome
