"""Finds the classes that look like environments, and taps their `reset` and `step`."""

from __future__ import annotations

import copy
import functools
import inspect
import sys
import threading
from collections.abc import Callable, Iterator
from types import FunctionType, MethodType
from typing import Any

from ..sites import Sites
from .protocol import Outcome


class Tap:
    """Stands in for a method. A class that is pickled by value takes the original along."""

    def __init__(self, original: Any, call: Callable[..., Any]) -> None:
        functools.update_wrapper(self, original)
        self.original, self._call = original, call

    def __get__(self, env: Any, owner: Any = None) -> Any:
        return self if env is None else MethodType(self, env)

    def __call__(self, env: Any, /, *args: Any, **kwargs: Any) -> Any:
        return self._call(self.original, env, args, kwargs)

    def __reduce__(self) -> tuple[Any, ...]:
        return copy.copy, (self.original,)


class _Nesting(threading.local):
    ends: list[Outcome] | None = None
    """Inside an outermost call: the ends of episodes that the environments in it have reported."""


class Taps:
    """Only the outermost call is reported, since that is what the agent sees."""

    def __init__(
        self,
        on_made: Callable[[Any], None],
        on_reset: Callable[[Any, Any, Any], None],
        on_inner_reset: Callable[[Any, Any], None],
        on_step: Callable[[Any, Any, Any, list[Outcome]], bool],
        on_failure: Callable[[Exception], None],
    ) -> None:
        """`on_step` is given what `step` returned, and says whether that is an environment's."""
        self._on_made, self._on_reset, self._on_step = on_made, on_reset, on_step
        self._on_inner_reset, self._on_failure = on_inner_reset, on_failure
        self._nesting = _Nesting()
        self._tapped: list[tuple[type, str, Any]] = []
        self._steps: set[Any] = set()
        self._ignored: set[type] = set()
        self._modules_seen = 0

    def tap_family(self, base: type) -> None:
        """Every subclass of a library's base class, now and later."""

        def __init_subclass__(kind: Any, /, **kwargs: Any) -> None:
            super(base, kind).__init_subclass__(**kwargs)  # type: ignore[arg-type]
            self.tap(kind)

        if "__init_subclass__" not in vars(base):
            base.__init_subclass__ = classmethod(__init_subclass__)  # type: ignore[assignment]
            self._tapped.append((base, "__init_subclass__", None))
        for kind in _family(base):
            self.tap(kind)

    def tap_project(self, sites: Sites, excluded: tuple[type, ...]) -> None:
        """Home-made classes, which announce themselves in no way, in the user's own modules."""
        modules = list(sys.modules.values())
        modules, self._modules_seen = modules[max(0, self._modules_seen - 64) :], len(modules)
        for module in (*modules, sys.modules.get("__main__")):
            names = vars(module) if inspect.ismodule(module) else {}
            file = names.get("__file__")
            if names.get("__name__") == "__main__" or (file and _is_users(file, sites)):
                for kind in list(names.values()):
                    if type(kind) is not FunctionType and issubclass(type(kind), type):
                        if not issubclass(kind, excluded) and _looks_like_environment(kind):
                            self.tap(kind)

    def tap(self, kind: type) -> None:
        calls = {"__init__": self._init, "reset": self._reset, "step": self._step}
        for owner in kind.__mro__[:-1]:
            for name, call in calls.items():
                original = vars(owner).get(name)
                is_new = isinstance(original, FunctionType) and original not in self._steps
                if is_new and (name != "__init__" or owner is kind):
                    is_plain = name == "step" and _is_importable(owner)
                    tapped = self._step_of(original) if is_plain else Tap(original, call)
                    setattr(owner, name, tapped)
                    self._tapped.append((owner, name, original))

    def _step_of(self, original: Any) -> Any:
        """A third of the cost of a `Tap`, for each wrapper that a step passes through."""
        nesting = self._nesting

        @functools.wraps(original)
        def step(env: Any, /, *args: Any, **kwargs: Any) -> Any:
            ends = nesting.ends
            if ends is None:
                return self._step(original, env, args, kwargs)
            known = len(ends)
            result = original(env, *args, **kwargs)
            if type(result) is tuple and len(result) == 5:
                if result[2] is not False or result[3] is not False:
                    _note_end(ends, known, result)
            return result

        self._steps.add(step)
        return step

    def remove(self) -> None:
        for owner, name, original in reversed(self._tapped):
            setattr(owner, name, original) if original else delattr(owner, name)
        self._tapped = []

    def _init(self, original: Any, env: Any, args: Any, kwargs: Any) -> Any:
        result = original(env, *args, **kwargs)
        self._report(env, self._on_made, env)
        return result

    def _reset(self, original: Any, env: Any, args: Any, kwargs: Any) -> Any:
        nesting = self._nesting
        if type(env) in self._ignored:
            return original(env, *args, **kwargs)
        outer, nesting.ends = nesting.ends, []
        try:
            result = original(env, *args, **kwargs)
        finally:
            nesting.ends = outer
        if outer is None:
            self._report(env, self._on_reset, env, kwargs.get("seed", args and args[0]), result)
        else:
            self._report(env, self._on_inner_reset, env, result)
        return result

    def _step(self, original: Any, env: Any, args: Any, kwargs: Any) -> Any:
        nesting = self._nesting
        ends = nesting.ends
        if ends is not None:
            known = len(ends)
            result = original(env, *args, **kwargs)
            _note_end(ends, known, result)
            return result
        if type(env) in self._ignored:
            return original(env, *args, **kwargs)
        ends = nesting.ends = []
        try:
            result = original(env, *args, **kwargs)
        finally:
            nesting.ends = None
        action = args[0] if args else next(iter(kwargs.values()), None)
        self._report(env, self._stepped, env, action, result, ends)
        return result

    def _stepped(self, env: Any, action: Any, result: Any, ends: list[Outcome]) -> None:
        if not self._on_step(env, action, result, ends):
            self._ignored.add(type(env))

    def _report(self, env: Any, handler: Callable[..., None], *args: Any) -> None:
        try:
            handler(*args)
        except (TypeError, ValueError):  # Its observations are not numbers.
            self._ignored.add(type(env))
        except Exception as error:
            self._ignored.add(type(env))
            self._on_failure(error)


def _note_end(ends: list[Outcome], known: int, result: Any) -> None:
    """Adds the end of a single environment's episode, unless one inside it has told of that."""
    if type(result) is not tuple or len(result) != 5 or (result[2] is False and result[3] is False):
        return
    flags = result[2:4]
    are_single = all(type(flag).__name__ in ("bool", "bool_") for flag in flags)
    if are_single and any(flags) and len(ends) == known:
        ends.append(Outcome(copy.copy(result[0]), *result[1:]))


def _is_importable(kind: type) -> bool:
    """Any other class may be pickled by value."""
    return kind.__module__ not in ("__main__", "__mp_main__") and "<" not in kind.__qualname__


def _family(base: type) -> Iterator[type]:
    kinds: list[type] = base.__subclasses__()
    for kind in kinds:
        yield kind
        yield from _family(kind)


def _is_users(file: Any, sites: Sites) -> bool:
    return isinstance(file, str) and "-packages" not in file and bool(sites.user_path(file))


def _looks_like_environment(kind: type) -> bool:
    step, reset = (inspect.getattr_static(kind, name, None) for name in ("step", "reset"))
    step = inspect.unwrap(step) if isinstance(step, (FunctionType, Tap)) else None
    if not isinstance(step, FunctionType) or not isinstance(reset, (FunctionType, Tap)):
        return False
    return step.__code__.co_argcount - len(step.__defaults__ or ()) == 2
