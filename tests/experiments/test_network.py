"""A trial run reaches its own sockets and no others, and says so when it needed more."""

import json
import select
import socket
import sys
import tempfile

import pytest

from support.live import trainsleuth
from support.trials import TRAINING, run_python
from trainsleuth.diagnosis.case import Case
from trainsleuth.diagnosis.diagnose import diagnose
from trainsleuth.evidence.run import Run
from trainsleuth.experiments.access import GUARDED, Access
from trainsleuth.experiments.disposable import disposable_run
from trainsleuth.experiments.refusals import cause_of_failure, explain_refusal

SEND = """
import contextlib, socket
for family, kind, address in {servers}:
    with contextlib.suppress(OSError), socket.socket(family, kind) as client:
        if kind == socket.SOCK_DGRAM:
            with contextlib.suppress(OSError):
                client.sendto(b"checkpoint", address)
            client.sendmsg([b"checkpoint"], [], 0, address)
        client.connect(address)
"""


@pytest.fixture
def servers():
    with (
        tempfile.TemporaryDirectory() as folder,
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.create_server(f"{folder}/daemon", family=socket.AF_UNIX) as daemon,
    ):
        udp.bind(("127.0.0.1", 0))
        yield [tcp, udp, daemon]


@pytest.mark.parametrize("network", [False, True])
def test_servers_are_reached_only_if_allowed(home, guard, servers, network):
    places = [(int(s.family), int(s.type), s.getsockname()) for s in servers]
    run_python(home, SEND.format(servers=places), access=Access(network=network))
    assert select.select(servers, [], [], 0)[0] == (servers if network else [])


def test_the_runs_own_servers_answer(home, guard):
    run_python(
        home,
        """
        import multiprocessing, socket
        server = socket.create_server(("", 0))
        socket.create_connection(("localhost", server.getsockname()[1]))
        with multiprocessing.Manager() as manager:
            assert list(manager.list([1])) == [1]
        """,
    )


def test_a_cached_model_loads_and_trackio_stays_local(home, guard):
    model = home / ".cache/huggingface/hub/models--me--tiny"
    for name, text in {"refs/main": "a" * 40, f"snapshots/{'a' * 40}/config.json": "{}"}.items():
        (model / name).parent.mkdir(parents=True)
        (model / name).write_text(text)
    (home / "project/trackio.py").write_text(
        "def init(project, name=None, space_id=None, config=None): return space_id, config"
    )
    run_python(
        home,
        """
        import huggingface_hub.constants, trackio
        assert huggingface_hub.constants.HF_HUB_OFFLINE
        assert Path(huggingface_hub.hf_hub_download("me/tiny", "config.json")).read_text() == "{}"
        assert trackio.init("p", "n", "me/space", config=1) == (None, 1)
        """,
    )


def test_a_run_that_needs_a_server_names_the_flag(tmp_path, servers):
    code = f"import socket; socket.create_connection({servers[0].getsockname()})"
    command = ["--json", "--", sys.executable, "-c", code]
    refused = trainsleuth("diagnose", *command, cwd=tmp_path)
    assert (refused.returncode, refused.stdout) == (2, "")
    assert "--network" in refused.stderr.splitlines()[-1]
    allowed = trainsleuth("diagnose", "--network", *command, cwd=tmp_path)
    assert "with the network open" in " ".join(json.loads(allowed.stdout)["notes"])


def test_a_refused_upload_after_training_is_not_the_users_crash(tmp_path, servers):
    upload = f"import socket; socket.create_connection({servers[0].getsockname()})"
    (tmp_path / "train.py").write_text(TRAINING + upload)
    report = diagnose(Case.open(tmp_path), [sys.executable, "train.py"])
    assert {c.status for c in report.checks if c.id == "training-crashes"} == {"skipped"}
    assert any("no fault of its own" in note and "--network" in note for note in report.notes)


def test_an_environment_is_audited_under_the_guard(tmp_path, servers):
    (tmp_path / "best.pt").write_text("precious")
    (tmp_path / "world.py").write_text(
        "import socket\ndef make():\n    open('best.pt', 'w')\n"
        f"    socket.create_connection({servers[0].getsockname()})"
    )
    done = trainsleuth("env", "world.py:make", "--python", sys.executable, cwd=tmp_path)
    assert done.returncode == 2 and "--network" in done.stderr
    assert (tmp_path / "best.pt").read_text() == "precious"


START = "Traceback (most recent call last):\n"


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ("tee: out.log: Read-only file system", "refused a write"),
        (f"{START}PermissionError: [Errno 13] Permission denied: 'new/x'", "refused a write"),
        ("run.sh: line 2: ./train.sh: Permission denied", None),
        ("curl: (6) Could not resolve host: example.invalid", "--network"),
        (f"{START}ConnectionError: no\nskipping\n{START}ValueError: shapes", None),
        (f"{START}  except ConnectionError:\nValueError: shapes", None),
        (f"{START}URLError: x\n\nanother exception occurred:\n\n{START}OSError: y", "--network"),
    ],
)
def test_only_the_guards_doing_is_blamed_on_it(tmp_path, output, expected):
    (tmp_path / "train.sh").touch()
    said = explain_refusal(cause_of_failure(Run(output=output)), tmp_path, GUARDED)
    assert expected in said if expected else said is None


@pytest.mark.parametrize("network", [False, True])
def test_a_cache_only_grows_and_only_by_downloads(home, guard, network):
    hub = home / ".cache/huggingface/hub"
    hub.mkdir(parents=True)
    for name in ("changed", "removed"):
        (hub / name).write_text("old")
    script = """cd; cd .cache/huggingface/hub; rm removed; mkdir model
    echo new | tee changed model/blob model/b.incomplete; ln -s blob model/link"""
    with disposable_run(home / "project", ["sh", "-ec", script], access=Access(network)) as made:
        assert made.run.complete, made.run.output
    found = {file.name: file.read_text() for file in hub.rglob("*") if file.is_file()}
    added = dict.fromkeys(("blob", "link"), "new\n") if network else {}
    assert found == {"changed": "old", "removed": "old", **added}
