"""Turning a miss into a counterexample that a student can read and repeat."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import reduce

import msgspec

from grader.assignment import Step
from grader.bank.model import Batch, Waypoint
from grader.judge.retry import retry, retry_after_another
from grader.judge.verdict import Exchange, Miss
from grader.report.record import Call, Counterexample, Message, message
from grader.results import agree, difference, fits
from grader.sandbox import limits
from grader.sandbox.session import Session
from grader.submission.source import Submission
from grader.values import Plain, leaves, literal, unpack

_SHOWN_LENGTH = 500
_SHOWN_CALLS = 3
_NEARLY = 1e-4
_NUMPY = "import numpy as np"
_PRINTS_BEFORE_IT_ENDS = ("timeout", "recursion", "memory")


def counterexample(
    step: Step,
    miss: Miss,
    batch: Batch,
    session: Session,
    submission: Submission,
    path: Iterable[Waypoint] | None,
) -> Counterexample:
    """`path` is given for the one counterexample that is explained in full."""
    notes = []
    if miss.failure and miss.exchanges[-1].reply.fatal:
        if path is not None and miss.failure.kind in _PRINTS_BEFORE_IT_ENDS:
            miss = _with_printed(step, miss, session)
    elif again := retry(step, miss, session) or retry_after_another(step, miss, batch, session):
        miss = again
    else:
        notes.append(message("after-others"))
    notes += _notes(step, miss)
    if path is not None and not miss.failure and not _malformed(step, miss):
        notes += _where_it_strays(step, path, session)
    failure = miss.failure
    unrun = failure and failure.kind in ("syntax", "undefined", "stub", "uncompilable")
    shown = miss.exchanges
    if len(shown) > _SHOWN_CALLS:
        shown = [shown[0], shown[-1]]
    calls = [] if unrun else [_call(step, miss, exchange) for exchange in shown]
    place = (failure.place or session.program.place_of(step.name)) if failure else None
    lacks_numpy = any("np." in c.call for c in calls) and _NUMPY not in submission.files[0].text
    return Counterexample(_NUMPY * lacks_numpy, calls, notes, submission.locate(place))


def _with_printed(step: Step, miss: Miss, session: Session) -> Miss:
    call, reply = miss.exchanges[-1]
    session.reload()
    again = session.run(step.name, [call], seconds=limits.BRIEF_CALL_SECONDS, keep_printed=True)
    return replace(
        miss, exchanges=[Exchange(call, msgspec.structs.replace(reply, printed=again[0].printed))]
    )


def _call(step: Step, miss: Miss, exchange: Exchange) -> Call:
    call, reply = exchange
    compared = any(check.body is None for check in step.checks)  # else there is no one right answer
    known = compared and call == step.call(miss.case)
    form = step.form(call)
    return Call(
        call=f"{step.name}({literal(unpack(call))[1:-1]})",
        gave=None if reply.failure else _shown(reply.value, as_tuple=isinstance(form, tuple)),
        due=_shown(miss.due, as_tuple=isinstance(form, tuple)) if known else None,
        printed=reply.printed,
    )


def _shown(value: Plain, *, as_tuple: bool = False) -> str:
    if not isinstance(value, list):
        return str(value)[:_SHOWN_LENGTH]
    inside = ", ".join(map(_shown, value[:_SHOWN_LENGTH]))
    if len(inside) > _SHOWN_LENGTH:
        inside = inside[:_SHOWN_LENGTH] + " ..."
    return f"({inside})" if as_tuple and len(value) > 1 else f"[{inside}]"


def _notes(step: Step, miss: Miss) -> Iterator[Message]:
    if miss.failure:
        yield message(miss.failure.kind, detail=miss.failure.detail)
    elif malformed := _malformed(step, miss):
        yield message(_what_is_malformed(malformed[0], miss.due))
    elif miss.check.body:
        yield message("broken-property")
    else:
        results = (miss.exchanges[-1].reply.value, miss.due)
        index = difference(*results) or ()
        gave, due = (reduce(lambda part, i: part[i], index, whole) for whole in results)
        if index:
            where = "".join(f"[{i}]" for i in index)
            yield message("differs", index=where, gave=_shown(gave), due=_shown(due))
        if type(gave) is type(due) is float and math.isclose(gave, due, rel_tol=_NEARLY):
            yield message("nearly")


def _malformed(step: Step, miss: Miss) -> list[Plain]:
    return [reply.value for call, reply in miss.exchanges if not fits(reply.value, step.form(call))]


def _what_is_malformed(value: Plain, due: Plain) -> str:
    parts = list(leaves(value))
    if None in parts and None not in leaves(due):
        return "gave-none"
    if any(isinstance(part, str) or not math.isfinite(part or 0) for part in parts):
        return "not-numbers"
    return "malformed"


def _where_it_strays(step: Step, path: Iterable[Waypoint], session: Session) -> Iterator[Message]:
    def strays(point: Waypoint) -> bool:
        session.reload()
        gave = session.run(step.name, [point.call])[0].value
        if point.epoch and point.card:  # a part of an epoch has a right state, but no right count
            return not (isinstance(gave, list) and agree(gave[:1], point.answer[:1]))
        return not agree(gave, point.answer)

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
