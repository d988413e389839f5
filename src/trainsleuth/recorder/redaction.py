"""Removes keys and passwords from everything that is shown, stored or sent.

The recorder and the host both use it. Redact a text before cutting it short: half a key is no
longer recognised, and still gives much of it away.
"""

from __future__ import annotations

import functools
import json
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import Any
from urllib.parse import quote, unquote

REDACTED = "[redacted]"

_SHORTEST_SOUGHT = 6
"""A shorter secret is removed only beside its name, as its letters turn up in other text."""

# Matched against a name in lower case, with everything but letters left out.
_SECRET_NAME = re.compile(
    r"""(?: password | passwd | passphrase | pwd | secret | credentials? | authorization | cookie
      | (?:api|access|account|secret|private|license|subscription|wandb|openai|anthropic)keys?
      | (?:access|api|auth|bearer|gh|gitlab|hf|hub|huggingface|refresh|security|session|slack)token
      | (?:db|smtp|mysql|redis|proxy)pass | accesskeyid
    )$""",
    re.VERBOSE,
)
# In training code these mostly name something else, so the value decides.
_DOUBTFUL_NAME = re.compile(r"(?:token|key|auth)$")
_SPECIAL_TOKEN = re.compile(r"<.*>|\[.*\]")
_PLAIN_KEY = re.compile(r"[a-z]+\d{0,2}(?:[_./@-](?:[a-z]+\d{0,2}|\d{1,3}))*")
_RANDOM = re.compile(r"(?=.*\d)(?:[\w/+.:-]{0,40}[A-Za-z0-9]{20}|[0-9a-f]{8}-[0-9a-f-]{27})")
_NO_VALUE = {"", "none", "null", "true", "false", "str", "???"}

_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----.*?(?:-----END [A-Z ]{0,40}-----|\Z)",
    re.DOTALL,
)
_PREFIXED = {
    "sk-": r"[\w-]{20,}",
    "hf_": r"[A-Za-z0-9]{30,}",
    **{f"gh{kind}_": r"[A-Za-z0-9]{30,}" for kind in "pousr"},
    "github_pat_": r"\w{30,}",
    "glpat-": r"[\w-]{20,}",
    "gsk_": r"[A-Za-z0-9]{30,}",
    "xox": r"[abprs]-[\w-]{10,}",
    "wandb_v1_": r"\w{30,}",
    "dapi": r"[0-9a-f]{32}",
    "AIza": r"[\w-]{35}",
    "ya29.": r"[\w.-]{30,}",
    "AKIA": r"[A-Z0-9]{16}",
    "ASIA": r"[A-Z0-9]{16}",
    "eyJ": r"[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}",
    "hooks.slack.com/": r"[\w/]{20,}",
    "discord.com/api/webhooks/": r"[\w/-]{20,}",
}
_URL_PASSWORD = re.compile(
    r"""://(?:[^\s/:"']{0,64}:(?!\d+/)([^\s/]{1,200}|[^\s@"',]{1,200})|([\w-]{20,200}))@"""
)
_SCHEME_AND_KEY = re.compile(r"(?:[Bb]earer|Basic|login) (?=[\w/+=.-]{0,200}\d)([\w/+=.-]{20,})")
_NAME_ENDINGS = ("key", "token", "pass", "pwd", "secret", "credential", "auth", "cookie", "sig")
_NAME_ENDING = re.compile("|".join(_NAME_ENDINGS))
_NAME_START = re.compile(r"[?&]?[\w.-]*\Z")
_REST_AND_VALUE = re.compile(
    r"""(?P<rest>[\w-]{0,12})
    (?P<link>(?:\\?["'])?\]?(?::[ ]str)?[ \t]{0,8}[:=](?!=)[ \t]{0,8} | ["'],[ ]?(?=["']) | [ ])
    (?: b?(?P<quote>\\?["'])(?P<quoted>[^\n]{0,4000}?)(?P=quote)
      | ["']?(?:(?:Bearer|Basic|[Tt]oken)[ ])?(?P<bare>[^\s"'`&,;)}\\]{1,4000}) )""",
    re.VERBOSE,
)
_EXPRESSION = re.compile(r"[\[{$<*-]|[\w.]+[(\[]|[A-Za-z_]+(?:\.[A-Za-z_]+)+$")
_VARIABLE = re.compile(r"[A-Za-z_]+")
_SIGNS = (*_NAME_ENDINGS, "://", "bearer ", "basic ", "login ", *map(str.lower, _PREFIXED))
_TO_LOWER = str.maketrans("ABCDEFGHIJKLMNOPQRSTUVWXYZ", "abcdefghijklmnopqrstuvwxyz")


def redact(text: str) -> str:
    """Line numbers stay as they were."""
    if len(text) < _SHORTEST_SOUGHT:
        return text
    return _without(text, _process_secrets())


def redact_data(value: Any, name: str = "") -> Any:
    """For the strings in nested lists and dictionaries, where a key names its value."""
    if isinstance(value, str):
        return REDACTED if _is_named_secret(name, value) else redact(value)
    if isinstance(value, dict):
        return {redact_data(key): redact_data(item, str(key)) for key, item in value.items()}
    if isinstance(value, list):
        return [item if type(item) in (int, float) else redact_data(item, name) for item in value]
    return value


def redact_json(line: str) -> str:
    """Stays valid JSON. Most lines of a record show no sign of a secret, and are not parsed."""
    lower = line.lower()
    if any(sign in lower for sign in _SIGNS) or any(s in line for s in _process_secrets()):
        return json.dumps(redact_data(json.loads(line)))
    return line


def redact_command(command: Sequence[str]) -> list[str]:
    return [
        REDACTED if _is_option_secret(before, word) else redact(_without_assigned_secret(word))
        for before, word in zip(("", *command), command)
    ]


@functools.lru_cache(maxsize=4096)
def is_secret_name(name: str) -> bool:
    """True for `db_password` and `hf_token`; false for `token`, `pad_token` and `key`."""
    return bool(_SECRET_NAME.search(_letters(name)))


def is_secret_setting(name: str, value: str) -> bool:
    """For an option or an environment variable, where `token` and `key` more often mean one."""
    if value.lower() in _NO_VALUE or _SPECIAL_TOKEN.fullmatch(value) or _is_path(value):
        return False
    if is_secret_name(name):
        return True
    is_plain = len(value) < 8 or (name.lower().endswith("key") and _PLAIN_KEY.fullmatch(value))
    return not is_plain and bool(_DOUBTFUL_NAME.search(_letters(name)))


def _letters(name: str) -> str:
    return re.sub("[^a-z]", "", name.lower())


def _is_path(value: str) -> bool:
    return value.startswith("/") and os.path.exists(value)


def _is_named_secret(name: str, value: str) -> bool:
    if is_secret_name(name):
        return is_secret_setting(name, value)
    return bool(len(value) >= 20 and _DOUBTFUL_NAME.search(name.lower()) and _RANDOM.match(value))


def _is_option_secret(option: str, word: str) -> bool:
    takes_it = option.startswith("-") and "=" not in option and not word.startswith("-")
    return takes_it and is_secret_setting(option, word)


def _without_assigned_secret(word: str) -> str:
    name, _, value = word.partition("=")
    return f"{name}={REDACTED}" if " " not in name and is_secret_setting(name, value) else word


def _without(text: str, secrets: Iterable[str]) -> str:
    if "PRIVATE KEY" in text:
        text = _PRIVATE_KEY.sub(lambda key: REDACTED + "\n" * key[0].count("\n"), text)
    for secret in secrets:
        if secret in text:
            # A password such as "train" must not eat into "training".
            edge = r"(?<![A-Za-z\[]){}(?![A-Za-z])" if secret.isalpha() else "{}"
            text = re.sub(edge.format(re.escape(secret)), REDACTED, text)
    parts, done = [], 0
    for start, end in sorted(_secret_spans(text)):
        if start >= done:
            parts += [text[done:start], REDACTED]
        done = max(done, end)
    cleaned = "".join(parts) + text[done:]
    # One secret can hide the shape of the next.
    return cleaned if cleaned == text else _without(cleaned, ())


def _secret_spans(text: str) -> Iterator[tuple[int, int]]:
    for prefix, rest in _PREFIXED.items():
        if prefix in text:
            for key in re.finditer(re.escape(prefix) + rest, text):
                if not text[key.start() - 1 : key.start()].isalnum():
                    yield key.span()
    for pattern in (_URL_PASSWORD, _SCHEME_AND_KEY):
        for found in pattern.finditer(text):
            yield found.span(found.lastindex or 0)
    # `lower` would shift the positions, since it makes two letters of some.
    for ending in _NAME_ENDING.finditer(text.translate(_TO_LOWER)):
        found_value = _REST_AND_VALUE.match(text, ending.end())
        start = found_value and _NAME_START.search(text, max(0, ending.end() - 60), ending.end())
        if found_value and start and _is_secret_in_text(start[0], found_value):
            yield found_value.span("quoted" if found_value["quote"] else "bare")


def _is_secret_in_text(name: str, found: re.Match[str]) -> bool:
    """Tells `password=hunter2` from `password=args.password` and from "the password was wrong"."""
    name, link, value = name + found["rest"], found["link"], found["quoted"] or found["bare"]
    if not value or value[0] in "${" or REDACTED in value:
        return False
    if name.startswith("--"):
        return not value.startswith("-") and is_secret_setting(name, value)
    if name[0] in "?&" and link == "=":
        return name.lower().endswith(("sig", "signature")) or is_secret_setting(name, value)
    if link == " " or "," in link:
        return is_secret_name(name) and bool(_RANDOM.match(value))
    if not found["quote"]:
        if _EXPRESSION.match(value) or len(value) < 4:
            return False
        if _VARIABLE.fullmatch(value) and (" =" in link or _NAME_ENDING.search(value.lower())):
            return False
    return _is_named_secret(name, value)


_seen: tuple[Any, list[str], tuple[str, ...]] = (None, [], ())


def _process_secrets() -> tuple[str, ...]:
    """Those in the environment and the command line, which may be printed with no name beside."""
    global _seen
    # Reading `os.environ` decodes every variable, which takes far longer than redacting a line.
    environment = getattr(os.environ, "_data", os.environ)
    arguments = getattr(sys, "argv", [])
    if _seen[:2] != (environment, arguments):
        spellings = {
            spelling
            for secret in _secrets_given(list(map(str, arguments)))
            for line in secret.encode(errors="replace").decode().splitlines()
            for spelling in (line, json.dumps(line)[1:-1], quote(line, safe=""), unquote(line))
            if len(line) >= _SHORTEST_SOUGHT and not line.startswith("-----")
        }
        _seen = (dict(environment), list(arguments), tuple(sorted(spellings, key=len)[::-1]))
    return _seen[2]


def _secrets_given(arguments: list[str]) -> Iterator[str]:
    settings = [*os.environ.items(), *(word.partition("=")[::2] for word in arguments)]
    yield from (value.strip() for name, value in settings if is_secret_setting(name, value.strip()))
    yield from (
        word for name, word in zip(arguments, arguments[1:]) if _is_option_secret(name, word)
    )
    for text in (*os.environ.values(), *arguments):
        yield from (text[start:end] for start, end in _secret_spans(text))
