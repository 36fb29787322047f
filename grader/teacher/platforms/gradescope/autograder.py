"""Grades one submission on Gradescope. A fault leaves no results, which shows as a failure."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from grader.core.errors import InputError
from grader.core.files import write_atomically
from grader.core.i18n import _
from grader.core.judge.grade import grade
from grader.core.report.excerpt import explanation
from grader.core.report.feedback import mark_notes, points_text, score_text
from grader.core.report.record import Report
from grader.core.submission.load import load
from grader.core.text import printable
from grader.sandbox import confined
from grader.teacher.platforms.bundle import OFFICIAL, open_bank, open_bundle

Entry = dict[str, Any]

# Gradescope's default would read a student's text as HTML.
_AS_TEXT = dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text")


def main(root: Path) -> None:
    results = _results(root / "source", root / "submission")
    data = json.dumps(results | _AS_TEXT | {"stdout_visibility": "hidden"}, indent=1)
    write_atomically(root / "results" / "results.json", data.encode())


def _results(source: Path, folder: Path) -> Entry:
    settings, practice = open_bundle(source)
    official = open_bank(source / OFFICIAL)
    if not folder.is_dir():
        raise FileNotFoundError(folder)
    try:
        submission = load(folder, official.folder)
    except InputError as problem:
        return {"score": 0, "output": printable(str(problem))}
    with confined() as executor:
        # Practice first, so that nothing seen in the official run can turn up in what it shows.
        practice_report = None if settings.show_official else grade(submission, practice, executor)
        report = grade(submission, official, executor)
    print(f"Bank {report.bank.digest}, seed {report.bank.seed}; {report.confinement}")
    if practice_report is None:
        tests = list(_official_tests(report, "visible"))
        return {"score": _score(report), "output": _summary(report), "tests": tests}
    # While any test is hidden, Gradescope hides the score too. The running time is left out
    # because a submission could spell out a case in it.
    notice = _(
        "These are the practice cases. Your grade comes from other cases of the same kind, and "
        "appears when grades are published."
    )
    return {
        "score": _score(report),
        "output": f"{notice}\n{_summary(practice_report)}",
        "tests": [*_official_tests(report, "after_published"), *_practice_tests(practice_report)],
    }


def _score(report: Report) -> float:
    """The mark, or the automatic part of it if people add theirs in Gradescope."""
    mark = report.mark.value if report.mark else None
    return round(report.earned, 2) if mark is None else mark


def _summary(report: Report) -> str:
    return "\n".join([score_text(report), *mark_notes(report)])


def _official_tests(report: Report, visibility: str) -> Iterator[Entry]:
    for step, test in zip(report.steps, _tests(report, _("Bonus")), strict=True):
        if not step.bonus:
            test |= {
                "name": step.name,
                "score": round(step.score, 2),
                "max_score": round(step.max_score, 2),
            }
        yield test | {"visibility": visibility}


def _practice_tests(report: Report) -> Iterator[Entry]:
    return (test | {"visibility": "visible"} for test in _tests(report, _("Practice")))


def _tests(report: Report, label: str) -> Iterator[Entry]:
    """A test for each step. Its points are only in its name, so Gradescope does not add them."""
    for step in report.steps:
        yield {
            "name": f"{label}: {step.name} ({points_text(step)})",
            "status": "passed" if step.status == "passed" else "failed",
            "output": explanation(step),
        }


if __name__ == "__main__":
    main(Path(sys.argv[1]))
