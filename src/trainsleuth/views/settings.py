"""Which values took effect, where each came from, and which nothing reads."""

import ast
import contextlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from trainsleuth.evidence.snapshot import Snapshot
from trainsleuth.evidence.snapshot.describe import described
from trainsleuth.recorder.schema import Line, Update, Value
from trainsleuth.views.moments import Moments
from trainsleuth.views.page import Page, table

_IDLE_OPTIONS = (None, False, 0)


@dataclass
class Setting:
    name: str
    value: str
    origin: str
    is_default: bool = False
    read: bool | None = None
    """None where a library reads it, or the project passes a whole group on."""


def settings(moments: Moments, whole: bool = False) -> Page:
    page = Page("settings")
    uses = _Uses(moments.sources)
    found = {s.name: s for s in (*_in_source(moments, uses), *_parsed(moments, uses))}.values()
    optimizers = list(_optimizers(moments))
    page.data = {"settings": [asdict(setting) for setting in found], "optimizers": optimizers}
    for setting in found:
        if setting.read is False:
            weight = 1 if setting.is_default else 2
            page.remark(
                weight,
                f"No line reads {setting.name} = {setting.value} ({setting.origin}).",
            )
    page.add(
        "Optimizers, as they stepped",
        (
            f"{o['name']} at {o['site']}, group {o['group']}: "
            + ", ".join(f"{k}={v}" for k, v in o["options"].items())
            for o in optimizers
        ),
    )
    shown = [s for s in found if whole or not s.is_default or s.origin.startswith("arguments")]
    rows = (
        [s.name, s.value, s.origin + ", default" * s.is_default, "never read" * (s.read is False)]
        for s in shown
    )
    page.add("Settings", table(["name", "value", "from", ""], rows))
    if left := len(found) - len(shown):
        page.more.append(f"{left} more are a library's defaults: `trainsleuth show settings --all`")
    return page.if_empty("The record holds no argument, constant or optimizer.")


class _Uses:
    """How often the project's files mention each name, other than to define it."""

    def __init__(self, sources: dict[str, list[str]]) -> None:
        self.counts: Counter[str] = Counter()
        self.passed_whole: set[str] = set()
        for lines in sources.values():
            with contextlib.suppress(SyntaxError, ValueError):
                self._count(ast.parse("\n".join(lines)))

    def is_read(self, name: str, group: str | None = None) -> bool | None:
        if self.counts[name]:
            return True
        return None if group in self.passed_whole or not self.counts else False

    def _count(self, tree: ast.AST) -> None:
        looked_into: set[ast.AST] = set()
        defined: set[ast.AST | None] = set()
        for node in ast.walk(tree):
            if isinstance(node, ast.Dict):
                defined.update(node.keys)
            elif isinstance(node, (ast.Attribute, ast.Subscript)):
                is_method = isinstance(node, ast.Attribute) and node.attr in (
                    "items",
                    "values",
                    "copy",
                )
                looked_into.update([] if is_method else [node.value])
            if (
                isinstance(node, ast.Constant)
                and isinstance(node.value, str)
                and node not in defined
            ):
                self.counts[node.value] += 1
            elif isinstance(node, (ast.Name, ast.Attribute)) and isinstance(node.ctx, ast.Load):
                self.counts[node.id if isinstance(node, ast.Name) else node.attr] += 1
            # `**config` and `vars(args)` may hand any of its entries to a library.
            is_spread = isinstance(node, ast.keyword) and node.arg is None
            if is_spread or (isinstance(node, ast.Call) and ast.unparse(node.func) == "getattr"):
                self.passed_whole.add("*")
            elif (
                isinstance(node, ast.Name)
                and isinstance(node.ctx, ast.Load)
                and node not in looked_into
            ):
                self.passed_whole.add(node.id)


def _parsed(moments: Moments, uses: _Uses) -> Iterator[Setting]:
    for config in moments.run.configs:
        for name, value in config.values.items() if config.source != "script" else ():
            is_own = config.source in ("arguments", "hydra") and "*" not in uses.passed_whole
            read = uses.is_read(name.rpartition(".")[2]) if is_own else None
            origin = config.source + f" at {config.site}" * bool(config.site)
            yield Setting(name, repr(value), origin, name in config.defaults, read)


def _in_source(moments: Moments, uses: _Uses) -> Iterator[Setting]:
    """Plain values that a module holds, and groups of them such as a loaded config file."""
    seen: set[str] = set()
    for snapshot in moments.all:
        for line in snapshot.of_kind(Line):
            # A module may have been imported before the recorder started, so reads count too.
            constants = {name: v for name, v in line.read.items() if name.isupper()}
            made = line.written if snapshot.reason == "set-up" else {}
            for name, value in (constants | made).items():
                is_loop = (
                    moments.sources.get(line.path, [""] * line.line)[line.line - 1]
                    .lstrip()
                    .startswith("for ")
                )
                is_group = (
                    isinstance(value, dict) and "entries" in value and value["type"] != "Namespace"
                )
                is_global = name in constants or (line.function == "<module>" and not is_loop)
                if (
                    name not in seen
                    and name != "return"
                    and (is_global or (is_group and _is_config(name)))
                ):
                    seen.add(name)
                    origin = f"{'read at ' * (name not in made)}{line.path}:{line.line}"
                    yield from _flattened(name, value, snapshot, origin, uses, None)


def _is_config(name: str) -> bool:
    return any(word in name.lower() for word in ("cfg", "conf", "args", "param", "setting", "opt"))


def _flattened(
    name: str, value: Value, snapshot: Snapshot, origin: str, uses: _Uses, group: str | None
) -> Iterator[Setting]:
    if (
        isinstance(value, dict)
        and value.get("entries")
        and value["length"] <= len(value["entries"])
    ):
        for key, item in value["entries"].items():
            yield from _flattened(f"{name}.{key}", item, snapshot, origin, uses, group or name)
    elif not isinstance(value, dict) or (
        "items" in value and not snapshot.arrays_in(value) and value["length"] <= 6
    ):
        is_spread = group is not None and "*" in uses.passed_whole
        read = uses.is_read(name.rpartition(".")[2], group)
        yield Setting(
            name,
            described(value, snapshot, 60),
            origin,
            read=None if is_spread and not read else read,
        )


def _optimizers(moments: Moments) -> Iterator[dict[str, Any]]:
    seen: dict[tuple[object, ...], list[dict[str, str]]] = {}
    for snapshot in moments.snapshots:
        for update in snapshot.of_kind(Update):
            site = ":".join(map(str, update.place or ()))
            for number, group in enumerate(update.groups):
                options = {
                    k: described(v, snapshot, 40)
                    for k, v in group.items()
                    if k == "lr" or v not in _IDLE_OPTIONS
                }
                seen.setdefault((update.optimizer, site, number + 1), []).append(options)
    for (name, place, group_number), history in seen.items():
        changes = {
            key: list(dict.fromkeys(h[key] for h in history if key in h)) for key in history[-1]
        }
        options = {
            key: " → ".join(v if len(v) <= 6 else [*v[:: len(v) // 5][:5], v[-1]])
            for key, v in changes.items()
        }
        yield {"name": name, "site": place, "group": group_number, "options": options}
