"""Adds the server to a host's configuration, or takes it out, and leaves the rest as it is."""

import re
from collections.abc import MutableMapping
from typing import Any

import tomlkit

from trainsleuth.assistant.install import commented_json
from trainsleuth.assistant.install.hosts import Target, launcher
from trainsleuth.errors import TrainsleuthError

SERVER = "trainsleuth"
_BOM = "\ufeff"


def with_server(target: Target) -> bytes:
    """Settings and arguments that the user added to the server's entry are kept."""
    text, document = _read(target)
    servers = document.get(target.servers_key, {})
    entry = servers.get(SERVER, {})
    earlier = list(entry.get("args", []))
    arguments = earlier[earlier.index("mcp") + 1 :] if "mcp" in earlier else target.arguments
    command, *start = launcher()
    wanted = {"command": command, "args": [*start, "mcp", *arguments]}
    wanted |= {key: value for key, value in target.settings.items() if key not in entry}
    changed = {key: value for key, value in wanted.items() if entry.get(key) != value}
    if not changed:
        return text.encode()
    if target.config.suffix != ".toml":
        edited = text.removeprefix(_BOM)
        for key, value in changed.items():
            edited = commented_json.with_value(edited, (target.servers_key, SERVER, key), value)
        return _encoded(edited, like=text)
    if SERVER in servers:
        entry.update(changed)
    elif target.servers_key in document:
        servers[SERVER] = wanted
    else:
        document[target.servers_key] = {SERVER: wanted}
    return _encoded(_toml(document), like=text)


def without_server(target: Target) -> bytes | None:
    """None when nothing is left in the file."""
    text, document = _read(target)
    servers = document.get(target.servers_key, {})
    if SERVER not in servers:
        return text.encode() if target.config.exists() else None
    if target.config.suffix == ".toml":
        del servers[SERVER]
        if not servers:
            document.pop(target.servers_key, None)
        edited = _toml(document)
    else:
        edited = commented_json.without(text.removeprefix(_BOM), (target.servers_key, SERVER))
    content = _encoded(edited, like=text)
    return None if content.strip() in (b"", b"{}") and not target.config.is_symlink() else content


def _read(target: Target) -> tuple[str, Any]:
    path = target.config
    try:
        text = path.read_bytes().decode() if path.exists() else ""
        body = text.removeprefix(_BOM)
        document = tomlkit.parse(body) if path.suffix == ".toml" else commented_json.parse(body)
    except (ValueError, RecursionError, tomlkit.exceptions.TOMLKitError) as error:
        raise TrainsleuthError(
            f"{path} cannot be rewritten safely, so nothing was changed: {error}. Mend it (it"
            " must be UTF-8), or add the server `trainsleuth mcp` by hand"
        ) from error
    table = document
    for key in (target.servers_key, SERVER):
        table = table.get(key, {}) if isinstance(table, MutableMapping) else None
    if not isinstance(table, MutableMapping) or not isinstance(table.get("args", []), list):
        raise TrainsleuthError(f"{path}: {target.servers_key} is not a table of servers")
    return text, document


def _toml(document: Any) -> str:
    return tomlkit.dumps(document).rstrip("\r\n") + "\n"


def _encoded(text: str, like: str) -> bytes:
    if "\r\n" in like:
        text = re.sub(r"\r?\n", "\r\n", text)
    return (_BOM * like.startswith(_BOM) + text).encode(errors="backslashreplace")
