"""What a submission is sure to give, whenever and wherever a call is pasted after it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from grader.assignment import Step
from grader.assignment.results import agree
from grader.assignment.values import Plain
from grader.core.execution.messages import Failure
from grader.core.judge.runner import Runner
from grader.teacher.defence.cases import NUMPY, HandCase, is_hand_sized, spellings
from grader.teacher.defence.mistakes import KnownMistakes
from grader.teacher.defence.paste import NewLine, PlainInterpreter, Result

_REPEATS = 12  # of a call, which must give the same answer each time
_MOST_ROUNDS = 40  # of the student's loops, those over an array's items included
_WRONG_ANSWERS_TRIED = 3
_NUMPY_NAMES = ("np.", "numpy.")


class Proof(NamedTuple):
    call: str
    answer: Plain
    right: Plain  # the reference's answer
    failure: Failure | None = None  # in the place of an answer


class Answered(NamedTuple):
    step: str
    case: HandCase
    answer: Plain


class Prover:
    def __init__(self, python: PlainInterpreter, without_demo: Runner) -> None:
        self._python, self._without_demo = python, without_demo
        self._numpy = NUMPY  # until the survey finds a shorter name in the file

    def survey(self, drawn: Mapping[str, Sequence[HandCase]]) -> list[Answered]:
        """The calls that seem to have one small answer, right or wrong.

        Each call is made twice, with the others between, to show up chance and kept state.
        """
        pairs = [(name, case) for name, cases in drawn.items() for case in cases]
        calls = [_as_graded(name, case.arguments) for name, case in pairs]
        tests = [f"{name}pi" for name in _NUMPY_NAMES]
        if not (pasted := self._python.paste([*tests, *calls, *calls]).results):
            return []
        known = (n for n, test in zip(_NUMPY_NAMES, pasted, strict=False) if test.value == np.pi)
        self._numpy, results = next(known, NUMPY), pasted[len(tests) :]
        if len(results) < 2 * len(calls):
            fatal = pairs[(len(results) - 1) % len(pairs)][0]
            return self.survey({name: drawn[name] for name in drawn if name != fatal})
        both = list(zip(pairs, results, results[len(pairs) :], strict=False))
        unsteady = {name for (name, _), one, two in both if not agree(one.value, two.value)}
        return [
            Answered(name, case, result.value)
            for (name, case), result, _ in both
            if name not in unsteady and _gives(result, result.value) and is_hand_sized(result.value)
        ]

    def prove(
        self, name: str, case: HandCase, answer: Plain, new: NewLine | None = None
    ) -> Proof | None:
        """The most readable spelling of the call that gives `answer`, time after time."""
        for call in spellings(name, case.arguments, self._numpy):
            results, harms_the_demo = self._python.paste([call] * _REPEATS, new)
            if harms_the_demo:  # then the file would never get as far as the call
                return None
            if len(results) == _REPEATS and all(_gives(result, answer) for result in results):
                is_sure = (
                    new or agree(answer, case.answer) or self._needs_no_demo(name, case, answer)
                )
                return Proof(call, results[0].value, case.answer) if is_sure else None
        return None

    def _needs_no_demo(self, name: str, case: HandCase, answer: Plain) -> bool:
        """A wrong answer may come of what the demo left behind, which nobody can follow by hand."""
        return agree(self._without_demo.run(name, [case.call], patience="brief")[0].value, answer)

    def mistake_made(self, step: Step, known: KnownMistakes, new: NewLine) -> str:
        """The known mistake, if any, that the step makes with the new line."""
        arguments = (vars(step.arguments(probe.call)).values() for probe in known.many)
        calls = [_as_graded(step.name, list(each)) for each in arguments]
        answers = [r.value for r in self._python.paste(calls, new).results if not r.failure]
        return known.identify(answers) if len(answers) == len(calls) else ""

    def faults(
        self, name: str, cases: Sequence[HandCase], others: Mapping[str, Sequence[HandCase]]
    ) -> Iterator[Proof]:
        """Calls that go wrong in the same way alone and after `others`. Answers come first."""
        before = [_as_graded(other, own[0].arguments) for other, own in others.items()]
        calls = [_as_graded(name, case.arguments) for case in cases]
        results = self._python.paste(before + calls).results[len(before) :]
        tried = list(zip(cases, results, strict=False))
        wrong = [
            (case, result.value)
            for decimals in (0, 2)
            for case, result in tried
            if _gives(result, result.value)
            and is_hand_sized(result.value, decimals)
            and not agree(result.value, case.answer)
        ]
        yield from filter(None, (self.prove(name, *pair) for pair in wrong[:_WRONG_ANSWERS_TRIED]))
        for case, result in [pair for pair in tried if pair[1].failure][:1]:
            call = spellings(name, case.arguments, self._numpy)[-1]
            if self._python.paste([call]).results == [result]:
                yield Proof(call, None, case.answer, result.failure)


def _as_graded(name: str, arguments: list[Any]) -> str:
    return spellings(name, arguments, NUMPY)[-1]


def _gives(result: Result, answer: Plain) -> bool:
    return not result.failure and result.rounds <= _MOST_ROUNDS and agree(result.value, answer)
