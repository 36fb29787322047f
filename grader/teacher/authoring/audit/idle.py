"""What a program earns by doing nothing: giving back a constant, or an argument unchanged."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from operator import itemgetter
from typing import Any

from grader.assignment import Step
from grader.assignment.results import fits
from grader.assignment.values import Plain, plain, unpack
from grader.core.bank.model import StepBank
from grader.core.execution.messages import Reply
from grader.core.judge.trial import try_step
from grader.core.report.rubric import step_points

Source = Callable[[list[Plain]], Plain]  # from a call's arguments to a result
_CONSTANTS: list[Plain] = [0, 1, -1, 0.5, None, [], [0], [1], [None]]


@dataclass
class _Idler:
    source: Source

    def run(self, step: str, calls: list[bytes], *, patience: str) -> list[Reply]:
        return [Reply(self.source(plain(unpack(call)))) for call in calls]


def best_idle_score(step: Step, bank: StepBank) -> int:
    trials = (try_step(step, bank, _Idler(source)) for source in _sources(step, bank))
    return max((step_points(step, trial.passed) for trial in trials), default=0)


def _sources(step: Step, bank: StepBank) -> Iterator[Source]:
    """Those that give the right form on at least the smallest case."""
    call = next(iter(bank.batches.values())).calls[0]
    arguments, form = plain(unpack(call)), step.form(call)
    simple: list[Source] = [*map(itemgetter, range(len(arguments))), *map(_constant, _CONSTANTS)]
    if not isinstance(form, tuple):
        yield from (source for source in simple if fits(source(arguments), form))
        return
    fitting = ([source for source in simple if fits(source(arguments), part)] for part in form)
    yield from map(_together, product(*fitting))


def _constant(value: Any) -> Source:
    return lambda arguments: value


def _together(sources: tuple[Source, ...]) -> Source:
    return lambda arguments: [source(arguments) for source in sources]
