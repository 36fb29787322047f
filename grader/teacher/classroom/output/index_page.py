"""The class page. Its script draws it from this data, so that every part follows the group."""

from typing import Any
from urllib.parse import quote

from msgspec.structs import astuple

from grader.core.text import printable
from grader.teacher.classroom.outcome import StepOutcome
from grader.teacher.classroom.output.html import render
from grader.teacher.classroom.output.standing import CONCERNS, ClassResults, Standing


def render_index(results: ClassResults) -> str:
    mistakes: dict[tuple[str, str], int] = {}
    students = [_student(standing, results, mistakes) for standing in results.standings]
    data = {
        "maxScore": results.max_score,
        "steps": [{"name": name, "bonus": bonus} for name, bonus in results.steps.items()],
        "mistakes": [{"id": id, "message": printable(message)} for id, message in mistakes],
        "concerns": CONCERNS,
        "students": students,
    }
    return render("index.html", results=results, data=data)


def _student(
    standing: Standing, results: ClassResults, mistakes: dict[tuple[str, str], int]
) -> dict[str, Any]:
    """Numbers the student's mistakes in `mistakes`, so that each message is in the page once."""
    student, grade, own = standing.student, standing.grade, standing.outcome.steps
    steps = [own.get(name, StepOutcome("not_attempted", 0)) for name in results.steps if own]
    return {
        "id": student.id,
        "name": printable(student.name),
        "group": printable(student.group),
        "page": f"feedback/{quote(student.id)}.html" if steps else None,
        "status": standing.status,
        "raw": grade.raw,
        "adjustment": grade.adjustment,
        "final": grade.final,
        "bonus": standing.outcome.bonus,
        "late": standing.late,
        "overridden": grade.overridden,
        "comment": printable(grade.comment),
        "steps": [step.status for step in steps],
        "mistakes": [
            mistakes.setdefault((step.mistake, step.message), len(mistakes))
            if step.mistake
            else None
            for step in steps
        ],
        "goalAhead": [step.is_goal_ahead for step in steps],
        "mended": [list(map(printable, astuple(mended))) for mended in standing.outcome.mended],
        "concerns": [(kind, printable(text)) for kind, text in results.concerns[student.id]],
    }
