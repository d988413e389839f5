"""Follows the project's statements with `sys.settrace`, for a bounded number of events."""

from __future__ import annotations

import importlib._bootstrap
import inspect
import linecache
import sys
from collections.abc import Callable
from threading import get_ident
from types import CodeType, FrameType
from typing import Any

from ..recording import Recording
from ..sites import drop_variables, may_share_its_variables
from .statements import SourceFile, Statement

_gettrace = sys.gettrace
# A library that makes so many calls without reaching the project is left alone until it returns.
_IDLE_CALLS = 20_000
# After that has happened so often in a row, the loop is taken to be all a library's.
_IDLE_SPELLS = 3
# New calls of a function are left alone once it has repeated itself for so many lines.
_REPEATS = 5_000
_COMPREHENSIONS = ("<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>", "<lambda>")
# Before 3.11, tracing a frame overwrites the dictionary that `locals()` gave it.
_TRACING_WRITES_LOCALS = sys.version_info < (3, 11)


class Function:
    """A code object of the project."""

    __slots__ = ("definition", "may_share", "name", "parameters", "path", "repeats", "statements")

    def __init__(self, code: CodeType, path: str, source: SourceFile) -> None:
        self.path, self.name = path, getattr(code, "co_qualname", code.co_name)
        self.statements = source.statements
        is_function = code.co_flags & inspect.CO_OPTIMIZED
        self.definition = source.definitions.get(code.co_firstlineno) if is_function else None
        self.parameters = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        self.may_share = may_share_its_variables(code)
        self.repeats = 0


class Activation:
    """One running frame of a `Function`, and the statement that it is in."""

    __slots__ = ("_copy", "began", "function", "read", "statement", "tracer")

    def __init__(self, tracer: LineTracer, function: Function) -> None:
        self.tracer, self.function = tracer, function
        self.statement: Statement | None = None
        self.read: dict[str, Any] = {}
        self.began = 0
        self._copy: Any = None

    def variables(self, frame: FrameType) -> Any:
        """None if the program holds the frame's copy of them, or may do so already."""
        if self.function.may_share:
            is_starting = self.statement is self.function.definition
            # Held by the frame, by us and by the call that counts.
            if not is_starting and (self._copy is None or sys.getrefcount(self._copy) > 3):
                self._copy = None
                return None
        self._copy = frame.f_locals
        return self._copy

    def let_go(self, frame: FrameType) -> None:
        if self._copy is not None and self.variables(frame) is not None:
            drop_variables(frame)

    def on_event(self, frame: FrameType, event: str, result: Any) -> None:
        tracer = self.tracer
        if event == "line":
            tracer.calls_left, tracer.idle_spells = _IDLE_CALLS, 0
            statement = self.function.statements.get(frame.f_lineno)
            if statement is not self.statement:
                if statement is not None and statement in tracer.quiet:
                    statement = None
                    self.function.repeats += 1
                if statement or self.statement:
                    tracer.move(self, frame, statement, None)
            tracer.events_left -= 1
            if tracer.events_left <= 0:
                tracer.sleep()
        elif event == "return" and self.statement:
            tracer.move(self, frame, None, result)
        if self._copy is not None:
            # Before 3.13, reading the variables leaves a copy. It must not keep a deleted tensor
            # alive, nor be stale when Python writes it back into the frame after this call.
            self.variables(frame)


Mover = Callable[[Activation, FrameType, "Statement | None", Any], None]


class LineTracer:
    """Tells `move` when a frame enters a statement that is not `quiet`, and when it leaves it."""

    def __init__(
        self, session: Recording, move: Mover, on_source: Callable[[str, str], None]
    ) -> None:
        self.session, self._move, self._on_source = session, move, on_source
        self.quiet: set[Statement] = set()
        self.events_left = self.calls_left = self.idle_spells = 0
        self._functions: dict[int, tuple[CodeType, Function | None]] = {}
        self._sources: dict[str, SourceFile | None] = {}
        self._on_call = self._called
        self._paused = False
        self._load = importlib._bootstrap._load_unlocked  # type: ignore[attr-defined]

    def install(self) -> None:
        # A script may take a trace function for a debugger, and then train differently.
        def gettrace() -> Any:
            return None if _gettrace() is self._on_call else _gettrace()

        self.session.patch(sys, "gettrace", lambda _: gettrace)
        self.session.on_stop(self.stop)

    @property
    def is_on(self) -> bool:
        """Or it will be, once the running handlers have returned."""
        session = self.session
        if _gettrace() is None and session.handling and get_ident() == session.thread:
            return session.line_tracer is not None
        return _gettrace() is self._on_call

    @property
    def finds_lines(self) -> bool:
        """Whether it has lately reached the project, so that to wake it is worth the cost."""
        return self.idle_spells < _IDLE_SPELLS

    def wake(self, events: int = 0) -> None:
        """Trace at least `events` more, unless a debugger or a coverage tool is tracing."""
        self.events_left, self.calls_left = max(self.events_left, events), _IDLE_CALLS
        if self._paused or self.events_left <= 0 or get_ident() != self.session.thread:
            return
        if _gettrace() is None and not self.is_on:
            for frame in _stack():
                if not _activation(frame) and (function := self._function(frame.f_code)):
                    frame.f_trace = Activation(self, function).on_event
            self._switch(on=True)

    def sleep(self) -> None:
        if self.is_on:
            self._switch(on=False)
            for activation, frame in self.running():
                activation.let_go(frame)

    def stop(self) -> None:
        self.sleep()
        self.events_left, self.session.line_tracer = 0, None
        for _, frame in self.running():
            frame.f_trace = None

    def pause(self) -> Callable[[], None]:
        was_on, was_paused, self._paused = self.is_on, self._paused, True
        self.sleep()

        def resume() -> None:
            self._paused = was_paused
            if was_on:
                self.wake()

        return resume

    def running(self) -> list[tuple[Activation, FrameType]]:
        return [(found, frame) for frame in _stack() if (found := _activation(frame))]

    def forget_repeats(self) -> None:
        for _, function in self._functions.values():
            if function:
                function.repeats = 0

    def move(
        self, activation: Activation, frame: FrameType, statement: Statement | None, result: Any
    ) -> None:
        session = self.session
        if not (session.handling or session.is_compiling) and get_ident() == session.thread:
            session.notify((self._move,), activation, frame, statement, result)

    def _switch(self, *, on: bool) -> None:
        self.session.line_tracer = self._on_call if on else None
        if not (on and self.session.handling):
            sys.settrace(self.session.line_tracer)
        importlib._bootstrap._load_unlocked = self._import if on else self._load  # type: ignore[attr-defined]

    def _import(self, spec: Any) -> Any:
        """Tracing would make the import of a library half as slow again."""
        is_own = spec.has_location and self.session.sites.user_path(spec.origin)
        if is_own or not self.is_on:
            return self._load(spec)
        resume = self.pause()
        try:
            return self._load(spec)
        finally:
            resume()

    def _called(self, frame: FrameType, event: str, _: Any) -> Any:
        if self.session.handling:
            return None
        known = self._functions.get(id(frame.f_code))
        function = known[1] if known else self._function(frame.f_code)
        self.events_left -= 1
        if function is None or function.repeats > _REPEATS:
            self.calls_left -= 1
            if self.calls_left <= 0 or self.events_left <= 0:
                self._leave_alone(frame)
            return None
        activation = Activation(self, function)
        # A generator is also "called" each time that it goes on.
        if function.definition and function.definition not in self.quiet:
            if frame.f_lineno <= function.definition.line:
                self.move(activation, frame, function.definition, None)
                activation.on_event(frame, event, None)
        return activation.on_event

    def _leave_alone(self, frame: FrameType) -> None:
        self.sleep()
        self.idle_spells += 1
        while frame.f_back and not _activation(frame.f_back):
            frame = frame.f_back
        if frame.f_back and frame.f_trace is None:
            frame.f_trace = _WakeOnReturn(self)

    def _function(self, code: CodeType) -> Function | None:
        if id(code) not in self._functions:
            path = self.session.sites.user_path(code.co_filename)
            is_left_out = code.co_name in _COMPREHENSIONS or (
                _TRACING_WRITES_LOCALS and may_share_its_variables(code)
            )
            source = None if is_left_out else self.source(code.co_filename)
            # The code object is kept, so that no other takes its id.
            self._functions[id(code)] = (code, Function(code, path, source) if source else None)
        return self._functions[id(code)][1]

    def source(self, filename: str) -> SourceFile | None:
        """None for a library's."""
        if filename not in self._sources:
            self._sources[filename] = None
            if path := self.session.sites.user_path(filename):
                self.session.notify([self._read_source], filename, path)
        return self._sources[filename]

    def _read_source(self, filename: str, path: str) -> None:
        text = "".join(linecache.getlines(filename))
        self._sources[filename] = SourceFile(text)
        self._on_source(path, text)


class _WakeOnReturn:
    """Held by a library's frame alone, so it is freed when that call returns."""

    def __init__(self, tracer: LineTracer) -> None:
        self._tracer = tracer

    def __call__(self, *_: Any) -> None:
        return None

    def __del__(self) -> None:
        if self._tracer.session.active:
            self._tracer.wake()


def _stack() -> list[FrameType]:
    frames, frame = [], sys._getframe(1)
    while frame.f_back:
        frame = frame.f_back
        frames.append(frame)
    return frames


def _activation(frame: FrameType) -> Activation | None:
    owner = getattr(frame.f_trace, "__self__", None)
    return owner if isinstance(owner, Activation) else None
