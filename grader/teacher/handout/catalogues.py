"""Finding the text to translate, and keeping the .po files in step with it."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

import polib
from babel.messages.extract import extract_from_file

from grader.core.assignments import AssignmentFolder
from grader.core.errors import InputError
from grader.core.files import write_atomically
from grader.core.i18n import LANGUAGES
from grader.question import Idea
from grader.teacher.handout.paragraphs import Translate, translate_lesson, translate_stub
from grader.teacher.handout.stub import read_stub
from grader.teacher.quiz.generate import declared

Messages = dict[str, str]  # the English, and where a student meets it
_READERS = {".py": "python", ".html": "jinja2.ext:babel_extract"}


def marked_in(paths: Iterable[Path], root: Path) -> Messages:
    """The messages inside `_()` or `N_()` in these files, each with its path from `root`."""
    return {
        message: path.relative_to(root).as_posix()
        for path in paths
        if path.suffix in _READERS
        for _, message, *_ in extract_from_file(
            _READERS[path.suffix], path, {"_": None, "N_": None}
        )
        if isinstance(message, str)
    }


def assignment_messages(assignment_folder: AssignmentFolder) -> Messages:
    """All that a student reads in an assignment: lesson, stub, checks, hints and plot labels."""
    messages: Messages = {}

    def recorder(place: str) -> Translate:
        def record(message: str) -> str:
            messages.setdefault(message, place)
            return message

        return record

    if (lesson := assignment_folder.path / "lesson.md").is_file():
        translate_lesson(lesson.read_text(encoding="utf-8"), recorder(lesson.name))
    translate_stub(read_stub(assignment_folder), recorder("stub.py"))
    for step in assignment_folder.assignment.checked.values():
        messages |= {check.title: f"{step.name}: check" for check in step.checks}
        messages |= dict.fromkeys(step.hints, f"{step.name}: hint")
        messages |= {text: f"{step.name}: mistake {id}" for id, text in step.mistakes.items()}
    for name in ("plots.py", "playground.py"):
        messages |= marked_in(assignment_folder.path.glob(name), assignment_folder.path)
    return {message: place for message, place in messages.items() if message}


def question_messages(assignment_folder: AssignmentFolder) -> Messages:
    """All that the quiz says. These give answers away, so they have catalogues of their own."""
    if not (quiz := declared(assignment_folder)):
        return {}
    messages = {quiz.title: "title"}
    for question in quiz.questions.values():
        if isinstance(question, Idea):
            rest = [question.right, question.why, *chain(*question.wrong.items())]
        else:
            rest = [question.title, *question.rules, *(slip.message for slip in question.slips)]
        messages |= dict.fromkeys([question.text, *rest], question.id)
    messages |= marked_in(assignment_folder.path.glob("questions.py"), assignment_folder.path)
    return {message: place for message, place in messages.items() if message}


def catalogues_of(assignment_folder: AssignmentFolder) -> dict[Path, Messages]:
    """An assignment's messages, by the folder whose `locale` holds their translations."""
    wanted = {assignment_folder.path: assignment_messages(assignment_folder)}
    if questions := question_messages(assignment_folder):
        wanted[assignment_folder.quiz_translations] = questions
    return wanted


def update(folder: Path, messages: Messages) -> Iterator[tuple[Path, int]]:
    """Rewrite each language's catalogue, and say how many translations it still lacks."""
    for language in LANGUAGES[1:]:
        path = folder / "locale" / f"{language}.po"
        try:
            old = polib.pofile(str(path)) if path.is_file() else polib.POFile()
            new = _merged(old, messages, language)
            write_atomically(path, str(new).encode())
        except (OSError, ValueError) as error:
            raise InputError(f"{path} cannot be updated: {error}") from None
        yield path, len(new) - len(new.translated_entries())


def _merged(old: polib.POFile, messages: Messages, language: str) -> polib.POFile:
    new = polib.POFile(wrapwidth=0)
    new.header = old.header
    new.metadata = old.metadata | {
        "Content-Type": "text/plain; charset=UTF-8",
        "Language": language,
    }
    for message, place in messages.items():
        entry = old.find(message) or polib.POEntry(msgid=message)
        entry.comment, entry.occurrences = place, []
        new.append(entry)
    return new
