"""Asks the programs in `sandboxed` about one submission."""

from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from itertools import count, pairwise
from typing import NamedTuple

import msgspec

from grader.assignment.values import Plain, pack_call
from grader.core.execution.executor import Executor
from grader.core.execution.messages import (
    Calls,
    Failure,
    Module,
    Program,
    Reply,
    Source,
    SourceLine,
)
from grader.core.submission.source import Submission

_STILL_LOOPING = "StillLooping"  # the interpreter's exception
_MAX_PASSED_OVER = 5


class Result(NamedTuple):
    value: Plain
    rounds: int = 0
    failure: Failure | None = None


class NewLine(NamedTuple):
    place: SourceLine
    text: str


class Pasted(NamedTuple):
    results: list[Result]  # fewer than the calls, if one of them ended the worker
    harms_the_demo: bool = False  # some top-level statement fails only with the new line


class PlainInterpreter:
    def __init__(self, submission: Submission, steps: Sequence[str], executor: Executor) -> None:
        self._submission, self._steps, self._executor = submission, list(steps), executor
        # Programs that differ never share a worker, so the name keeps students apart.
        self._own = Module(f"interpreter_{submission.digest}", _text_of("interpreter.py"))
        lines = submission.files[0].text.split("\n")
        # Each statement is run by a call of its own, so that the one that hangs is known.
        starts = [number for number, text in enumerate(lines, 1) if text[:1].strip("# \t")]
        self._ends = dict(pairwise([*starts, len(lines) + 1]))
        self._failing: set[int] = set()  # of those starts, as the student wrote the file
        self._passed_over: set[int] = set()  # they hang, or end the worker
        self._seeds = count()  # so that what is drawn at the top level differs between runs

    @property
    def obstacles(self) -> list[int]:
        """The main file's top-level statements that have been seen to fail or to run long."""
        return sorted(self._failing | self._passed_over)

    def paste(self, calls: Sequence[str], new: NewLine | None = None) -> Pasted:
        """Run the whole file afresh, with one line replaced if there is a `new`; then the calls."""
        texts = [file.text for file in self._submission.files]
        if new:
            file, line = new.place
            lines = texts[file].split("\n")
            texts[file] = "\n".join([*lines[: line - 1], new.text, *lines[line:]])
        main, *helpers = self._submission.files
        modules = (
            self._own,
            *(Module(f.module, t) for f, t in zip(helpers, texts[1:], strict=True)),
        )
        program = Program(Source(modules, ("begin", "run", "evaluate")))
        spans = self._ends.items()
        while len(self._passed_over) <= _MAX_PASSED_OVER:
            begun, *replies = self._executor.run(
                program,
                Calls(
                    "begin", [pack_call([main.module, texts[0], self._steps, next(self._seeds)])]
                ),
                Calls("run", [pack_call([*each, each[0] in self._passed_over]) for each in spans]),
                Calls("evaluate", [pack_call([call]) for call in calls], patience="brief"),
            )
            if begun.failure:
                break
            top = dict(zip(self._ends, replies, strict=False))
            failing = {line for line, reply in top.items() if reply.failure}
            stuck = {line for line in failing if top[line].fatal or is_endless(top[line].failure)}
            if stuck and not new:
                self._passed_over |= stuck
                continue
            if not new:
                self._failing = failing
            results = list(map(_result, replies[len(self._ends) :]))
            return Pasted(results, bool(failing - self._failing or stuck))
        return Pasted([])


def _result(reply: Reply) -> Result:
    failure, remark = reply.failure, reply.remark
    if remark and remark.kind == "showing-failed":  # in a helper file, whose prints are guarded
        failure = Failure("raised", remark.detail, remark.place)
    match reply.value:
        case [answer, int(rounds)] if not failure:
            return Result(answer, rounds)
    return Result(None, failure=failure or Failure("bad-reply"))


def is_endless(failure: Failure | None) -> bool:
    return bool(failure and (failure.kind == "endless" or failure.detail == _STILL_LOOPING))


def needed_lines(
    submission: Submission,
    steps: Sequence[str],
    functions: Iterable[str],
    places: Iterable[SourceLine],
    executor: Executor,
) -> list[SourceLine]:
    """The lines that one must read to follow `functions`, and the code around `places`."""
    program = Program(Source((Module("excerpt", _text_of("excerpt.py")),), ("needed_lines",)))
    texts = [file.text for file in submission.files]
    call = pack_call([texts, list(steps), list(functions), list(places)])
    return msgspec.convert(
        executor.run(program, Calls("needed_lines", [call]))[0].value or [], list[SourceLine]
    )


@cache
def _text_of(name: str) -> str:
    return (files(__package__) / "sandboxed" / name).read_text(encoding="utf-8")
