"""The form of a snapshot, which the recorder writes and `evidence.snapshot` reads.

A snapshot is a zip file. `snapshot.json` holds a `Header`, the `Array`s and the events, each as a
list of its fields in order, so a new field goes last and has a default. `values.bin` holds the
bytes that the `Piece`s point into.

A *value* is JSON: None, a bool, a number or a string as itself; `{"array": n}` for the nth array;
and `{"type": name}` for anything else, with `length`, `items`, `entries` or `text` where known,
and for a torch module its number as `module`.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, Optional, Union, get_args

SNAPSHOT_FORMAT = 1
SNAPSHOT_SUFFIX = ".snapshot"
UPDATE_SUFFIX = ".update"
"""Of a snapshot that holds one update of an agent: its operations, and an `AgentUpdate`."""
INDEX_MEMBER, VALUES_MEMBER = "snapshot.json", "values.bin"
SAMPLE_SIZE = 256
MOST_ROWS = 2048
"""Of a batch in an agent's update, the values of so many rows are kept."""

Value = Any
Place = Optional[tuple[str, int]]


def sample_stride(size: int) -> int:
    """It shares no factor with the size, so that a sample visits the columns of any shape."""
    strides = range(size // SAMPLE_SIZE | 1, 0, -2)
    return next(stride for stride in strides if math.gcd(stride, size) == 1)


class Header(NamedTuple):
    format: int
    reason: str
    """What opened it, such as "set-up", "step", "evaluation" or "new line"."""
    place: Place
    first_step: int
    last_step: int
    left_out: int
    """How many events did not fit."""
    vocabularies: dict[str, dict[str, Any]]
    """By name: `size`, `is_tokenizer`, and `words` from an id to its text."""


class Piece(NamedTuple):
    dtype: str
    shape: tuple[int, ...]
    offset: int


class Array(NamedTuple):
    """A tensor, a numpy array or a list of numbers, at one moment."""

    library: str
    dtype: str
    shape: tuple[int, ...]
    device: str
    requires_grad: bool
    parameter: str | None
    pieces: dict[str, Any]
    """`all`; or a `sample` of evenly spaced elements, a `summary` (least, greatest, mean and norm
    of the whole), a `corner` (the first rows), and along the last axis the `row_norms` of a
    gradient or the `nonzero_rows` of a batch of sequences. A layer's output in training also has
    `unit_highs`: the greatest value of evenly spaced units. An agent's update has the `first`
    elements of a long column."""
    offset: int = 0
    strides: tuple[int, ...] = ()
    """With the offset, they say which elements of a tensor a view of it shows."""
    parameter_number: int | None = None
    """As the record's facts number it."""
    units: int = 0
    """With `unit_highs`, how many there are in all."""
    memory: int | None = None
    """In an agent's update: the same for arrays that lie in the same storage."""
    is_learned: bool | None = None
    """There, whether it came from a parameter, since its making may have been left out."""


class Line(NamedTuple):
    """A statement of the project has run. A function's arguments count as written by its `def`."""

    path: str
    line: int
    function: str
    read: dict[str, Value]
    written: dict[str, Value]
    began: int
    """How many events there were when it began: the later ones happened inside it."""


class Call(NamedTuple):
    """A module's call has returned."""

    name: str
    kind: str
    depth: int
    stack: list[tuple[str, int]]
    """The project's lines that led to an outermost call, innermost first."""
    training: bool
    grad_enabled: bool
    args: list[Value]
    kwargs: dict[str, Value]
    output: Value
    began: int
    model: int
    """The number of the outermost module that it is registered in."""
    has_weights: bool
    defined_in: str = ""
    """Where the code of its `forward` lies: "project", "torch" or "library"."""
    made_at: Place = None
    batch_first: bool | None = None


class Op(NamedTuple):
    """A tensor operation. It is linked to others by the arrays that they share."""

    name: str
    place: Place
    library_place: Place
    """The line that made it, where that is in a library other than torch."""
    module: str | None
    grad_enabled: bool
    args: list[Value]
    kwargs: dict[str, Value]
    outputs: list[int]
    step: int = 0
    stack: Sequence[tuple[str, int]] = ()
    """Outside a model's layers: the project's lines that led to it, innermost first."""


class Backward(NamedTuple):
    loss: int
    place: Place


class Gradient(NamedTuple):
    of: int
    gradient: int
    through: int | None
    """The event of the one operation whose part this is, or None for the whole gradient."""


class Update(NamedTuple):
    """An optimizer's step."""

    optimizer: str
    place: Place
    groups: list[dict[str, Value]]
    weights: list[tuple[int, int | None, int]]
    """For some of its parameters: the value before, the gradient and the value after."""


class Batch(NamedTuple):
    """A DataLoader has handed out a batch."""

    dataset: str
    place: Place
    indices: list[int] | None
    batch: Value


class Generation(NamedTuple):
    """A library has generated text."""

    model: str
    place: Place
    prompts: Value
    output: Value


class Occasion(NamedTuple):
    """Something that may open a snapshot, such as "evaluation" for a call of `eval`."""

    reason: str


class EnvironmentStep(NamedTuple):
    """One step of one lane. An observation is a number, or None if the update does not hold it."""

    observation: int | None
    next_observation: int | None
    previous_observation: int | None
    later_observations: list[int]
    next_start: int | None
    """If it ended an episode, the first observation of the next."""
    environment: int
    lane: int
    position: int
    """How many steps the lane had taken before, in all its episodes."""
    t: int
    left: int
    """How many more its episode took, or -1 if that has not ended."""
    clock: int
    end: int
    action: float
    """Its first dimension."""
    reward: float
    reward_before: float
    reward_after: float


class AgentUpdate(NamedTuple):
    """When an update came, and what its rows stand for. A round has no environment step in it."""

    round: int
    in_round: int
    clock: int
    fresh_since: int
    """The steps taken for this round lie between these two clocks."""
    acts_with_graph: bool
    """Its losses are built on the calls that chose the actions."""
    began: int
    """The first array that was made since the previous backward pass."""
    optimizers: list[dict[str, Any]]
    """Each has the numbers of its `parameters`, its `steps`, `moved_at` and `maximises`."""
    observations: list[tuple[int, list[int | None]]]
    """Arrays whose rows an environment has returned, each with the observation in each row."""
    steps: list[EnvironmentStep]
    """From each of those observations, the latest step of each distinct action and outcome."""
    unique: list[int]
    """The observations from which just one step was ever taken."""
    fresh: list[EnvironmentStep]
    """Unless all are unique: this round's steps, episode by episode."""
    forced: list[int]
    """Arrays that got a gradient inside a network that was called without."""
    networks: list[dict[str, Any]]
    """In the first updates, variables that hold a module: `scope`, `name`, `shapes`, `parameters`,
    whether a calling line reads it (`is_read`), and whether any of it ran (`has_run`)."""


Event = Union[Line, Call, Op, Backward, Gradient, Update, Batch, Generation, Occasion, AgentUpdate]
EVENTS = {kind.__name__: kind for kind in get_args(Event)}
