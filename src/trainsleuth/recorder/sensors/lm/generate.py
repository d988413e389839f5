"""Records `generate` of transformers, from its arguments and its logits processors."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from typing import Any

from ...sensor import Sensor
from ...tensors import argument, is_plain
from .adapters import Adapters
from .calls import token_embedding
from .draws import Draws
from .lexicon import Lexicon, as_ids, is_tokens
from .rollouts import MOST_PROMPT_TOKENS, Rollouts
from .source import line_that_sets

# The setting behind each processor, and the attribute that holds its value.
_PROCESSORS = {
    "TopKLogitsWarper": ("top_k", "top_k"),
    "TopPLogitsWarper": ("top_p", "top_p"),
    "MinPLogitsWarper": ("min_p", "min_p"),
    "TypicalLogitsWarper": ("typical_p", "mass"),
    "TemperatureLogitsWarper": ("temperature", "temperature"),
    "MinLengthLogitsProcessor": ("min_length", "min_length"),
    "MinNewTokensLengthLogitsProcessor": ("min_new_tokens", "min_new_tokens"),
    "RepetitionPenaltyLogitsProcessor": ("repetition_penalty", "penalty"),
    "NoRepeatNGramLogitsProcessor": ("no_repeat_ngram_size", "ngram_size"),
    "NoBadWordsLogitsProcessor": ("bad_words_ids", ""),
    "SuppressTokensLogitsProcessor": ("suppress_tokens", ""),
    "ForcedEOSTokenLogitsProcessor": ("forced_eos_token_id", ""),
}


class Generate(Sensor):
    def install(self) -> None:
        self._draws: Draws | None = None
        self._ops_before = 0
        self.session.when_imported("transformers.generation.utils", self._patch)

    def _patch(self, module: Any) -> None:
        session = self.session
        session.patch(module.GenerationMixin, "generate", self._wrap_generate)
        session.before(module.LogitsProcessorList, "__call__", self._processing)
        session.after(module.LogitsProcessorList, "__call__", self._processed)
        session.after(module.GenerationMixin, "_prepare_special_tokens", self._configured)

    def _wrap_generate(self, original: Any) -> Any:
        session = self.session

        @functools.wraps(original)
        def generate(model: Any, *args: Any, **kwargs: Any) -> Any:
            rollouts = session.sensor(Rollouts)
            if not session.active or rollouts.inside_generate:
                return original(model, *args, **kwargs)
            session.notify([self._begins], model, args, kwargs)
            rollouts.inside_generate = True
            rollouts.rounds.pause(True)
            result = None
            try:
                result = original(model, *args, **kwargs)
                return result
            finally:
                rollouts.inside_generate = False
                session.notify([self._ends], model, result)
                rollouts.rounds.pause(False)

        return generate

    def _begins(self, model: Any, args: Any, kwargs: dict[str, Any]) -> None:
        session, rollouts = self.session, self.session.sensor(Rollouts)
        session.sensor(Adapters).evaluated(model)
        ids: Any = argument(args, kwargs, 0, "inputs")
        ids = kwargs.get("input_ids") if ids is None else ids
        embedding = token_embedding(model)
        if embedding is None or not is_tokens(ids) or ids.numel() > MOST_PROMPT_TOKENS:
            return
        if rollouts.admits(may_restart=True):
            mask: Any = kwargs.get("attention_mask")
            self._draws = rollouts.begin(
                ids,
                session.sensor(Lexicon).specials(model, embedding),
                model=session.inventory.module(embedding).number,
                has_source=bool(getattr(model.config, "is_encoder_decoder", False)),
                mask=(mask != 0).int() if is_plain(mask) and mask.shape == ids.shape else None,
                by_library=True,
                greedy=True,
                stops_otherwise=bool(kwargs.get("stopping_criteria")),
                settings={},
            )
            self._ops_before = len(session.tape.ops)

    def _configured(self, _: Any, model: Any, *args: Any, **kwargs: Any) -> None:
        config = argument(args, kwargs, 0, "generation_config")
        if draws := self._draws:
            draws.eos = draws.fact["stops_at"] = as_ids(config.eos_token_id)
            draws.fact["greedy"] = not config.do_sample
            draws.fact["beams"] = config.num_beams or 1
            draws.fact["stops_otherwise"] |= bool(getattr(config, "stop_strings", None))

    def _processing(self, processors: Any, *args: Any, **kwargs: Any) -> None:
        draws = self._draws
        if draws is None or draws.fact.get("beams") != 1:
            return
        if draws.logits is not None:
            draws.drew(argument(args, kwargs, 0, "input_ids")[:, -1])
        draws.predicted(argument(args, kwargs, 1, "scores"))
        for processor in () if draws.tokens else processors:
            name = type(processor).__name__
            setting, attribute = _PROCESSORS.get(name, (name, ""))
            if setting == "top_k" and processor.top_k >= draws.logits.shape[1]:
                continue
            draws.fact["settings"][setting] = getattr(processor, attribute, None)

    def _processed(self, scores: Any, *_: Any, **__: Any) -> None:
        if (draws := self._draws) and draws.logits is not None:
            draws.sampling_from(None if draws.fact["greedy"] else scores.float().softmax(1))

    def _ends(self, model: Any, result: Any) -> None:
        session, draws, self._draws = self.session, self._draws, None
        sequences: Any = result.get("sequences") if isinstance(result, Mapping) else result
        if draws is None or not is_tokens(sequences):
            return
        fact = draws.fact
        completions = sequences[:, 1 if fact["has_source"] else fact["prompts"].shape[1] :]
        if len(draws.tokens) < completions.shape[1]:
            draws.drew(completions[:, len(draws.tokens)])
        copies = len(sequences) // len(fact["prompts"])
        for name in ("prompts", "padding", "mask"):
            if fact[name] is not None:
                fact[name] = fact[name].repeat_interleave(copies, 0)
        names = (*fact["settings"], "do_sample", "eos_token_id", "padding_side")
        fact["setting_sites"] = {name: line_that_sets(name, session.sites) for name in names}
        rollouts = session.sensor(Rollouts)
        rollouts.rows[-1] = len(sequences)
        rollouts.remember(model, draws, completions)
        session.write("lm_rollout", **{**draws.finished(), "completions": completions.clone()})
        if len(session.tape.ops) > self._ops_before:  # Leave room for what is learned from it.
            session.tape.end()
