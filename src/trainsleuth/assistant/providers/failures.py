"""What went wrong at the provider, in one line. The SDKs have already retried."""

import contextlib
import json
import re
from collections.abc import Iterator
from types import ModuleType

from trainsleuth.errors import TrainsleuthError
from trainsleuth.recorder.redaction import redact

_TOO_LONG = re.compile(r"context[ _](length|size|window)|prompt is too long", re.IGNORECASE)
_LONGEST_DETAIL = 300


class ProviderError(TrainsleuthError):
    """No reply came. The conversation is as it was before the request."""


class ContextFull(ProviderError):
    """The request is longer than the model can read."""


def dropped_stream() -> ProviderError:
    return ProviderError("the connection dropped before the reply was complete")


def failed(detail: str) -> ProviderError:
    detail = " ".join(redact(detail).split())[:_LONGEST_DETAIL]
    if _TOO_LONG.search(detail):
        return ContextFull(f"the conversation does not fit the model's context: {detail}")
    return ProviderError(f"the provider reported an error: {detail}")


@contextlib.contextmanager
def explained(sdk: ModuleType, address: object, key_variable: str) -> Iterator[None]:
    """Both SDKs give their exceptions the same names."""
    try:
        yield
    except sdk.AuthenticationError as error:
        raise ProviderError(f"the key was rejected: check {key_variable}") from error
    except sdk.RateLimitError as error:
        detail = failed(_message(error.body) or error.message)
        raise ProviderError(f"rate limit or quota reached, even after retries; {detail}") from error
    except sdk.APIConnectionError as error:
        problem = redact(f"the connection to {address} failed or dropped: {error.__cause__}")
        raise ProviderError(problem) from error
    except sdk.APIError as error:
        raise failed(_message(error.body) or error.message) from error
    except json.JSONDecodeError as error:
        raise failed("its stream is not valid JSON") from error


def _message(body: object) -> str | None:
    if isinstance(body, dict):
        return _message(body.get("error") or body.get("message"))
    return body if isinstance(body, str) else None
