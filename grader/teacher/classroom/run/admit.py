"""Add what a request brings to what a results folder remembers."""

from dataclasses import dataclass

from msgspec.structs import replace

from grader.assignment import Assignment
from grader.core import i18n
from grader.core.errors import InputError
from grader.core.submission.choose import NoSubmissionError, choose
from grader.teacher.classroom.folder import KeptGradebook, Ledger, ResultsFolder, Settings
from grader.teacher.classroom.gradebooks.enrol import enrol, read_gradebook
from grader.teacher.classroom.gradebooks.gradebook import Gradebook
from grader.teacher.classroom.intake.roster import Ids
from grader.teacher.classroom.intake.sources import Intake, read_sources
from grader.teacher.classroom.intake.tree import disk_name
from grader.teacher.classroom.run.request import Request
from grader.teacher.classroom.students import Student


@dataclass(frozen=True)
class Admission:
    ledger: Ledger
    gradebooks: dict[KeptGradebook, Gradebook]
    superseded: set[str]  # names of uploads that are no longer made
    departed: set[str]  # ids of rows that turned out to be somebody else's
    ignored: list[str]


def admit(request: Request, folder: ResultsFolder, assignment: Assignment) -> Admission:
    """Nothing counts until the new ledger is written."""
    earlier = folder.read_ledger() if folder.has_class else _new_ledger(request)
    if request.sources and earlier.synthetic != request.synthetic:
        kind = "the demo's synthetic class" if earlier.synthetic else "a real class"
        raise InputError(f"{folder.path} holds {kind}. Name another folder.")
    intake = _intake(request, folder, assignment)
    gradebooks = _gradebooks(request, folder, earlier, assignment.name)
    roster = enrol(earlier.roster, intake.students, [*gradebooks.values()], update=request.update)
    settings = replace(earlier.settings, **request.settings)
    superseded = {kept.name for kept in earlier.gradebooks} - {kept.name for kept in gradebooks}
    ledger = Ledger(settings, earlier.synthetic, roster, list(gradebooks))
    departed = {student.id for student in earlier.roster} - {student.id for student in roster}
    return Admission(ledger, gradebooks, superseded, departed, intake.ignored)


def _new_ledger(request: Request) -> Ledger:
    language = i18n.system_language()
    # Excel expects semicolons wherever the decimal mark is a comma.
    return Ledger(Settings(language=language, semicolons=language != "en"), request.synthetic)


def _intake(request: Request, folder: ResultsFolder, assignment: Assignment) -> Intake:
    if folder.path.resolve() in [source.resolve() for source in request.sources]:
        raise InputError(f"{folder.path} cannot be both the submissions and the results.")
    intake = read_sources(request.sources, assignment.name, folder.vault, leave_out=[folder.path])
    for source, students in intake.downloads.items():
        if not any(_may_have(assignment, student, folder) for student in students):
            raise InputError(
                f"Nobody in {source} has code for {assignment.name}. If it is another "
                "assignment's download, grade it with that one's -a into another folder."
            )
    return intake


def _may_have(assignment: Assignment, student: Student, folder: ResultsFolder) -> bool:
    """What cannot be read may be the assignment all the same."""
    if student.problem:
        return student.problem.kind not in ("absent", "no-code")
    try:
        choose(folder.vault.work(student.digest), assignment.name, assignment.steps)
    except InputError as error:
        return not isinstance(error, NoSubmissionError)
    return True


def _gradebooks(
    request: Request, folder: ResultsFolder, earlier: Ledger, assignment: str
) -> dict[KeptGradebook, Gradebook]:
    """Earlier ones are filled in again, or their uploads would go stale unnoticed."""
    column = request.column or next((k.column for k in earlier.gradebooks if k.column), None)
    paths = dict.fromkeys(request.gradebooks)
    # A column that was filled in before is no guess, even now that it has grades.
    titles = [assignment, *(kept.title for kept in earlier.gradebooks if kept.title)]
    given = {path: read_gradebook(path, titles, column) for path in paths}
    gradebooks = {}
    for kept in earlier.gradebooks:
        gradebook = read_gradebook(folder.vault.path(kept.digest), [assignment], kept.title)
        gradebook.mark_as_kept()
        if not any(new.supersedes(gradebook) for new in given.values()):
            gradebooks[kept] = gradebook
    names = Ids(kept.name for kept in gradebooks)
    for path, gradebook in given.items():
        name = names.new(disk_name(path.with_suffix("")))
        digest = folder.vault.put(path.read_bytes())
        gradebooks[KeptGradebook(name, digest, column, gradebook.title)] = gradebook
    return gradebooks
