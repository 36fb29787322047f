"""Answers an executor's requests, wherever the student's code runs."""

import ast
import builtins
import copy
import inspect
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import groupby
from typing import Any

import numpy as np

from grader.assignment.values import fresh_arguments, plain
from grader.core.execution import limits
from grader.core.execution.edits.propose import candidates
from grader.core.execution.edits.variant import CHOICE, COPY, NUMPY
from grader.core.execution.messages import (
    Calls,
    Edit,
    Failure,
    Load,
    Open,
    Propose,
    Reply,
    SourceLine,
    Try,
)
from grader.core.execution.runtime.console import Console
from grader.core.execution.runtime.loader import Loaded
from grader.core.execution.runtime.loops import LoopCounter
from grader.core.execution.runtime.trace import Trace
from grader.core.execution.source.compiled import Compiled, Compiler, is_stub
from grader.core.execution.source.guards import ENTER_LOOP, file_number, statements_in
from grader.core.execution.source.outline import outline_of

Request = Open | Load | Calls | Propose | Try
_UNCOMPILABLE = (SyntaxError, ValueError, TypeError, RecursionError)
_CANDIDATES_DEPTH = 150  # their cases are small, and many of them recurse for ever


class Interpreter:
    _compiled: Compiled
    _loaded: Loaded
    _load_request: Load

    def __init__(self, send: Callable[[Any], None], set_timer: Callable[[float], None]) -> None:
        """`set_timer(seconds)` should lead to `timed_out` unless it is set again; 0 clears it."""
        self._send, self._set_timer = send, set_timer
        self._console, self._loops, self._compiler = Console(), LoopCounter(), Compiler()
        self._console.reset()
        vars(builtins).update({ENTER_LOOP: self._loops.enter, NUMPY: np, COPY: copy.deepcopy})

    def answer(self, request: Request) -> None:
        match request:
            case Open(source, describe):
                self._compiled = self._compiler.compile(source)
                self._send(outline_of(self._compiled) if describe else None)
            case Load():
                self._load_request = request
                try:
                    self._load(self._compiled, dict(request.skip), self._announce)
                    self._send(Reply())
                except MemoryError:
                    self._send(Reply(None, Failure("memory")))
            case Calls():
                for reply in self._replies(request):
                    self._send(reply)
                    if reply.failure and reply.fatal:
                        break
            case Propose(calls):
                trace = self._new_trace(calls)
                failures = [reply.failure for reply in self._replies(calls, trace) if reply.failure]
                self._send(
                    candidates(self._compiled, calls.step, trace.lines, trace.kinds, failures)
                )
            case Try():
                self._try_each(request)

    def timed_out(self, place: SourceLine | None) -> Reply:
        """The reply for a call that was running at `place` when its time was up."""
        # Any line of a loop could be the running one; the loop's first line is always the same.
        if place:
            file, line = place
            nodes = (node for s in self._compiled.files[file] for node in statements_in(s.node))
            loops = [node for node in nodes if isinstance(node, ast.For | ast.While)]
            around = [
                loop.lineno for loop in loops if loop.lineno <= line <= (loop.end_lineno or 0)
            ]
            place = file, min(around, default=line)
        return Reply(None, Failure("timeout", place=place), self._console.printed())

    def _load(
        self,
        compiled: Compiled,
        skip: dict[SourceLine, Failure],
        announce: Callable[[SourceLine], None],
    ) -> None:
        self._console.reset()
        self._console.start_output(keep=False)
        self._loaded = Loaded(compiled, self._load_request.loading, self._loops, skip, announce)
        self._set_timer(0)
        if any(statement.acts for file in compiled.files for statement in file):
            self._console.reset()

    def _announce(self, statement: SourceLine) -> None:
        """Tell the executor which statement to leave out, should this worker not survive it."""
        self._set_timer(limits.CALL_SECONDS)
        self._send(Reply(list(statement)))

    def _try_each(self, request: Try) -> None:
        # Demos would be run again for every edit. Whatever looks like a mend without them is
        # then graded with them.
        demos = (s for s in self._loaded.busy if not s.binds & self._compiled.read_by_functions)
        skip = {demo.start: Failure("unloaded") for demo in demos} | dict(self._load_request.skip)
        is_first = True
        for edited in self._each_edited(request.edits):
            if not edited:
                self._send(Reply(None, Failure("syntax")))
                continue
            self._console.reseed()
            if is_first or not self._loaded.switch_to(edited):
                self._load(edited, skip, lambda statement: None)
            is_first = False
            sys.setrecursionlimit(_CANDIDATES_DEPTH)
            for reply in self._replies(request.calls, compiled=edited):
                self._send(reply)
                if reply.failure:
                    break
            sys.setrecursionlimit(limits.RECURSION_DEPTH)

    def _each_edited(self, edits: list[Edit]) -> Iterator[Compiled | None]:
        """The program with each edit in turn, or None where that cannot be compiled."""
        for _, of_one_place in groupby(edits, lambda edit: (edit.start, edit.path)):
            group, together = list(of_one_place), None
            with suppress(*_UNCOMPILABLE):
                together = self._compiler.with_choice(self._compiled, group)
            for edit in group:
                vars(builtins)[CHOICE], edited = edit.number, together
                with suppress(*_UNCOMPILABLE):
                    edited = edited or self._compiler.edited(self._compiled, edit)
                yield edited

    def _new_trace(self, request: Calls) -> Trace:
        return Trace(vars(self._loaded.module), request.step, self._compiled.source.steps)

    def _replies(
        self, request: Calls, trace: Trace | None = None, compiled: Compiled | None = None
    ) -> Iterator[Reply]:
        function = vars(self._loaded.module).get(request.step)
        obstacle = self._obstacle(request.step, function, compiled or self._compiled)
        trace = self._new_trace(request) if request.trace else trace
        console, seconds = self._console, request.seconds
        console.start_output(keep=request.explain)
        for call in request.calls:
            if request.reseed:
                console.reset()
            if obstacle:
                reply = Reply(None, obstacle)
            else:
                reply = self._call(function, call, request, seconds, trace)
            reply.remark = console.take_remark()
            if request.explain:
                reply.printed = console.printed()
                console.start_output(keep=True)
            if trace:
                reply.called = tuple(sorted(trace.called))
            yield reply

    def _obstacle(self, step: str, function: Any, compiled: Compiled) -> Failure | None:
        """Why the step cannot be called at all, if it cannot."""
        if not callable(function):
            return self._loaded.unbound_cause(step) or Failure("undefined")
        code = getattr(function, "__code__", None)
        if code and (file := file_number(code.co_filename)) is not None:
            statement = compiled.statement_at((file, code.co_firstlineno))
            if statement and is_stub(statement.node):
                return Failure("stub", place=statement.start)
        return None

    def _call(
        self, function: Any, call: bytes, request: Calls, seconds: float, trace: Trace | None
    ) -> Reply:
        arguments = fresh_arguments(call)
        self._loops.begin_call(arguments, request.patience)
        self._set_timer(seconds)
        try:
            result = trace.call(function, arguments) if trace else function(*arguments)
            reply = Reply(plain(result))  # at once: the next call could change the result
        except BaseException as error:
            misfit = _misfit(function, arguments, error)
            cause = misfit or self._loaded.cause_of(error, request.step, explain=request.explain)
            reply = Reply(None, cause)
        finally:
            self._set_timer(0)
        if place := self._loops.stopped_at:  # even if the student's code caught that
            return Reply(None, Failure("endless", place=place))
        return reply


_CALLERS = (Interpreter._call.__code__, Trace.call.__code__)


def _misfit(function: Any, arguments: list[Any], error: BaseException) -> Failure | None:
    """A failure if `function` does not take these arguments at all."""
    frames = traceback.walk_tb(error.__traceback__)
    never_entered = all(frame.f_code in _CALLERS for frame, _ in frames)
    could_be = never_entered or hasattr(function, "__wrapped__")
    if could_be and isinstance(error, TypeError) and inspect.isfunction(function):
        try:
            inspect.signature(function).bind(*arguments)
        except TypeError:
            return Failure("signature")
    return None
