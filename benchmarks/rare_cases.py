"""Find the cases that make a wrong program's score the same on every seed.

A fault that few cases show is caught by a check on some seeds only. This tries wrong programs on
many seeds' cases, and prints a small set that catches each of them wherever any case does:

    python -m benchmarks.rare_cases perceptron >> exercises/perceptron/rare_cases.py

The programs are the synthetic wrong functions, and the reference with one small edit.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator

import click

from benchmarks.synthetic import ENDLESS, plant, wrong_functions
from grader.assignment import Code, Int64, Step
from grader.assignment.values import literal, unpack
from grader.core.assignments import find
from grader.core.bank.model import Bank
from grader.core.execution.executor import Executor
from grader.core.execution.messages import Calls
from grader.core.judge.runner import Runner
from grader.core.judge.trial import try_step
from grader.core.submission.read import with_helpers
from grader.sandbox import sandboxed
from grader.teacher.authoring.bank.cache import cached_bank

SURELY_CAUGHT = 12  # a fault that shows among this many smallest cases, on two seeds, is common
FURTHEST_EDIT = 2


def programs(bank: Bank, executor: Executor) -> Iterator[tuple[Step, Runner]]:
    def runner(source: str) -> Runner:
        submission = with_helpers("work.py", {"work.py": source.encode()})
        return Runner.of(submission, bank.assignment, executor)

    assert bank.folder.reference
    name, steps = bank.assignment.name, bank.assignment.steps
    source = bank.folder.reference.read_text(encoding="utf-8")
    for wrong in sorted(wrong_functions(name).keys() - ENDLESS):
        yield steps[wrong.partition("__")[0]], runner(plant(source, name, wrong))
    reference = runner(source).tentative()
    for step in steps.values():
        calls = next(iter(bank.contents.steps[step.name].batches.values())).calls[:50]
        for candidate in executor.propose(reference.program, Calls(step.name, calls)):
            if candidate.distance <= FURTHEST_EDIT:
                yield step, reference.edited(candidate.edit)


def witnesses(step: Step, runner: Runner, banks: list[Bank]) -> Iterator[set[tuple[str, bytes]]]:
    """For each check that fails on some seeds only, the cases that were seen to fail it."""
    found: dict[str, list[tuple[str, bytes]]] = defaultdict(list)
    for number, bank in enumerate(banks):
        cases = bank.contents.steps[step.name]
        trial = try_step(step, cases, runner, brief=True)
        early = [case for case in trial.failing_cases.values() if (case.index or 0) < SURELY_CAUGHT]
        if not number and (trial.hung or len(early) == len(step.checks)):
            return
        for name, case in trial.failing_cases.items():
            found[name].append(
                (case.check.cases, cases.batches[case.check.cases].cases[case.index or 0])
            )
    yield from (set(cases) for cases in found.values() if len(cases) < len(banks))


@click.command(help=__doc__)
@click.argument("assignment")
@click.option("--seeds", default=10, show_default=True)
@click.option("--first", default=100, show_default=True, help="The first of the seeds.")
def main(assignment: str, seeds: int, first: int) -> None:
    banks = [cached_bank(find(assignment), seed) for seed in range(first, first + seeds)]
    with sandboxed() as executor:
        wanted = [w for pair in programs(banks[0], executor) for w in witnesses(*pair, banks)]
    click.echo(f"{len(wanted)} checks of wrong programs move with the seed", err=True)
    while wanted:
        counts = Counter(case for cases in wanted for case in sorted(cases))
        best = name, packed = max(counts, key=lambda case: (counts[case], -len(case[1])))
        fields = ", ".join(f"{key}={_literal(value)}" for key, value in unpack(packed).items())
        click.echo(f'RARE["{name}"].append(dict({fields}))')
        wanted = [cases for cases in wanted if best not in cases]


def _literal(value: object) -> str:
    if isinstance(value, Int64):
        return f"Int64({int(value)})"
    return repr(value) if isinstance(value, Code) else literal(value)


if __name__ == "__main__":
    main()
