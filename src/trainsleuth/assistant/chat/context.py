"""Decides what the model is sent: the whole conversation, or a summary and its recent part.

A trim is saved as an entry and stays as it is until the next one. Between trims each request
extends the one before, which keeps the provider's cache warm and its reasoning items valid.
"""

import hashlib
import json
import re
import textwrap
from collections.abc import Sequence
from typing import Any

from trainsleuth.assistant.chat.conversation import Conversation, Entry, Trim
from trainsleuth.assistant.providers.messages import (
    Message,
    Reply,
    Request,
    ToolResult,
    UserMessage,
)
from trainsleuth.assistant.wording import clipped, notice

_CHARACTERS_PER_TOKEN = 3  # Code and numbers take more tokens than prose.
_SMALL_WINDOW = 6_000
"""In this many tokens, the tools' full descriptions would leave little room to talk."""
_LONGEST_MEMORY = 600
_SHORTEST_TEXT = 500


class Context:
    def __init__(
        self, conversation: Conversation, model: str, tools: list[dict[str, Any]], tokens: int
    ) -> None:
        self._conversation, self._model, self._full_tools = conversation, model, tools
        self.tokens = tokens

    @property
    def _tools(self) -> list[dict[str, Any]]:
        return (
            self._full_tools if self.tokens > _SMALL_WINDOW else list(map(_brief, self._full_tools))
        )

    @property
    def digest(self) -> str:
        """Of all that a reply's reasoning is bound to, besides the messages before it."""
        trims = [trim.keep_from for trim in self._conversation.of_kind(Trim)]
        bound = [self._model, self._conversation.system, self._tools, trims, self.tokens]
        return hashlib.sha256(json.dumps(bound).encode()).hexdigest()[:16]

    def request(self) -> Request:
        if self._size(self._messages()) > self._room:
            self._trim()
        return Request(self._conversation.system, self._tools, self._messages())

    def shrink(self) -> None:
        """The provider found the request too long, whatever was estimated."""
        size = self._size(self._messages()) + self._fixed_size
        self.tokens = min(self.tokens, size // _CHARACTERS_PER_TOKEN) * 2 // 3

    @property
    def _fixed_size(self) -> int:
        return len(self._conversation.system) + len(json.dumps(self._tools))

    @property
    def _room(self) -> int:
        return max(self.tokens * _CHARACTERS_PER_TOKEN - self._fixed_size, 4 * _SHORTEST_TEXT)

    def _last_trim(self) -> Trim | None:
        return next(reversed(list(self._conversation.of_kind(Trim))), None)

    def _messages(self) -> list[Message]:
        trim, digest = self._last_trim(), self.digest
        messages: list[Message] = [UserMessage(text=trim.summary)] if trim else []
        results_due = 1
        for entry in self._conversation.entries[trim.keep_from if trim else 0 :]:
            if isinstance(entry, Reply):
                results_due = len(entry.calls) or 1
                messages.append(_replayable(entry, digest))
            elif isinstance(entry, UserMessage | ToolResult):
                shares = results_due if isinstance(entry, ToolResult) else 1
                messages.append(_fitted(entry, max(self._room // 2 // shares, _SHORTEST_TEXT)))
        return messages

    def _trim(self) -> None:
        """Down to a third of the room, so that the next trim is far off."""
        entries, trim = self._conversation.entries, self._last_trim()
        # Never between a call and its result.
        cuts = [
            index
            for index in range((trim.keep_from if trim else 0) + 1, len(entries))
            if isinstance(entries[index], UserMessage | Reply)
        ]
        if cuts:
            fitting = (cut for cut in cuts if self._size(entries[cut:]) <= self._room // 3)
            cut = next(fitting, cuts[-1])
            summary = _summary(entries[:cut], self._room // 2)
            self._conversation.add(Trim(keep_from=cut, summary=summary))

    @staticmethod
    def _size(entries: Sequence[Entry]) -> int:
        return sum(
            max(len(entry.text) + len(str(entry.calls)), len(str(entry.native)))
            if isinstance(entry, Reply)
            else len(entry.text)
            for entry in entries
            if isinstance(entry, Message)
        )


def _brief(tool: dict[str, Any]) -> dict[str, Any]:
    """With the first sentence of its description, and its parameters by name and type alone."""
    properties = {
        name: {
            key: value for key, value in schema.items() if key in ("type", "enum", "items", "anyOf")
        }
        for name, schema in tool["parameters"].get("properties", {}).items()
    }
    return tool | {
        "description": re.split(r"(?<=\.)\s", tool["description"])[0],
        "parameters": tool["parameters"] | {"properties": properties},
    }


def _replayable(reply: Reply, digest: str) -> Reply:
    if not reply.text.strip() and not reply.calls:
        return Reply(text=notice("no_reply"))
    return reply if reply.context == digest else reply.model_copy(update={"native": []})


def _fitted(message: UserMessage | ToolResult, size: int) -> Message:
    text = clipped(message.text, size)
    if text.count("<project-data>") > text.count("</project-data>"):
        text += "\n</project-data>"
    return message.model_copy(update={"text": text})


def _summary(entries: Sequence[Entry], size: int) -> str:
    """Made from what the tools measured, so that it needs no model and invents nothing."""
    said = [e.text for e in entries if isinstance(e, UserMessage) and e.typed]
    facts = [f for e in entries if isinstance(e, UserMessage | ToolResult) for f in e.facts]
    latest_mentions = list(reversed(dict.fromkeys(reversed(facts))))
    return notice(
        "trimmed",
        said=_first_and_latest(said, size // 3),
        facts=_first_and_latest(latest_mentions, size * 2 // 3),
    )


def _first_and_latest(texts: list[str], size: int) -> list[str]:
    texts = [textwrap.shorten(text, _LONGEST_MEMORY) for text in texts]
    while len(texts) > 2 and sum(map(len, texts)) > size:
        del texts[1]
    return texts
