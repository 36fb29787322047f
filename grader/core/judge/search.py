"""Looking for the small edits that mend a failing step.

Candidates run in the executor, and only the judge compares. The budget is counted in candidates
and in the size of their cases, never in seconds, so the result is the same on every machine.
"""

import heapq
from bisect import bisect_right
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from grader.assignment.results import agree
from grader.assignment.values import Plain
from grader.core.bank.model import Bank, size
from grader.core.execution.messages import (
    ENDS_THE_WORKER,
    Calls,
    Candidate,
    Edit,
    Reply,
    SourceLine,
)
from grader.core.judge.runner import Runner
from grader.core.judge.trial import HANGS, Trial, case_holds, try_a_few, try_until_failure

_BUDGET = 3500  # one edit on one small case costs about 1
_BUDGET_WHEN_ENDLESS = 500  # each candidate then runs until it is stopped
_SHARE_WITHOUT_PROGRESS = (
    0.3  # of the budget; up to here, edits that improve nothing are built on too
)
_EFFORT_OF_A_CANDIDATE = 1000  # a case this long takes about as long to run as an edit to compile
_PRICE_OF_A_TRIAL = 50
_PRICE_OF_A_HANG = 300
_MAX_EDITS = 3
_MAX_RIVALS = 3  # their lines are shown, and a worker could spell out secrets in many
_UNCERTAIN_DISTANCE = 2  # from here on, a slightly larger edit of another line is as likely
_MAX_LOST_WORKERS = 4
_AT_A_TIME = 150
_SAMPLES = 10  # cases that measure how near an edit comes
_SAMPLED_FROM = 40  # the smallest of each set


class Probe(NamedTuple):
    cases: str
    case: int
    effort: int


class Mend(NamedTuple):
    edits: tuple[Edit, ...]
    rivals: tuple[SourceLine, ...]  # other lines on which as small a change does as well


@dataclass(order=True)
class _Attempt:
    """Some edits that do not mend the step yet. The most promising sorts first."""

    faults: float
    distance: int
    order: int
    edits: tuple[Edit, ...] = field(compare=False)
    replies: list[Reply] = field(compare=False)
    improved: bool = field(compare=False)


class Search:
    def __init__(self, trial: Trial, runner: Runner, bank: Bank, *, share: float = 1) -> None:
        """`trial` is the step's failed one, on `runner`."""
        self._step, self._bank = trial.step, bank
        self._cases = bank.contents.steps[trial.step.name]
        self._runner = runner.tentative()
        self._is_endless = trial.hung
        self._budget = share * (_BUDGET_WHEN_ENDLESS if trial.hung else _BUDGET)
        self._spent, self._workers = 0.0, 1 if trial.hung else _MAX_LOST_WORKERS  # that may be lost
        self._probes = self._first_probes(trial)
        self._order = count()

    @property
    def used(self) -> float:
        """The part of the budget that has been spent."""
        return min(self._spent / self._budget, 1)

    def mends(self) -> Iterator[Mend]:
        """Those that pass every check of the step, the nearest to the student's code first."""
        replies = self._runner.executor.run(self._runner.program, self._calls(self._probes))
        if replies[-1].failure and replies[-1].failure.kind in ENDS_THE_WORKER:
            return  # there is no seeing what such a call runs
        queue = [_Attempt(self._faults(replies), 0, 0, (), replies, True)]
        seen = {_behaviour(replies)}
        while queue and self._has_budget():
            attempt = heapq.heappop(queue)
            if attempt.improved or self._spent < self._budget * _SHARE_WITHOUT_PROGRESS:
                promising = yield from self._expand(attempt)
                for following in self._following(attempt, promising):
                    if (behaviour := _behaviour(following.replies)) not in seen:
                        seen.add(behaviour)
                        heapq.heappush(queue, following)

    def _expand(self, attempt: _Attempt) -> Generator[Mend, None, list[Candidate]]:
        """The mends that are one more edit away. Returns the other edits that seem to help."""
        runner = self._runner.edited(*attempt.edits)
        first = self._still_failing(attempt.replies)
        before = self._fault(first, self._replies_to(first, attempt.replies))
        traced = self._calls(list(dict.fromkeys([first, *self._probes])))
        candidates = runner.executor.propose(runner.program, traced)
        furthest = 4 if not attempt.edits else 2 if attempt.improved else 1
        promising: list[Candidate] = []
        quick = sorted(self._probes, key=lambda probe: probe.effort)[: _SAMPLES // 2]

        def mending(group: list[Candidate]) -> list[Candidate]:
            if first.effort > _EFFORT_OF_A_CANDIDATE:  # most would break a quicker case
                tried = self._try(runner, group, quick)
                group = [candidate for candidate, got in tried if not self._faults(got, quick)]
            passing = []
            for candidate, replies in self._try(runner, group, [first]):
                fault = self._fault(first, replies)
                passing += [candidate] if not fault else []
                if fault < before or (candidate.distance <= 1 and not replies[-1].failure):
                    promising.append(candidate)
            return list(self._verified(runner, passing))

        for distance in range(furthest + 1):
            if found := mending([c for c in candidates if c.distance == distance]):
                if distance >= _UNCERTAIN_DISTANCE and not (found[1:] or self._is_endless):
                    further = (c for c in candidates if c.distance == distance + 1)
                    found += mending([c for c in further if c.line != found[0].line])
                yield from self._nearest(attempt, found)
        return promising

    def _verified(self, runner: Runner, candidates: list[Candidate]) -> Iterator[Candidate]:
        """For each line, the first of its candidates that passes every check."""
        while candidates:
            probes = list(self._probes)
            tried = self._try(runner, candidates, probes)
            candidates = [
                candidate for candidate, replies in tried if not self._faults(replies, probes)
            ]
            while candidates and probes == self._probes:
                candidate = candidates.pop(0)
                self._spent += _PRICE_OF_A_TRIAL
                trial = try_until_failure(self._step, self._cases, runner.edited(candidate.edit))
                if trial.flawless:
                    candidates = [other for other in candidates if other.line != candidate.line]
                    yield candidate
                elif (probe := self._probe_of(trial)) not in self._probes:
                    self._probes.append(probe)  # the others probably fail on it too
                self._spent += _PRICE_OF_A_HANG * trial.hung
                if not self._has_budget():
                    return

    def _nearest(self, attempt: _Attempt, verified: list[Candidate]) -> Iterator[Mend]:
        """Where edits of different lines all mend the step, the other steps tell them apart."""
        runner = self._runner.edited(*attempt.edits)
        merits = {
            c: self._others_passing(runner.edited(c.edit)) if verified[1:] else 0 for c in verified
        }
        for candidate in sorted(verified, key=lambda candidate: -merits[candidate]):
            rivals = [
                c.line for c in verified if c is not candidate and merits[c] == merits[candidate]
            ]
            rivals += [candidate.helper] if candidate.helper else []
            yield Mend((*attempt.edits, candidate.edit), tuple(rivals[:_MAX_RIVALS]))

    def _others_passing(self, runner: Runner) -> int:
        steps = self._bank.assignment.steps.values()
        return sum(
            try_a_few(step, self._bank.contents.steps[step.name], runner, brief=True).flawless
            for step in steps
            if step is not self._step
        )

    def _following(self, attempt: _Attempt, promising: list[Candidate]) -> Iterator[_Attempt]:
        if len(attempt.edits) + 1 == _MAX_EDITS:
            return
        runner, probes = self._runner.edited(*attempt.edits), list(self._probes)
        for candidate, replies in self._try(runner, promising, probes):
            if faults := self._faults(replies, probes):
                edits, distance = (
                    (*attempt.edits, candidate.edit),
                    attempt.distance + candidate.distance,
                )
                improved = faults < attempt.faults - 1e-9
                yield _Attempt(faults, distance, next(self._order), edits, replies, improved)

    def _try(
        self, runner: Runner, candidates: list[Candidate], probes: list[Probe]
    ) -> Iterator[tuple[Candidate, list[Reply]]]:
        """Each candidate with its replies, for as long as the budget lasts."""
        calls = self._calls(probes)
        price = 1 + sum(probe.effort for probe in probes) / _EFFORT_OF_A_CANDIDATE
        while candidates and self._has_budget():
            affordable = min(_AT_A_TIME, 1 + int((self._budget - self._spent) / price))
            edits = [candidate.edit for candidate in candidates[:affordable]]
            results = runner.executor.try_edits(runner.program, edits, calls)
            self._spent += price * len(results)
            failure = results[-1][-1].failure
            self._workers -= bool(failure and failure.kind in ENDS_THE_WORKER)
            yield from zip(candidates, results, strict=False)
            candidates = candidates[len(results) :]

    def _has_budget(self) -> bool:
        return self._spent < self._budget and self._workers > 0

    def _first_probes(self, trial: Trial) -> list[Probe]:
        """A case that hangs, if any does; the smallest that fails; and some from each set."""
        samples = [
            self._probe(name, index)
            for name, batch in self._cases.batches.items()
            for total in [min(len(batch.cases), _SAMPLED_FROM)]
            for index in range(total - 1, -1, -max(total * len(self._cases.batches) // _SAMPLES, 1))
        ]
        hanging = [
            self._probe(name, bisect_right(self._cases.batches[name].starts, len(replies) - 1) - 1)
            for name, replies in trial.replies.items()
            if replies[-1].failure and replies[-1].failure.kind in HANGS
        ]
        first = sorted(hanging, key=lambda probe: probe.effort)[:1]
        return list(dict.fromkeys([*first, self._probe_of(trial), *samples]))

    def _probe_of(self, trial: Trial) -> Probe:
        failing = trial.smallest()
        return self._probe(failing.check.cases, failing.index or 0)

    def _probe(self, cases: str, index: int) -> Probe:
        batch = self._cases.batches[cases]
        effort = size(batch.calls[batch.starts[index]], batch.answers[batch.starts[index]])[1]
        return Probe(cases, index, effort * len(batch.calls_of(index)))

    def _calls(self, probes: Iterable[Probe]) -> Calls:
        calls = [call for p in probes for call in self._cases.batches[p.cases].calls_of(p.case)]
        return Calls(self._step.name, calls, "least" if self._is_endless else "brief")

    def _replies_to(self, wanted: Probe, replies: list[Reply]) -> list[Reply]:
        return next(own for probe, own in self._split(replies, self._probes) if probe == wanted)

    def _split(
        self, replies: list[Reply], probes: list[Probe]
    ) -> Iterator[tuple[Probe, list[Reply]]]:
        for probe in probes:
            length = len(self._cases.batches[probe.cases].calls_of(probe.case))
            yield probe, replies[:length]
            replies = replies[length:]

    def _still_failing(self, replies: list[Reply]) -> Probe:
        failing = (
            probe for probe, own in self._split(replies, self._probes) if self._fault(probe, own)
        )
        return next(failing, self._probes[0])

    def _faults(self, replies: list[Reply], probes: list[Probe] | None = None) -> float:
        """The mean fault of the probes."""
        parts = list(self._split(replies, probes or self._probes))
        return sum(self._fault(probe, own) for probe, own in parts) / len(parts)

    def _fault(self, probe: Probe, replies: list[Reply]) -> float:
        """0 if the case holds, up to 2 for a wrong result, and most for an early error."""
        batch = self._cases.batches[probe.cases]
        if not replies:
            return 3
        if failure := replies[-1].failure:
            return 2 + 1 / (1 + (failure.place[1] if failure.place else 0))
        if case_holds(self._step, probe.cases, batch, probe.case, replies):
            return 0
        return 2 - _likeness(replies[0].value, batch.answers[batch.starts[probe.case]])


def _likeness(actual: Plain, expected: Plain) -> float:
    """From 0 for a result of another form, to 1 for the same result."""
    if isinstance(actual, list) and isinstance(expected, list):
        alike = sum(map(_likeness, actual, expected))
        return (1 + alike) / (1 + max(len(actual), len(expected)))
    if isinstance(actual, int | float) and isinstance(expected, int | float):
        return 1 if agree(actual, expected) else 0.3
    return actual is None and expected is None


def _behaviour(replies: list[Reply]) -> str:
    return repr([(reply.value, reply.failure) for reply in replies])
