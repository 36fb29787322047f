"""The class page. Its script draws it from this data, so that every part follows the group."""

from typing import Any
from urllib.parse import quote

from grader.core.i18n import N_, _
from grader.core.text import printable
from grader.teacher.classroom.outcome import StepOutcome
from grader.teacher.classroom.output.concerns import KINDS
from grader.teacher.classroom.output.standing import ClassResults, Standing
from grader.teacher.classroom.output.summary import median_text
from grader.teacher.html import render

# All that the script says.
_TEXTS = {
    "passed": N_("passed"),
    "failed": N_("failed"),
    "not_attempted": N_("not written"),
    "bonus": N_("bonus"),
    "graded": N_("{graded} of {count} students graded."),
    "unknownMistake": N_("Failed, but not by a known mistake."),
    "noMistakes": N_("No step failed."),
    "nobody": N_("Nobody."),
    "showAll": N_("Show all {count}"),
    "someOf": N_("{shown} of {count}"),
    "noMatch": N_("Nobody matches."),
    "noMatchInGroup": N_("Nobody in {group} matches. In other groups: {count}."),
    "noGroup": N_("No group"),
    "name": N_("Name"),
    "id": N_("Id"),
    "group": N_("Group"),
    "steps": N_("Steps"),
    "score": N_("Score"),
    "raw": N_("Checks"),
    "bonusPoints": N_("Bonus"),
    "notes": N_("Notes"),
    "code": N_("Code"),
    "codeLink": N_("code"),
    "slipsLink": N_("slips: {count}"),
}


def render_index(results: ClassResults) -> str:
    mistakes: dict[tuple[str, str], int] = {}
    students = [_student(standing, results, mistakes) for standing in results.standings]
    data = {
        "texts": {key: _(text) for key, text in _TEXTS.items()} | {"median": median_text(results)},
        "maxScore": results.score_maximum,
        "marks": list(results.scale.course.marks),
        "steps": [{"name": name, "bonus": bonus} for name, bonus in results.steps.items()],
        "mistakes": [{"id": id, "message": printable(message)} for id, message in mistakes],
        "concerns": [(name, _(kind.title), _(kind.advice)) for name, kind in KINDS.items()],
        "students": students,
    }
    return render("index.html", results=results, data=data)


def _student(
    standing: Standing, results: ClassResults, mistakes: dict[tuple[str, str], int]
) -> dict[str, Any]:
    """Numbers the student's mistakes in `mistakes`, so that each message is in the page once."""
    student, grade, outcome = standing.student, standing.grade, standing.outcome
    unwritten = StepOutcome("not_attempted", 0)
    steps = [outcome.steps.get(name, unwritten) for name in results.steps if outcome.steps]
    points = results.scale.by_step(outcome.points_of(outcome.digest))
    remarks = [
        *dict.fromkeys(step.mistake for step in steps),
        _("override") * grade.is_settled,
        standing.extension,
        grade.given.comment,
        *(concern.text for concern in results.concerns[student.id]),
    ]
    return {
        "id": student.id,
        "name": printable(student.name),
        "group": printable(student.group),
        "file": f"{quote(student.id)}.html" if steps else None,
        "graded": standing.status == "graded",
        "raw": grade.raw,
        "score": results.score(grade),
        "mark": grade.mark,
        "marks": list(map(dict(grade.given.marks).get, results.scale.course.marks)),
        "bonus": sum(points[n] for n, bonus in results.steps.items() if bonus) if steps else None,
        "steps": [step.status for step in steps],
        "mistakes": [
            mistakes.setdefault((step.mistake, step.message), len(mistakes))
            if step.mistake
            else None
            for step in steps
        ],
        "goalAhead": [step.is_goal_ahead for step in steps],
        "slips": len(outcome.mended),
        "remarks": printable(" · ".join(filter(None, remarks))),
        "concerns": [(kind, printable(text)) for kind, text in results.open_concerns(standing)],
    }
