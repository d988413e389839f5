"""Spells a program's tensor operations, slices and losses otherwise, and leaves what it computes.

Types are not known here, so each rewrite is a lambda, written in place, that falls back on the
old spelling for anything but a tensor.
"""

import ast

_TORCH = "torch_"
_FLOAT = "(torch_.is_tensor({0}) and {0}.is_floating_point())"
_X, _Y = _FLOAT.format("x"), _FLOAT.format("y")
_NUMBER = "type(y) in (int, float) and y"

OPERATORS = {
    ast.Sub: f"lambda x, y: torch_.add(x, y, alpha=-1) if {_X} and {_Y} else x - y",
    ast.Add: f"lambda x, y: torch_.sub(x, y, alpha=-1) if {_X} and {_Y} else x + y",
    ast.Mult: f"lambda x, y: torch_.multiply(y, x) if {_X} and {_Y} else x * y",
    ast.Div: f"lambda x, y: x * (1 / y) if {_X} and {_NUMBER} else x / y",
    ast.Pow: f"lambda x, y: x * x if {_X} and {_NUMBER} == 2 else x ** y",
}
_RESHAPE = "x.reshape(-1).reshape(*a, **k)"
_AXIS = "[*a, k.get('dim')][0]"
FUNCTIONS = {
    # By name: the new spelling of `x.name(*a, **k)` or `torch.name(x, *a, **k)`, and when it holds.
    "view": (_RESHAPE, "not isinstance(a[0], torch_.dtype)"),
    "reshape": (_RESHAPE, "True"),
    "transpose": ("torch_.swapaxes(x, *a)", "not k"),
    "argmax": ("x.max(*a, **k).indices", f"{_AXIS} is not None and x.dtype != torch_.bool"),
    "mean": ("x.sum() / x.numel()", "not (a or k)"),
    "square": ("x * x", "True"),
    "pow": ("x * x", "a == (2,)"),
    "detach": ("x.data", "True"),
    "relu": ("x.clamp(min=0)", "not (a or k)"),
    "sigmoid": ("0.5 + 0.5 * (x / 2).tanh()", "True"),
    "softmax": (
        f"(lambda e, d: e / e.sum(d, keepdim=True))"
        f"((x - x.detach().amax({_AXIS}, keepdim=True)).exp(), {_AXIS})",
        f"len(a) + len(k) == 1 and {_AXIS} is not None",
    ),
    "log_softmax": (
        f"x - x.logsumexp({_AXIS}, keepdim=True)",
        f"len(a) + len(k) == 1 and {_AXIS} is not None",
    ),
}
_BY_CLASS = (
    "lambda x, y, ignore_index=-100, reduction='mean': (lambda graded, each: "
    "(each * graded).sum() / (graded.sum() if reduction == 'mean' else 1))(y != ignore_index, "
    "{} - x.gather(1, y.masked_fill(y == ignore_index, 0).unsqueeze(1)).squeeze(1))"
)
LOSSES = {
    ("mse_loss", "MSELoss"): "lambda x, y: (x - y).square().mean()",
    ("l1_loss", "L1Loss"): "lambda x, y: (y - x).abs().mean()",
    ("smooth_l1_loss", "SmoothL1Loss"): (
        "lambda x, y: (lambda e: torch_.where(e < 1, e * e / 2, e - 0.5).mean())((x - y).abs())"
    ),
    ("binary_cross_entropy_with_logits", "BCEWithLogitsLoss"): (
        "lambda x, y: (torch_.nn.functional.softplus(x) - x * y).mean()"
    ),
    ("cross_entropy", "CrossEntropyLoss"): _BY_CLASS.format("x.logsumexp(1)"),
    ("nll_loss", "NLLLoss"): _BY_CLASS.format("0"),
}
_LAST = "lambda x, d, old: x.select(d, x.shape[d] - 1) if torch_.is_tensor(x) else old(x)"
_NARROWED = (
    "lambda x, d, s: (lambda start, stop, _: x.narrow(d, start, max(0, stop - start)))"
    "(*s.indices(x.shape[d])) if torch_.is_tensor(x) else x[(slice(None),) * d + (s,) if d else s]"
)
_MODULES = ("torch", "F", "nn", "functional")


def respelt(source: str) -> tuple[str, set[int]]:
    """The new source, and the lines of the old one that changed."""
    tree, rewriter = ast.parse(source), _Rewriter()
    if "torch" not in source:
        return source, set()
    rewriter.visit(tree)
    # After the docstring, and after any `from __future__` import.
    first = max(
        [bool(ast.get_docstring(tree))]
        + [n for n, s in enumerate(tree.body, 1) if getattr(s, "module", "") == "__future__"]
    )
    tree.body.insert(first, ast.Import([ast.alias("torch", _TORCH)]))
    return ast.unparse(ast.fix_missing_locations(tree)) + "\n", rewriter.lines


class _Rewriter(ast.NodeTransformer):
    def __init__(self) -> None:
        self.lines: set[int] = set()

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        is_plain = isinstance(node.left, (ast.Constant, ast.List, ast.Tuple, ast.JoinedStr))
        if type(node.op) not in OPERATORS or is_plain:
            return node
        return self._call(node, OPERATORS[type(node.op)], [node.left, node.right])

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        self.generic_visit(node)
        *before, last = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        if not isinstance(node.ctx, ast.Load) or any(ast.unparse(part) != ":" for part in before):
            return node
        axis = ast.Constant(len(before))
        if before and ast.unparse(last) == "-1":
            old = _expression(f"lambda x: x[{':, ' * len(before)}-1]")
            return self._call(node, _LAST, [node.value, axis, old])
        if isinstance(last, ast.Slice) and not last.step and (last.lower or last.upper):
            ends = [end or ast.Constant(None) for end in (last.lower, last.upper)]
            part = ast.Call(ast.Name("slice", ast.Load()), ends, [])
            return self._call(node, _NARROWED, [node.value, axis, part])
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.func, ast.Attribute):
            return node
        name, owner = node.func.attr, node.func.value
        is_function = ast.unparse(owner).rpartition(".")[2] in _MODULES
        if is_function and (loss := self._loss(node, name)):
            return loss
        if name not in FUNCTIONS or (is_function and not node.args):
            return node
        new, holds = FUNCTIONS[name]
        old = f"{ast.unparse(node.func)}(x, *a, **k)" if is_function else f"x.{name}(*a, **k)"
        text = f"lambda x, /, *a, **k: {new} if torch_.is_tensor(x) and {holds} else {old}"
        return self._call(node, text, [owner] * (not is_function) + node.args, node.keywords)

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        return node  # Before Python 3.12, an f-string has no room for more quotes.

    def _loss(self, node: ast.Call, name: str) -> ast.AST | None:
        names, text = next(((n, text) for n, text in LOSSES.items() if name in n), ((), ""))
        options = {keyword.arg: ast.unparse(keyword.value) for keyword in node.keywords}
        is_known = all(f"{key}=" in text for key in options) and "'none'" not in options.values()
        if not (names and is_known):
            return None
        if name == names[0]:
            return self._call(node, text, node.args, node.keywords) if len(node.args) == 2 else None
        made = f"lambda **k: lambda x, y: ({text})(x, y, **k)"
        return None if node.args else self._call(node, made, [], node.keywords)

    def _call(
        self, old: ast.expr, text: str, args: list[ast.expr], named: list[ast.keyword] | None = None
    ) -> ast.Call:
        self.lines.add(old.lineno)
        return ast.copy_location(ast.Call(_expression(text), args, named or []), old)


def _expression(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body
