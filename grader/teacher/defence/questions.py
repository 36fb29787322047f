"""Chooses one student's questions."""

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import islice
from random import Random
from typing import NamedTuple, get_args

from grader.assignment import Assignment
from grader.assignment.results import agree, fits
from grader.assignment.values import Plain
from grader.core.execution.executor import Executor
from grader.core.execution.messages import SourceLine
from grader.core.judge.runner import Runner
from grader.core.report.record import Location, Report
from grader.core.submission.source import Submission
from grader.teacher.classroom.outcome import Mended
from grader.teacher.defence import wording
from grader.teacher.defence.cases import HandCase, HandCases, is_hand_sized, is_plain_to_see
from grader.teacher.defence.changes import Effect, effects, has_the_same_names, new_lines
from grader.teacher.defence.mistakes import KnownMistakes
from grader.teacher.defence.paste import NewLine, PlainInterpreter
from grader.teacher.defence.proofs import Answered, Prover
from grader.teacher.defence.sheet import Kind, Question

_FEWEST, _MOST = 3, 4  # questions on a sheet
_CASES, _ATTEMPTS = 3, 30  # for each step
_ATTEMPTS_AT_A_FAULT = 80
_STEPS_EDITED = 4  # for one question
_EDITS_PROVED = 3  # for one question on one step


class Material(NamedTuple):
    """What the whole class shares about a step that may be asked about."""

    cases: HandCases
    mistakes: KnownMistakes


class Work(NamedTuple):
    submission: Submission
    report: Report
    mended: tuple[Mended, ...]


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
        self._prover = Prover(self._python, self._runner)
        self._steps = {step.name: step for step in work.report.steps if step.name in material}
        self._written = [n for n, step in self._steps.items() if step.status != "not_attempted"]
        self._effects = cache(self._find_effects)
        self._asked: list[Question] = []
        self._drafted = ""  # the step in which a line is about to be supposed
        self._right: dict[str, list[HandCase]] = {}  # for each step, cases that it gets right
        self._wrong: list[Answered] = []
        self.places: list[SourceLine] = []  # that the answers speak of

    def questions(self) -> list[Question]:
        """The easiest first. There are none if no step has been begun."""
        if not self._written:
            return []
        for answered in self._prover.survey({name: self._cases(name) for name in self._written}):
            name, case, answer = answered
            if agree(answer, case.answer):
                self._right.setdefault(name, []).append(case)
            elif not is_plain_to_see(answer, case.arguments):
                self._wrong.append(answered)
        self._asked += islice(self._faults(), 1)
        self._ask_about_edits()
        self._ask_about_calls()
        self._asked += islice(self._without_answers(), max(_FEWEST - len(self._asked), 0))
        kinds, steps = get_args(Kind), list(self._steps)
        return sorted(self._asked, key=lambda q: (kinds.index(q.kind), steps.index(q.step)))

    @property
    def obstacles(self) -> list[Location]:
        """The lines at which Python would stop or stick, if it were given the file as it is."""
        lines = [self._locate((0, line)) for line in self._python.obstacles]
        return lines + [place for place in self._work.report.skipped if place not in lines]

    def _rng(self, *purpose: str) -> Random:
        """One for each purpose, so that no choice depends on how many were made before it."""
        return Random(" ".join([self._seed, *purpose]))

    def _draw(self, name: str, attempts: int) -> Iterator[HandCase]:
        return self._material[name].cases.draw(self._rng("cases", name), attempts)

    def _cases(self, name: str) -> list[HandCase]:
        return list(islice((c for c in self._draw(name, _ATTEMPTS) if not c.is_trivial), _CASES))

    def _is_asked(self, name: str) -> bool:
        return any(question.step == name for question in self._asked)

    def _in_turn(self, kind: Kind) -> list[str]:
        """The steps that work, in the order in which to try them for a question of this kind."""

        def turn(name: str) -> tuple[bool, bool, bool, float]:
            step = self._assignment.steps[name]
            # One can guess a 0 or a 1, but not a line.
            is_easy = kind != "which-line" and self._material[name].cases.is_guessable
            # A step in which its author expects many mistakes has much in it to understand.
            wait = self._rng(kind, name).expovariate(2 + len(step.mistakes))
            return is_easy, name == self._drafted or self._is_asked(name), step.bonus, wait

        return sorted(self._right, key=turn)

    def _ask_about_calls(self) -> None:
        """Enough to fill the sheet, and a fourth if it is neither a repeat nor easy to guess."""
        right = [
            Answered(name, case, case.answer)
            for turn in range(_CASES)
            for name in self._in_turn("call")
            for case in self._right[name][turn : turn + 1]
        ]
        wrong = sorted(self._wrong, key=lambda answered: self._is_asked(answered.step))
        for name, case, answer in right + wrong:
            is_weak = self._is_asked(name) or self._material[name].cases.is_guessable
            if len(self._asked) < (_FEWEST if is_weak else _MOST):
                proof = self._prover.prove(name, case, answer)
                if proof and all(question.call != proof.call for question in self._asked):
                    self._asked.append(wording.call(name, proof))

    def _ask_about_edits(self) -> None:
        """Both kinds go through each stage together, since a stage costs a new sandbox."""
        waiting = {self._suppose: self._to_suppose(), self._which_line: self._to_find()}
        while drafts := {ask: e for ask, rest in waiting.items() if (e := next(rest, None))}:
            lines = new_lines(self._runner, list(drafts.values()))
            for ask, effect in drafts.items():
                new = lines.get(effect.candidate.edit)
                if new and self._is_fresh(effect) and (question := ask(effect, new)):
                    self._asked.append(question)
                    self.places.append(new.place)
                    del waiting[ask]

    def _is_fresh(self, effect: Effect) -> bool:
        """Two questions on one line or mistake give each other away. A slip's line is spared."""
        slips, line = [mend.location for mend in self._work.mended], effect.candidate.line
        shown = {question.mistake for question in self._asked} - {""}
        return not (effect.mistake in shown or line in self.places or self._locate(line) in slips)

    def _editable(self, kind: Kind) -> list[str]:
        """An edit of a step that passes can give away no correction."""
        names = [name for name in self._in_turn(kind) if self._steps[name].status == "passed"]
        return names[:_STEPS_EDITED]

    def _find_effects(self, name: str) -> list[Effect]:
        """The mistakes in a random order, each with its likeliest edit first."""
        known, rng = self._material[name].mistakes, self._rng("edits", name)
        found = effects(self._runner, name, self._right[name], known, rng)
        found.sort(key=lambda effect: self._rng("mistakes", effect.mistake).random())
        return found

    def _to_suppose(self) -> Iterator[Effect]:
        for name in self._editable("suppose"):
            self._drafted = name
            # Only a line of the main file can be named by its number alone.
            usable = [e for e in self._effects(name) if e.candidate.line[0] == 0]
            usable.sort(key=lambda effect: not effect.mistake)
            yield from islice(filter(self._changed, filter(self._is_fresh, usable)), _EDITS_PROVED)

    def _changed(self, effect: Effect) -> tuple[HandCase, Plain] | None:
        """A case to which the edit gives another answer, and one that takes some working out."""
        step, cases = self._assignment.steps[effect.step], self._material[effect.step].cases
        for case, answer in zip(self._right[effect.step], effect.answers, strict=True):
            is_fit = is_hand_sized(answer) and fits(answer, step.form(case.call))
            is_plain = not cases.is_guessable and is_plain_to_see(answer, case.arguments)
            if is_fit and not is_plain and not agree(answer, case.answer):
                return case, answer
        return None

    def _suppose(self, effect: Effect, new: NewLine) -> Question | None:
        if not (effect.mistake or has_the_same_names(self._locate(new.place).text, new.text)):
            return None
        changed = self._changed(effect)
        if not (proof := changed and self._prover.prove(effect.step, *changed, new)):
            return None
        mistake, place = self._confirmed(effect, new), self._locate(new.place)
        return wording.suppose(self._assignment, effect.step, proof, new, place, mistake)

    def _to_find(self) -> Iterator[Effect]:
        for name in self._editable("which-line"):
            known = (effect for effect in self._effects(name) if effect.mistake)
            yield from islice(filter(self._is_fresh, known), _EDITS_PROVED)

    def _which_line(self, effect: Effect, new: NewLine) -> Question | None:
        if not (mistake := self._confirmed(effect, new)):
            return None
        lines = {e.candidate.line for e in self._effects(effect.step) if e.mistake == mistake}
        places = [self._locate(place) for place in (new.place, *sorted(lines - {new.place}))]
        return wording.which_line(self._assignment, effect.step, mistake, new.text, places)

    def _confirmed(self, effect: Effect, new: NewLine) -> str:
        """The effect's mistake, if the file with the new line makes it on many more calls."""
        step, known = self._assignment.steps[effect.step], self._material[effect.step].mistakes
        is_made = effect.mistake and self._prover.mistake_made(step, known, new) == effect.mistake
        return effect.mistake if is_made else ""

    def _faults(self) -> Iterator[Question]:
        failed = [step for step in self._steps.values() if step.status == "failed"]
        for step in sorted(failed, key=lambda step: bool(step.blocked_by)):
            mended = [mend for mend in self._work.mended if mend.step == step.name]
            self._show(step.location, step.faulty_line)
            drawn = self._draw(step.name, _ATTEMPTS_AT_A_FAULT)
            cases = sorted(drawn, key=lambda case: (case.is_trivial, len(case.call)))
            proof = next(self._prover.faults(step.name, cases, self._right), None)
            yield wording.fault(step, mended, proof)

    def _without_answers(self) -> Iterator[Question]:
        """For work that cannot be run, or that has only a step or two."""
        for name in sorted(self._written, key=self._is_asked):
            if location := self._steps[name].location:
                self._show(location)
                yield wording.explain(name)
        unwritten = [self._assignment.steps[n] for n in self._steps if n not in self._written]
        yield from map(wording.plan, unwritten)

    def _locate(self, place: SourceLine) -> Location:
        location = self._work.submission.locate(place)
        assert location
        return location

    def _show(self, *locations: Location | None) -> None:
        for location in filter(None, locations):
            for number, file in enumerate(self._work.submission.files):
                if file.name == location.file and bool(file.cell_starts) == bool(location.cell):
                    above = file.cell_starts[location.cell - 1] - 1 if location.cell else 0
                    self.places.append((number, above + location.line))
