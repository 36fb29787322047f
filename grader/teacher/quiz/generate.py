"""From an assignment's `questions.py` to variants.

For practice, call `practice(folder, language, count)`. Its variants never turn up in a test.
"""

import hashlib
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import islice
from types import ModuleType
from typing import Any

import msgspec
import numpy as np

from grader.assignment import Case
from grader.assignment.values import Code, Plain, fresh_arguments, pack_call, plain
from grader.core import i18n
from grader.core.assignments import AssignmentFolder
from grader.core.errors import InputError
from grader.core.quiz import model
from grader.core.quiz.formula import evaluate, number
from grader.question import (
    ByHand,
    Dice,
    Drawing,
    Grid,
    Idea,
    Quiz,
    Sheet,
    Slip,
    Term,
    Unsuitable,
    Words,
)
from grader.teacher.authoring.programs import Programs

_DRAWS = 20_000  # for one suitable case, before the question is given up
_REDEALS = 20  # for a variant that nobody has yet, before one is shared
_PRACTICE_SHARE = 8  # one case in so many is for practice, and no test has it
_IDEA_POINTS = 3


def declared(folder: AssignmentFolder) -> Quiz | None:
    if not folder.questions:
        return None
    for value in vars(folder.load(folder.questions)).values():
        if isinstance(value, Quiz):
            return value
    raise InputError(f'{folder.questions}: declare the quiz, as in `quiz = Quiz("Title")`.')


def practice(folder: AssignmentFolder, language: str, count: int) -> list[list[model.HandQuestion]]:
    """Up to `count` variants of each question by hand that the folder's course keeps.

    The list is empty if the assignment has no questions. `i18n` is left speaking `language`,
    with the assignment's own translations.
    """
    if not folder.questions:
        return []
    dealer, ids = Dealer(folder, language), [str(index) for index in range(count)]
    by_hand = [question for question in dealer.questions if isinstance(question, ByHand)]
    dealt = (dealer.by_hand(question, 0, ids, for_practice=True) for question in by_hand)
    return [list({identity(one.arguments): one for one in pool}.values()) for pool in dealt]


class Dealer:
    """Makes the variants of one assignment's questions."""

    def __init__(self, folder: AssignmentFolder, language: str) -> None:
        if not (quiz := declared(folder)):
            raise InputError(
                f"{folder.name} has no questions: there is no questions.py in {folder.path}. "
                "docs/quiz.md shows how to write one."
            )
        self.folder, self._language, self._programs = folder, language, Programs(folder)
        for question in quiz.questions.values():
            if question.step and question.step not in folder.assignment.steps:
                raise self._fault(question, f"checks.py has no step `{question.step}`")
        self.questions = [q for q in quiz.questions.values() if q.step not in folder.course.dropped]
        self._reference = folder.load(self._programs.path)
        self._with_slip: dict[Slip, ModuleType] = {}
        self._translate = cache(i18n._)
        with self._speaking():
            self.title = self._translate(quiz.title)

    def deal(
        self, question: ByHand | Idea, seed: int, ids: Sequence[str], *, redraw: bool = True
    ) -> Sequence[model.Question]:
        if isinstance(question, ByHand):
            return self.by_hand(question, seed, ids, redraw=redraw)
        with self._speaking():
            return [self._idea(question, self._dice(question, seed, id)) for id in ids]

    def by_hand(
        self,
        question: ByHand,
        seed: int,
        ids: Sequence[str],
        *,
        redraw: bool = True,
        for_practice: bool = False,
    ) -> list[model.HandQuestion]:
        """A variant for each id, drawn from that id and the seed alone.

        With `redraw`, an id that gets the same numbers as an earlier one draws again.
        """
        dealt: list[model.HandQuestion] = []
        taken: set[bytes] = set()
        codes = {slip: self.code_with(question, slip) for slip in question.slips}
        with self._speaking(), self.folder.author_errors(), np.errstate(all="ignore"):
            for id in ids:
                dice = self._dice(question, seed, id)
                for variant in islice(
                    self._variants(question, codes, dice, for_practice), _REDEALS
                ):
                    if (key := identity(variant.arguments)) not in taken or not redraw:
                        break
                taken.add(key)
                dealt.append(variant)
        return dealt

    def code_with(self, question: ByHand, slip: Slip) -> ModuleType:
        """The reference with one step replaced, so that the slip runs through all that call it."""
        if slip not in self._with_slip:
            found = (m for m in self._programs.mistakes if (m.step, m.id) == (slip.step, slip.id))
            if not (mistake := next(found, None)):
                missing = f'`@mistake("{slip.step}", "{slip.id}")`'
                raise self._fault(question, f"mistakes.py has no program marked {missing}")
            self._with_slip[slip] = self.folder.load(self._programs.path)
            setattr(self._with_slip[slip], slip.step, mistake.function)
        return self._with_slip[slip]

    @contextmanager
    def _speaking(self) -> Iterator[None]:
        i18n.use(self._language, self.folder.quiz_translations)
        try:
            yield
        finally:
            i18n.use(self._language, self.folder.path)

    def _dice(self, question: ByHand | Idea, seed: int, id: str) -> Dice:
        return Dice(ascii((seed, self.folder.name, question.id, id)))

    def _fault(self, question: ByHand | Idea, cause: str) -> InputError:
        return InputError(f"{self.folder.questions}: in `{question.id}`, {cause}.")

    def _variants(
        self, question: ByHand, codes: dict[Slip, ModuleType], dice: Dice, for_practice: bool
    ) -> Iterator[model.HandQuestion]:
        while True:
            refusals = set()
            for _ in range(_DRAWS):
                try:
                    yield self._variant(question, codes, dice, for_practice)
                    break
                except Unsuitable as refusal:
                    refusals.add(str(refusal) or "`require` refuses them")
            else:
                reasons = "; or ".join(sorted(refusals))
                raise self._fault(question, f"none of {_DRAWS} cases will do: {reasons}")

    def _variant(
        self, question: ByHand, codes: dict[Slip, ModuleType], dice: Dice, for_practice: bool
    ) -> model.HandQuestion:
        parameters = self.folder.assignment.steps[question.step].parameters
        drawn = question.cases(dice)
        if not isinstance(drawn, dict) or drawn.keys() != {*parameters}:
            raise self._fault(question, f"`cases` must give a dict of {', '.join(parameters)}")
        call = pack_call([drawn[name] for name in parameters])

        def case() -> Case:  # a new one for each run, which may change its arrays
            return Case(**dict(zip(parameters, fresh_arguments(call), strict=True)))

        sheet = Sheet(with_reference=True)
        question.fill(sheet, self._reference, case())
        arguments = {name: _data(drawn[name]) for name in parameters}
        if (identity(arguments)[0] % _PRACTICE_SHARE == 0) != for_practice:
            raise Unsuitable(
                "they are kept for a test" if for_practice else "they are for practice"
            )
        blanks = self._blanks(question, sheet)
        runs = _distinct_runs(question, codes, case, blanks)
        answer = _result(self._reference, question.step, call)
        fields = {name: _shown(value) for name, value in arguments.items()}
        drawing, working = question.drawing, question.working
        return model.HandQuestion(
            id=question.id,
            assignment=self.folder.name,
            step=question.step,
            arguments=arguments,
            answer=answer,
            wrong=_wrong_answers({slip: codes[slip] for slip in runs}, question.step, call, answer),
            title=self._translate(question.title),
            rules=list(map(self._translate, question.rules)),
            text=self._worded(question, fields),
            drawing=_frozen(drawing) if drawing else None,
            tables=self._tables(question, sheet),
            blanks=blanks,
            slips=[model.Slip(s.id, self._translate(s.message), run) for s, run in runs.items()],
            working=self._table(question, working(self._reference, case())) if working else None,
        )

    def _label(self, text: str) -> str:
        return str(self._translate(text)) if isinstance(text, Words) else text

    def _worded(self, question: ByHand, fields: dict[str, str]) -> str:
        try:
            return self._translate(question.text).format_map(fields)
        except (LookupError, ValueError, AttributeError) as error:
            known = ", ".join(f"{{{name}}}" for name in fields)
            cause = f"the text may show only {known}, and writes a brace twice ({error})"
            raise self._fault(question, cause) from None

    def _blanks(self, question: ByHand, sheet: Sheet) -> list[model.Blank]:
        values = [value for _, value, _, _ in sheet.asked]
        if not values:
            raise self._fault(question, "nothing is asked; call `sheet.ask`")
        if not all(math.isfinite(value) and abs(value - round(value)) < 1e-9 for value in values):
            raise Unsuitable("an answer is not a whole number")
        blanks = []
        for label, value, term, points in sheet.asked:
            if type(points) is not int or points < 1:
                raise self._fault(question, f"{label} must be worth whole points, 1 or more")
            if term is not None and not isinstance(term, Term):
                raise self._fault(question, f"begin the formula of {label} with `term` or `dot`")
            formula = None if term is None else term.formula
            if formula is not None and abs((got := evaluate(formula, values)) - value) > 1e-9:
                cause = f"the formula of {label} gives {got:g} where the reference gives {value:g}"
                raise self._fault(question, cause)
            blanks.append(model.Blank(self._label(label), round(value), points, formula))
        return blanks

    def _tables(self, question: ByHand, sheet: Sheet) -> list[model.Table]:
        tables = [self._table(question, grid) for grid in sheet.tables]
        placed = [c for table in tables for row in table.rows for c in row if isinstance(c, int)]
        if len(set(placed)) < len(placed):
            raise self._fault(question, "a blank stands in two cells")
        if rest := [index for index in range(len(sheet.asked)) if index not in placed]:
            tables.append(model.Table([self._label(sheet.asked[i][0]) for i in rest], [[*rest]]))
        return tables

    def _table(self, question: ByHand, grid: Grid) -> model.Table:
        def cell(item: Any) -> str | int:
            if not isinstance(item, Term):
                return self._label(item) if isinstance(item, str) else _shown(plain(item))
            match item.formula:
                case ["blank", int(index)]:
                    return index
            raise self._fault(question, "a table holds a formula; give it to `sheet.ask`")

        header, rows = grid
        if any(len(row) != len(header) for row in rows):
            raise self._fault(question, "a table's row is not as long as its header")
        return model.Table([str(cell(t)) for t in header], [list(map(cell, row)) for row in rows])

    def _idea(self, idea: Idea, dice: Dice) -> model.IdeaQuestion:
        feedback = {idea.right: idea.why, **idea.wrong}
        order = dice.shuffled(feedback)
        return model.IdeaQuestion(
            id=idea.id,
            assignment=self.folder.name,
            text=self._translate(idea.text),
            options=[model.Option(*map(self._translate, (o, feedback[o]))) for o in order],
            answer=order.index(idea.right),
            points=_IDEA_POINTS,
        )


def identity(arguments: dict[str, Any]) -> bytes:
    """Equal for variants that have the same numbers."""
    return hashlib.sha256(msgspec.json.encode(arguments)).digest()


def _distinct_runs(
    question: ByHand,
    codes: dict[Slip, ModuleType],
    case: Callable[[], Case],
    blanks: list[model.Blank],
) -> dict[Slip, list[model.Number]]:
    """What each slip puts in the blanks, where that differs from the answer and the others."""
    right = [blank.answer for blank in blanks]
    runs: dict[Slip, list[model.Number]] = {}
    spare = len(codes) - question.fewest_slips
    for slip, code in codes.items():
        sheet = Sheet(with_reference=False)
        try:
            question.fill(sheet, code, case())
            entries = [_tidy(value) for _, value, _, _ in sheet.asked]
        except (ArithmeticError, LookupError, TypeError, ValueError):  # it is a wrong program
            entries = []
        if len(entries) == len(right) and entries != right and entries not in runs.values():
            runs[slip] = entries
        elif (spare := spare - 1) < 0:
            raise Unsuitable(f"the slip `{slip.id}` gives no answer of its own")
    return runs


def _wrong_answers(
    codes: dict[Slip, ModuleType], step: str, call: bytes, answer: Plain
) -> list[model.WrongAnswer]:
    """Some slips change only the working, or end as another does. Those are left out."""
    found: dict[str, Plain] = {}
    for slip, code in codes.items():
        try:
            wrong = _result(code, step, call)
        except (ArithmeticError, LookupError, TypeError, ValueError):
            continue
        if wrong != answer and wrong not in found.values():
            found.setdefault(slip.id, wrong)
    return [model.WrongAnswer(*item) for item in found.items()]


def _result(code: ModuleType, step: str, call: bytes) -> Plain:
    return plain(getattr(code, step)(*fresh_arguments(call)))


def _tidy(value: float) -> model.Number:
    """Raises if the value is not finite."""
    return whole if abs(value - (whole := round(value))) < 1e-9 else round(value, 6)


def _data(argument: Any) -> Plain:
    return argument.source if isinstance(argument, Code) else plain(argument)


def _shown(value: Plain) -> str:
    if isinstance(value, list):
        return f"({', '.join(map(_shown, value))})"
    return number(value) if isinstance(value, int | float) else str(value)


def _frozen(drawing: Drawing) -> model.Drawing:
    return model.Drawing(tuple(map(tuple, drawing.columns)), tuple(map(tuple, drawing.arrows)))
