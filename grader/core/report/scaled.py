"""A report on a course's scale. Nothing here runs a student's code."""

from msgspec.structs import replace

from grader.assignment import END_TO_END
from grader.core.course import Course, Scale
from grader.core.report.record import Mark, Report, StepReport, overall_status


def points_by_part(report: Report) -> dict[str, float]:
    """All that a `Scale` needs to know of a report that is still in the author's points."""
    points = {step.name: step.score for step in report.steps if step.name != END_TO_END}
    stages = (check for step in report.steps if step.name == END_TO_END for check in step.checks)
    return points | {f"{END_TO_END} {stage.name}": stage.score for stage in stages}


def on_scale(report: Report, scale: Scale) -> Report:
    if scale.course == Course():
        return report
    steps = [_scaled(step, scale) for step in report.steps if step.name in scale.worth]
    main, bonus = ([step for step in steps if step.bonus == kind] for kind in (False, True))
    earned, people = scale.earned(points_by_part(report)), scale.course.marks
    mark = Mark(earned, None if people else scale.rounded(earned), scale.out_of, people)
    is_kept = report.first_to_fix in scale.worth
    return replace(
        report,
        steps=steps,
        score=round(sum(step.score for step in main), 4),
        max_score=round(sum(step.max_score for step in main), 4),
        bonus=round(sum(step.score for step in bonus), 4),
        max_bonus=round(sum(step.max_score for step in bonus), 4),
        first_to_fix=report.first_to_fix if is_kept else first_due(steps),
        mark=mark if len(steps) == len(scale.worth) else None,  # one step alone makes no mark
    )


def first_due(steps: list[StepReport]) -> str | None:
    """A fault before unwritten work; a bonus step only once it has been started."""
    due = [s for s in steps if s.status != "passed" and (s.status == "failed" or not s.bonus)]
    due.sort(key=lambda s: (s.name == END_TO_END, s.bonus, s.status != "failed"))
    return due[0].name if due else None


def _scaled(step: StepReport, scale: Scale) -> StepReport:
    if step.name == END_TO_END:
        kept = [check for check in step.checks if scale.keeps(f"{END_TO_END} {check.name}")]
        status = overall_status(kept)
        blockers = [name for name in step.blocked_by if name in scale.worth and status != "passed"]
        score = sum(check.score for check in kept)
        step = replace(step, checks=kept, status=status, blocked_by=blockers, score=score)
    factor = scale.factor(step.name)
    checks = [
        replace(c, score=round(c.score * factor, 8), max_score=round(c.max_score * factor, 8))
        for c in step.checks
    ]
    score, most = round(step.score * factor, 8), round(scale.worth[step.name], 8)
    return replace(step, score=score, max_score=most, checks=checks)
