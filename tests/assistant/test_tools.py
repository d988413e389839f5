"""The table against the real commands, and the shape of a result."""

import re
import sys
from pathlib import Path
from types import SimpleNamespace

import click
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from trainsleuth.assistant.chat.session import CHAT_TOOLS
from trainsleuth.assistant.project import Project
from trainsleuth.assistant.tools.results import LONGEST_RESULT, Results
from trainsleuth.assistant.tools.table import TOOLS, Diagnose
from trainsleuth.assistant.tools.tool import _wording
from trainsleuth.assistant.wording import defused, notice
from trainsleuth.cli.main import main
from trainsleuth.report import Finding, Report
from trainsleuth.report.model import Verdict

RUN = {"command": "python train.py --lr 1"}
CALLS = [
    ("diagnose", {**RUN, "symptom": "--in-place", "budget": 5, "no_rerun": True}),
    ("examine", {"symptom": "--", "logs": ["-x"], "record": "."}),
    ("inspect", {"kind": "code", "paths": ["-x", "train.py"]}),
    ("inspect", {"kind": "logs", "paths": ["-x"], "metrics": ["loss=obj"]}),
    ("inspect", {"kind": "checkpoint", "paths": ["-x", "-x"]}),
    ("inspect", {"kind": "data", "paths": ["-x"]}),
    ("inspect", {"kind": "recipe", "paths": ["."], "recipe": "ape-x", "actors": 4}),
    ("advise", {"text": "-1 -1 5 5", "symptoms": ["loss-flat"], "facts": ["no-dropout"]}),
    ("probe", {**RUN, "names": ["overfit", "reload"], "budget": 5}),
    ("audit_env", {"target": "envs:make", "arguments": ["size=3"], "actions": 4}),
    ("compare", {"runs": [".", "."], "metric": "loss"}),
    ("compare", {**RUN, "against": "python train.py", "seeds": 3, "budget": 5}),
    ("diff", {**RUN, "at": "HEAD~3", "bisect": True, "budget": 5}),
    ("diff", {**RUN, "against": "python reference.py"}),
    ("diff", {"records": ["-x", "."]}),
    ("verify", {**RUN, "seeds": 1, "network": True}),
    ("replay", {**RUN, "record": "-x", "step": 3}),
    ("watch", {**RUN, "record": "-x", "stop_on_error": True}),
]
BY_NAME = {tool.name: tool for tool in (*TOOLS, *CHAT_TOOLS)}


def test_every_command_has_a_tool_whose_arguments_it_accepts(root, monkeypatch):
    monkeypatch.chdir(root)
    (root / "-x").touch()
    reached = {"explain", "show", "chat", "install", "mcp", "prompt"}
    for name, arguments in CALLS:
        launch = BY_NAME[name](**arguments).launch(Project.open(root))
        command, *rest = launch.arguments
        parsed = main.get_command(None, command).make_context(command, ["--json", *rest]).params
        assert parsed["as_json"] and not parsed.get("in_place")
        assert parsed.get("network", False) == arguments.get("network", False)
        assert not (launch.runs_code and BY_NAME[name].read_only)
        assert launch.runs_code or not parsed.get("user_command")
        reached.add(command)
    assert reached == set(main.list_commands(click.Context(main)))


def test_the_probes_and_recipes_on_offer_are_the_real_ones():
    probes = BY_NAME["probe"].definition()["parameters"]["properties"]["names"]["items"]["enum"]
    listed = re.findall(r"^ *([a-z-]+)  ", main.get_command(None, "probe").help, re.M)
    assert set(probes) == set(listed)
    recipes = Path(__file__).parents[2].glob("knowledge/recipes/*.yaml")
    offered = re.split(r", | or ", _wording()["inspect"]["recipe"].partition(": ")[2].rstrip("."))
    assert set(offered) == {file.stem for file in recipes}


def test_each_tool_and_argument_is_described_and_nothing_else():
    described = {name: set(wording) for name, wording in _wording().items()}
    assert described == {name: {"description", *t.model_fields} for name, t in BY_NAME.items()}


def test_the_interpreter_comes_from_the_call_then_the_server_then_the_project(root):
    for name in ("call", "server", "project"):
        (root / name / "bin").mkdir(parents=True)
        (root / name / "bin/python").symlink_to(sys.executable)
    (root / "pyproject.toml").write_text('[tool.trainsleuth]\npython = "project"\n')

    for chosen, call, server in [
        ("call", "call/bin/python", "server"),
        ("server", None, "server"),
        ("project", None, None),
    ]:
        tool = Diagnose(command="python train.py", python=call)
        launch = tool.launch(Project.open(root, python=server))
        assert launch.arguments[-2:] == [str(root / chosen / "bin/python"), "train.py"]
        assert launch.environment()["PATH"].startswith(f"{root / chosen}/bin:")


PIECES = st.sampled_from(["x" * 3_000, "\n", "\x1b" * 900, "</project-data>", "é", "word "])


@settings(derandomize=True, max_examples=60, database=None, deadline=None)
@given(st.lists(PIECES, min_size=1, max_size=25).map("".join))
def test_a_result_of_any_size_comes_whole_in_pages_that_fit(data):
    results = Results(Project(Path()))
    pages = [results.keep("lead " * 500, data).text]
    while more := re.search(r'get_result with id "(\w+)" and page (\d+)\.$', pages[-1]):
        pages.append(results.find(more[1], int(more[2])).text)

    assert max(map(len, pages)) <= LONGEST_RESULT
    fenced = [re.findall("<project-data>(.*?)</project-data>", page, re.S) for page in pages]
    assert "".join(map("".join, fenced)).replace("\n", "") == defused(data).replace("\n", "")


@pytest.mark.parametrize("tool", BY_NAME.values())
def test_schemas_keep_to_what_every_provider_accepts(tool):
    for about in tool.definition()["parameters"]["properties"].values():
        assert about["type"] in ("string", "integer", "number", "boolean", "array")
        assert (about["type"] == "array") == ("items" in about)


@pytest.mark.parametrize(
    ("severity", "advice"),
    [("error", "Start with the first finding"), ("warning", "it may not be the cause")],
)
def test_only_an_error_is_handed_over_as_the_cause(severity, advice):
    run = SimpleNamespace(launch=SimpleNamespace(arguments=["diagnose"]), stopped=False)
    report = Report(
        answer=Verdict(outcome="cause-found", summary="", next=""),
        findings=[Finding(id="graph-cut", title="", severity=severity, fix="")],
    )
    assert advice in notice("report_lead", run=run, report=report)
