"""What can be checked by grading: right, empty, idle, wrong and mutated programs."""

from collections.abc import Iterator
from pathlib import Path

from grader.assignment import END_TO_END
from grader.core.assignments import AssignmentFolder
from grader.core.bank.model import Bank
from grader.core.execution.executor import Executor
from grader.core.judge.grade import grade
from grader.core.judge.runner import Runner
from grader.core.judge.trial import try_step
from grader.core.report.feedback import step_text
from grader.core.submission.read import with_helpers
from grader.core.submission.source import Submission
from grader.sandbox import sandboxed
from grader.teacher.authoring.audit.idle import best_idle_score
from grader.teacher.authoring.audit.mutants import mutants
from grader.teacher.authoring.audit.programs import wrong_submissions
from grader.teacher.authoring.bank.cache import cached_bank
from grader.teacher.authoring.programs import Programs

MAX_IDLE_SCORE = 5
_ANY_RESULT = (
    ". This was on a wrong program's result. Allow for any that fits the step's `returns`, "
    "such as zeros or an empty list."
)


def seed_faults(folder: Path, seed: int) -> list[str]:
    bank = cached_bank(AssignmentFolder(folder), seed)
    with sandboxed() as executor, bank.folder.author_errors(_ANY_RESULT):
        found = [*_extreme_faults(bank, executor), *_mistake_faults(bank, executor)]
    return [f"{fault} (seed {seed})" for fault in found]


def _file(path: Path) -> Submission:
    return with_helpers(path.name, {path.name: path.read_bytes()})


def _extreme_faults(bank: Bank, executor: Executor) -> Iterator[str]:
    for step in grade(_file(Programs(bank.folder).path), bank, executor).steps:
        if step.status != "passed":
            yield f"the reference fails `{step.name}` in the sandbox:\n{step_text(step)}"
    idle = {
        name: best_idle_score(step, bank.contents.steps[name])
        for name, step in bank.assignment.checked.items()
    }
    if sum(idle.values()) > MAX_IDLE_SCORE:
        yield (
            f"checks.py: doing nothing earns {sum(idle.values())} points, in "
            f"{', '.join(filter(idle.get, idle))}. Mark such a check of a step `invariant=True`; "
            f"make one of {END_TO_END} stricter."
        )


def _mistake_faults(bank: Bank, executor: Executor) -> Iterator[str]:
    for mistake, files in wrong_submissions(bank.folder):
        report = grade(with_helpers(next(iter(files)), files), bank, executor)
        lost = [
            step for step in report.steps if step.status != "passed" and step.name != END_TO_END
        ]
        name = f"mistakes.py: `{mistake.function.__name__}`"
        if [step.name for step in lost] != [mistake.step]:
            steps = ", ".join(step.name for step in lost) or "no step"
            yield f"{name} should lose points in {mistake.step} alone, but does in {steps}."
        elif (found := lost[0].diagnosis and lost[0].diagnosis.id) != mistake.id:
            yield f"{name} should be diagnosed as `{mistake.id}`, not `{found}`. Add cases for it."


def surviving_mutants(folder: Path, seed: int) -> tuple[int, list[str]]:
    """How many mutants there are, and those that pass every check."""
    bank = cached_bank(AssignmentFolder(folder), seed)
    steps = bank.assignment.steps
    everyone = list(mutants(Programs(bank.folder).path.read_text(encoding="utf-8")))
    survivors = []
    with sandboxed() as executor, bank.folder.author_errors(_ANY_RESULT):
        for mutant in everyone:
            runner = Runner.of(
                with_helpers("mutant.py", {"mutant.py": mutant.source.encode()}),
                bank.assignment,
                executor,
            )
            trials = (
                try_step(steps[name], bank.contents.steps[name], runner, stop_early=True)
                for name in ([mutant.function] if mutant.function in steps else steps)
            )
            if all(trial.flawless for trial in trials):
                survivors.append(mutant.description)
    return len(everyone), survivors
