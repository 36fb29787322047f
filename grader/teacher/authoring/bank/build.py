"""Building a bank that catches every known mistake and tells each from the others."""

import sys
from collections.abc import Callable
from functools import cache
from typing import Any

import click
import numpy as np
from msgspec import Raw

from grader.assignment import Step
from grader.assignment.results import agree
from grader.assignment.values import Plain, pack, pack_case
from grader.core.assignments import AssignmentFolder
from grader.core.bank.fingerprint import matching_mistakes
from grader.core.bank.model import BROKEN, Batch, StepBank, size
from grader.core.errors import InputError
from grader.core.execution import limits
from grader.core.execution.messages import Failure, Reply
from grader.core.i18n import _
from grader.core.judge.properties import answer, attempt
from grader.teacher.authoring.bank.cores import on_all_cores
from grader.teacher.authoring.bank.generate import draw_cases
from grader.teacher.authoring.bank.path import right_path
from grader.teacher.authoring.bank.record import Recording
from grader.teacher.authoring.programs import Programs, WrongProgram

_ROUNDS = 8
_CASES_WITH_PATHS = 25


def build_steps(assignment_folder: AssignmentFolder, seed: int) -> dict[str, StepBank]:
    programs, steps = Programs(assignment_folder), assignment_folder.assignment.checked
    module = assignment_folder.load(assignment_folder.path / "cases.py")
    always = getattr(module, "ALWAYS", {})
    used = list(dict.fromkeys(name for step in steps.values() for name in step.case_sets))
    if unused := always.keys() - used:
        raise InputError(f"cases.py: ALWAYS has `{min(unused)}`, but no check uses such cases.")

    def draw(name: str, rounds: int = 1) -> list[bytes]:
        return draw_cases(module, name, f"{seed} {name} {rounds}")

    @cache
    def cases(name: str, rounds: int) -> list[bytes]:
        if rounds == 1:
            return list(dict.fromkeys([*map(pack_case, always.get(name, ())), *first_draws[name]]))
        return list(dict.fromkeys([*cases(name, rounds - 1), *draw(name, rounds)]))

    def build(name: str) -> StepBank:
        return _build_step(steps[name], programs, cases)

    progress = click.progressbar(
        on_all_cores(draw, used),
        length=len(used),
        label=_("Generating the test cases"),
        file=sys.stderr,
        hidden=not sys.stderr.isatty(),
        show_eta=False,
    )
    with progress as draws, assignment_folder.author_errors(), np.errstate(all="ignore"):
        first_draws = dict(draws)
        return dict(on_all_cores(build, list(steps)))


def _build_step(
    step: Step, programs: Programs, cases: Callable[[str, int], list[bytes]]
) -> StepBank:
    right, wrong = programs.right(step.name), programs.wrong(step)
    for rounds in range(1, _ROUNDS + 1):  # each further round adds cases
        batches = {
            name: _build_batch(step, name, cases(name, rounds), right, wrong)
            for name in step.case_sets
        }
        bank = StepBank(batches, [program.id for program in wrong])
        if not (flaw := _flaw(step, bank)):
            break
    else:
        _expose_a_crash(bank, wrong)
        raise InputError(f"cases.py: in {step.name}, {flaw}. Add cases that show the difference.")
    if len(pack([batch.answers for batch in batches.values()])) > limits.STEP_REPLIES_SIZE // 2:
        raise InputError(f"cases.py: the answers for {step.name} pass 1 MB. Use smaller cases.")
    return bank


def _build_batch(
    step: Step, name: str, cases: list[bytes], right: Callable[..., Any], wrong: list[WrongProgram]
) -> Batch:
    recordings = [Recording(step, right, case, name) for case in cases]
    recordings.sort(key=lambda recording: size(recording.call, recording.expected))
    starts = [0]
    calls: list[bytes] = []
    answers: list[Plain] = []
    for recording in recordings:
        calls += recording.calls
        answers += map(recording.answer, recording.calls)
        starts.append(len(calls))
    deviations = [_deviations(program, calls, answers) for program in wrong]
    paths = [list(right_path(step, right, r.case)) for r in recordings[:_CASES_WITH_PATHS]]
    adaptive_checks = sorted(
        {check for recording in recordings for check in recording.adaptive_checks}
    )
    packed_cases = [recording.packed for recording in recordings]
    return Batch(
        packed_cases,
        starts,
        calls,
        answers,
        adaptive_checks,
        Raw(pack(deviations)),
        Raw(pack(paths)),
    )


def _deviations(
    program: WrongProgram, calls: list[bytes], answers: list[Plain]
) -> dict[int, Plain]:
    replies = (attempt(program.function, call) for call in calls)
    return {
        index: BROKEN if reply.failure else reply.value
        for index, (reply, expected) in enumerate(zip(replies, answers, strict=True))
        if reply.failure or not agree(reply.value, expected)
    }


def _flaw(step: Step, bank: StepBank) -> str | None:
    compared = {check.cases for check in step.checks if check.body is None} or bank.batches.keys()
    for program, id in enumerate(bank.mistakes):
        if not any(
            start in bank.batches[name].deviations[program]
            for name in compared
            for start in bank.batches[name].starts
        ):
            return f"no case catches `{id}`"
        replies = {name: _replies(batch, program) for name, batch in bank.batches.items()}
        found = matching_mistakes(step, bank, replies)
        if found != {id}:
            return f"no case tells `{id}` from `{min(found - {id}, default='a crash')}`"
    return None


def _expose_a_crash(bank: StepBank, wrong: list[WrongProgram]) -> None:
    """A wrong program whose only fault is to crash has a slip of its own. Let it raise."""
    for number, program in enumerate(wrong):
        faults = {
            batch.calls[index]: value
            for batch in bank.batches.values()
            for index, value in batch.deviations[number].items()
        }
        if faults and all(value == BROKEN for value in faults.values()):
            answer(program.function, next(iter(faults)))


def _replies(batch: Batch, program: int) -> list[Reply]:
    values = (
        batch.deviations[program].get(index, expected)
        for index, expected in enumerate(batch.answers)
    )
    return [Reply(None, Failure("raised")) if value == BROKEN else Reply(value) for value in values]
