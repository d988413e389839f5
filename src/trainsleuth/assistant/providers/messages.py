"""A conversation in terms that every provider can be given."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

Stop = Literal["done", "cut-off", "refused"]

_OBJECT = TypeAdapter(dict[str, Any])


class Call(BaseModel):
    id: str
    name: str
    arguments: str
    """JSON as the model wrote it, which may be malformed."""
    extra_content: dict[str, Any] | None = Field(default=None, repr=False)
    """Gemini's `thought_signature`. Its API refuses a call that comes back without it."""

    @property
    def parsed(self) -> dict[str, Any] | None:
        """None when the arguments are not a JSON object."""
        try:
            return _OBJECT.validate_json(self.arguments.strip() or "{}")
        except ValidationError:
            return None


class Usage(BaseModel):
    input: int = 0
    cached: int = 0
    """The part of `input` that was read from the provider's cache."""
    output: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            input=self.input + other.input,
            cached=self.cached + other.cached,
            output=self.output + other.output,
        )

    @property
    def total(self) -> int:
        return self.input + self.output


class UserMessage(BaseModel):
    kind: Literal["user"] = "user"
    text: str
    typed: bool = True
    """False for what the chat adds on the user's behalf, such as the opening diagnosis."""
    facts: list[str] = []
    """What must outlast trimming."""


class Reply(BaseModel):
    kind: Literal["reply"] = "reply"
    text: str = ""
    calls: list[Call] = []
    stop: Stop = "done"
    usage: Usage = Usage()
    native: list[dict[str, Any]] = []
    """The provider's own items, reasoning included, to be passed back unchanged."""
    context: str = ""
    """A digest of the model, instructions, tools and trimming that `native` is valid for."""


class ToolResult(BaseModel):
    kind: Literal["result"] = "result"
    call_id: str
    text: str
    is_error: bool = False
    facts: list[str] = []


Message = UserMessage | Reply | ToolResult


@dataclass(frozen=True)
class Request:
    system: str
    tools: Sequence[dict[str, Any]]
    """Each has a `name`, a `description` and `parameters`."""
    messages: Sequence[Message]


class Provider(Protocol):
    model: str
    context_tokens: int
    """How long a request may grow before it is trimmed, unless the user says otherwise."""

    def reply(self, request: Request, on_text: Callable[[str], None]) -> Reply:
        """Stream one reply. Only a finished one carries calls. Raises ProviderError."""
        ...
