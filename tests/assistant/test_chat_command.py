"""`trainsleuth chat` in a process of its own, with and without a terminal."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pexpect
import psutil
import pytest

from support.broken_project import BROKEN, FINDING, FIXED, SYMPTOM, TRAIN
from support.model_server import ModelServer
from support.wire_formats import Say

SCRIPT = str(Path(__file__).parents[2] / "scripts" / "chat.py")
DIAGNOSE = ("diagnose", {"command": "python train.py", "symptom": SYMPTOM})
FIX = ("apply_patch", {"path": "train.py", "old": BROKEN, "new": FIXED})


def whole_case():
    """Each step goes on only if the one before it showed what a model would need."""

    def after(evidence, step):
        return lambda request: step if evidence in str(request) else Say(f"No {evidence}.")

    return [
        after("without running anything", Say("Measuring.", [DIAGNOSE])),
        after(f"1. error {FINDING}", Say(calls=[("read_file", {"path": "train.py"}), FIX])),
        after("Changed train.py", Say(calls=[("verify", {"seeds": 1})])),
        after("Verified:", Say("The loss was **broadcasting**; now mended.")),
    ]


def launch_options(server, provider):
    environment, base_url = server.connect(provider)
    return ["--base-url", base_url] if base_url else [], os.environ | environment


def chat(root, *arguments, server=None, provider="local", **options):
    connection, environment = launch_options(server, provider) if server else ([], None)
    command = [sys.executable, SCRIPT, str(root), *connection, *arguments]
    options.setdefault("input", "")
    return subprocess.run(command, env=environment, capture_output=True, text=True, **options)


def in_terminal(root, server, provider):
    connection, environment = launch_options(server, provider)
    environment |= {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
    arguments = [SCRIPT, str(root), *connection]
    return pexpect.spawn(
        sys.executable, arguments, cwd=root, env=environment, encoding="utf-8", timeout=600
    )


def enter(terminal, keys):
    terminal.expect_exact("\x1b[?2004h")  # The line editor has taken over the terminal.
    terminal.send(keys + "\r")


@pytest.mark.parametrize("provider", ["openai", "local"])
def test_a_whole_case_without_a_terminal(root, provider):
    with ModelServer(whole_case()) as server:
        allow = ["--allow", "run", "--allow", "edit"]
        done = chat(root, "-p", SYMPTOM, *allow, server=server, provider=provider)

    assert (done.returncode, done.stdout) == (0, "The loss was **broadcasting**; now mended.\n")
    [conversation] = root.glob(".trainsleuth/chats/*.jsonl")
    assert f"Measured and not seen (run): {FINDING}" in conversation.read_text()
    assert "tokens: 400 in (160 cached), 40 out" in done.stderr
    assert (root / "train.py").read_text() == TRAIN.replace(BROKEN, FIXED)


def test_a_whole_case_in_a_terminal(root):
    with ModelServer(whole_case()) as server, in_terminal(root, server, "anthropic") as terminal:
        enter(terminal, f"\x1b[200~{SYMPTOM}\rsecond line\x1b[201~")
        for shown, question in [
            ("-- python train.py", "Run this command?"),
            (f"+    loss = ({FIXED}", "Apply this patch?"),
            ("python train.py", "Run this command?"),
        ]:
            terminal.expect_exact(question)
            assert shown in terminal.before.rpartition("•")[2]
            terminal.sendline("y")
        terminal.expect_exact("\x1b[1mbroadcasting\x1b[0m")
        terminal.expect_exact("tokens: 400 in")
        assert FIXED in (root / "train.py").read_text()

        for line in ("/undo", "/export notes.md", "\x04"):
            enter(terminal, line)
        terminal.expect(pexpect.EOF)

    assert terminal.exitstatus == 0
    assert (root / "train.py").read_text() == TRAIN
    assert f"{SYMPTOM}\nsecond line" in (root / "notes.md").read_text()


def test_declining_ctrl_c_history_and_a_kill(root):
    sleep = Say(calls=[("watch", {"command": "python sleeper.py 600"})])
    script = [Say(calls=[FIX]), sleep, Say("Let me think", ending="hangs"), sleep, Say("Back.")]
    with ModelServer(script) as server:
        with in_terminal(root, server, "anthropic") as terminal:
            enter(terminal, "it stalls")
            terminal.expect_exact("Apply this patch?")
            terminal.sendline("not that file")
            terminal.expect_exact("Run this command?")
            terminal.sendline("y")
            terminal.expect(r"pid (\d+)\D")
            pid = int(terminal.match[1])
            terminal.sendintr()
            terminal.expect_exact("Stopped.")
            assert not psutil.pid_exists(pid)

            enter(terminal, "\x1b[A")
            terminal.expect_exact("Let me")
            terminal.sendintr()
            terminal.expect_exact("Stopped.")

            enter(terminal, "/retry")
            terminal.expect_exact("Run this command?")
            terminal.kill(9)
        resumed = chat(
            root, "--resume", "-p", "-", input="there?", server=server, provider="anthropic"
        )

    assert resumed.stdout == "Back.\n"
    assert (root / "train.py").read_text() == TRAIN
    exported = chat(root, "--export").stdout
    assert "They said: not that file" in exported and exported.count("was interrupted") == 2
    assert re.findall("## You\n\n```text\n(.*)", exported) == ["it stalls", "it stalls", "there?"]


def test_with_no_key_it_prints_the_diagnosis_and_the_ways_on(root):
    (root / "train.log").write_text(
        "step 1 loss 2\nstep 2 loss 1\nstep 3 loss nan\nstep 4 loss nan\n"
    )
    done = chat(root)
    assert done.returncode == 1
    assert "loss-non-finite" in done.stdout and "ANTHROPIC_API_KEY" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["--resume"], "none is saved"), (["--base-url", "localhost"], "must start with http")],
)
def test_bad_input_is_refused_in_one_line(root, arguments, message):
    done = chat(root, *arguments)
    assert done.returncode == 2 and message in done.stderr and done.stderr.count("\n") == 1
