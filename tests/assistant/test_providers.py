"""The real SDKs against each wire format, when things go well and when they do not."""

import json
import socket

import pytest

from support.model_server import KEY, ModelServer
from support.wire_formats import Say
from trainsleuth.assistant.chat.conversation import Conversation
from trainsleuth.assistant.chat.session import Limits
from trainsleuth.assistant.providers.choose import choose_provider
from trainsleuth.assistant.providers.messages import Request, Usage, UserMessage
from trainsleuth.errors import TrainsleuthError

PROVIDERS = ["anthropic", "openai", "local"]
every_provider = pytest.mark.parametrize("provider", PROVIDERS)
READ = ("read_file", {"path": "train.py"})
WRITE = ("apply_patch", {"path": "new.py", "old": "", "new": "x = 1\n"})
HELLO = Request("Be careful.", [], [UserMessage(text="hello")])


@every_provider
def test_parallel_calls_are_answered_and_reasoning_goes_back(open_chat, provider):
    chat = open_chat([Say("Looking.", [READ, ("list_files", {})]), Say("Line 10.")], provider)

    assert chat.send("why?") == "Line 10."

    second = json.dumps(chat.server.requests[1])
    assert "10|    loss = " in second and "sleeper.py" in second
    reasoning = {"anthropic": "signature", "openai": "encrypted_content"}
    assert f'"{reasoning.get(provider, "reasoning_content")}"' in second
    assert chat.session.usage == Usage(input=200, cached=80, output=20)


@every_provider
def test_text_arrives_in_pieces(open_chat, provider):
    pieces = []
    open_chat([Say("abcd")], provider).session.provider.reply(HELLO, pieces.append)
    assert pieces == ["ab", "cd"]


@every_provider
def test_each_request_extends_the_last_so_that_it_can_be_cached(open_chat, provider):
    chat = open_chat([Say(calls=[READ]), Say("One."), Say("Two.")], provider)
    chat.send("first")
    chat.send("second")

    turns = "input" if provider == "openai" else "messages"
    earlier, later = chat.server.requests[1:]
    assert later | {turns: later[turns][: len(earlier[turns])]} == earlier
    assert provider != "anthropic" or later["cache_control"] == {"type": "ephemeral"}


@every_provider
@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([Say("slow down", status=429)] * 3, "rate limit.*slow down"),
        ([Say("no such model", status=404)], "no such model"),
        ([Say("Half a", [WRITE], "dropped")], "dropped"),
        ([Say("Half a", [WRITE], "closed")], "dropped"),
        ([Say("Half a", [WRITE], "cut-off")], "cut off"),
        ([Say("", [WRITE], "cut-off")], "cut off"),
        ([Say("", ending="refused")], "declined"),
        ([Say("")], "empty"),
        ([Say(" \n")], "empty"),
    ],
)
def test_a_failed_reply_is_explained_and_the_chat_goes_on(
    open_chat, root, provider, steps, message
):
    chat = open_chat([*steps, Say("Back.")], provider, allow=["edit"])

    with pytest.raises(TrainsleuthError, match=message):
        chat.send("why?")

    assert not (root / "new.py").exists()
    assert chat.send("again") == "Back."


@every_provider
def test_retry_after_a_reply_that_was_cut_off(open_chat, provider):
    chat = open_chat([Say("Half a", ending="cut-off"), Say("The rest.")], provider)
    with pytest.raises(TrainsleuthError):
        chat.send("why?")
    assert chat.session.retry() == "The rest."


@every_provider
def test_the_sdk_retries_a_passing_fault(open_chat, provider):
    chat = open_chat([Say(status=429), Say(status=503), Say("Fine.")], provider)
    assert chat.send("why?") == "Fine."


@every_provider
def test_a_bad_key_is_named_and_not_repeated(monkeypatch, provider):
    with ModelServer([]) as server:
        environment, base_url = server.connect(provider)
        for name, value in environment.items():
            monkeypatch.setenv(name, value.replace(KEY, "mistyped"))
        with pytest.raises(TrainsleuthError, match=r"key was rejected: check \w+_API_KEY$"):
            choose_provider(None, base_url).reply(HELLO, print)


@every_provider
def test_bad_calls_go_back_to_the_model(open_chat, provider):
    calls = [("shell", {}), ("read_file", {"file": "train.py"}), ("read_file", "[1, 2]")]
    chat = open_chat([Say(calls=calls), Say("Sorry.")], provider)

    assert chat.send("why?") == "Sorry."

    unknown, wrong, malformed = chat.results
    assert all(result.is_error for result in chat.results)
    assert "no tool named shell" in unknown.text and "read_file" in unknown.text
    assert "path: Field required" in wrong.text
    assert "not a valid JSON object" in malformed.text


@pytest.mark.parametrize("provider", ["openai", "local"])
def test_arguments_that_are_not_json_go_back_to_the_model(open_chat, provider):
    chat = open_chat([Say(calls=[("read_file", "{path: train.py")]), Say("Sorry.")], provider)
    assert chat.send("why?") == "Sorry."
    assert "not a valid JSON object" in chat.results[0].text


def test_arguments_that_the_anthropic_sdk_cannot_parse_end_the_turn_only(open_chat):
    chat = open_chat([Say(calls=[("read_file", "{path: train.py")]), Say("Back.")], "anthropic")
    with pytest.raises(TrainsleuthError, match="tool parameter JSON"):
        chat.send("why?")
    assert chat.send("again") == "Back."


def test_a_conversation_moves_between_providers(open_chat):
    conversation = None
    for provider in [*PROVIDERS, "anthropic"]:
        chat = open_chat([Say("Hm.", [READ]), Say(provider)], provider, conversation=conversation)
        assert chat.send("go on") == provider
        chat.conversation.close()
        conversation = Conversation.resume(chat.conversation.path)
    conversation.close()


def test_limits_on_turns_and_tokens(open_chat):
    endless = open_chat(lambda _: Say(calls=[READ]), limits=Limits(turns=3))
    with pytest.raises(TrainsleuthError, match="3 turns"):
        endless.send("why?")
    costly = open_chat(lambda _: Say(calls=[READ]), limits=Limits(tokens=200))
    with pytest.raises(TrainsleuthError, match="220 tokens"):
        costly.send("why?")
    assert (len(endless.server.requests), len(costly.server.requests)) == (3, 2)


@pytest.mark.parametrize(
    ("keys", "model", "chosen"),
    [
        ([], None, "NoneType"),
        (["OPENAI"], None, "OpenAIResponses"),
        (["ANTHROPIC", "OPENAI"], None, "AnthropicMessages"),
        (["ANTHROPIC", "OPENAI"], "gpt-6-luna", "OpenAIResponses"),
        (["OPENAI"], "ft:gpt-6-luna:mine", "OpenAIResponses"),
    ],
)
def test_the_provider_follows_from_keys_and_model(monkeypatch, keys, model, chosen):
    for name in keys:
        monkeypatch.setenv(f"{name}_API_KEY", KEY)
    assert type(choose_provider(model, None)).__name__ == chosen


def test_a_model_without_its_key_is_an_error(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with pytest.raises(TrainsleuthError, match="needs ANTHROPIC_API_KEY"):
        choose_provider("claude-opus-5-6", None)


def test_a_hosted_key_never_travels_to_a_local_server(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with ModelServer([Say("Hi.")], strict=False) as server:
        choose_provider(None, f"{server.url}/v1").reply(HELLO, print)
    assert server.keys == ["none"]


def test_a_server_that_is_not_running_is_named():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{reserved.getsockname()[1]}/v1"
        with pytest.raises(TrainsleuthError, match=f"connection to {url}"):
            choose_provider(None, url)


def piece(arguments, name=None, **fields):
    return {"function": {"name": name, "arguments": arguments}, **fields}


TRAIN, SLEEPER = '{"path": "train.py"}', '{"path": "sleeper.py"}'


@pytest.mark.parametrize(
    "pieces",
    [
        [piece(TRAIN, "read_file", id="a"), piece(SLEEPER, "read_file", id="b")],
        [piece(TRAIN, "read_file"), piece(SLEEPER, "read_file")],
        [piece(TRAIN, "read_file", id="a"), piece(SLEEPER, "read_file", id="a")],
        [piece(TRAIN, "read_file", id="a", index=0), piece(SLEEPER, "read_file", id="b", index=0)],
        [piece(TRAIN[:5], "read_file"), piece(TRAIN[5:]), piece("", "read_file"), piece(SLEEPER)],
        [piece(TRAIN[:5], "read_file"), piece(TRAIN[5:], "read_file"), piece(SLEEPER, "read_file")],
        [
            piece("", "read_file", id="a"),
            piece("", "read_file", id="b"),
            piece(TRAIN, id="a"),
            piece(SLEEPER, id="b"),
        ],
    ],
)
def test_calls_without_an_index_of_their_own_stay_apart(open_chat, pieces):
    reply = open_chat([Say(pieces=pieces)]).session.provider.reply(HELLO, lambda text: None)
    assert [call.arguments for call in reply.calls] == [TRAIN, SLEEPER]
    assert len({call.id for call in reply.calls}) == 2


def test_a_thought_signature_goes_back_even_after_a_resume(open_chat):
    signed = {"google": {"thought_signature": "/sk-" + "Ab1" * 20}}
    pieces = [piece(TRAIN, "read_file", id="a", extra_content=signed)]
    first = open_chat([Say(pieces=pieces), Say("Line 10.")])
    first.send("why?")
    first.conversation.close()
    resumed = Conversation.resume(first.conversation.path)
    second = open_chat([Say("Yes.")], conversation=resumed, limits=Limits(context_tokens=11_000))
    second.send("sure?")

    for chat in (first, second):
        calls = [c for m in chat.server.requests[-1]["messages"] for c in m.get("tool_calls", [])]
        assert [call["extra_content"] for call in calls] == [signed]


def test_a_server_that_cuts_the_prompt_silently_is_noticed_and_sent_less(open_chat):
    def tokens(body):
        return len(json.dumps(body)) // 4

    def server(body):
        fits = tokens(body) <= 4096
        return Say("Whole." if fits else "Half.", prompt_tokens=min(tokens(body), 4096))

    chat = open_chat(server)
    assert chat.send("why?") == "Whole." and "Sending less" not in chat.shown.getvalue()
    assert chat.send("it is so " * 1200) == "Whole."
    assert "OLLAMA_CONTEXT_LENGTH" in chat.shown.getvalue()
