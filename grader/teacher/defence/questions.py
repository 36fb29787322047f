"""Chooses one student's questions, and proves each answer by running the code."""

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import islice
from random import Random
from typing import NamedTuple

from grader.assignment import Assignment
from grader.assignment.results import agree, fits
from grader.assignment.values import Plain
from grader.core.execution.executor import Executor
from grader.core.execution.messages import SourceLine
from grader.core.judge.runner import Runner
from grader.core.report.record import Location, Report, StepReport
from grader.core.submission.source import Submission
from grader.teacher.classroom.outcome import Mended
from grader.teacher.defence import wording
from grader.teacher.defence.cases import (
    HandCase,
    HandCases,
    is_hand_sized,
    is_plain_to_see,
    spellings,
)
from grader.teacher.defence.changes import Effect, effects, new_lines
from grader.teacher.defence.mistakes import KnownMistakes
from grader.teacher.defence.paste import NewLine, PlainInterpreter, Result
from grader.teacher.defence.sheet import Question

_FEWEST, _MOST = 3, 4  # questions on a sheet
_CASES, _ATTEMPTS = 3, 40  # for each step
_ATTEMPTS_AT_A_FAULT = 150
_STEPS_EDITED = 4  # for one question
_PROOFS = 3  # for one question on one step
_REPEATS = 10  # of a call, which must give the same answer each time
_MOST_ROUNDS = 40  # of the student's loops, those over an array's items included


class Material(NamedTuple):
    """What the whole class shares about one step."""

    cases: HandCases
    mistakes: KnownMistakes


class Work(NamedTuple):
    submission: Submission
    report: Report
    mended: tuple[Mended, ...]


class Proof(NamedTuple):
    call: str
    answer: Plain


class Questioner:
    def __init__(
        self,
        work: Work,
        assignment: Assignment,
        material: Mapping[str, Material],
        executor: Executor,
        seed: str,
    ) -> None:
        self._work, self._assignment, self._material, self._seed = work, assignment, material, seed
        self._runner = Runner.of(work.submission, assignment, executor).tentative()
        self._python = PlainInterpreter(work.submission, list(assignment.steps), executor)
        self._steps = {step.name: step for step in work.report.steps if step.name in material}
        self._written = [n for n, step in self._steps.items() if step.status != "not_attempted"]
        self._effects = cache(self._find_effects)
        self._asked: list[Question] = []
        self._right: dict[str, list[HandCase]] = {}  # for each step, cases that it gets right
        self.places: list[SourceLine] = []  # that the answers speak of

    def questions(self) -> list[Question]:
        """The easiest first. There are none if no step has been begun."""
        if not self._written:
            return []
        self._survey()
        for kind in (self._faults, self._suppositions, self._lines):
            self._asked += islice(kind(), 1)
        for more, wanted in ((self._calls(), _MOST), (self._without_answers(), _FEWEST)):
            while len(self._asked) < wanted and (question := next(more, None)):
                self._asked.append(question)
        order = ["call", "suppose", "which-line", "fault", "explain", "plan"]
        steps = list(self._steps)
        return sorted(self._asked, key=lambda q: (order.index(q.kind), steps.index(q.step)))

    def _rng(self, *purpose: str) -> Random:
        """One for each purpose, so that no choice depends on how many were made before it."""
        return Random(" ".join([self._seed, *purpose]))

    def _luck(self, purpose: str, name: str) -> tuple[bool, float]:
        """A step in which its author expects many mistakes has much in it to understand."""
        step = self._assignment.steps[name]
        return step.bonus, self._rng(purpose, name).expovariate(2 + len(step.mistakes))

    def _in_turn(self, kind: str) -> list[str]:
        """The steps that work, for a question of this kind. One can guess a 0, but not a line."""
        asked = {question.step for question in self._asked}

        def turn(name: str) -> tuple[bool, bool, tuple[bool, float]]:
            is_easy = kind != "which-line" and self._material[name].cases.is_guessable
            return is_easy, name in asked, self._luck(kind, name)

        return sorted(self._right, key=turn)

    def _draw(self, name: str, attempts: int) -> Iterator[HandCase]:
        return self._material[name].cases.draw(self._rng("cases", name), attempts)

    def _survey(self) -> None:
        """Make every call twice, with the others between, to show up chance and kept state."""
        drawn = {
            name: list(islice((c for c in self._draw(name, _ATTEMPTS) if not c.is_trivial), _CASES))
            for name in self._written
        }
        while pairs := [(name, case) for name, cases in drawn.items() for case in cases]:
            calls = [spellings(name, case.arguments)[-1] for name, case in pairs]
            if not (results := self._python.paste(calls * 2).results):
                return
            if len(results) == 2 * len(calls):
                break
            del drawn[pairs[(len(results) - 1) % len(pairs)][0]]  # it ended the worker
        both = list(zip(pairs, results, results[len(pairs) :], strict=False)) if pairs else []
        unsteady = {name for (name, _), one, two in both if not agree(one.value, two.value)}
        for (name, case), result, _ in both:
            if name not in unsteady and _gives(result, case.answer):
                self._right.setdefault(name, []).append(case)

    def _prove(
        self, name: str, case: HandCase, answer: Plain, new: NewLine | None = None
    ) -> Proof | None:
        """The most readable spelling of the call that gives `answer`, time after time."""
        for call in spellings(name, case.arguments):
            results, harms_the_demo = self._python.paste([call] * _REPEATS, new)
            if harms_the_demo:  # then the file would never get as far as the call
                return None
            if len(results) == _REPEATS and all(_gives(result, answer) for result in results):
                return Proof(call, results[0].value)
        return None

    def _calls(self) -> Iterator[Question]:
        for turn in range(_CASES):
            for name in self._in_turn("call"):
                for case in self._right[name][turn : turn + 1]:
                    proof = self._prove(name, case, case.answer)
                    if proof and all(question.call != proof.call for question in self._asked):
                        yield wording.call(name, *proof)

    def _find_effects(self, name: str) -> list[Effect]:
        """The mistakes in a random order, each with its likeliest edit first. None is on a slip."""
        known, rng = self._material[name].mistakes, self._rng("edits", name)
        found = effects(self._runner, name, self._right[name], known, rng)
        found.sort(key=lambda effect: self._rng("mistakes", effect.mistake).random())
        slips = [mend.location for mend in self._work.mended]
        return [effect for effect in found if self._locate(effect.candidate.line) not in slips]

    def _suppositions(self) -> Iterator[Question]:
        for name in self._editable("suppose"):
            # Only a line of the main file can be named by its number alone.
            usable = [
                e for e in self._effects(name) if not e.candidate.line[0] and self._changed(name, e)
            ]
            usable.sort(key=lambda effect: not effect.mistake)
            for effect, new in new_lines(self._runner, usable[:_PROOFS]):
                case, answer = self._changed(name, effect)[0]
                if proof := self._prove(name, case, answer, new):
                    self.places.append(new.place)
                    mistake = self._confirmed(name, effect, new)
                    yield wording.suppose(
                        self._assignment,
                        name,
                        *proof,
                        case.answer,
                        new,
                        self._locate(new.place),
                        mistake,
                    )

    def _changed(self, name: str, effect: Effect) -> list[tuple[HandCase, Plain]]:
        """The cases to which the edit gives another answer, and one that takes some working out."""
        step, is_guessable = self._assignment.steps[name], self._material[name].cases.is_guessable
        return [
            (case, answer)
            for case, answer in zip(self._right[name], effect.answers, strict=True)
            if is_hand_sized(answer)
            and not agree(answer, case.answer)
            and fits(answer, step.form(case.call))
            and (is_guessable or not is_plain_to_see(answer, case.arguments))
        ]

    def _lines(self) -> Iterator[Question]:
        # A supposed line would be a model of the answer.
        shown = {question.mistake for question in self._asked}
        for name in self._editable("which-line"):
            found = [
                effect
                for effect in self._effects(name)
                if effect.mistake not in {"", *shown} and effect.candidate.line not in self.places
            ]
            for effect, new in new_lines(self._runner, found[:_PROOFS]):
                if mistake := self._confirmed(name, effect, new):
                    others = {e.candidate.line for e in found if e.mistake == mistake} - {new.place}
                    self.places += [new.place, *others]
                    places = [self._locate(place) for place in (new.place, *sorted(others))]
                    yield wording.which_line(self._assignment, name, mistake, new.text, places)

    def _editable(self, kind: str) -> list[str]:
        """An edit of a step that passes can give away no correction."""
        names = [name for name in self._in_turn(kind) if self._steps[name].status == "passed"]
        return names[:_STEPS_EDITED]

    def _confirmed(self, name: str, effect: Effect, new: NewLine) -> str:
        """The effect's mistake, if the file with the new line makes it on many more calls."""
        if not effect.mistake:
            return ""
        known, step = self._material[name].mistakes, self._assignment.steps[name]
        arguments = (list(vars(step.arguments(probe.call)).values()) for probe in known.many)
        results = self._python.paste([spellings(name, each)[-1] for each in arguments], new).results
        answers = [result.value for result in results if not result.failure]
        is_same = len(answers) == len(known.many) and known.identify(answers) == effect.mistake
        return effect.mistake if is_same else ""

    def _faults(self) -> Iterator[Question]:
        failed = [step for step in self._steps.values() if step.status == "failed"]
        for step in sorted(failed, key=lambda step: bool(step.blocked_by)):
            mended = [mend for mend in self._work.mended if mend.step == step.name]
            self.places += filter(None, map(self._place_of, [step.location, step.faulty_line]))
            yield self._shown_by_a_call(step, mended) or wording.fault(step, mended)

    def _shown_by_a_call(self, step: StepReport, mended: list[Mended]) -> Question | None:
        cases = sorted(self._draw(step.name, _ATTEMPTS_AT_A_FAULT), key=lambda c: c.is_trivial)
        calls = [spellings(step.name, case.arguments)[-1] for case in cases]
        tried = list(zip(cases, self._python.paste(calls).results, strict=False))
        wrong = [
            (case, result.value)
            for decimals in (0, 2)
            for case, result in tried
            if _gives(result, result.value)
            and is_hand_sized(result.value, decimals)
            and not agree(result.value, case.answer)
        ]
        for case, answer in wrong[:_PROOFS]:
            if proof := self._prove(step.name, case, answer):
                return wording.wrong_answer(step, mended, *proof, case.answer)
        for (case, result), call in zip(tried, calls, strict=False):
            if failure := result.failure:
                again = self._python.paste([call]).results
                if [each.failure for each in again] == [failure]:
                    call = spellings(step.name, case.arguments)[:2][-1]
                    return wording.no_answer(step, mended, call, failure, case.answer)
                break
        return None

    def _without_answers(self) -> Iterator[Question]:
        """For work that cannot be run, or that has only a step or two."""
        unwritten = [name for name in self._steps if name not in self._written]
        begun = [name for name in self._written if self._steps[name].location]
        begun.sort(key=lambda name: any(question.step == name for question in self._asked))
        for name in begun:
            self.places += filter(None, [self._place_of(self._steps[name].location)])
            yield wording.explain(name)
        yield from (wording.plan(self._assignment.steps[name]) for name in unwritten)

    def _locate(self, place: SourceLine) -> Location:
        location = self._work.submission.locate(place)
        assert location
        return location

    def _place_of(self, location: Location | None) -> SourceLine | None:
        for number, file in enumerate(self._work.submission.files):
            if location and file.name == location.file:
                above = file.cell_starts[location.cell - 1] - 1 if location.cell else 0
                return number, above + location.line
        return None


def _gives(result: Result, answer: Plain) -> bool:
    return not result.failure and result.rounds <= _MOST_ROUNDS and agree(result.value, answer)
