"""Recognising a step's known mistakes from a few of the bank's calls."""

from random import Random
from typing import NamedTuple

from grader.assignment.results import agree
from grader.assignment.values import Plain
from grader.core.bank.model import StepBank, size

_LOOKED_AT = 50  # of each set's smallest cases
_LARGEST = 160  # by the bank's measure of a call
_TO_SIFT, _TO_CONFIRM = 8, 24


class Probe(NamedTuple):
    call: bytes
    right: Plain
    wrong: list[Plain]  # each wrong program's answer


class KnownMistakes:
    def __init__(self, bank: StepBank) -> None:
        self._ids = bank.mistakes
        probes = [
            Probe(call, right, [answers.get(index, right) for answers in batch.deviations])
            for batch in bank.batches.values()
            for index in batch.starts[:-1][:_LOOKED_AT]
            if size(call := batch.calls[index], right := batch.answers[index])[1] <= _LARGEST
        ]
        self.few = _telling_apart(probes)
        self.many = self.few + probes[:: len(probes) // _TO_CONFIRM + 1]

    def are_right(self, answers: list[Plain]) -> bool:
        return all(map(agree, answers, (probe.right for probe in self.many)))

    def identify(self, answers: list[Plain]) -> str:
        """The one mistake that gives these answers to `few` or to `many`, if there is one."""
        if len(answers) < len(self.few) or self.are_right(answers):
            return ""
        ids = {
            id
            for number, id in enumerate(self._ids)
            if all(map(agree, answers, (probe.wrong[number] for probe in self.many)))
        }
        return ids.pop() if len(ids) == 1 else ""


def _telling_apart(probes: list[Probe]) -> list[Probe]:
    """A few probes, each chosen to part the most programs that the earlier ones did not."""
    answers = [[repr(answer) for answer in (probe.right, *probe.wrong)] for probe in probes]
    chosen: list[int] = []

    def kinds_with(index: int) -> int:
        return len(set(zip(*(answers[each] for each in (*chosen, index)), strict=True)))

    # Once there is nothing left to part, the rest should come from all the sets.
    left = Random(0).sample(range(len(probes)), len(probes))
    while left and len(chosen) < _TO_SIFT:
        chosen.append(max(left, key=kinds_with))
        left.remove(chosen[-1])
    return [probes[index] for index in chosen]
