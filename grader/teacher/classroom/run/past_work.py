"""The fingerprints of another results folder's work, such as last year's."""

from contextlib import suppress
from pathlib import Path

from grader.core.assignments import AssignmentFolder, find_stored
from grader.core.errors import InputError
from grader.core.submission.choose import choose
from grader.teacher.classroom.folder import ResultsFolder
from grader.teacher.classroom.ledger import PastWork
from grader.teacher.classroom.likeness import Fingerprinter


def past_work(path: Path, own: ResultsFolder, bank: AssignmentFolder) -> list[PastWork]:
    """Of every attempt. Nothing there is run or changed."""
    folder = ResultsFolder(path)
    if not folder.has_class or path.resolve() == own.path.resolve():
        raise InputError(f"--compare takes another class's results folder, which {path} is not.")
    ledger = folder.read_ledger()
    if (name := ledger.bank.assignment if ledger.bank else find_stored(path).name) != bank.name:
        raise InputError(f"{path} holds grades for {name}, not {bank.name}.")
    fingerprint, found = Fingerprinter(bank), []
    for student in ledger.roster:
        for attempt in student.usable:
            files = folder.store.work(attempt.digest)
            with suppress(InputError):  # it could not be graded then, either
                submission = choose(files, bank.name, bank.assignment.steps)
                found.append(PastWork(student.label, fingerprint(submission)))
    return found
