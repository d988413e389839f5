"""One batch of generation, gathered token by token."""

from __future__ import annotations

import statistics
from typing import Any

import torch

from .distributions import compare_sampler

_MOST_DRAWS = 256


class Draws:
    """Holds the vocabulary-sized logits of one step at a time."""

    def __init__(self, fact: dict[str, Any], eos: tuple[int, ...]) -> None:
        self.fact = fact
        self.eos = eos
        self.tokens: list[Any] = []
        self.logits: Any = None
        self.awaits_gradient = False
        self.gradients: dict[int, Any] = {}
        self._logprobs: list[Any] = []
        self._moved: list[Any] = []
        self._eos_withheld: list[Any] = []
        self._temperatures: list[float] = []

    def predicted(self, logits: Any) -> None:
        self.logits = logits.detach().to(torch.float32, copy=True)

    def sampling_from(self, probabilities: Any, by_rank: bool = False) -> None:
        """`probabilities` is None for greedy decoding."""
        del self._moved[len(self.tokens) :], self._eos_withheld[len(self.tokens) :]  # A redraw.
        if len(self._moved) >= _MOST_DRAWS:
            return
        plain = self.logits.softmax(1)
        withheld = torch.zeros_like(plain[:, 0])
        if probabilities is None:
            moved = 1 - plain.max(1).values
        else:
            probabilities = probabilities.detach().float()
            temperature, moved = compare_sampler(self.logits, probabilities, by_rank)
            self._temperatures += [temperature] if temperature else []
            eos = [token for token in self.eos if token < plain.shape[1]]
            if eos and not by_rank and not probabilities[:, eos].any():
                withheld = plain[:, eos].sum(1)
        self._moved.append(moved)
        self._eos_withheld.append(withheld)

    def drew(self, tokens: Any) -> None:
        tokens = tokens.reshape(-1, 1).clone()
        if self.logits is not None and len(self._logprobs) == len(self.tokens) < _MOST_DRAWS:
            index = tokens.clamp(0, self.logits.shape[1] - 1).to(self.logits.device).long()
            self._logprobs.append(self.logits.log_softmax(1).gather(1, index)[:, 0])
        self.tokens.append(tokens[:, 0])
        self.logits = None

    def graded(self, index: int, gradient: Any) -> None:
        if index < len(self._logprobs):
            on_token = gradient.gather(1, self.tokens[index][:, None].long())[:, 0].float()
            self.gradients[index] = on_token / self._logprobs[index].expm1().clamp(max=-1e-4)

    def finished(self) -> dict[str, Any]:
        def table(columns: list[Any]) -> Any:
            columns = columns[: len(self.tokens)]
            values = torch.stack(columns, 1).cpu().double() if columns else torch.zeros(0)
            return values.nan_to_num(-1e4, 1e4, -1e4).round(decimals=5)

        weights = None
        if self.gradients:
            nothing = torch.zeros_like(self._logprobs[0])
            weights = torch.stack(
                [self.gradients.get(i, nothing) for i in range(len(self.tokens))], 1
            )
        return {
            "weights": weights,
            "completions": torch.stack(self.tokens, 1) if self.tokens else None,
            "logprobs": table(self._logprobs),
            "moved": table(self._moved),
            "eos_withheld": table(self._eos_withheld),
            "temperature": statistics.median(self._temperatures) if self._temperatures else None,
            **self.fact,
        }
