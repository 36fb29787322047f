"""What can be checked by grading: right, empty, idle, wrong and mutated programs."""

from collections.abc import Iterator
from pathlib import Path

from grader.audit.idle import best_idle_score
from grader.audit.mutants import mutants
from grader.audit.programs import wrong_submissions
from grader.bank.model import Bank
from grader.bank.programs import Programs
from grader.bank.store import bank_for
from grader.exercise import Exercise
from grader.judge.grade import grade
from grader.judge.verdict import try_step
from grader.report.feedback import step_text
from grader.sandbox.launcher import Launcher, launch
from grader.sandbox.session import Session
from grader.submission.read import MAIN_MODULE, with_helpers
from grader.submission.source import Submission

MAX_IDLE_SCORE = 5
_ANY_RESULT = (
    ". This was on a wrong program's result. Allow for any that fits the step's `returns`, "
    "such as zeros or an empty list."
)


def seed_faults(folder: Path, seed: int) -> list[str]:
    bank = bank_for(Exercise(folder), seed)
    with launch() as launcher, bank.exercise.blaming_the_author(_ANY_RESULT):
        found = [*_extreme_faults(bank, launcher), *_mistake_faults(bank, launcher)]
    return [f"{fault} (seed {seed})" for fault in found]


def _file(path: Path) -> Submission:
    return with_helpers(path.name, {path.name: path.read_bytes()})


def _extreme_faults(bank: Bank, launcher: Launcher) -> Iterator[str]:
    for step in grade(_file(Programs(bank.exercise).path), bank, launcher).steps:
        if step.status != "passed":
            yield f"the reference fails `{step.name}` in the sandbox:\n{step_text(step)}"
    for step in grade(_file(bank.exercise.folder / "stub.py"), bank, launcher).steps:
        if step.status != "not_attempted":
            yield f"stub.py: leave `{step.name}` a docstring and `raise NotImplementedError` only."
    idle = {
        name: best_idle_score(step, bank.contents.steps[name])
        for name, step in bank.assignment.steps.items()
    }
    if sum(idle.values()) > MAX_IDLE_SCORE:
        yield (
            f"checks.py: doing nothing earns {sum(idle.values())} points, in "
            f"{', '.join(filter(idle.get, idle))}. Mark such checks `invariant=True`."
        )


def _mistake_faults(bank: Bank, launcher: Launcher) -> Iterator[str]:
    for mistake, files in wrong_submissions(bank.exercise):
        report = grade(with_helpers(next(iter(files)), files), bank, launcher)
        lost = [step for step in report.steps if step.status != "passed"]
        name = f"mistakes.py: `{mistake.function.__name__}`"
        if [step.name for step in lost] != [mistake.step]:
            steps = ", ".join(step.name for step in lost) or "no step"
            yield f"{name} should lose points in {mistake.step} alone, but does in {steps}."
        elif (found := lost[0].diagnosis and lost[0].diagnosis.id) != mistake.id:
            yield f"{name} should be diagnosed as `{mistake.id}`, not `{found}`. Add cases for it."


def surviving_mutants(folder: Path, seed: int) -> tuple[int, list[str]]:
    """How many mutants there are, and those that pass every check."""
    bank = bank_for(Exercise(folder), seed)
    steps = bank.assignment.steps
    everyone = list(mutants(Programs(bank.exercise).path.read_text(encoding="utf-8")))
    survivors = []
    with launch() as launcher, bank.exercise.blaming_the_author(_ANY_RESULT):
        for mutant in everyone:
            with Session(launcher, [(MAIN_MODULE, mutant.source)], list(steps)) as session:
                trials = (
                    try_step(steps[name], bank.contents.steps[name], session, until_a_miss=True)
                    for name in ([mutant.function] if mutant.function in steps else steps)
                )
                if all(trial.flawless for trial in trials):
                    survivors.append(mutant.description)
    return len(everyone), survivors
