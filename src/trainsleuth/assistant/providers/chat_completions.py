"""Chat Completions, as llama.cpp, Ollama and vLLM serve it."""

import json
import os
import uuid
from collections.abc import Callable, Iterable
from typing import Any

import openai
from openai.types.chat import ChatCompletionChunk
from openai.types.chat.chat_completion_chunk import ChoiceDeltaToolCall

from trainsleuth.assistant.providers.failures import ProviderError, dropped_stream, explained
from trainsleuth.assistant.providers.messages import (
    Call,
    Message,
    Reply,
    Request,
    Stop,
    ToolResult,
    Usage,
    UserMessage,
)
from trainsleuth.assistant.providers.silent_cuts import CutDetector

# Not OPENAI_API_KEY, which must not travel to whichever server the user names.
KEY_VARIABLE = "TRAINSLEUTH_API_KEY"

_LONGEST_REPLY = 4_000
_STOPS: dict[str, Stop] = {"length": "cut-off", "content_filter": "refused"}
_REASONING_FIELDS = ("reasoning_content", "reasoning")


class ChatCompletions:
    context_tokens = 12_000

    def __init__(self, model: str | None, base_url: str) -> None:
        if not base_url.startswith(("http://", "https://")):
            raise ProviderError(f"{base_url}: --base-url must start with http:// or https://")
        key = os.environ.get(KEY_VARIABLE) or "none"
        self._client = openai.OpenAI(base_url=base_url, api_key=key)
        self._cuts = CutDetector()
        self.model = model or self._first_model()

    def _first_model(self) -> str:
        with explained(openai, self._client.base_url, KEY_VARIABLE):
            models = self._client.models.list().data
        if not models:
            raise ProviderError("the server lists no model: name one with --model")
        return models[0].id

    def reply(self, request: Request, on_text: Callable[[str], None]) -> Reply:
        tools: list[Any] = [{"type": "function", "function": tool} for tool in request.tools]
        with (
            explained(openai, self._client.base_url, KEY_VARIABLE),
            self._client.chat.completions.create(
                model=self.model,
                messages=_turns(request),
                tools=tools,
                max_tokens=_LONGEST_REPLY,
                stream=True,
                stream_options={"include_usage": True},
            ) as stream,
        ):
            reply = _assemble(stream, on_text)
        self._cuts.check(request, reply.usage.input)
        return reply


class _Calls:
    """Joins the pieces of streamed calls. Some servers give no index, or 0 for every call."""

    def __init__(self) -> None:
        self.all: list[Call] = []
        self._latest: dict[int | None, Call] = {}

    def add(self, piece: ChoiceDeltaToolCall) -> None:
        name = piece.function.name if piece.function else None
        call = self._latest.get(piece.index)
        if piece.index is None:
            call = next((known for known in self.all[::-1] if known.id == piece.id), call)
        if call is None or (name and call.name and _is_another(call, piece)):
            is_usable = piece.id and all(known.id != piece.id for known in self.all)
            call_id = piece.id if piece.id and is_usable else uuid.uuid4().hex[:9]
            self.all.append(call := Call(id=call_id, name="", arguments=""))
        self._latest[piece.index] = call
        call.name = name or call.name
        call.arguments += (piece.function.arguments if piece.function else None) or ""
        call.extra_content = getattr(piece, "extra_content", None) or call.extra_content


def _is_another(call: Call, piece: ChoiceDeltaToolCall) -> bool:
    """For a piece with a name, which some servers repeat in every piece of one call."""
    assert piece.function
    if piece.function.name != call.name or (piece.id and piece.id != call.id):
        return True
    is_whole = bool(call.arguments) and call.parsed is not None
    return is_whole and (bool(piece.function.arguments) or piece.index is None)


def _assemble(chunks: Iterable[ChatCompletionChunk], on_text: Callable[[str], None]) -> Reply:
    reply, finish = Reply(), None
    calls = _Calls()
    reasoning: dict[str, Any] = {}
    for chunk in chunks:
        if usage := chunk.usage:
            details = usage.prompt_tokens_details
            reply.usage = Usage(
                input=usage.prompt_tokens,
                cached=(details.cached_tokens if details else 0) or 0,
                output=usage.completion_tokens,
            )
        for choice in chunk.choices or ():
            finish = choice.finish_reason or finish
            if text := choice.delta.content or choice.delta.refusal:
                reply.text += text
                on_text(text)
            if choice.delta.refusal:
                reply.stop = "refused"
            for field in _REASONING_FIELDS:
                if thought := getattr(choice.delta, field, None):
                    reasoning[field] = reasoning.get(field, "") + thought
            if extra := getattr(choice.delta, "extra_content", None):
                reasoning["extra_content"] = extra
            for piece in choice.delta.tool_calls or ():
                calls.add(piece)
    if not finish:
        raise dropped_stream()
    reply.stop = _STOPS.get(finish, reply.stop)
    if reply.stop == "done":
        reply.calls = calls.all
        reply.native = [reasoning] if reasoning else []
    return reply


def _turns(request: Request) -> list[Any]:
    """Many chat templates refuse two turns in a row from one side, so those are joined."""
    turns = [{"role": "system", "content": request.system}]
    for turn in map(_turn, request.messages):
        if turn["role"] == turns[-1]["role"] != "tool":
            turn["content"] = f"{turns.pop()['content']}\n\n{turn['content']}"
        turns.append(turn)
    return turns


def _turn(message: Message) -> dict[str, Any]:
    if isinstance(message, UserMessage):
        return {"role": "user", "content": message.text}
    if isinstance(message, ToolResult):
        return {"role": "tool", "tool_call_id": message.call_id, "content": message.text}
    turn: dict[str, Any] = {"role": "assistant", "content": message.text}
    for reasoning in message.native:
        turn |= reasoning
    if message.calls:
        # Servers parse past arguments to fill their template, and fail on malformed ones.
        turn["tool_calls"] = [
            {
                "id": call.id,
                "type": "function",
                "function": {"name": call.name, "arguments": json.dumps(call.parsed or {})},
                **({"extra_content": call.extra_content} if call.extra_content else {}),
            }
            for call in message.calls
        ]
    return turn
