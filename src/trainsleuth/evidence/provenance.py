"""What a run was made from: its config, package versions and commit, as left beside its logs."""

import contextlib
import json
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from trainsleuth.evidence.run import Run
from trainsleuth.evidence.run.core import Imports
from trainsleuth.recorder.redaction import is_secret_setting

Provenance = dict[str, str]

LARGEST_FILE = 1 << 20
MOST_SETTINGS = 2000
_DEEPEST = 6
_CONFIG_FILE = re.compile(r"(.*[_-])?(config|hparams|args|params|metadata)\.(json|ya?ml)")
_FOLDERS = (".", ".hydra", "files")
_REQUIREMENT = re.compile(r"^([\w.-]+)==(\S+)", re.MULTILINE)
_MLFLOW_COMMIT = "tags/mlflow.source.git.commit"


def of_folder(folder: Path) -> Provenance:
    """Reads what Hydra, Lightning, Weights & Biases and MLflow leave, and files named alike."""
    found: Provenance = {}
    for file in (file for name in _FOLDERS for file in sorted((folder / name).glob("*.*"))):
        if file.name == "requirements.txt":
            pins = _REQUIREMENT.findall(_text(file))
            found |= {f"package {name.lower()}": version for name, version in pins}
        elif _CONFIG_FILE.fullmatch(file.name):
            found |= _settings(file)
    found |= {file.name: _text(file) for file in sorted(folder.glob("params/*"))}
    if commit := _text(folder / _MLFLOW_COMMIT):
        found["commit"] = commit
    return {name: value for name, value in found.items() if not is_secret_setting(name, value)}


def of_run(run: Run, root: Path) -> Provenance:
    found = {name: str(value) for name, value in run.config.items()}
    for process in run.processes:
        found |= {"python": process.header.python, "package torch": process.header.torch}
    for imports in run.facts(Imports):
        found |= {f"package {name}": str(version) for name, version in imports.versions.items()}
    with contextlib.suppress(OSError, subprocess.SubprocessError):
        git = ["git", "-C", str(root), "rev-parse", "--short", "HEAD"]
        found["commit"] = subprocess.check_output(git, stderr=subprocess.DEVNULL, text=True).strip()
    return found


def _text(file: Path) -> str:
    if not file.is_file() or file.stat().st_size > LARGEST_FILE:
        return ""
    return file.read_text(encoding="utf-8-sig", errors="replace").strip()


def _settings(file: Path) -> Provenance:
    try:
        if file.suffix == ".json":
            content = json.loads(_text(file))
        else:  # The base loader builds only strings, lists and mappings, whatever the tags say.
            content = yaml.load(_text(file), yaml.BaseLoader)
    except (ValueError, yaml.YAMLError, RecursionError):
        return {file.name: "(unreadable)"}
    if file.name == "wandb-metadata.json" and isinstance(content, dict):
        content = {key: content.get(key) for key in ("python", "git", "cuda", "gpu")}
    pairs = zip(range(MOST_SETTINGS), _flatten(content, "", 0), strict=False)
    named = {name: value for _, (name, value) in pairs if not name.startswith("_wandb")}
    return {"commit" if name == "git.commit" else name: value for name, value in named.items()}


def _flatten(value: Any, name: str, depth: int) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict) and set(value) - {"desc"} == {"value"}:  # Weights & Biases.
        value = value["value"]
    if not isinstance(value, dict | list):
        yield name, str(value)
    elif depth == _DEEPEST or not value:
        yield name, "..." if value else ""
    else:
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _flatten(item, f"{name}.{key}" if name else str(key), depth + 1)
