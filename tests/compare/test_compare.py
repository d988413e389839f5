import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from support.live import run_program
from support.trials import unshared
from trainsleuth import recorder
from trainsleuth.cli.main import main
from trainsleuth.evidence import provenance
from trainsleuth.recorder.interventions import SEED_VARIABLE

SCRIPT = """
import random, sys
random.seed(int(sys.argv[1]))
open("best.pt", "w").write("overwritten")
for epoch in range(3):
    print(f"epoch {epoch} val_acc {float(sys.argv[2]) + random.random() / 100:.5f}")
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "train.py").write_text(SCRIPT)


def write_group(folder, losses, rate=0.1, torch="2.1.0"):
    for seed, loss in enumerate(losses):
        run = folder / f"seed{seed}"
        run.mkdir(parents=True)
        (run / "metrics.csv").write_text(f"step,val_loss\n1,9\n2,5\n3,{loss}\n")
        config = {"seed": seed, "optim": {"lr": rate}, "batch": 32, "api_key": folder.name * 9}
        (run / "config.json").write_text(json.dumps(config))
        (run / "requirements.txt").write_text(f"numpy==2.0.0\ntorch=={torch}\n")
        (run / "wandb-metadata.json").write_text(json.dumps({"git": {"commit": folder.name * 7}}))


def compare(*arguments):
    result = CliRunner().invoke(main, ["compare", "--json", *arguments])
    return json.loads(result.stdout) if result.exit_code == 0 else result.stderr


def test_a_clear_gain_and_what_else_changed(tmp_path):
    write_group(tmp_path / "a", [2.0, 2.1, 2.2, 2.3, "nan"])
    write_group(tmp_path / "b", [1.0, 1.1, 1.2, 1.3, 1.9], rate=0.01, torch="2.2.0")
    report = compare("a", "b/seed*", "--plot", "curves.png")
    assert (report["verdict"], report["probability_of_improvement"]) == ("better", 1)
    assert [group["interquartile_mean"] for group in report["groups"]] == pytest.approx([2.2, 1.2])
    assert report["groups"][0]["values"][-1] == "inf"
    assert report["tables"][1]["rows"] == [
        ["commit", "aaaaaaa", "bbbbbbb"],
        ["optim.lr", "0.1", "0.01"],
        ["package torch", "2.1.0", "2.2.0"],
    ]
    assert (tmp_path / "curves.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("first", "second", "verdict", "needed"),
    [
        ([2.0, 2.1, 2.2], [1.0, 1.1, 1.2], "too few runs", 4),
        ([2.0], [1.0], "too few runs", None),
        ([1, 2, 3, 4, 5], [0, 1, 2, 3, 4], "undecided", 43),
    ],
)
def test_how_many_seeds_would_do(tmp_path, first, second, verdict, needed):
    write_group(tmp_path / "a", first)
    write_group(tmp_path / "b", second)
    report = compare("a", "b")
    assert (report["verdict"], report["runs_needed"]) == (verdict, needed)


def test_a_run_with_two_logs_counts_once(tmp_path):
    write_group(tmp_path / "a", [1, 2])
    for run in (tmp_path / "a").iterdir():
        (run / "train.log").write_text("step 1 loss 3.0\nstep 2 loss 2.0\nstep 3 loss 1.0\n")
    assert len(compare("a", "a")["groups"][0]["values"]) == 2


def test_bad_input(tmp_path):
    write_group(tmp_path / "a", [1, 2])
    assert "b: no such file" in compare("a", "b")
    assert "its metrics are: val_loss" in compare("a", "a", "--metric", "bleu")
    assert "two groups" in compare("a")
    assert "IndexError" in compare("--seeds", "1", "--", sys.executable, "train.py")


def test_two_commands_over_seeds(tmp_path):
    baseline = f"{sys.executable} train.py {{seed}} 0.9"
    command = [sys.executable, "train.py", "{seed}", "0.5"]
    report = compare("--seeds", "4", "--against", baseline, "--", *command)
    assert report["verdict"] == "worse"
    assert len(set(report["groups"][1]["values"])) == 4
    assert not (tmp_path / "best.pt").exists()


def test_a_script_with_fixed_seeds_gets_others(tmp_path):
    source = """
        import random, numpy as np, torch
        random.seed(1), np.random.seed(1), torch.manual_seed(1)
        print(random.random(), np.random.rand(), np.random.default_rng(1).random(), torch.rand(1))
    """

    def draws(seed):
        environ = {
            recorder.FOLDER_VARIABLE: str(tmp_path / "record"),
            recorder.SENSORS_VARIABLE: "interventions.seeds",
            SEED_VARIABLE: str(seed),
        }
        return run_program(tmp_path, source, environ=environ)[1].split()

    assert draws(0) == run_program(tmp_path, source)[1].split()
    assert draws(1) == draws(1) and not set(draws(1)) & set(draws(0))


ON_RAY = """
import subprocess, sys, ray
from ray.cluster_utils import Cluster
# This process would ask the clouds' metadata services where it is, even with usage statistics off.
ray._private.node.Node.start_api_server = lambda *_, **__: None
cluster = Cluster(True, head_node_args={"num_cpus": 2, "include_dashboard": False,
                                        "object_store_memory": 80 << 20})
compare = [sys.executable, "-m", "trainsleuth", "compare", "--json", "--seeds", "2"]
train = [sys.executable, "train.py", "{seed}", "0.5"]
subprocess.run([*compare, "--ray", cluster.address, "--", *train],
               stdout=open("report.json", "w"), check=True)
cluster.shutdown()
"""


def test_seeds_on_a_real_ray_cluster(tmp_path):
    pytest.importorskip("ray")
    # Ray is started only where it is cut off from the network.
    offline = unshared("--net", "--pid", "--mount-proc", "--kill-child")
    offline += ["sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    quiet = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
    command = [*offline, sys.executable, "-c", ON_RAY]
    subprocess.run(command, env=os.environ | quiet, check=True, timeout=600)
    on_ray = json.loads((tmp_path / "report.json").read_text())
    here = compare("--seeds", "2", "--", sys.executable, "train.py", "{seed}", "0.5")
    assert on_ray["groups"] == here["groups"]
    assert not (tmp_path / "best.pt").exists()


def test_any_config_file_gives_bounded_text(tmp_path):
    pieces = [
        "a:",
        " ",
        "\n",
        "- ",
        "&x ",
        "*x",
        "[",
        "]",
        "{",
        "}",
        "!!python/name:os.system",
        "1",
    ]

    @settings(derandomize=True, max_examples=150, deadline=None, database=None)
    @given(st.lists(st.sampled_from(pieces)).map("".join) | st.just("&x [*x, *x, *x, *x, *x]"))
    def read(text):
        (tmp_path / "hparams.yaml").write_text(text)
        found = provenance.of_folder(tmp_path)
        assert len(found) <= provenance.MOST_SETTINGS
        assert all(isinstance(value, str) for value in found.values())

    read()
