"""The folder that a quiz is written to. Papers may have been sat, so no key is ever lost."""

import secrets
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import msgspec

from grader.core.errors import InputError
from grader.core.files import write_atomically
from grader.core.i18n import _
from grader.core.quiz.model import HandQuestion, Test
from grader.teacher.platforms.canvas import quiz as canvas
from grader.teacher.platforms.moodle import quiz as moodle
from grader.teacher.printing import set_aside
from grader.teacher.quiz import pages
from grader.teacher.quiz.generate import identity

_RECORD, PAPERS = "questions.json", "papers.html"
_FILES = (_RECORD, PAPERS, "key.html", "moodle.xml", "canvas.zip")
_MOST_LISTED = 5  # groups of students who share a question's numbers


class QuizFolder:
    def __init__(self, path: Path) -> None:
        """Refuses, before any work is done, a place where others' files would be replaced."""
        self.path = path
        self.earlier: Test | None = None
        try:
            if path.exists() and not path.is_dir():
                raise InputError(f"{path} is a file. Name a folder.")
            if present := [name for name in _FILES if (path / name).exists()]:
                self.earlier = msgspec.json.decode((path / _RECORD).read_bytes(), type=Test)
        except (FileNotFoundError, IsADirectoryError, msgspec.DecodeError, UnicodeError):
            raise InputError(
                f"{path} has a {present[0]} that is not known to be a quiz's. Name another folder."
            ) from None
        except OSError as error:
            raise InputError(f"{path} cannot be read: {error.strerror}.") from None

    def default_seed(self) -> int:
        """A seed that could be guessed would let a student make the key."""
        return self.earlier.seed if self.earlier else 1 + secrets.randbits(52)

    def write(self, test: Test) -> list[str]:
        """Returns what to tell the instructor."""
        contents = (
            msgspec.json.encode(test),
            pages.papers(test).encode(),
            pages.key(test).encode(),
            moodle.question_bank(test),
            canvas.package(test),
        )
        try:
            lines = list(self._keep_earlier(test))
            for name, content in zip(_FILES, contents, strict=True):
                write_atomically(self.path / name, content)
        except OSError as error:
            raise InputError(f"{self.path} cannot be written: {error.strerror}.") from None
        return [*lines, *self._account(test), *_shared(test)]

    def _keep_earlier(self, test: Test) -> Iterator[str]:
        now = {variant.id: variant for variant in test.variants}
        if self.earlier and any(now.get(old.id) != old for old in self.earlier.variants):
            # The record goes last, since it marks the others as ours.
            yield set_aside(self.path, reversed(_FILES))

    def _account(self, test: Test) -> Iterator[str]:
        questions = test.variants[0].questions
        by_hand = sum(isinstance(question, HandQuestion) for question in questions)
        yield _(
            "Wrote {path}. Variants: {variants}. Questions by hand: {by_hand}; on ideas: {ideas}. "
            "Points: {points}."
        ).format(
            path=self.path,
            variants=len(test.variants),
            by_hand=by_hand,
            ideas=len(questions) - by_hand,
            points=sum(question.points for question in questions),
        )
        uses = (
            _("The variants with their answers, for other programs."),
            _("Open it in a browser and print on A4. Only this file is for students."),
            _("The answers, the likely wrong ones, and worked solutions."),
            moodle.instructions(test),
            canvas.instructions(),
        )
        yield from (f"  {name:<16}{use}" for name, use in zip(_FILES, uses, strict=True))
        yield _("The seed is {seed}. It gives the answers, so keep it from students.").format(
            seed=test.seed
        )


def _shared(test: Test) -> Iterator[str]:
    """Who should not sit side by side."""
    for column in zip(*(variant.questions for variant in test.variants), strict=True):
        holders = defaultdict(list)
        for variant, question in zip(test.variants, column, strict=True):
            if isinstance(question, HandQuestion):
                holders[identity(question.arguments)].append(variant.name or variant.id)
        if groups := [", ".join(names) for names in holders.values() if len(names) > 1]:
            listed = "; ".join(groups[:_MOST_LISTED]) + "; …" * (len(groups) > _MOST_LISTED)
            yield _("These have the same numbers in the question {name}: {groups}").format(
                name=column[0].id, groups=listed
            )
