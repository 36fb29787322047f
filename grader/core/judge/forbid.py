"""What a call that the course forbids costs: the step that makes it, and nothing else."""

from msgspec.structs import replace

from grader.core.course import Course
from grader.core.judge.runner import Runner
from grader.core.report.record import Slip, StepReport, message
from grader.core.submission.source import Submission


def charge_forbidden_calls(
    records: list[StepReport], course: Course, runner: Runner, submission: Submission
) -> list[StepReport]:
    if not course.forbid:
        return records
    outline = runner.executor.outline(replace(runner.program.source, forbidden=course.forbid))
    calls = {call.step: call for call in outline.forbidden} if outline else {}

    def charged(record: StepReport) -> StepReport:
        if not (call := calls.get(record.name)):
            return record
        place = submission.locate(call.place)
        return replace(
            record,
            status="failed",
            score=0,
            carried_forward=False,
            blocked_by=[],
            diagnosis=message("forbidden-call", call=call.name),
            smallest=None,
            checks=[replace(check, status="failed", score=0) for check in record.checks],
            slip=Slip(place) if place else None,
        )

    return list(map(charged, records))
