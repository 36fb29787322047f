"""The Executor of the page. The student's code runs in the judge's own Python.

A page that was opened from disk cannot make one worker wait for another, and the judge waits for
every reply. So a call that runs too long is stopped by a signal. If it takes no signals, the page
ends the worker, and asks a new one the same question, naming the line that was fatal.
"""

import gc
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from grader.core.execution import limits
from grader.core.execution.messages import (
    ENDS_THE_WORKER,
    Calls,
    Candidate,
    Confinement,
    Edit,
    Failure,
    FailureKind,
    Load,
    Open,
    Outline,
    Program,
    Propose,
    Reply,
    Source,
    SourceLine,
    Try,
)
from grader.core.execution.runtime.interpreter import Interpreter, Request
from grader.student.page.clock import Clock, Stopped
from grader.student.page.host import Host
from grader.student.page.isolation import Isolation

_Result = TypeVar("_Result")
_ROOM_FOR_THE_JUDGE = 8 * limits.MEGABYTE
# What a 64-bit Python would report as a MemoryError.
_PAST_32_BITS = (
    "OverflowError: cannot fit 'int' into an index-sized integer",
    "ValueError: array is too big",
    "ValueError: Maximum allowed",
)
_encode = msgspec.msgpack.Encoder().encode
_decode_reply = msgspec.msgpack.Decoder(Reply).decode


class Superseded(BaseException):
    """The page no longer wants the answer, since the code has been edited."""


class PageExecutor:
    confinement = Confinement(("browser",), files=True, network=True, processes=True)

    def __init__(self, host: Host, scratch: Path) -> None:
        self._host, self.clock = host, Clock(host)
        self._interpreter = Interpreter(self._receive, self.clock.allow)
        self._isolation = Isolation(scratch)
        self._answers: list[Any] = []
        self._room = 0
        self._tenant: object = None  # whose files are in the scratch folder
        self._skip: dict[object, dict[SourceLine, Failure]] = {}  # statements that were stopped

    def begin(self, lost: dict[str, FailureKind] | None) -> None:
        """Start on a question of the page's. `lost` is as for a Clock."""
        self.clock.lost, self._skip = lost, {}
        self._free_memory()
        self._isolation.clean_up()

    def outline(self, source: Source) -> Outline | None:
        answers, stop = self._ask([Open(source, describe=True)], edited=False)
        return None if stop else answers[0]

    def run(self, program: Program, *batches: Calls) -> list[Reply]:
        replies, stop = self._after_loading(program, *batches)
        return [*replies, stop] if stop else replies

    def propose(self, program: Program, calls: Calls) -> list[Candidate]:
        answers, stop = self._after_loading(program, Propose(calls))
        return [] if stop else answers[0][: limits.CANDIDATES]

    def try_edits(self, program: Program, edits: list[Edit], calls: Calls) -> list[list[Reply]]:
        replies, stop = self._after_loading(program, Try(edits, calls))
        results: list[list[Reply]] = []
        for reply in [*replies, stop] if stop else replies:
            if not results or results[-1][-1].failure or len(results[-1]) == len(calls.calls):
                results.append([])
            results[-1].append(reply)
        return results

    def guarded(
        self, seconds: float, function: Callable[[], _Result], *, edited: bool = False
    ) -> _Result:
        """Call `function` as if it were the student's code, which it may run. Raises Stopped."""

        def timed() -> _Result:
            try:
                self.clock.allow(seconds)
                return function()
            finally:
                self.clock.rest()

        if self._host.superseded():
            raise Superseded
        self.clock.begin(edited=edited)
        try:
            return self._isolation.run(timed)
        finally:
            try:
                bytes(_ROOM_FOR_THE_JUDGE)
            except MemoryError:  # collecting garbage is too slow to do every time
                self._free_memory()

    def _after_loading(
        self, program: Program, *requests: Request
    ) -> tuple[list[Any], Reply | None]:
        """Load the program, leaving out the top-level statements that have to be stopped."""
        source = program.source
        if self._tenant != (tenant := (source.modules, program.tentative)):
            self._tenant = tenant
            self._isolation.empty_scratch()
        skip = self._skip.setdefault(source.modules, {})
        if edited := bool(source.edits or program.tentative):  # it may hang where the rest does not
            skip = dict(skip)
        while True:
            opening, load = Open(source, describe=False), Load(program.loading, list(skip.items()))
            answers, stop = self._ask([opening, load, *requests], edited=edited)
            if not answers:
                return [], Reply(None, Failure("uncompilable"))
            # While it loads, the interpreter names each statement, and then sends an empty reply.
            loaded = next((n for n, reply in enumerate(answers) if n and not reply.value), 0)
            if loaded or not stop:
                return answers[loaded + 1 :], stop
            statement = tuple(answers[-1].value) if answers[1:] else None
            if not statement or statement in skip or len(skip) == limits.SKIPPED_STATEMENTS:
                return [], stop
            skip[statement] = stop.failure  # type: ignore[assignment]

    def _ask(self, requests: list[Request], *, edited: bool) -> tuple[list[Any], Reply | None]:
        """All that the interpreter sends, and then why it was stopped, if it was."""

        def answer_all() -> None:
            for request in requests:
                self._interpreter.answer(request)
                self.clock.allow(limits.COMPILE_SECONDS)
                if getattr(self._answers[-1], "fatal", False):
                    break

        self._answers, self._room = [], limits.STEP_REPLIES_SIZE
        try:
            self.guarded(limits.COMPILE_SECONDS, answer_all, edited=edited)
            return self._answers, None
        except Superseded:
            raise
        except Stopped as stop:
            if stop.kind == "timeout" and self._answers:
                return self._answers, self._interpreter.timed_out(stop.place)
            failure = Failure(stop.kind, place=stop.place)
        except BaseException as error:  # the student's code has broken the interpreter
            failure = Failure("memory" if isinstance(error, MemoryError) else "crash")
        return self._answers, Reply(None, failure)

    def _receive(self, answer: Any) -> None:
        self.clock.raise_if_stopped()
        if isinstance(answer, Reply):
            try:
                encoded = _encode(answer)
                answer = _decode_reply(encoded)  # the same limits on its form as in a hand-out
            except (msgspec.MsgspecError, ValueError, OverflowError):
                raise Stopped("bad-reply") from None
            self._room -= len(encoded)
            if len(encoded) > limits.REPLY_SIZE or self._room <= 0:
                raise Stopped("too-big")
            if failure := answer.failure:
                if failure.detail.startswith(_PAST_32_BITS):
                    raise Stopped("memory", failure.place)
                if failure.kind in ENDS_THE_WORKER:
                    raise Stopped(failure.kind, failure.place)
        self._answers.append(answer)

    def _free_memory(self) -> None:
        """The interpreter holds on to the last program, and to all that it has filled."""
        vars(self._interpreter).pop("_loaded", None)
        gc.collect()
