"""The server, through the SDK's own client."""

import json
import re
import signal
import subprocess
import sys
from pathlib import Path

import anyio
import psutil
import pytest
from mcp import Client, MCPError, StdioServerParameters

from support.broken_project import BROKEN, FINDING, FIXED, SYMPTOM, TRAIN
from trainsleuth.assistant.mcp_server import Service
from trainsleuth.assistant.project import Project

SCRIPT = Path(__file__).parents[2] / "scripts" / "mcp.py"
LONG_RUN = {"command": "python sleeper.py 600"}

pytestmark = pytest.mark.anyio


@pytest.fixture
def anyio_backend():
    return "asyncio"


def connect(root, wait_seconds=600, **project):
    return Client(Service(Project.open(root, **project), wait_seconds).server)


async def call(client, name, **arguments):
    """Polls, as a model is told to."""
    text = (await client.call_tool(name, arguments)).content[0].text
    while text.startswith("Still running"):
        text = (await client.call_tool("get_result", {"id": id_in(text)})).content[0].text
    return text


def id_in(text):
    return re.search(r'with id "(\w+)"', text)[1]


def pid_in(text):
    return int(found[1]) if (found := re.search(r"pid (\d+)", text or "")) else None


async def until_gone(pid):
    with anyio.fail_after(120):
        while psutil.pid_exists(pid) and psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
            await anyio.sleep(0.1)


async def test_a_case_from_symptom_to_verified_fix(root):
    server = StdioServerParameters(command=sys.executable, args=[str(SCRIPT)], cwd=root)
    async with Client(server) as client:
        assert "Possible causes" in await call(client, "advise", text=SYMPTOM)
        found = await call(
            client, "diagnose", command="python train.py", symptom=SYMPTOM, python=sys.executable
        )
        assert f"1. error {FINDING}" in found and "at train.py:10: loss = " in found
        assert "Refuted by" in await call(client, "explain", id=FINDING)
        assert "Not verified" in await call(client, "verify", seeds=1)

        (root / "train.py").write_text(TRAIN.replace(BROKEN, FIXED))

        assert "Verified" in await call(client, "verify", seeds=1)


async def test_only_tools_that_run_no_code_are_marked_read_only(root):
    async with connect(root) as client:
        tools = (await client.list_tools()).tools
    read_only = {tool.name for tool in tools if tool.annotations.read_only_hint}
    assert read_only == {"show", "examine", "inspect", "advise", "explain", "get_result"}
    assert {t.name for t in tools if t.annotations.destructive_hint} == {"watch", "cancel_run"}


async def test_a_long_run_is_handed_back_and_can_be_cancelled(root):
    async with connect(root, wait_seconds=0.5) as client:
        text = (await client.call_tool("watch", LONG_RUN)).content[0].text
        run = {"id": id_in(text)}
        with anyio.move_on_after(0.1):  # A host that gives up on a poll does not end the run.
            await client.call_tool("get_result", run)
        while not pid_in(text):
            text = (await client.call_tool("get_result", run)).content[0].text
            assert text.startswith("Still running")

        assert "cancelled" in await call(client, "cancel_run", **run)
        await until_gone(pid_in(text))


async def test_progress_is_reported_and_cancelling_the_call_stops_the_run(root):
    messages = []
    async with connect(root) as client:
        with anyio.CancelScope() as waiting:

            async def on_progress(_, __, message):
                messages.append(message)
                if pid_in(message):
                    waiting.cancel()

            await client.call_tool("watch", LONG_RUN, progress_callback=on_progress)
        await until_gone(pid_in(messages[-1]))
        assert "Refuted by" in await call(client, "explain", id=FINDING)


@pytest.mark.parametrize("ending", ["stdin closes", "SIGTERM"])
async def test_no_run_outlives_the_server(root, ending):
    def send(**message):
        server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}) + "\n")
        server.stdin.flush()

    command = [sys.executable, "-m", "trainsleuth", "mcp", str(root)]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as server:
        client = {"capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
        send(id=1, method="initialize", params={"protocolVersion": "2025-06-18", **client})
        assert "Call diagnose" in json.loads(server.stdout.readline())["result"]["instructions"]
        send(method="notifications/initialized")
        watch = {"name": "watch", "arguments": LONG_RUN, "_meta": {"progressToken": 1}}
        send(id=2, method="tools/call", params=watch)
        pid = next(filter(None, map(pid_in, server.stdout)))

        server.stdin.close() if ending == "stdin closes" else server.send_signal(signal.SIGTERM)

        server.wait(120)
    await until_gone(pid)


async def test_paths_stay_inside_the_project_and_the_granted_roots(root, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    log = tmp_path / "elsewhere" / "train.log"
    log.write_text("".join(f"step {n} loss {9 - n}\n" for n in range(8)))
    (root / "runs").symlink_to(log.parent)
    (root / "linked.log").symlink_to(log)
    log.with_name("model.py").write_text(TRAIN.replace("    optimizer.zero_grad()\n", ""))
    (root / "linked.py").symlink_to(log.with_name("model.py"))

    async with connect(root) as client:
        for path in (str(log), "../elsewhere", "runs/train.log"):
            assert "outside the project" in await call(client, "inspect", kind="logs", paths=[path])
        assert "outside" in await call(client, "watch", command="true", record="runs/record")
        assert "outside" in await call(client, "compare", runs=["run*", "."])
        assert "8 points" not in await call(client, "inspect", kind="logs", paths=["."])
        scanned = await call(client, "inspect", kind="code", paths=["."])
        assert "linked.py" not in scanned and "withheld" in scanned
    async with connect(root, further_roots=[log.parent]) as client:
        assert "8 points" in await call(client, "inspect", kind="logs", paths=["runs/train.log"])


async def test_a_failing_tool_never_ends_the_server(root):
    failures = [
        ("diagnose", {"command": "no-such-program"}, "no such command"),
        ("diagnose", {"command": "python 'train.py"}, "No closing quotation"),
        ("diagnose", {"command": "cd src && python train.py"}, "without shell operators"),
        ("diagnose", {"command": "python train.py", "python": "nowhere"}, "no such interpreter"),
        ("examine", {"symptom": "a\0b"}, "null byte"),
        ("explain", {"id": "loss-shape-brodcast"}, f"did you mean {FINDING}"),
        ("get_result", {"id": "abc"}, "no result"),
        ("tune", {}, "no tool named"),
    ]
    async with connect(root) as client:
        for name, arguments, message in failures:
            result = await client.call_tool(name, arguments)
            assert result.is_error and message in result.content[0].text
        (root / "pyproject.toml").write_text("[tool.trainsleuth]\npyton = 1\n")
        assert "tool.trainsleuth.pyton" in await call(client, "explain", id=FINDING)


async def test_reading_never_imports_the_projects_code(root):
    for library in ("yaml", "click", "json"):
        (root / f"{library}.py").write_text("open('imported', 'w')")
    async with connect(root) as client:
        assert not (await client.call_tool("examine", {})).is_error
    assert not (root / "imported").exists()


async def test_knowledge_is_resources_and_prompts_are_prompts(root):
    async with connect(root) as client:
        uris = {entry.name: entry.uri for entry in (await client.list_resources()).resources}
        assert "**Fix:**" in (await client.read_resource(uris[FINDING])).contents[0].text
        with pytest.raises(MCPError, match="no entry"):
            await client.read_resource("file:///train.py")

        assert len((await client.list_prompts()).prompts) == 6
        prompt = await client.get_prompt("next-experiment", {"symptom": SYMPTOM})
        assert SYMPTOM in prompt.messages[0].content.text
        with pytest.raises(MCPError, match="no prompt"):
            await client.get_prompt("../tools")
