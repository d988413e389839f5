"""The first real error in a job's log, with no run."""

import itertools
import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from trainsleuth.cli.main import main
from trainsleuth.evidence.logs.tracebacks import first_error

SHAPES = "RuntimeError: mat1 and mat2 shapes cannot be multiplied (8x15 and 16x32)"
PEER = "RuntimeError: [gloo/transport/tcp/pair.cc:534] Connection closed by peer [127.0.0.1]:1234"
STEPS = [f"step {n} loss {3 / n:.3f}" for n in range(1, 9)]


def traceback(error, line=41, prefix=""):
    lines = [
        "Traceback (most recent call last):",
        f'  File "/proj/train.py", line {line}, in <module>',
        "    loss = model(x)",
        '  File "/env/lib/python3.11/site-packages/torch/nn/modules/linear.py", line 9, in forward',
        "    return F.linear(input, self.weight, self.bias)",
        error,
    ]
    return [prefix + each for each in lines]


def findings(text, tmp_path, source="job.log"):
    (tmp_path / "job.log").write_bytes(text.encode())
    path = source if source == "-" else str(tmp_path / source)
    done = CliRunner().invoke(main, ["logs", "--json", path], input=text)
    return json.loads(done.stdout)["findings"]


@pytest.mark.parametrize("prefix", ["[rank{}]: ", "[default{}]:", " {}: "])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_mixed_ranks_give_the_one_that_failed_and_its_cause(prefix, ending, tmp_path):
    ranks = traceback(PEER, 43, prefix.format(0)), traceback(SHAPES, 41, prefix.format(3))
    lines = [*STEPS, *itertools.chain(*zip(*ranks, strict=True))]
    lines += traceback("torch.distributed.elastic.multiprocessing.errors.ChildFailedError: ")
    [finding] = findings(ending.join(lines), tmp_path)
    assert (finding["id"], finding["seen_in"]) == ("shape-mismatch", ["logs"])
    assert finding["evidence"][:2] == [f"rank 3: {SHAPES}", "it came at /proj/train.py:41"]
    assert lines[finding["location"]["line"] - 1].endswith(SHAPES)


@pytest.mark.parametrize("source", ["job.log", "-"])
def test_a_pasted_traceback_needs_no_metric_and_keeps_no_secret(source, tmp_path):
    key = "hf_" + "aB3" * 12
    [finding] = findings("\n".join(traceback(f"ValueError: bad key {key}")), tmp_path, source)
    assert finding["id"] == "training-crashes"
    assert "ValueError: bad key" in finding["evidence"][0] and key not in str(finding)


@pytest.mark.parametrize(
    "lines",
    [
        [*traceback("OSError: could not upload"), *STEPS],
        [*STEPS, *traceback("KeyboardInterrupt", prefix="[rank1]: "), *traceback(PEER)],
        [*STEPS, "Exception ignored in: <function __del__>", *traceback("OSError: closed")],
    ],
)
def test_an_error_that_did_not_end_the_job_is_no_finding(lines, tmp_path):
    assert findings("\n".join(lines), tmp_path) == []


def test_with_nothing_else_a_lost_peer_is_the_error():
    assert str(first_error("\n".join(traceback(PEER)))) == PEER


def test_of_a_real_chain_the_exception_that_escaped_counts(tmp_path):
    (tmp_path / "a.py").write_text("try:\n    {}['k']\nexcept KeyError:\n    int('x')\n")
    done = subprocess.run([sys.executable, tmp_path / "a.py"], capture_output=True, text=True)
    error = first_error(done.stderr)
    assert (error.error, error.place, error.followers) == ("ValueError", f"{tmp_path}/a.py:4", 0)


def test_a_loaders_error_is_placed_in_its_worker():
    worker = traceback("IndexError: no such row", line=7)
    lines = traceback("IndexError: Caught IndexError in DataLoader worker process 0.")
    error = first_error("\n".join([*lines, f"Original {worker[0]}", *worker[1:]]))
    assert (error.message, error.place) == ("no such row", "/proj/train.py:7")
