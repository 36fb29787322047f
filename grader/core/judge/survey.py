"""Which steps pass as the file is written, given that a demo or a print never lowers a score."""

from collections.abc import Container, Iterable
from dataclasses import dataclass

from grader.core.bank.model import Bank
from grader.core.execution.messages import Calls, Failure, Outline, Reply
from grader.core.judge.runner import Runner
from grader.core.judge.trial import Trial, case_holds, try_a_few, try_step, try_until_failure

_ENDINGS_TRIED = 16


@dataclass(frozen=True)
class Survey:
    """A program, and a trial of each step. After one has failed, the rest stop early."""

    runner: Runner
    trials: dict[str, Trial]

    @property
    def passing(self) -> set[str]:
        return {name for name, trial in self.trials.items() if trial.flawless}

    @property
    def failing(self) -> list[Trial]:
        return [trial for trial in self.trials.values() if not trial.flawless]


def survey(
    runner: Runner, bank: Bank, names: Iterable[str], *, proven: Container[str] = ()
) -> Survey:
    """The `proven` steps have their marks, and need only show that they are not broken."""
    trials: dict[str, Trial] = {}
    for name in names:
        step, cases = bank.assignment.steps[name], bank.contents.steps[name]
        if name in proven:
            trials[name] = try_a_few(step, cases, runner)
        elif all(trial.flawless for trial in trials.values()):
            trials[name] = try_step(step, cases, runner)
        else:
            hung = any(trial.hung for trial in trials.values())
            trials[name] = try_until_failure(step, cases, runner, brief=hung)
    return Survey(runner, trials)


def best_survey(runner: Runner, outline: Outline, bank: Bank) -> Survey:
    """The best of the ways to run the file: with or without its demo, and its slow prints.

    The quickest way comes first, since no other can improve on a pass.
    """
    best = survey(runner, bank, bank.assignment.steps)
    started = [trial for trial in best.failing if not _is_left_out(trial)]
    if (
        started
        and outline.runs_code
        and (other := _better_ending(best.runner, started, outline, bank))
    ):
        longer = survey(other, bank, bank.assignment.steps)
        best = longer if len(longer.passing) >= len(best.passing) else best
    overran = [trial for trial in best.failing if any(f.kind != "recursion" for f in _fatal(trial))]
    if outline.shows and overran:
        step, quiet = overran[0].step, best.runner.quiet()
        endless = all(failure.kind == "endless" for failure in _fatal(overran[0]))
        if try_until_failure(step, bank.contents.steps[step.name], quiet, brief=endless).flawless:
            without = survey(quiet, bank, bank.assignment.steps)
            best = without if without.passing > best.passing else best
    return best


def _is_left_out(trial: Trial) -> bool:
    """Whether a step is plainly unwritten, so that no demo need be run for its sake."""
    kind = trial.obstacle and trial.obstacle.kind
    return kind == "stub" or (kind == "undefined" and trial.step.bonus)


def _fatal(trial: Trial) -> list[Failure]:
    last = (replies[-1] for replies in trial.replies.values())
    return [reply.failure for reply in last if reply.failure and reply.fatal]


def _better_ending(
    first: Runner, trials: list[Trial], outline: Outline, bank: Bank
) -> Runner | None:
    """A longer or shorter run of the top level, if that changes how the failing steps behave."""
    # Calls that hang go last, because they end a request.
    failing = [(trial.step, trial.smallest()) for trial in sorted(trials, key=lambda t: t.hung)]
    batches = [bank.contents.steps[step.name].batches[case.check.cases] for step, case in failing]
    requests = [
        Calls(step.name, batch.calls_of(case.index or 0), patience="brief")
        for (step, case), batch in zip(failing, batches, strict=True)
    ]

    def replies_of(runner: Runner) -> list[Reply]:
        return runner.executor.run(runner.program, *requests)

    def merit(replies: list[Reply]) -> tuple[int, int]:
        held, unread = 0, replies
        for (step, case), batch, request in zip(failing, batches, requests, strict=True):
            own, unread = unread[: len(request.calls)], unread[len(request.calls) :]
            held += case_holds(step, case.check.cases, batch, case.index or 0, own)
        return held, sum(reply.failure is None for reply in replies)

    # The first few, where a file may still be setting itself up, and the last.
    endings = [*outline.endings[:-1][:_ENDINGS_TRIED], max(outline.endings, default=1)]
    whole = first.loading(last_line=endings[-1], patient=True)
    cut = [first.loading(last_line=line) for line in endings[:-1]]
    options = [(runner, replies_of(runner)) for runner in (first, *cut, whole)]
    as_python_would = repr(options[-1][1])
    # Among equals, behave as the whole file does; and do so as cheaply as possible.
    best, _ = max(options, key=lambda pair: (merit(pair[1]), repr(pair[1]) == as_python_would))
    return None if best is first else best
