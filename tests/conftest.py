"""Holds the `fires` and `quiet` markers to their word, and fails a test whose check crashes."""

import os
import signal
from pathlib import Path

import pytest

from support.live_child import DEVICE_VARIABLE
from trainsleuth.checks import registry

# Tests run side by side, and their models are too small to gain from threads.
os.environ.setdefault("OMP_NUM_THREADS", "1")

# A shell starts a background job with SIGINT ignored, which the tests' children would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)

# A lookalike may rightly go unrecognised, but the check must have had its evidence.
MARKED_OUTCOMES = {"fires": {"fired"}, "quiet": {"clean", registry.NOT_RECOGNISED}}


# Tests that hold on the CPU alone, by a part of their names. See docs/accelerators.md.
_ON_THE_CPU_ONLY = {
    "augmentation-misaligns-masks": "a data set that lies on the device is not read",
    "dataset-modified-in-place": "a data set that lies on the device is not read",
    "last.weight had grown": "a leap's weights are those of a few steps later",
    "first_step_gives_its_operands": "the crash names the layer and its input, not the weight",
    "tabular-dtype-mismatch": "placing the program converts its float64",
    "tabular-labels-misaligned": "placing the program copies the data that it changes",
}


def pytest_addoption(parser):
    parser.addoption(
        "--device",
        default="cpu",
        help="Where the live tests' programs train: cpu, simulated, cuda or mps.",
    )


def pytest_configure(config):
    os.environ[DEVICE_VARIABLE] = config.getoption("device")
    # The programs are forked from a server, where a library's import must not open the GPU.
    os.environ["PYTORCH_NVML_BASED_CUDA_CHECK"] = "1"


def pytest_collection_modifyitems(config, items):
    for item in items if config.getoption("device") != "cpu" else ():
        for reason in (why for part, why in _ON_THE_CPU_ONLY.items() if part in item.name):
            item.add_marker(pytest.mark.xfail(reason=reason))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    results = []
    run_one = registry._run_one

    def spy(*arguments):
        result, findings = run_one(*arguments)
        results.append(result)
        return result, findings

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(registry, "_run_one", spy)
        yield
    if not item.get_closest_marker("errored_check"):
        assert not [result for result in results if result.status == "errored"]
    for marker, wanted in MARKED_OUTCOMES.items():
        for kind, *ids in (mark.args for mark in item.iter_markers(marker)):
            for entry_id in ids:
                seen = [r for r in results if (r.evidence, r.id) == (kind, entry_id)]
                outcomes = {r.reason if r.status == "skipped" else r.status for r in seen}
                assert wanted & outcomes, f"{entry_id} is marked {marker}: {seen}"


@pytest.fixture(scope="session")
def shared():
    """The folder of cases and real logs that may lie beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("../shared is absent")
    return folder
