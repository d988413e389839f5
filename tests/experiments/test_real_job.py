"""Under `watch`, every process of a job lives, stops and ends as it would alone."""

import io
import json
import os
import signal
import subprocess
import sys
import time

import pexpect
import psutil
import pytest

from support.live import trainsleuth
from support.trials import TRAINING
from trainsleuth.diagnosis import watch
from trainsleuth.diagnosis.case import Case

WATCH = [sys.executable, "-m", "trainsleuth", "watch", "--"]
COUNTING = """
import signal, sys
came = []
signal.signal(signal.SIGINT, lambda *_: came.append(print("interrupt", flush=True)))
signal.signal(signal.SIGUSR1, lambda *_: sys.exit(10 + len(came)))
print("ready", flush=True)
sys.stdin.read()
"""


def start(folder, *command, **options):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.Popen([*WATCH, *command], cwd=folder, process_group=0, **pipes | options)


def eventually(condition):
    for _ in range(1200):
        if condition():
            return True
        time.sleep(0.1)
    return False


def test_the_job_and_its_output_outlive_a_killed_watcher(tmp_path):
    with start(tmp_path, "sh", "-c", "echo ready; read word; seq 100000; echo $word") as process:
        assert process.stdout.readline() == b"ready\n"
        process.kill()
        process.wait()
        assert process.communicate(b"saved\n")[0].endswith(b"\n100000\nsaved\n")


def test_a_background_child_goes_on_printing(tmp_path):
    job = "exec 3<&0; (read word <&3; echo $word) & exit 3"
    with start(tmp_path, "sh", "-c", job) as process:
        assert process.wait() == 3
        assert process.communicate(b"late\n")[0].endswith(b"late\n")


@pytest.mark.parametrize(
    ("job", "status"), [("echo ready; read _; exit 7", 7), ("exec yes", -signal.SIGPIPE)]
)
def test_a_closed_pipe_ends_only_a_job_that_writes_to_it(tmp_path, job, status):
    with start(tmp_path, "sh", "-c", job) as process:
        process.stdout.readline()
        process.stdout.close()
    assert process.returncode == status


@pytest.mark.parametrize("signum", [signal.SIGTERM, signal.SIGKILL])
def test_death_by_a_signal_is_passed_on_after_the_report(tmp_path, signum):
    done = trainsleuth("watch", "--json", "--", "sh", "-c", f"kill -{signum} $$", cwd=tmp_path)
    assert done.returncode == -signum
    assert signum.name in json.loads(done.stdout)["findings"][0]["title"]


@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_a_signal_arrives_once(tmp_path, send):
    with start(tmp_path, sys.executable, "-c", COUNTING) as process:
        process.stdout.readline()
        send(process.pid, signal.SIGINT)
        process.stdout.readline()
        os.kill(process.pid, signal.SIGUSR1)  # It is passed on after any second SIGINT.
        assert process.wait() == 11


@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_the_job_stops_and_continues(tmp_path, send):
    with start(tmp_path, "sh", "-c", "echo $$; read _; exit 7") as process:
        both = [psutil.Process(pid) for pid in (int(process.stdout.readline()), process.pid)]
        send(process.pid, signal.SIGTSTP)
        assert eventually(lambda: {p.status() for p in both} == {psutil.STATUS_STOPPED})
        send(process.pid, signal.SIGCONT)
        process.communicate(b"\n")
    assert process.returncode == 7


def test_the_job_has_the_terminal(tmp_path):
    job = "test -t 0 -a -t 1 -a -t 2 && echo ready && read word < /dev/tty && echo got $word; cat"
    terminal = pexpect.spawn(WATCH[0], [*WATCH[1:], "sh", "-c", job], cwd=tmp_path, timeout=300)
    terminal.expect("ready")
    terminal.sendline("secret")
    terminal.expect("got secret")
    terminal.sendintr()
    terminal.expect(pexpect.EOF)
    terminal.close()
    assert terminal.signalstatus == signal.SIGINT


def test_other_descriptors_and_the_order_of_output_are_kept(tmp_path):
    with open(tmp_path / "extra", "w") as extra:
        job = f"echo 1; echo 2 >&2; echo 3; echo kept >&{extra.fileno()}"
        with start(tmp_path, "bash", "-c", job, pass_fds=[extra.fileno()]) as process:
            assert process.communicate()[0].startswith(b"1\n2\n3\n")
    assert (tmp_path / "extra").read_text() == "kept\n"


def test_a_failing_watcher_costs_neither_the_job_nor_its_status(tmp_path, monkeypatch):
    def fail(*_):
        (tmp_path / "failed").touch()
        raise MemoryError

    monkeypatch.setattr(watch, "examine_run", fail)
    monkeypatch.setattr(watch, "examine_ended_run", fail)
    monkeypatch.chdir(tmp_path)
    job = ["sh", "-c", "until test -e failed; do sleep 0.1; done; exit 7"]
    report, status = watch.watch(Case.open(tmp_path), job, announce=print, stdout=sys.stdout)
    assert status == 7
    assert "trainsleuth failed: MemoryError" in report.notes[-1]


def test_a_launcher_that_replaces_the_path_is_named_and_env_is_followed(tmp_path):
    (tmp_path / "train.py").write_text(TRAINING)
    (tmp_path / "run.sh").write_text(f"set -e\nexport PYTHONPATH=.\n{sys.executable} -c pass")

    def notes(*command):
        done = trainsleuth("watch", "--json", "--", *command, cwd=tmp_path)
        return " ".join(json.loads(done.stdout)["notes"])

    assert "run.sh:2 replaces PYTHONPATH" in notes("sh", "run.sh")
    assert "Watched 3 optimizer steps" in notes("env", "PYTHONPATH=.", sys.executable, "train.py")


def test_output_can_go_to_a_stream_in_memory(tmp_path):
    stream = io.TextIOWrapper(io.BytesIO())
    watch.watch(Case.open(tmp_path), ["echo", "hello"], announce=print, stdout=stream)
    assert stream.buffer.getvalue() == b"hello\n"
