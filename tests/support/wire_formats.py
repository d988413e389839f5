"""For each provider: the requests that its service refuses, and the events that it streams."""

import hashlib
import json
import re
from dataclasses import dataclass, field


@dataclass
class Say:
    text: str = ""
    calls: list = field(default_factory=list)
    """(name, arguments). Arguments given as a string are sent as they are."""
    ending: str = "done"
    """Or cut-off, refused, dropped (the socket dies), closed (it ends early but cleanly), hangs."""
    status: int | None = None
    namespace: str | None = None
    pieces: list = field(default_factory=list)
    """Chat Completions' pieces of calls, sent as they are."""
    prompt_tokens: int = 100


class Rejected(Exception):
    pass


def require(condition, rule):
    if not condition:
        raise Rejected(rule)


def _calls(step, number):
    for index, (name, arguments) in enumerate(step.calls):
        text = arguments if isinstance(arguments, str) else json.dumps(arguments)
        yield f"call_{number}_{index}", name, text


def _halves(text):
    return [text[: len(text) // 2], text[len(text) // 2 :]]


def _check_tool(name, schema):
    require(re.fullmatch(r"[\w-]{1,64}", name), "a tool's name is malformed")
    require(schema["type"] == "object", "a tool's schema must be an object")


def _signature(body, messages):
    """A thinking block is bound to everything that came before it."""
    prefix = [body["model"], body.get("system"), body.get("tools"), messages]
    return hashlib.sha256(json.dumps(prefix, sort_keys=True).encode()).hexdigest()


def check_messages(body):
    require(body["max_tokens"] and "temperature" not in body, "wrong sampling arguments")
    for tool in body.get("tools", []):
        _check_tool(tool["name"], tool["input_schema"])
    messages, waiting = body["messages"], []
    require(messages[0]["role"] == messages[-1]["role"] == "user", "must start and end with user")
    for index, message in enumerate(messages):
        blocks = message["content"]
        require(blocks, "messages must have content")
        answered = [block.get("tool_use_id") for block in blocks[: len(waiting)]]
        require(answered == waiting, "tool_use without a tool_result straight after")
        results = [block for block in blocks if block["type"] == "tool_result"]
        require(len(results) == len(waiting), "tool_result without its tool_use")
        waiting = [block["id"] for block in blocks if block["type"] == "tool_use"]
        for block in blocks:
            if block["type"] == "text":
                require(block["text"].strip() and set(block) == {"type", "text"}, "bad text block")
            elif block["type"] == "thinking":
                require(block["signature"] == _signature(body, messages[:index]), "bad signature")
            elif block["type"] == "tool_use":
                require(isinstance(block["input"], dict), "input must be an object")
            else:
                require(block["type"] == "tool_result", "unknown block")


def messages_events(step, body, number):
    usage = {"input_tokens": 60, "cache_read_input_tokens": 40, "output_tokens": 1}
    start = {"id": f"msg_{number}", "type": "message", "role": "assistant", "content": []}
    yield {"type": "message_start", "message": start | {"model": body["model"], "usage": usage}}
    signature = {"type": "signature_delta", "signature": _signature(body, body["messages"])}
    blocks = [({"type": "thinking", "thinking": "", "signature": ""}, [signature])]
    if step.text:
        deltas = [{"type": "text_delta", "text": half} for half in _halves(step.text)]
        blocks.append(({"type": "text", "text": ""}, deltas))
    for call_id, name, text in _calls(step, number):
        deltas = [{"type": "input_json_delta", "partial_json": half} for half in _halves(text)]
        blocks.append(({"type": "tool_use", "id": call_id, "name": name, "input": {}}, deltas))
    for index, (block, deltas) in enumerate(blocks):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        for delta in deltas:
            yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    usual = "tool_use" if step.calls else "end_turn"
    reason = {"cut-off": "max_tokens", "refused": "refusal"}.get(step.ending, usual)
    yield {
        "type": "message_delta",
        "delta": {"stop_reason": reason},
        "usage": {"output_tokens": 10},
    }
    yield {"type": "message_stop"}


def check_responses(body):
    require(body["store"] is False, "the conversation would be stored at the provider")
    for tool in body.get("tools", []):
        _check_tool(tool["name"], tool["parameters"])
    items, waiting, reasoned = body["input"], set(), set()
    for item, following in zip(items, [*items[1:], {}], strict=True):
        kind = item.get("type", "message")
        if kind == "reasoning":
            require(item["encrypted_content"] == "whole", "reasoning is missing or incomplete")
            require("id" in following, "reasoning without its following item")
            reasoned.add(item["id"].split("_")[1])
        elif "id" in item:
            require(item["id"].split("_")[1] in reasoned, "an item without its reasoning")
            require(kind != "message" or item["phase"], "a message lost its phase")
        if kind == "function_call":
            waiting.add(item["call_id"])
        elif kind == "function_call_output":
            require(item["call_id"] in waiting, "output without its call")
            waiting.remove(item["call_id"])
        else:
            require(kind in ("message", "reasoning") and not waiting, "a call has no output")
    require(not waiting, "a call has no output")


def responses_events(step, body, number):
    response = {"id": f"resp_{number}", "object": "response", "model": body["model"], "output": []}
    yield {"type": "response.created", "response": response | {"status": "in_progress"}}
    reasoning = {"type": "reasoning", "id": f"rs_{number}", "summary": []}
    yield {"type": "response.output_item.added", "item": reasoning | {"encrypted_content": "wh"}}
    yield {"type": "response.output_item.done", "item": reasoning | {"encrypted_content": "whole"}}
    if step.text or step.ending == "refused":
        part = {"type": "output_text", "text": step.text, "annotations": []}
        part = {"type": "refusal", "refusal": step.text} if step.ending == "refused" else part
        message = {"type": "message", "id": f"msg_{number}", "role": "assistant", "content": []}
        yield {"type": "response.output_item.added", "item": message}
        for half in _halves(step.text):
            yield {"type": "response.output_text.delta", "delta": half}
        done = {"content": [part], "status": "completed", "phase": "final_answer"}
        yield {"type": "response.output_item.done", "item": message | done}
    for call_id, name, text in _calls(step, number):
        call = {"type": "function_call", "id": f"fc{call_id[4:]}", "call_id": call_id, "name": name}
        call |= {"namespace": step.namespace} if step.namespace else {}
        yield {"type": "response.output_item.done", "item": call | {"arguments": text}}
    response["usage"] = {
        "input_tokens": 100,
        "input_tokens_details": {"cached_tokens": 40},
        "output_tokens": 10,
        "total_tokens": 110,
    }
    if step.ending == "cut-off":
        response |= {"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}}
        yield {"type": "response.incomplete", "response": response}
    else:
        yield {"type": "response.completed", "response": response | {"status": "completed"}}


def check_completions(body):
    for tool in body.get("tools", []):
        _check_tool(tool["function"]["name"], tool["function"]["parameters"])
    waiting, previous = [], None
    for message in body["messages"]:
        role = message["role"]
        require(isinstance(message["content"], str), "content must be text")
        if role == "tool":
            require(waiting and message["tool_call_id"] == waiting.pop(0), "result without a call")
        else:
            require(not waiting, "a call has no result")
            require(role != previous, "roles must alternate")
        for call in message.get("tool_calls", []):
            waiting.append(call["id"])
            try:
                json.loads(call["function"]["arguments"])
            except ValueError as error:
                raise Rejected("failed to parse tool call arguments") from error
        previous = role
    require(not waiting, "a call has no result")


def completions_events(step, body, number):
    def chunk(delta, finish=None):
        choice = {"index": 0, "delta": delta, "finish_reason": finish}
        return {"id": str(number), "object": "chat.completion.chunk", "choices": [choice]}

    yield chunk({"role": "assistant", "content": None, "reasoning_content": "thinking it over"})
    yield from (chunk({"content": half}) for half in _halves(step.text))
    calls = list(enumerate(_calls(step, number)))
    for index, (call_id, name, _) in calls:
        yield chunk({"tool_calls": [{"index": index, "id": call_id, "function": {"name": name}}]})
    for half in (0, 1):  # The pieces of parallel calls arrive interleaved.
        for index, (_, _, text) in calls:
            piece = {"index": index, "function": {"arguments": _halves(text)[half]}}
            yield chunk({"tool_calls": [piece]})
    yield from (chunk({"tool_calls": [piece]}) for piece in step.pieces)
    usual = "tool_calls" if step.calls else "stop"
    yield chunk({}, {"cut-off": "length", "refused": "content_filter"}.get(step.ending, usual))
    usage = {"prompt_tokens": step.prompt_tokens, "completion_tokens": 10}
    yield {"choices": [], "usage": usage | {"prompt_tokens_details": {"cached_tokens": 40}}}
    yield "[DONE]"


def gemini_events(step, *_):
    """Only Gemini CLI is pointed at this one."""
    parts = [{"text": step.text}] if step.text else []
    parts += [{"functionCall": {"name": name, "args": args}} for name, args in step.calls]
    yield {"candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}]}


FORMATS = {
    "/messages": (check_messages, messages_events),
    "/responses": (check_responses, responses_events),
    "/chat/completions": (check_completions, completions_events),
    ":streamGenerateContent": (lambda _: None, gemini_events),
}
