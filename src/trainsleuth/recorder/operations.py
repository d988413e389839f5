"""Brings torch's many spellings of an operation to one form: the only list of their names."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal

from .schema import Value

Kind = Literal[
    "data",  # Nothing that was traced made it.
    "parameter",
    "constant",  # Filled or counted up; no values flow into it.
    "random",
    "move",  # Rearranges, slices, joins or converts values, and computes no new ones.
    "pick",  # Takes elements of its first input at the positions that the others hold.
    "put",  # Writes into a copy of its first input.
    "stop",  # The same values, cut off from their gradient.
    "sum",  # Adds its inputs, each times its weight, and the offset.
    "product",  # Multiplies its inputs, each to its power, and the factor.
    "reduce",
    "function",  # Of each element, or along an axis as softmax is.
    "compare",
    "choose",  # By its first input, between the others or a number.
    "matmul",
    "layer",  # Computes with a parameter.
    "loss",  # One of torch's own.
    "module",  # A call whose inside was not traced.
    "other",
]


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_FIRST_OPERAND_ONLY = _words("to type_as view_as expand_as reshape_as type")
CONVERSIONS = _words(
    "to type_as type float double half bfloat16 long int short bool byte cpu cuda clone contiguous "
    "tensor as_tensor asarray from_numpy new_tensor pin_memory as_subclass requires_grad"
)
RESHAPES = _words(
    "view view_as reshape reshape_as flatten ravel unflatten squeeze unsqueeze atleast_1d "
    "atleast_2d expand expand_as broadcast_to broadcast_tensors"
)
"""These leave the elements in their order."""
KEEPING_ORDER = RESHAPES | CONVERSIONS | {"detach"}
JOINS = _words("cat stack hstack vstack dstack column_stack")
SLICES = _words("getitem narrow select")
"""These take one part of their input."""
_REORDERINGS = _words(
    "transpose swapaxes swapdims permute movedim moveaxis t T mT H mH adjoint narrow select split "
    "split_with_sizes tensor_split chunk unbind repeat tile repeat_interleave flip fliplr flipud "
    "roll rot90 pad unfold diagonal diag"
)
_MOVES = CONVERSIONS | RESHAPES | JOINS | _REORDERINGS
_PICKS = _words("getitem gather index_select take take_along_dim masked_select")
_PUTS = _words(
    "setitem copy set_data scatter scatter_add scatter_reduce index_add index_copy index_put "
    "index_fill masked_scatter fill_diagonal"
)
_CONSTANTS = _words(
    "zeros ones empty full eye arange linspace zeros_like ones_like empty_like full_like new "
    "new_zeros new_ones new_empty new_full zero fill"
)
_RANDOM = _words("rand randn randint randperm rand_like randn_like randint_like uniform")
_REDUCTIONS = _words(
    "sum mean max min prod logsumexp var std norm argmax argmin any all median count_nonzero"
)
_ALONG_AXIS = _words("softmax log_softmax cumsum cumprod normalize topk sort argsort")
_FUNCTIONS = _words(
    "exp log log2 log10 log1p expm1 abs sign tanh atanh sigmoid logsigmoid logit softplus relu "
    "leaky_relu gelu silu elu selu mish sin cos erf floor ceil round clamp maximum minimum one_hot "
    "dropout nan_to_num tril triu logical_not"
)
_COMPARISONS = _words("eq ne lt le gt ge and or xor isnan isinf isfinite isin")
_MATMULS = _words("matmul mm bmm mv dot einsum outer inner tensordot linear addmm baddbmm")
_LOSSES = _words("cross_entropy binary_cross_entropy binary_cross_entropy_with_logits kl_div")
_SAME_AS = {
    "concat": "cat",
    "concatenate": "cat",
    "subtract": "sub",
    "multiply": "mul",
    "rmul": "mul",
    "radd": "add",
    "negative": "neg",
    "divide": "div",
    "true_divide": "div",
    "truediv": "div",
    "rtruediv": "rdiv",
    "amax": "max",
    "amin": "min",
    "nansum": "sum",
    "nanmean": "mean",
    "absolute": "abs",
    "linalg_norm": "norm",
    "linalg_vector_norm": "norm",
    "float_power": "pow",
    "clip": "clamp",
    "clamp_min": "clamp",
    "clamp_max": "clamp",
    "hardtanh": "clamp",
    "special_expit": "sigmoid",
    "log_sigmoid": "logsigmoid",
    "special_logit": "logit",
    "special_softmax": "softmax",
    "special_log_softmax": "log_softmax",
    "special_logsumexp": "logsumexp",
    "invert": "logical_not",
    "bitwise_not": "logical_not",
    "greater": "gt",
    "greater_equal": "ge",
    "less": "lt",
    "less_equal": "le",
    "not_equal": "ne",
    "logical_and": "and",
    "logical_or": "or",
    "logical_xor": "xor",
    "bitwise_and": "and",
    "bitwise_or": "or",
    "rmatmul": "matmul",
}
_POWERS = {"square": 2.0, "sqrt": 0.5, "rsqrt": -0.5, "reciprocal": -1.0}


@dataclass
class Form:
    kind: Kind
    function: str
    """One name for all its spellings: "max" for `amax` too, and "cross_entropy"."""
    operands: list[int]
    """The arrays whose values flow into the result."""
    weights: list[float] = field(default_factory=list)
    """Of a sum, one for each operand; of a product, their powers."""
    number: float = 0.0
    """A sum's offset, or a product's factor."""
    axes: tuple[int, ...] | None = None
    """As given, so they may be negative. None stands for all of them."""


def function_of(name: str) -> str:
    """The usual name of an operation: "sub" for `subtract`, and "clamp" for `clip`."""
    return _SAME_AS.get(name, name)


def spellings(*functions: str) -> frozenset[str]:
    """Every name under which torch has these operations."""
    return frozenset(functions) | {name for name, same in _SAME_AS.items() if same in functions}


def form_of(
    spelling: str,
    args: list[Value],
    kwargs: dict[str, Value],
    arrays: list[int],
    has_parameter: bool = False,
) -> Form:
    """`arrays` are all those among the arguments, in order."""
    name = function_of(spelling)
    given = [*args, *(v for k, v in kwargs.items() if k in ("input", "other", "exponent"))]
    if form := _arithmetic(name, given, kwargs):
        return form
    if name in ("detach", "data"):
        return Form("stop", "detach", arrays[:1])
    if name in _MOVES or (name == "getitem" and len(arrays) == 1):
        operands = arrays[:1] if name in _FIRST_OPERAND_ONLY else arrays
        return Form("move" if operands else "data", name, operands)
    if name in ("max", "min") and len(arrays) == 2:
        return Form("function", f"{name}imum", arrays)
    if name in _REDUCTIONS or name in _ALONG_AXIS:
        kind: Kind = "reduce" if name in _REDUCTIONS else "function"
        return Form(kind, name, arrays[:1], axes=_axes(spelling, args, kwargs))
    if name == "masked_fill":
        return Form("choose", name, [*arrays[1:2], *arrays[2:], *arrays[:1]])
    if name in _CONSTANTS or name in _RANDOM or name == "grad":
        return Form(
            "constant" if name in _CONSTANTS else "random" if name in _RANDOM else "data", name, []
        )
    kinds: list[tuple[bool, Kind]] = [
        (name in _PICKS, "pick"),
        (name in _PUTS, "put"),
        (name in _FUNCTIONS, "function"),
        (name in _COMPARISONS, "compare"),
        (name == "where", "choose"),
        (name in _LOSSES or name.endswith("_loss"), "loss"),
        (name in ("normal", "multinomial", "bernoulli"), "random"),
        (has_parameter, "layer"),
        (name in _MATMULS, "matmul"),
    ]
    return Form(next((kind for fits, kind in kinds if fits), "other"), name, arrays)


def _arithmetic(name: str, given: list[Value], named: dict[str, Value]) -> Form | None:
    """`torch.add(a, b, alpha=-1)`, `-b + a` and `a - b` are all sums; `x * x` is `x ** 2`."""
    if not all(map(_is_operand, given)) or named.get("rounding_mode") or not given:
        return None
    alpha = named.get("alpha", 1)
    if name == "neg":
        return _sum([(given[0], -1)])
    if name in _POWERS:
        return _product([(given[0], _POWERS[name])])
    if len(given) < 2 or not _is_number(alpha):
        return None
    left, right = given[:2]
    if name in ("add", "sub"):
        return _sum([(left, 1), (right, alpha if name == "add" else -alpha)])
    if name == "rsub":
        return _sum([(right, 1), (left, -alpha)])
    if name == "lerp" and isinstance(share := [*given, named.get("weight")][2], (int, float)):
        return _sum([(left, 1 - share), (right, share)])
    if name == "pow" and _is_number(right):
        return _product([(left, right)])
    powers = {"mul": (1, 1), "div": (1, -1), "rdiv": (-1, 1)}.get(name)
    return _product(list(zip((left, right), powers))) if powers else None


def _sum(parts: list[tuple[Value, float]]) -> Form:
    terms = [(value["array"], float(weight)) for value, weight in parts if not _is_number(value)]
    offset = sum(value * weight for value, weight in parts if _is_number(value))
    return Form("sum", "sum", [n for n, _ in terms], [w for _, w in terms], float(offset))


def _product(parts: list[tuple[Value, float]]) -> Form | None:
    factor = 1.0
    powers: dict[int, float] = {}
    for value, power in parts:
        if not _is_number(value):
            powers[value["array"]] = powers.get(value["array"], 0.0) + power
        elif value == 0 and power < 0:
            return None
        else:
            factor *= float(value) ** power
    if list(powers.values()) == [1]:
        return Form("sum", "sum", list(powers), [factor])
    return Form("product", "product", list(powers), list(powers.values()), factor)


def _axes(name: str, args: list[Value], kwargs: dict[str, Value]) -> tuple[int, ...] | None:
    position = 2 if name in ("topk", "normalize") or "norm" in name else 1
    positional = args[position] if len(args) > position else None
    given = kwargs.get("dim", kwargs.get("axis", positional))
    axes: Any = given.get("items", []) if isinstance(given, dict) else [given]
    return tuple(axes) if axes and all(type(axis) is int for axis in axes) else None


def _is_number(value: Value) -> bool:
    return isinstance(value, (int, float))


def _is_operand(value: Value) -> bool:
    return _is_number(value) or (isinstance(value, dict) and "array" in value)
