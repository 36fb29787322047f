"""The Executor that runs code in worker processes, and replaces those that die."""

from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from grader.core.execution import limits
from grader.core.execution.messages import (
    ENDS_THE_WORKER,
    Calls,
    Candidate,
    Confinement,
    Edit,
    Failure,
    Load,
    Open,
    Outline,
    Program,
    Propose,
    Reply,
    Source,
    SourceLine,
    Try,
)
from grader.sandbox.launcher import Launcher
from grader.sandbox.process import Process, WorkerLostError

_MANY_REPLIES, _MANY_EDITS = 40, 4  # take longer to come than the channel waits for them to gather


class ProcessExecutor:
    def __init__(self, launcher: Launcher) -> None:
        self._launcher = launcher
        self._process: Process | None = None
        self._confinement: Confinement | None = None
        self._opened: Source | None = None  # what the worker has compiled
        self._tenant: object = None  # whose code the worker has run, if anybody's
        self._submission: object = None
        self._skip: dict[SourceLine, Failure] = {}  # its statements that have killed a worker

    @property
    def confinement(self) -> Confinement:
        return self._confinement or self._worker().confinement

    def outline(self, source: Source) -> Outline | None:
        if self._tenant or self._opened:
            self.close()
        with suppress(WorkerLostError):
            outline: Outline | None = self._open(source, describe=True)
            return outline
        return None

    def run(self, program: Program, *batches: Calls) -> list[Reply]:
        if failure := self._load(program):
            return [Reply(None, failure)]
        replies: list[Reply] = []
        for calls in batches:
            self._worker().send(calls, calls.seconds)
            replies += self._replies(len(calls.calls), to_first_failure=False)
            if replies and replies[-1].fatal:
                break
        return replies

    def propose(self, program: Program, calls: Calls) -> list[Candidate]:
        candidates: list[Candidate] = []
        if not self._load(program):
            with suppress(WorkerLostError):
                candidates = self._ask(Propose(calls), list[Candidate])
        return candidates[: limits.CANDIDATES]

    def try_edits(self, program: Program, edits: list[Edit], calls: Calls) -> list[list[Reply]]:
        if failure := self._load(program):
            return [[Reply(None, failure)]]
        self._worker().send(Try(edits, calls), calls.seconds)
        results: list[list[Reply]] = []
        while self._process and len(results) < len(edits):
            self._process.expect(calls.seconds)
            more = len(edits) - len(results) > _MANY_EDITS
            results.append(self._replies(len(calls.calls), to_first_failure=True, many_follow=more))
        return results

    def close(self) -> None:
        """End the worker. The next request starts another."""
        process, self._process, self._opened, self._tenant = self._process, None, None, None
        if process:
            process.close()

    def _worker(self) -> Process:
        if not self._process:
            self._process = Process(self._launcher)
            self._confinement = self._process.confinement
        return self._process

    def _open(self, source: Source, *, describe: bool) -> Any:
        outline = self._ask(Open(source, describe), Outline | None)
        self._opened = source
        return outline

    def _ask(self, request: Any, answer_type: Any) -> Any:
        try:
            return self._worker().ask(request, answer_type, limits.COMPILE_SECONDS)
        except WorkerLostError:
            self.close()
            raise

    def _load(self, program: Program) -> Failure | None:
        """Get a worker ready for calls, leaving out top-level statements that kill it."""
        source, substitutes = program.source, program.loading.substitutes
        # A worker that has held an edit or a reference function serves only programs that have
        # the same, and a worker that has been in a search serves only searches.
        owner = replace(source, edits=()) if program.tentative else source
        tenant = owner, substitutes, program.tentative
        if self._tenant != tenant and (self._tenant or self._opened not in (None, source)):
            self.close()
        if self._submission != source.modules:
            self._submission, self._skip = source.modules, {}
        # What kills a worker that holds secrets is forgotten, since it could spell them out.
        secret = source.edits or substitutes or program.tentative
        skip = dict(self._skip) if secret else self._skip
        while True:
            try:
                if self._opened != source:
                    self._open(source, describe=False)
            except WorkerLostError:
                return Failure("uncompilable")
            self._tenant = tenant
            statement, failure = self._worker().load(Load(program.loading, list(skip.items())))
            if not failure:
                return None
            self.close()
            if not statement or statement in skip or len(skip) == limits.SKIPPED_STATEMENTS:
                return failure
            skip[statement] = failure

    def _replies(
        self, count: int, *, to_first_failure: bool, many_follow: bool = False
    ) -> list[Reply]:
        process, replies = self._worker(), []
        for owed in range(count, 0, -1):
            replies.append(reply := process.reply(many_follow or owed > _MANY_REPLIES))
            if reply.failure and (to_first_failure or reply.fatal):
                if reply.failure.kind in ENDS_THE_WORKER or process.is_lost:
                    self.close()
                break
        process.rest()
        return replies
