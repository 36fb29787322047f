"""A whole test: which questions it has, and who gets which variant."""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path

from grader.assignment import Assignment
from grader.core.assignments import AssignmentFolder
from grader.core.course import Course
from grader.core.course_file import read_course
from grader.core.errors import InputError
from grader.core.quiz.model import Test, Variant
from grader.question import ByHand, Idea
from grader.teacher.quiz.generate import Dealer
from grader.teacher.quiz.students import Candidate

MOST_VARIANTS = 2000


def under_course(
    folders: Sequence[AssignmentFolder], path: Path | None, remembered: Mapping[str, Course]
) -> list[AssignmentFolder]:
    """One course file serves them all, so it may name any one's steps.

    With no file, each assignment has the course that is `remembered` under its name, if any.
    """
    if not path:
        return [folder.under(remembered.get(folder.name)) for folder in folders]
    whole = Assignment(" or ".join(folder.name for folder in folders))
    for folder in folders:
        whole.steps |= folder.assignment.steps
        whole.stages |= folder.assignment.stages
    course = read_course(path, whole)
    return [folder.under(course) for folder in folders]


def compose(
    folders: Sequence[AssignmentFolder],
    candidates: Sequence[Candidate],
    *,
    seed: int,
    language: str,
    only: Sequence[str] = (),
) -> Test:
    if len(candidates) > MOST_VARIANTS:
        raise InputError(f"a quiz has at most {MOST_VARIANTS} variants. Make one for each group.")
    names = [folder.name for folder in folders]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise InputError(f"the assignment {repeated[0]} is given twice.")
    chosen = _chosen([Dealer(folder, language) for folder in folders], only)
    ordered = sorted(candidates, key=lambda one: (len(one.id), one.id))  # so 9 is before 10
    ids = [candidate.id for candidate in ordered]
    # Numbered variants are added only at the end. A student may be added anywhere, so if a
    # coincidence made the later one draw again, a newcomer could change somebody's paper.
    redraw = not any(candidate.name for candidate in candidates)
    columns = [dealer.deal(question, seed, ids, redraw=redraw) for dealer, question in chosen]
    contents = [(dealer.folder.name, question.id) for dealer, question in chosen]
    return Test(
        schema_version=1,
        seed=seed,
        edition=hashlib.sha256(ascii((seed, language, contents)).encode()).hexdigest()[:6],
        language=language,
        titles={dealer.folder.name: dealer.title for dealer, _ in chosen},
        variants=[
            Variant(id=one.id, name=one.name, group=one.group, questions=questions)
            for one, *questions in zip(ordered, *columns, strict=True)
        ],
    )


def _chosen(dealers: list[Dealer], only: Sequence[str]) -> list[tuple[Dealer, ByHand | Idea]]:
    """Assignment by assignment: those worked by hand, then those on ideas."""
    kept = [
        (dealer, question)
        for dealer in dealers
        for question in sorted(dealer.questions, key=lambda one: isinstance(one, Idea))
    ]
    if not kept:
        raise InputError("there are no questions, or the course drops the steps of them all.")
    known = [question.id for _, question in kept]
    if unknown := [name for name in only if name not in known]:
        raise InputError(f"there is no question `{unknown[0]}`. There are: {', '.join(known)}.")
    return [(dealer, question) for dealer, question in kept if not only or question.id in only]
