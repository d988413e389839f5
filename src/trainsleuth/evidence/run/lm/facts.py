"""What the sensors in `recorder/sensors/lm` write."""

from typing import Literal, NamedTuple

from trainsleuth.evidence.run.core import Fact, Process, Site

Ids = list[list[int]]
Numbers = list[list[float]]
AdapterState = Literal["applied", "identity", "disabled"]


class Specials(NamedTuple):
    pad: int | None
    bos: int | None
    eos: tuple[int, ...]


class Names(Fact):
    kind = "lm_names"
    names: dict[int, str]
    pad_site: Site | None
    """Where the tokenizer was given its pad token."""


class Tokenized(Fact):
    kind = "lm_tokenized"
    site: Site | None
    rows: int
    cut: int
    longest: int


class TokenBatch(Fact):
    stack: list[Site]
    model: int
    """The number of its token embedding."""
    specials: Specials
    has_source: bool
    padding: Ids
    mask: Ids | None = None

    @property
    def site(self) -> Site | None:
        return self.stack[0] if self.stack else None


class Pass(TokenBatch):
    """One call that scores whole sequences. Column j of the tables predicts token first + j + 1."""

    kind = "lm_pass"
    stage: int
    """The step at which the latest optimizer was made."""
    tokens: Ids
    first: int = 0
    logprobs: Numbers | None = None
    scores_itself: bool = False
    """The model returned the log-probabilities, at a temperature of its own."""
    scores: list[float] | None = None
    targets: Ids | None = None
    weights: Numbers | None = None
    """How hard the loss raises each target or score, as a share of `scale`."""
    scale: float = 0.0
    temperature: float | None = None
    restricted: float = 0.0
    loss_site: Site | None = None
    sides: list[int] = []
    """For each row, 1 if the program names it chosen and -1 if rejected."""
    reference_lines: list[str] = []
    """The calling lines that hold a name such as `ref`."""
    penalised_in: Literal["reward", "loss"] | None = None
    """Where its log-probabilities are compared with another pass's, other than in a ratio."""
    gather_site: Site | None = None
    # The lines that set these, found by their usual names. They only say where to look.
    reference_site: Site | None = None
    length_site: Site | None = None
    labels_site: Site | None = None
    mask_site: Site | None = None
    shares_trained: bool
    fingerprint: float
    dropout: float
    model_site: Site | None
    adapters: str | None


class Rollout(TokenBatch):
    """One batch of generation."""

    kind = "lm_rollout"
    prompts: Ids
    completions: Ids
    greedy: bool
    logprobs: Numbers
    """Under the model's plain softmax."""
    moved: Numbers
    """The probability that the sampler moved, other than by its temperature."""
    eos_withheld: Numbers
    temperature: float | None
    weights: Numbers | None = None
    """Where the loss is built from the sampler's own log-probabilities."""
    draw_site: Site | None = None
    step_site: Site | None = None
    """The call that takes each new token, where that is not the call that read the prompt."""
    by_library: bool = False
    stops_at: tuple[int, ...] = ()
    stops_otherwise: bool = False
    settings: dict[str, float | None] = {}
    setting_sites: dict[str, Site | None] = {}


class Replay(Fact):
    """Rows from training or generation, scored again by a model that was evaluated at the end."""

    kind = "lm_replay"
    text: Literal["training", "generation"]
    site: Site | None
    tokens: Ids
    logprobs: Numbers


class Baseline(Fact):
    """Something computed from a round's scores was subtracted from them."""

    kind = "lm_baseline"
    site: Site | None
    baseline_site: Site | None
    scores_site: Site | None
    scores: list[float]
    advantages: list[float]
    generations: int
    """How many rollouts the round had by then."""


class Placement(Fact):
    """Each response's score was written into a row of rewards."""

    kind = "lm_placement"
    site: Site | None
    penalty_site: Site | None
    columns: list[int]
    scores: list[float]
    rewards: Numbers


class Ratio(Fact):
    """A ratio was clipped around 1. Its sizes are absolute logarithms."""

    kind = "lm_ratio"
    site: Site | None
    largest: float
    typical: float = 0.0
    counted: int = 0


class Padded(Fact):
    """Counts over one batch. "Seen" means attended to by a row's last real token."""

    kind = "lm_padding"
    site: Site | None
    model: int
    has_grad: bool
    from_library: bool
    in_generate: bool
    rows: int
    real: int
    pads: int
    pads_before_real: int
    left_padded_rows: int
    pads_kept: int | None = None
    real_kept: int | None = None
    attention_site: Site | None = None
    pads_seen: int | None = None
    real_seen: int | None = None
    neighbours: int = 0
    neighbours_seen: int = 0
    counts_columns_at: Site | None = None
    per_sequence: bool = False
    read_site: Site | None = None
    read_pads: float | None = None
    read_by_count: int = 0
    """Left-padded rows that are read where their last token would be if padded on the right."""
    recurrent_site: Site | None = None
    embedding_gradient_on_pads: float | None = None


class Adapter(Fact):
    kind = "lm_adapter"
    site: Site | None
    optimizer_site: Site | None
    tensors: int
    trainable: int
    in_optimizer: int
    learning: int
    state: AdapterState | None
    checksum: float | None = None
    """Of some of its weights."""


class AdapterUse(Fact):
    kind = "lm_adapter_use"
    site: Site | None
    adapter_site: Site | None
    state: AdapterState
    not_restored: list[str] = []


class Saved(Fact):
    kind = "lm_saved"
    site: Site | None
    is_adapter: bool
    trained: int
    written: int
    left_out: list[str]


class Merge(Fact):
    """The sizes of an adapter's effect on one input, before and after it was merged."""

    kind = "lm_merge"
    site: Site | None
    library_site: Site | None
    layer: str
    effect: float
    merged_effect: float
    error: float
    rounding: float


class FrozenTokens(Fact):
    kind = "lm_frozen_tokens"
    first: int
    site: Site | None


def token_names(process: Process) -> dict[int, str]:
    return {token: name for fact in process.facts(Names) for token, name in fact.names.items()}


def quote_tokens(process: Process, *tokens: int) -> str:
    """Tokens as the tokenizer writes them, where there is one."""
    names = process.derived(token_names)
    return " ".join(repr(names[token]) if token in names else f"id {token}" for token in tokens)
