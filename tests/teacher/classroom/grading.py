"""Grading a class of the tiny assignment through the real command."""

import html
import json
import re

from tests.command import TINY, neurograde
from tests.teacher.classroom.downloads import Learner, read_csv

RIGHT = (TINY / "reference.py").read_text(encoding="utf-8")
WRONG = RIGHT.replace("sum(values)", "sum(values[:-1])")  # scores 70


def learner(number, name, code=RIGHT, **more):
    return Learner(number, name, {"tiny.py": code} if code else {}, **more)


def grade(out, *arguments, status=0, assignment=TINY, **options):
    result = neurograde("grade", "--out", out, "-a", assignment, *arguments, **options)
    assert result.returncode == status, result.stdout + result.stderr
    return result.stdout + result.stderr


def rows(out):
    return {row["id"]: row for row in read_csv((out / "grades.csv").read_bytes())}


def column(out, title="score"):
    return {id: row[title] for id, row in rows(out).items()}


def page_text(out, id):
    page = (out / "feedback" / f"{id}.html").read_text(encoding="utf-8")
    return html.unescape(re.sub("<[^>]*>", "", page.partition("<body>")[2]))


def report(out, id):
    return json.loads((out / "reports" / f"{id}.json").read_bytes()) | {"seconds": 0}


def everything(out):
    """All that a reader of the folder sees, but for timings."""
    files = [out / "grades.csv", out / "index.html", *(out / "feedback").glob("*.html")]
    reports = {path.stem: report(out, path.stem) for path in (out / "reports").glob("*.json")}
    return {path.name: path.read_bytes() for path in files} | reports
