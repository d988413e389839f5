"""What every rendering does first, since people attach reports to issues."""

from typing import Any, TypeVar, cast

from pydantic import BaseModel

from trainsleuth.recorder.redaction import redact

Model = TypeVar("Model", bound=BaseModel)


def redacted(model: Model) -> Model:
    """A copy, with the secrets removed from every text in it."""
    return cast(Model, _redacted(model))


def _redacted(value: Any) -> Any:
    if isinstance(value, str):
        return redact(value)
    if isinstance(value, BaseModel):
        return value.model_copy(update={name: _redacted(field) for name, field in value})
    if isinstance(value, dict):
        return {_redacted(key): _redacted(item) for key, item in value.items()}
    if isinstance(value, list) and value and not isinstance(value[0], float):
        return [_redacted(item) for item in value]
    return value
