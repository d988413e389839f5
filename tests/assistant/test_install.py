import json
import tomllib
from importlib.metadata import version
from pathlib import Path

import pytest
from click.testing import CliRunner

from trainsleuth.assistant.install import commented_json, plan
from trainsleuth.assistant.install.hosts import HOSTS, PASSED_VARIABLES
from trainsleuth.cli.main import main

CHECKOUT = Path(__file__).parents[2]
OTHER = {"theme": "dünkel", "mcpServers": {"other": {"command": "x"}}}
CODEX = (
    '# My settings\nmodel = "gpt"  # fast\n\n[mcp_servers.other]\ncommand = "x"\n\n[tui]\na = 1\n'
)


def install(*arguments):
    return CliRunner().invoke(main, ["install", *map(str, arguments)])


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def servers_in(file):
    text = file.read_text(encoding="utf-8-sig")
    return (
        tomllib.loads(text)["mcp_servers"]
        if file.suffix == ".toml"
        else json.loads(text)["mcpServers"]
    )


@pytest.mark.parametrize("user", [False, True])
@pytest.mark.parametrize("host", HOSTS)
def test_dry_run_install_twice_and_uninstall(root, tmp_path, host, user):
    where, base = ("--user", tmp_path / "home") if user else (root, root)
    config = {
        "claude": ".claude.json" if user else ".mcp.json",
        "codex": ".codex/config.toml",
        "gemini": ".gemini/settings.json",
        "cursor": ".cursor/mcp.json",
    }[host]
    before = snapshot(tmp_path)

    assert f"would write {base / config}" in install(host, where, "--dry-run").output
    assert snapshot(tmp_path) == before

    assert install(host, where).exit_code == 0
    assert "mcp" in servers_in(base / config)["trainsleuth"]["args"]
    assert len(list(base.glob(f".{host}/skills/*/SKILL.md"))) == 4
    assert install(host, where).output == "Nothing to change.\n"

    assert install(host, where, "--uninstall").exit_code == 0
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize(
    ("host", "name", "content"),
    [
        ("claude", ".mcp.json", json.dumps(OTHER, indent=4, ensure_ascii=False)),
        ("claude", ".mcp.json", json.dumps({"theme": 1}, indent="\t") + "\n"),
        ("claude", ".mcp.json", '\ufeff{\r\n  "theme": 1\r\n}\r\n'),
        ("codex", ".codex/config.toml", CODEX),
        ("codex", ".codex/config.toml", CODEX.replace("\n", "\r\n")),
        ("codex", ".codex/config.toml", '# Mine\nmodel = "gpt"\n'),
        ("codex", ".codex/config.toml", 'mcp_servers = {other = {command = "x"}}\n'),
        ("codex", ".codex/config.toml", CODEX + '\n[mcp_servers.later]\ncommand = "y"\n'),
    ],
)
def test_the_rest_of_the_configuration_stays_whole(root, tmp_path, host, name, content):
    real, file = tmp_path / f"dotfile{Path(name).suffix}", root / name
    real.write_bytes(content.encode())
    real.chmod(0o600)
    file.parent.mkdir(exist_ok=True)
    file.symlink_to(real)

    install(host, root)
    assert "mcp" in servers_in(real)["trainsleuth"]["args"]
    assert ("other" in servers_in(real)) == ("other" in content)
    install(host, root, "--uninstall")

    assert real.read_bytes() == content.encode()
    assert file.is_symlink() and real.stat().st_mode & 0o777 == 0o600


def test_what_the_user_added_to_the_servers_entry_is_kept(root):
    entry = {"command": "old", "args": ["mcp", "--root", "/data"], "timeout": 9}
    (root / ".mcp.json").write_text(json.dumps({"mcpServers": {"trainsleuth": entry}}))
    install("claude", root)
    updated = servers_in(root / ".mcp.json")["trainsleuth"]
    assert updated["command"] != "old"
    assert (updated["args"][-3:], updated["timeout"]) == (entry["args"], 9)


@pytest.mark.parametrize(
    "content",
    [b"/* mine {}", b"[]", b'{"mcpServers": []}', "{}".encode("utf-16"), b"[" * 100_000],
    ids=range(5),
)
def test_a_configuration_that_cannot_be_read_changes_nothing(root, content):
    (root / ".mcp.json").write_bytes(content)
    before = snapshot(root)
    result = install("claude", root)
    assert result.exit_code == 2 and ".mcp.json" in result.stderr
    assert snapshot(root) == before


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "text",
    [
        '// mine\n{\n  "theme": "a//b", // dark\n  /* "x": "}", */\n  "n": 1 // last, it is\n}\n',
        '{\n\t"mcpServers": {\n\t\t// "old": {},\n\t\t"o": {"args": ["x",],},\n\t},\n}\n',
        '{\n  "mcpServers": {\n    // none yet\n  },\n  "n": 1\n}\n',
        '{"n": 1 /* one */}',
        "// nothing yet\n{}\n",
    ],
)
def test_comments_in_the_settings_outlast_install_and_uninstall(root, text, newline):
    file, before = root / ".gemini/settings.json", text.replace("\n", newline).encode()
    file.parent.mkdir()
    file.write_bytes(before)

    assert install("gemini", root).exit_code == 0
    settings = commented_json.parse(file.read_text())
    assert settings["mcpServers"].pop("trainsleuth")["args"][-1] == "mcp"
    assert settings == {"mcpServers": {}} | commented_json.parse(text)

    assert install("gemini", root, "--uninstall").exit_code == 0
    assert file.read_bytes() == before


def test_an_entry_between_comments_is_taken_out_alone():
    text = '{"s": { // a\n "t": 1, /* b */ "u": 2}}'
    edited = commented_json.without(text, ("s", "t"))
    assert commented_json.parse(edited) == {"s": {"u": 2}}
    assert "// a" in edited and "/* b */" in edited


def test_an_upgrade_replaces_its_own_files_and_keeps_the_users(root, monkeypatch):
    old = {"a/SKILL.md": b"1", "b/SKILL.md": b"1", "dropped/SKILL.md": b"1"}
    monkeypatch.setattr(plan, "_shipped_skills", lambda: old)
    install("claude", root)
    skills = root / ".claude/skills"
    (skills / "b/SKILL.md").write_text("mine")
    monkeypatch.setattr(plan, "_shipped_skills", lambda: {"a/SKILL.md": b"2", "b/SKILL.md": b"2"})

    assert f"kept {skills / 'b/SKILL.md'}" in install("claude", root).output
    assert {p.parent.name: p.read_text() for p in skills.glob("*/*")} == {"a": "2", "b": "mine"}

    install("claude", root, "--uninstall")
    assert sorted(skills.rglob("*")) == [skills / "b", skills / "b/SKILL.md"]


def test_the_manifests_agree_with_the_package():
    plugin, extension = (
        json.loads((CHECKOUT / name).read_text())
        for name in (".claude-plugin/plugin.json", "gemini-extension.json")
    )
    assert plugin["version"] == extension["version"] == version("trainsleuth")
    assert plugin["mcpServers"]["trainsleuth"]["env_vars"] == PASSED_VARIABLES
