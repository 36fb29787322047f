"""A whole audit, spread over the cores."""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple

from grader.core.assignments import AssignmentFolder
from grader.teacher.authoring.audit import static
from grader.teacher.authoring.audit.questions import VARIANTS, prove_questions
from grader.teacher.authoring.audit.trials import seed_faults, surviving_mutants
from grader.teacher.authoring.bank.cache import cached_bank
from grader.teacher.authoring.programs import Programs


class Finding(NamedTuple):
    claim: str
    faults: list[str]  # none, if the claim holds
    notes: tuple[str, ...] = ()


def audit(assignment_folder: AssignmentFolder, seeds: int) -> Iterator[Finding]:
    faults = list(static.faults(assignment_folder))
    yield Finding("The points, hints, signatures and the stub's examples are in order", faults)
    if faults:
        return
    if assignment_folder.questions:
        claim = (
            f"In {VARIANTS} variants each question has one right answer, its slips differ, "
            "no two variants are alike, and guessing earns little"
        )
        yield Finding(claim, *prove_questions(assignment_folder))
    steps = cached_bank(assignment_folder, 0).contents.steps
    counts = [
        len(steps[name].batches[check.cases].cases)
        for name, step in assignment_folder.assignment.checked.items()
        for check in step.checks
    ]
    yield Finding(f"The reference passes {len(counts)} checks, on {sum(counts)} examples", [])
    with ProcessPoolExecutor() as pool:
        mutation = pool.submit(surviving_mutants, assignment_folder.path, 0)
        by_seed = pool.map(seed_faults, [assignment_folder.path] * seeds, range(seeds))
        yield Finding(
            f"On {seeds} seed{'s' * (seeds > 1)} the reference has full marks, "
            "doing nothing at most 5, "
            f"and each of {len(Programs(assignment_folder).mistakes)} wrong programs is named",
            [fault for found in by_seed for fault in found],
        )
        yield _mutation_finding(assignment_folder, *mutation.result())


def _mutation_finding(
    assignment_folder: AssignmentFolder, count: int, survivors: list[str]
) -> Finding:
    known: dict[str, str] = getattr(
        assignment_folder.load(assignment_folder.path / "cases.py"), "EQUIVALENT", {}
    )
    faults = [
        f"cases.py: add cases that catch this mutant, or list it in EQUIVALENT with the reason:\n"
        f"{survivor!r}"
        for survivor in survivors
        if survivor not in known
    ]
    faults += [f"cases.py: take {old!r} out of EQUIVALENT." for old in known.keys() - {*survivors}]
    notes = tuple(f"{name}\n  {known[name]}" for name in survivors if name in known)
    claim = f"Of {count} mutants, {len(survivors)} survive, {len(notes)} of them known equivalent"
    return Finding(claim, faults, notes)
