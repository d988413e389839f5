"""What a tool is: typed arguments, and the work that they call for."""

import functools
import shlex
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from typing import Any, ClassVar, Literal

import yaml
from pydantic import BaseModel, ConfigDict

from trainsleuth.assistant.project import Project
from trainsleuth.assistant.tools.results import Answer, Results
from trainsleuth.assistant.tools.runs import Launch, Run

Permission = Literal["run", "edit", "data"]


@dataclass(frozen=True)
class Workbench:
    project: Project
    results: Results


@dataclass(frozen=True)
class Approval:
    permission: Permission
    shown: str
    """The exact command or diff."""


@dataclass(frozen=True)
class Work:
    """A call that has been checked, and has had no effect yet."""

    start: Callable[[], Answer | Run]
    approval: Approval | None = None


class Tool(BaseModel):
    """The fields are the arguments. Their descriptions are in `prompts/tools.yaml`."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    name: ClassVar[str]
    read_only: ClassVar[bool] = True
    """True only if no choice of arguments runs the user's code or changes the user's files."""
    destructive: ClassVar[bool] = False

    @abstractmethod
    def prepare(self, bench: Workbench) -> Work: ...

    @classmethod
    def definition(cls) -> dict[str, Any]:
        """In the plain subset of JSON Schema that every provider and host accepts."""
        wording, schema = _wording()[cls.name], cls.model_json_schema()
        properties = {
            name: _plain(about) | {"description": wording[name]}
            for name, about in schema["properties"].items()
        }
        required = schema.get("required", [])
        return {
            "name": cls.name,
            "description": wording["description"],
            "parameters": {"type": "object", "properties": properties, "required": required},
        }


class CommandTool(Tool):
    """A tool that is one trainsleuth command."""

    @abstractmethod
    def launch(self, project: Project) -> Launch: ...

    def prepare(self, bench: Workbench) -> Work:
        launch = self.launch(bench.project)
        elsewhere = launch.folder != bench.project.root
        shown = f"cd {shlex.quote(str(launch.folder))} && {launch}" if elsewhere else str(launch)
        approval = Approval("run", shown) if launch.runs_code else None
        return Work(lambda: bench.results.start(launch), approval)


def _plain(about: dict[str, Any]) -> dict[str, Any]:
    """An optional argument is simply one that is not required."""
    about = about.get("anyOf", [{}])[0] | about
    return {key: about[key] for key in ("type", "enum", "items") if key in about}


@functools.cache
def _wording() -> dict[str, dict[str, str]]:
    text = files("trainsleuth.prompts").joinpath("tools.yaml").read_text(encoding="utf-8")
    wording: dict[str, dict[str, str]] = yaml.safe_load(text)
    return wording
