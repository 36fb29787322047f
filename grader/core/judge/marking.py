"""A verdict on each step, such that each fault is charged once.

A step that fails is mended if a small edit can do that, and the rest is marked on the mended
program. Otherwise the reference stands in for it wherever later steps call it.
"""

import re
from dataclasses import dataclass, field
from itertools import islice
from keyword import iskeyword

from grader.assignment import Step
from grader.core.bank.model import Bank
from grader.core.execution.edits.variant import MISSING
from grader.core.execution.messages import ENDS_THE_WORKER, Change, Outline, SourceLine
from grader.core.judge import carry
from grader.core.judge.diagnose import diagnose, diagnose_obstacle, has_right_numbers, with_cause
from grader.core.judge.runner import Runner
from grader.core.judge.search import Search
from grader.core.judge.survey import Survey, survey
from grader.core.judge.trial import Trial, try_step
from grader.core.report.record import Message, Status
from grader.core.report.rubric import Mitigation, step_points
from grader.core.submission.source import Submission

_MENDS_TRIED = 4
_TRACED_CASES = 4


@dataclass
class Verdict:
    status: Status
    trial: Trial  # the one that counts
    runner: Runner  # what that was a trial of
    excused: list[str] = field(default_factory=list)  # steps whose faults it is not charged for
    diagnosis: Message | None = None
    mitigation: Mitigation | None = None
    changes: list[Change] = field(default_factory=list)  # that mend it
    rivals: tuple[SourceLine, ...] = ()  # lines that are as likely to be the faulty one

    @property
    def slip(self) -> SourceLine | None:
        """The faulty line. None is better than a wrong one."""
        lines = [change.line for change in self.changes if not change.kind.startswith(MISSING)]
        return lines[0] if lines and not self.rivals else None


def mark_steps(
    written: Survey, outline: Outline, submission: Submission, bank: Bank
) -> dict[str, Verdict]:
    marker = _Marker(written, outline, submission, bank)
    for trial in written.trials.values():
        marker.mark(trial.step)
    return {name: marker.verdicts[name] for name in written.trials}


class _Marker:
    def __init__(
        self, written: Survey, outline: Outline, submission: Submission, bank: Bank
    ) -> None:
        self.verdicts: dict[str, Verdict] = {}
        self._outline, self._submission, self._bank = outline, submission, bank
        self._current = written  # with the mends so far
        self._calls: dict[str, set[str]] = {}  # the steps that each failing step was seen to call
        self._share = 1.0  # of the usual budget; it shrinks with each search that is in vain
        self._pass(written.passing, excused=[])

    def mark(self, step: Step) -> None:
        """Whatever a failing step calls is marked before it, since the fault may be there."""
        name, steps = step.name, self._bank.assignment.steps
        if name in self.verdicts or name in self._calls:
            return
        self._calls[name] = set()
        while name not in self.verdicts:
            self._calls[name] |= self._called_by(step, self._current.runner)
            marked = self.verdicts.keys() | self._calls.keys()
            if first := next(
                (other for other in steps if other in self._calls[name] - marked), None
            ):
                self.mark(steps[first])
            else:
                self.verdicts[name] = self._verdict(step)

    def _called_by(self, step: Step, runner: Runner) -> set[str]:
        first = self._current.trials[step.name]
        if first.obstacle:
            return set()
        calls = [step.call(first.smallest().case)]
        for batch in self._bank.contents.steps[step.name].batches.values():
            starts = batch.starts[: len(batch.starts) // 2 + 1]
            calls += [batch.calls[at] for at in starts[:: max(len(starts) // _TRACED_CASES, 1)]]
        replies = runner.run(step.name, calls, patience="brief", trace=True)
        if (last := replies[-1].failure) and last.kind in ENDS_THE_WORKER:
            # The trace is lost with the worker. Any step that has ended one too may be the cause.
            return {
                name
                for name, verdict in self.verdicts.items()
                if any(failure.kind in ENDS_THE_WORKER for failure in verdict.trial.failures)
            }
        return {name for reply in replies for name in reply.called} & self._current.trials.keys()

    def _verdict(self, step: Step) -> Verdict:
        runner, first = self._current.runner, self._current.trials[step.name]
        cases, reference = self._bank.contents.steps[step.name], self._bank.folder.reference
        failed = self._unmended(step)
        if not self._calls[step.name] & {*failed}:
            # Only the first step to hang has had its full time already.
            brief = first is next((trial for trial in self._current.failing if trial.hung), None)
            trial = first if first.is_final else try_step(step, cases, runner, brief=brief)
            return self._judged(trial, runner, [])
        if not reference:
            called = [name for name in failed if name in self._calls[step.name]]
            roots = [name for name in called if self.verdicts[name].status != "waiting"]
            return Verdict("waiting", first, runner, roots or called)

        trial, carried = carry.try_carried(step, failed, cases, reference, runner)
        called_now = self._calls[step.name] | (
            self._called_by(step, carried) if failed[1:] else set()
        )
        verdict = self._judged(trial, carried, [name for name in failed if name in called_now])
        if verdict.status == "failed":  # it may do better with the student's own versions
            own = try_step(step, cases, runner, brief=first.hung)
            gain = step_points(step, trial.passed, verdict.mitigation) - step_points(
                step, own.passed
            )
            if gain < 0:
                return Verdict("failed", own, runner, diagnosis=verdict.diagnosis)
            if not gain and not verdict.changes:
                verdict.excused = []
        return verdict

    def _unmended(self, step: Step) -> list[str]:
        """The failed steps that the reference may stand in for, when `step` is tried."""
        reference = self._bank.folder.reference
        return [
            name
            for name, other in self._bank.assignment.steps.items()
            if (verdict := self.verdicts.get(name))
            and verdict.status != "passed"
            and not verdict.changes
            # Steps that only pass the work to each other must earn nothing. Nor may a bonus step,
            # which can be left out at no cost, do a main step's work.
            and step.name not in self._calls.get(name, ())
            and (step.bonus or not other.bonus)
            and not (reference and carry.gives_away(reference, name, step.name))
        ]

    def _judged(self, trial: Trial, runner: Runner, excused: list[str]) -> Verdict:
        """The verdict that follows from a whole trial."""
        if trial.flawless:
            return Verdict("passed", trial, runner, excused)
        cases, obstacle = self._bank.contents.steps[trial.step.name], trial.obstacle
        diagnosis = diagnose_obstacle(trial, self._outline, self._submission, self._bank.assignment)
        if trial.is_unwritten and not diagnosis:
            verdict = Verdict("not_attempted", trial, runner)
        else:
            verdict = Verdict("failed", trial, runner, excused, diagnosis)
        if not (diagnosis or obstacle):
            verdict.diagnosis = diagnose(trial, cases, runner, self._outline)
        if has_right_numbers(trial, cases, verdict.diagnosis):
            verdict.mitigation = "shape"
        if verdict.status == "failed" or (
            obstacle and obstacle.kind == "undefined" and self._outline.unreadable
        ):
            self._mend(verdict)
        return verdict

    def _mend(self, verdict: Verdict) -> None:
        """Look for the slip. If it is found, marking goes on from the mended program."""
        step = verdict.trial.step
        cases = self._bank.contents.steps[step.name]
        search = Search(verdict.trial, verdict.runner, self._bank, share=self._share)
        for mend in islice(search.mends(), _MENDS_TRIED):
            mended = self._current.runner.edited(*mend.edits)
            outline = mended.executor.outline(mended.program.source)
            changes = outline.changes[-len(mend.edits) :] if outline else []
            # An edit may correct the student's work, but it may not be the work.
            if not changes or any(change.operations < len(changes) for change in changes):
                continue
            # Inside a step, a mend gives its callers no more than a function that is right.
            is_local = all(self._outline.is_inside(step.name, change.line) for change in changes)
            proven = self._current.passing if is_local else ()
            after = survey(mended, self._bank, self._current.trials, proven=proven)
            passes = step.name in after.passing or (
                verdict.runner.program.loading.substitutes
                and try_step(step, cases, verdict.runner.edited(*mend.edits)).flawless
            )
            if passes and after.passing >= self._current.passing:
                verdict.status, verdict.changes, verdict.rivals = "failed", changes, mend.rivals
                verdict.diagnosis = with_cause(verdict.diagnosis, changes, verdict.trial)
                verdict.mitigation = "repeat" if self._repeats(verdict) else "slip"
                freed, self._current = after.passing - self._current.passing - {step.name}, after
                self._pass(freed, excused=[step.name])
                return
        self._share *= 1 - search.used / 2

    def _pass(self, names: set[str], *, excused: list[str]) -> None:
        for name in names:
            if not (name in self.verdicts and self.verdicts[name].changes):
                trial = self._current.trials[name]
                self.verdicts[name] = Verdict("passed", trial, self._current.runner, excused)

    def _repeats(self, verdict: Verdict) -> bool:
        """Whether each of a step's slips is an earlier step's, written out again."""

        def names_in(change: Change) -> set[str]:
            return {
                word for word in re.findall(r"[^\W\d]\w*", change.before) if not iskeyword(word)
            }

        return all(
            any(
                change.kind == earlier.kind
                and (
                    names_in(change) & names_in(earlier)
                    or (other.diagnosis and other.diagnosis == verdict.diagnosis)
                )
                for other in self.verdicts.values()
                for earlier in other.changes
            )
            for change in verdict.changes
        )
