"""Notices a server that drops part of a long request without saying so, as Ollama does."""

import re
from dataclasses import replace

from trainsleuth.assistant.providers.failures import ContextFull
from trainsleuth.assistant.providers.messages import Reply, Request

_WORD = re.compile(r"[^\W\d]+|\d{1,3}")
_SMALLEST_WINDOW = 1_000
"""A count below this is a placeholder, or leaves out what was cached."""


class CutDetector:
    """Every word takes a token at least, so a server that counts fewer has not read them all."""

    def __init__(self) -> None:
        self._earlier = Request("", (), ())
        self._earlier_tokens = 0

    def check(self, request: Request, tokens_read: int) -> None:
        if tokens_read < _SMALLEST_WINDOW:
            return
        texts, known = [message.text for message in request.messages], len(self._earlier.messages)
        least = _words([request.system, *(tool["description"] for tool in request.tools), *texts])
        if replace(request, messages=request.messages[:known]) == self._earlier:
            least = max(least, self._earlier_tokens + _words(texts[known:]))
        if tokens_read < least:
            raise ContextFull(
                f"the server read only {tokens_read:,} tokens of at least {least:,}, and dropped "
                "the rest. Give it a larger context, as with OLLAMA_CONTEXT_LENGTH=16384"
            )
        # Chat templates drop old reasoning, so a count that includes some may rightly fall.
        if not any(isinstance(message, Reply) and message.native for message in request.messages):
            self._earlier, self._earlier_tokens = request, tokens_read


def _words(texts: list[str]) -> int:
    return sum(len(_WORD.findall(text)) for text in texts)
