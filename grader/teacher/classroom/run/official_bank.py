"""The one bank that a results folder grades by, and its replacement in a regrade."""

import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from grader.core import assignments
from grader.core.assignments import BANK_FILE, BUILT_IN, AssignmentFolder
from grader.core.bank import store
from grader.core.bank.model import Bank
from grader.core.errors import InputError
from grader.core.i18n import _
from grader.teacher.authoring.bank.cache import PRACTICE_SEED, build_official
from grader.teacher.classroom.folder import ResultsFolder
from grader.teacher.classroom.ledger import KeptBank, Ledger
from grader.teacher.classroom.run.request import Request


@dataclass(frozen=True)
class BankPlan:
    """Which bank a command will grade by. Building takes time, so it waits for `build`."""

    source: AssignmentFolder
    seed: int | None
    stored: Bank | None = None  # if none needs building
    built_in: bool = False
    remark: str = ""

    def build(self, target: Path) -> KeptBank:
        bank = self.stored or build_official(self.source, self.seed)
        if bank.folder.path != target.resolve():
            shutil.rmtree(target, ignore_errors=True)
            target.mkdir(mode=0o700, parents=True, exist_ok=True)
            if (stub := self.source.path / "stub.py").is_file():  # to tell what students added
                shutil.copyfile(stub, target / stub.name)
            store.save(bank, target, with_reference=True)
        return KeptBank(self.source.name, bank.contents.seed, bank.digest, self.built_in)


def plan_bank(
    request: Request, folder: ResultsFolder, ledger: Ledger, *, regrade: bool
) -> BankPlan:
    if request.seed == PRACTICE_SEED:
        raise InputError(
            f"The seed {PRACTICE_SEED} is that of the hand-out's cases, which every student "
            "knows. Leave out --seed, or choose a large secret number."
        )
    asked = assignments.find(request.assignment) if request.assignment else None
    if not folder.has_class and not (folder.bank / BANK_FILE).is_file():
        if not asked:
            names = ", ".join(assignments.installed())
            raise InputError(f"Say which assignment this is, with -a and one of: {names}.")
        return BankPlan(asked, request.seed, built_in=asked.path.parent == BUILT_IN)
    kept = ledger.bank or _identify(folder)
    if asked and kept and asked.name != kept.assignment:
        raise InputError(
            f"{folder.path} holds grades for {kept.assignment}, not {asked.name}. "
            "Name another folder."
        )
    if regrade and (source := asked or _built_in(kept)):
        return _rebuilt(source, request.seed or (kept.seed if kept else PRACTICE_SEED))

    bank = _open(folder, kept)
    if request.seed not in (None, bank.contents.seed):
        raise InputError(
            f"{folder.path} is graded with the seed {bank.contents.seed}, not {request.seed}. "
            "Leave out --seed, or pass --regrade with -a."
        )
    remark = ""
    if bank.contents.seed == PRACTICE_SEED:
        remark = _(
            "These cases are the hand-out's, whose answers students have. Pass --regrade and -a."
        )
    elif regrade:
        remark = _("The stored checks were used. For the current ones, pass -a with their folder.")
    elif asked and store.checks_digest(asked) != bank.contents.checks_digest:
        remark = _(
            "The checks of {name} have changed. {folder} keeps those that it began "
            "with; to use the new ones, pass --regrade."
        ).format(name=asked.name, folder=folder.path)
    return BankPlan(bank.folder, None, bank, bool(kept and kept.built_in), remark)


def _rebuilt(source: AssignmentFolder, seed: int) -> BankPlan:
    remark = "" if seed else _("The cases are new: the old seed was lost, or was the hand-out's.")
    return BankPlan(source, seed or None, None, source.path.parent == BUILT_IN, remark)


def _built_in(kept: KeptBank | None) -> AssignmentFolder | None:
    return assignments.installed().get(kept.assignment) if kept and kept.built_in else None


def _identify(folder: ResultsFolder) -> KeptBank | None:
    """For a ledger that does not describe its bank. An author's copy may have a built-in's name."""
    stored = AssignmentFolder(folder.bank.resolve())
    with suppress(InputError, OSError):
        bank = store.read(stored.path / BANK_FILE, stored)
        namesake = assignments.installed().get(stored.name)
        built_in = bool(namesake and list(namesake.assignment.steps) == list(bank.assignment.steps))
        return KeptBank(stored.name, bank.contents.seed, bank.digest, built_in)
    return None


def _open(folder: ResultsFolder, kept: KeptBank | None) -> Bank:
    try:
        if not (folder.bank / BANK_FILE).is_file():
            raise InputError(f"{folder.bank / BANK_FILE} is gone.")
        bank = store.open_stored(AssignmentFolder(folder.bank.resolve()))
        if kept and bank.digest != kept.digest:
            raise InputError(f"{folder.bank} is not the bank that this class was graded by.")
    except InputError as error:
        raise InputError(
            f"{error} Restore {folder.bank} from a backup, or pass --regrade with -a to build it "
            "again and mark everybody afresh."
        ) from None
    return bank


def keep_aside(folder: ResultsFolder, regrade: int) -> None:
    """Copy all that a regrade will replace."""
    target = folder.earlier(regrade)
    target.mkdir(parents=True, exist_ok=True)
    for path in (folder.bank, *_results(folder)):
        if path.is_dir():
            shutil.copytree(path, target / path.name, dirs_exist_ok=True)
        elif path.is_file():
            shutil.copyfile(path, target / path.name)


def switch_bank(folder: ResultsFolder) -> None:
    """Clear away the old results, and put the waiting bank in place. It can be cut short."""
    if folder.next_bank.is_dir():
        for path in (*_results(folder), folder.bank):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)
        folder.next_bank.rename(folder.bank)


def _results(folder: ResultsFolder) -> list[Path]:
    return [
        folder.grades,
        folder.uploads,
        folder.index,
        folder.reports,
        folder.pages,
        folder.reviews,
    ]
