"""Turning a miss into a counterexample that a student can read and repeat."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import reduce

import msgspec

from grader.assignment import Step
from grader.assignment.results import agree, difference, fits
from grader.assignment.values import Plain, leaves, literal, unpack
from grader.core.bank.model import Batch, Waypoint
from grader.core.execution import limits
from grader.core.judge.retry import retry, retry_after_another
from grader.core.judge.runner import Runner
from grader.core.judge.verdict import Exchange, FailingCase
from grader.core.report.record import Call, Counterexample, Message, message
from grader.core.submission.source import Submission

_SHOWN_LENGTH = 500
_SHOWN_CALLS = 3
_NEARLY = 1e-4
_NUMPY = "import numpy as np"
_PRINTS_BEFORE_IT_ENDS = ("timeout", "recursion", "memory")


def counterexample(
    step: Step,
    failing: FailingCase,
    batch: Batch,
    runner: Runner,
    submission: Submission,
    path: Iterable[Waypoint] | None,
) -> Counterexample:
    """`path` is given for the one counterexample that is explained in full."""
    notes = []
    if failing.failure and failing.exchanges[-1].reply.fatal:
        if path is not None and failing.failure.kind in _PRINTS_BEFORE_IT_ENDS:
            failing = _with_printed(step, failing, runner)
    elif again := retry(step, failing, runner) or retry_after_another(step, failing, batch, runner):
        failing = again
    else:
        notes.append(message("after-others"))
    notes += _notes(step, failing)
    if path is not None and not failing.failure and not _malformed(step, failing):
        notes += _where_it_strays(step, path, runner)
    failure = failing.failure
    unrun = failure and failure.kind in ("syntax", "undefined", "stub", "uncompilable")
    shown = failing.exchanges
    if len(shown) > _SHOWN_CALLS:
        shown = [shown[0], shown[-1]]
    calls = [] if unrun else [_call(step, failing, exchange) for exchange in shown]
    place = (failure.place or runner.compiled.place_of(step.name)) if failure else None
    lacks_numpy = any("np." in c.call for c in calls) and _NUMPY not in submission.files[0].text
    return Counterexample(_NUMPY * lacks_numpy, calls, notes, submission.locate(place))


def _with_printed(step: Step, failing: FailingCase, runner: Runner) -> FailingCase:
    call, reply = failing.exchanges[-1]
    again = runner.run(step.name, [call], seconds=limits.BRIEF_CALL_SECONDS, keep_printed=True)
    return replace(
        failing,
        exchanges=[Exchange(call, msgspec.structs.replace(reply, printed=again[0].printed))],
    )


def _call(step: Step, failing: FailingCase, exchange: Exchange) -> Call:
    call, reply = exchange
    compared = any(check.body is None for check in step.checks)  # else there is no one right answer
    known = compared and call == step.call(failing.case)
    form = step.form(call)
    return Call(
        call=f"{step.name}({literal(unpack(call))[1:-1]})",
        actual=None if reply.failure else _shown(reply.value, as_tuple=isinstance(form, tuple)),
        expected=_shown(failing.expected, as_tuple=isinstance(form, tuple)) if known else None,
        printed=reply.printed,
    )


def _shown(value: Plain, *, as_tuple: bool = False) -> str:
    if not isinstance(value, list):
        return str(value)[:_SHOWN_LENGTH]
    inside = ", ".join(map(_shown, value[:_SHOWN_LENGTH]))
    if len(inside) > _SHOWN_LENGTH:
        inside = inside[:_SHOWN_LENGTH] + " ..."
    return f"({inside})" if as_tuple and len(value) > 1 else f"[{inside}]"


def _notes(step: Step, failing: FailingCase) -> Iterator[Message]:
    if failing.failure:
        yield message(failing.failure.kind, detail=failing.failure.detail)
    elif malformed := _malformed(step, failing):
        yield message(_what_is_malformed(malformed[0], failing.expected))
    elif failing.check.body:
        yield message("broken-property")
    else:
        results = (failing.exchanges[-1].reply.value, failing.expected)
        index = difference(*results) or ()
        actual, expected = (reduce(lambda part, i: part[i], index, whole) for whole in results)
        if index:
            where = "".join(f"[{i}]" for i in index)
            yield message("differs", index=where, gave=_shown(actual), due=_shown(expected))
        if type(actual) is type(expected) is float and math.isclose(
            actual, expected, rel_tol=_NEARLY
        ):
            yield message("nearly")


def _malformed(step: Step, failing: FailingCase) -> list[Plain]:
    return [
        reply.value for call, reply in failing.exchanges if not fits(reply.value, step.form(call))
    ]


def _what_is_malformed(value: Plain, expected: Plain) -> str:
    parts = list(leaves(value))
    if None in parts and None not in leaves(expected):
        return "gave-none"
    if any(isinstance(part, str) or not math.isfinite(part or 0) for part in parts):
        return "not-numbers"
    return "malformed"


def _where_it_strays(step: Step, path: Iterable[Waypoint], runner: Runner) -> Iterator[Message]:
    def strays(point: Waypoint) -> bool:
        actual = runner.run(step.name, [point.call])[0].value
        if point.epoch and point.card:  # a part of an epoch has a right state, but no right count
            return not (isinstance(actual, list) and agree(actual[:1], point.answer[:1]))
        return not agree(actual, point.answer)

    points = list(path)
    if whole := next((p for p in points if p.card is None and strays(p)), None):
        card = next(
            (p.card for p in points if p.epoch == whole.epoch and p.card and strays(p)), None
        )
        if whole.epoch and card:
            yield message("strays-in-epoch-at-card", epoch=whole.epoch, card=card)
        elif whole.epoch:
            yield message("strays-in-epoch", epoch=whole.epoch)
        elif card:
            yield message("strays-at-card", card=card)
