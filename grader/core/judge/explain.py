"""Counterexamples that a student can read and repeat, each showing its own step's fault."""

import builtins
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import reduce

from msgspec import structs

from grader.assignment import Step
from grader.assignment.results import agree, difference, fits
from grader.assignment.values import Plain, leaves, literal, unpack
from grader.core.bank.model import SMALL_SIDE, Bank, Batch, StepBank, Waypoint
from grader.core.execution.messages import Failure, Outline, Reply
from grader.core.judge.marking import Verdict
from grader.core.judge.retry import retry, retry_after_another
from grader.core.judge.runner import Runner
from grader.core.judge.trial import Exchange, FailingCase
from grader.core.report.record import Call, Counterexample, Message, message
from grader.core.submission.source import Submission

_SHOWN_LENGTH = 500
_SHOWN_CALLS = 3
_NEARLY = 1e-4
_NUMPY = "import numpy as np"
_PRINTS_BEFORE_IT_ENDS = ("endless", "timeout", "recursion", "memory")
_NEVER_CALLED = ("syntax", "undefined", "stub", "uncompilable")
_CASES_COMPARED = 12

# Finds a smaller failing case than the bank has, and the right path through it.
Shrink = Callable[[Step, FailingCase, Bank, Runner], tuple[FailingCase, list[Waypoint]]]


@dataclass(frozen=True)
class Explainer:
    written: Runner  # the submission as it stands: the only program whose words may be shown
    submission: Submission
    outline: Outline
    bank: Bank

    def counterexamples(
        self, verdict: Verdict, cases: StepBank, shrink: Shrink | None = None
    ) -> dict[str, Counterexample]:
        """One for each failed check, smallest first."""
        step, examples = verdict.trial.step, dict[str, Counterexample]()
        for failing in sorted(verdict.trial.failing_cases.values(), key=lambda f: f.rank(step)):
            batch = cases.batches[failing.check.cases]
            own = (
                failing
                if verdict.runner.is_as_written
                else self._same_as_written(verdict, failing, batch)
            )
            if not own:
                example = self._from_another_program(verdict, failing, batch)
            elif examples:
                example = self._from_own_run(step, own, batch, None)
            else:
                own, path = self._in_depth(verdict, own, batch, shrink)
                example = self._from_own_run(step, own, batch, path)
            examples[failing.check.name] = example
        return examples

    def _in_depth(
        self, verdict: Verdict, failing: FailingCase, batch: Batch, shrink: Shrink | None
    ) -> tuple[FailingCase, list[Waypoint]]:
        """The case to explain in full, and the right path through it if that would help."""
        step = verdict.trial.step
        if verdict.diagnosis or not verdict.runner.is_as_written:
            return failing, []
        runs = not failing.failure or failing.failure.kind == "raised"
        index = failing.index or 0
        is_small = failing.rank(step)[0] <= SMALL_SIDE and index < len(batch.paths)
        if shrink and runs and not (verdict.slip and is_small):
            return shrink(step, failing, self.bank, self.written)
        return failing, batch.paths[index] if index < len(batch.paths) else []

    def _same_as_written(
        self, verdict: Verdict, failing: FailingCase, batch: Batch
    ) -> FailingCase | None:
        """A small case that fails in just the same way with or without the other steps' faults."""
        step, replies = verdict.trial.step, verdict.trial.replies[failing.check.cases]
        options = [failing]
        side = failing.rank(step)[0]
        for index, start in enumerate(batch.starts[:-1] if not failing.check.body else ()):
            if len(options) == _CASES_COMPARED or start >= len(replies):
                break
            if index > (failing.index or 0) and not agree(
                replies[start].value, batch.answers[start]
            ):
                exchanges = [Exchange(batch.calls[start], replies[start])]
                option = FailingCase(
                    failing.check, batch.case(index), batch.answers[start], exchanges, index
                )
                options += [option] if option.rank(step)[0] <= side else []
        # The calls are the stored ones alone: any other could have come from a secret.
        options = [
            o for o in options if all(e.call in batch.calls_of(o.index or 0) for e in o.exchanges)
        ]
        calls = [exchange.call for option in options for exchange in option.exchanges]
        own = iter(self.written.run(step.name, calls, patience="brief") if calls else ())
        for option in options:
            pairs = [
                (exchange, next(own, Reply(None, Failure("crash"))))
                for exchange in option.exchanges
            ]
            if all(_alike(exchange.reply, reply) for exchange, reply in pairs):
                return replace(option, exchanges=[Exchange(e.call, reply) for e, reply in pairs])
        return None

    def _from_another_program(
        self, verdict: Verdict, failing: FailingCase, batch: Batch
    ) -> Counterexample:
        """From a run that held an edit or reference code, which its words might give away."""
        step, stored = verdict.trial.step, batch.calls_of(failing.index or 0)
        holds_answers = verdict.runner.program.loading.substitutes is not None
        start = batch.starts[failing.index or 0]
        known = [answers[start] for answers in batch.deviations if start in answers]

        def cleaned(reply: Reply) -> Reply | None:
            if failure := reply.failure:
                error = failure.detail.partition(":")[0]
                return Reply(
                    None, Failure(failure.kind, error * hasattr(builtins, error), failure.place)
                )
            if holds_answers:  # then only a known mistake's answer, which the bank has anyway
                return next((Reply(value) for value in known if agree(reply.value, value)), None)
            return (
                None
                if any(type(leaf) is str for leaf in leaves(reply.value))
                else Reply(reply.value)
            )

        exchanges = [(call, cleaned(reply)) for call, reply in failing.exchanges if call in stored]
        notes = [message("others-mended")]
        if len(exchanges) == len(failing.exchanges) and all(reply for _, reply in exchanges):
            failing = replace(failing, exchanges=[Exchange(c, r) for c, r in exchanges if r])
            return self._example(step, failing, [*_notes(step, failing), *notes])
        notes.insert(0, message("broken-property" if failing.check.body else "gave-other"))
        example = self._example(
            step, replace(failing, exchanges=[Exchange(stored[0], Reply())]), notes
        )
        return structs.replace(
            example, calls=[structs.replace(c, actual=None) for c in example.calls]
        )

    def _from_own_run(
        self, step: Step, failing: FailingCase, batch: Batch, path: Iterable[Waypoint] | None
    ) -> Counterexample:
        """`path` is given for the one counterexample that is explained in full."""
        notes, runner = [], self.written
        if failing.failure and failing.exchanges[-1].reply.fatal:
            if path is not None and failing.failure.kind in _PRINTS_BEFORE_IT_ENDS:
                failing = _with_printed(step, failing, runner)
        elif again := retry(step, failing, runner) or retry_after_another(
            step, failing, batch, runner
        ):
            failing = again
        else:
            notes.append(message("after-others"))
        notes += _notes(step, failing)
        if path is not None and not failing.failure and not _malformed(step, failing):
            notes += _where_it_strays(step, path, runner)
        return self._example(step, failing, notes)

    def _example(self, step: Step, failing: FailingCase, notes: list[Message]) -> Counterexample:
        failure, shown = failing.failure, failing.exchanges
        if len(shown) > _SHOWN_CALLS:
            shown = [shown[0], shown[-1]]
        if failure and failure.kind in _NEVER_CALLED:
            shown = []
        calls = [_call(step, failing, exchange) for exchange in shown]
        place = (failure.place or self.outline.place_of(step.name)) if failure else None
        lacks_numpy = _NUMPY not in self.submission.files[0].text
        setup = _NUMPY if lacks_numpy and any("np." in call.call for call in calls) else ""
        return Counterexample(setup, calls, notes, self.submission.locate(place))


def _alike(first: Reply, second: Reply) -> bool:
    if first.failure and second.failure:
        return (first.failure.kind, first.failure.place) == (
            second.failure.kind,
            second.failure.place,
        )
    return not (first.failure or second.failure) and agree(first.value, second.value)


def _with_printed(step: Step, failing: FailingCase, runner: Runner) -> FailingCase:
    call, reply = failing.exchanges[-1]
    printed = runner.run(step.name, [call], patience="brief", explain=True)[0].printed
    return replace(failing, exchanges=[Exchange(call, structs.replace(reply, printed=printed))])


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
        yield message(failing.failure.note_id, detail=failing.failure.detail)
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
