"""Checks one submission on Classroom 50, by the practice bank."""

import json
import os
import sys
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from grader.core.course import Scale
from grader.core.errors import InputError
from grader.core.judge.grade import grade
from grader.core.report.feedback import score_text
from grader.core.report.record import Report
from grader.core.submission.load import load
from grader.core.text import printable
from grader.sandbox import confined
from grader.student.ci import github
from grader.teacher.platforms.bundle import open_bundle


def main(bundle: Path, checkout: Path, out: Path) -> None:
    github.defuse_streams()
    __, bank = open_bundle(bundle)
    try:
        submission = load(checkout, bank.folder)
    except InputError as problem:
        print(message := printable(str(problem)))
        result, notes = _result(bank.folder.scale, None), github.code_block(message)
    else:
        with confined() as executor:
            report = grade(submission, bank, executor)
        print(score_text(report))
        result = _result(bank.folder.scale, report)
        notes = github.summary(report)
        github.announce(report, checkout, sys.stdout, passed=_is_full(result))
    (out / "result.json").write_text(json.dumps(result, indent=1), encoding="utf-8")
    (out / "release-body.md").write_text(notes, encoding="utf-8")
    status = "success" if _is_full(result) else "failure"
    github.set_outputs({"status": status, "summary": f"{result['score']}/{result['max-score']}"})


def _is_full(result: dict[str, Any]) -> bool:
    return all(test["passed"] for test in result["tests"])


def _result(scale: Scale, report: Report | None) -> dict[str, Any]:
    """The format takes whole numbers, and no bonus. The release notes have the exact score."""
    scores = {step.name: step.score for step in report.steps} if report else {}
    main = {name: most for name, most in scale.worth.items() if name in scale.main}
    steps = [(name, round(scores.get(name, 0), 6), round(most, 6)) for name, most in main.items()]
    return {
        "schema": "classroom50/result/v1",
        "classroom": os.environ["CLASSROOM"],
        "assignment": os.environ["ASSIGNMENT"],
        "submission": os.environ["SUBMISSION_TAG"],
        "commit": os.environ["COMMIT_URL"],
        "release": os.environ["RELEASE_URL"],
        "review": os.environ.get("REVIEW_URL") or os.environ["COMMIT_URL"],
        "datetime": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}",
        "score": round(report.earned if report else 0),
        "max-score": round(scale.automatic),
        "tests": [
            {
                "test-name": name,
                "passed": score == points,
                "score": round(score),
                "max-score": round(points),
            }
            for name, score, points in steps
        ],
    }


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
