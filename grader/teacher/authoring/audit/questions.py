"""Proving a quiz's questions.

Making a variant already compares each formula with the reference, and refuses numbers on which
the slips do not differ. The rest can be seen only across many variants.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from grader.assignment.values import leaves
from grader.core.assignments import AssignmentFolder
from grader.core.errors import InputError
from grader.core.quiz.formula import number
from grader.core.quiz.marking import known_entries
from grader.core.quiz.model import HandQuestion
from grader.question import ByHand, Idea
from grader.teacher.quiz.generate import Dealer, identity

VARIANTS = 300
MOST_FOR_ONE_NUMBER = 0.15  # of the points, for the same number in every blank
MOST_FOR_GUESSING = 0.3  # with the best number to write or to copy, for each blank apart
_REPEATED = 20  # variants that are made a second time


def prove_questions(folder: AssignmentFolder) -> tuple[list[str], tuple[str, ...]]:
    """The faults, and a line for each question with what guessing earns."""
    try:
        dealer = Dealer(folder, "en")
    except InputError as error:
        return [str(error)], ()
    faults, notes, ids = [], [], [str(index) for index in range(VARIANTS)]
    for question in (q for q in dealer.questions if isinstance(q, ByHand)):
        try:
            variants = dealer.by_hand(question, 0, ids)
            again = dealer.by_hand(question, 0, ids[:_REPEATED])
        except InputError as error:
            faults.append(str(error))
            continue
        found = [*_variant_faults(question, variants)]
        if again != variants[:_REPEATED]:
            found.append("the same seed gives other variants. Draw every number from `dice`")
        if len({_shape(variant) for variant in variants}) > 1:
            found.append("variants differ in their blanks or points, so some are harder")
        else:
            constant, best = guessing(variants)
            earned = f"one number everywhere earns {constant:.0%}, the best guesses {best:.0%}"
            notes.append(f"{question.id}: {earned}")
            if constant > MOST_FOR_ONE_NUMBER or best > MOST_FOR_GUESSING:
                found.append(f"{earned}. Draw from wider ranges, or `require` more")
        faults += [f"questions.py: in `{question.id}`, {fault}." for fault in found]
    faults += _idea_faults([q for q in dealer.questions if isinstance(q, Idea)])
    return faults, tuple(notes)


def _shape(variant: HandQuestion) -> tuple[int, ...]:
    return tuple(blank.points for blank in variant.blanks)


def _variant_faults(question: ByHand, variants: Sequence[HandQuestion]) -> Iterator[str]:
    if (count := len({identity(variant.arguments) for variant in variants})) < len(variants):
        yield f"only {count} of {len(variants)} variants differ. Draw from wider ranges"
    seen = {slip.message for variant in variants for slip in variant.slips}
    for slip in question.slips:
        if slip.message not in seen:
            yield f"the slip `{slip.id}` never gives an answer of its own. Take it out"
    for name, first in variants[0].arguments.items():
        # One that never changes, such as a function, may be given in words.
        changes = any(variant.arguments[name] != first for variant in variants)
        if changes and not all(_is_shown(name, variant) for variant in variants):
            yield f"the page does not give `{name}`. Put {{{name}}} in the text, or use a table"


def _is_shown(argument: str, variant: HandQuestion) -> bool:
    cells = [cell for table in variant.tables for row in table.rows for cell in row]
    titles = [title for table in variant.tables for title in table.header]
    page = " ".join([variant.text, *titles, *(cell for cell in cells if isinstance(cell, str))])
    shown = Counter(re.findall(r"−?[0-9]+(?:\.[0-9]+)?", page))
    return Counter(map(number, _numbers(variant.arguments[argument]))) <= shown


def _numbers(argument: object) -> list[float]:
    return [leaf for leaf in leaves(argument) if isinstance(leaf, int | float)]


def guessing(variants: Sequence[HandQuestion]) -> tuple[float, float]:
    """The share of the points that somebody earns with no work, part credit included.

    First with one number in all the blanks. Then with each blank's best choice, in hindsight,
    among all numbers and all the places that a given number could be copied from.
    """
    earned: list[dict[object, float]] = [defaultdict(float) for _ in variants[0].blanks]
    for variant in variants:
        given = [
            ((name, place), value)
            for name, argument in variant.arguments.items()
            for place, value in enumerate(_numbers(argument))
        ]
        for totals, blank, known in zip(
            earned, variant.blanks, known_entries(variant), strict=True
        ):
            credits = {entry.value: entry.credit for entry in known} | {blank.answer: 1}
            for choice, value in (*given, *((value, value) for value in credits)):
                totals[choice] += blank.points * credits.get(value, 0)
    constants = {choice for totals in earned for choice in totals if not isinstance(choice, tuple)}
    constant = max(sum(totals.get(choice, 0) for totals in earned) for choice in constants)
    most = len(variants) * variants[0].points
    return constant / most, sum(max(totals.values()) for totals in earned) / most


def _idea_faults(ideas: Sequence[Idea]) -> Iterator[str]:
    """A right option that is usually the longest, or the shortest, gives itself away."""
    for word, sign in (("longest", 1), ("shortest", -1)):
        telling = [
            idea.id
            for idea in ideas
            if all(sign * len(idea.right) > sign * len(option) for option in idea.wrong)
        ]
        if len(telling) > max(2, len(ideas) / 2):
            yield f"questions.py: reword {', '.join(telling)}, whose right options are the {word}."
