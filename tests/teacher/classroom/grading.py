"""Grading a class of the tiny assignment through the real command."""

import html
import json
import re
from pathlib import Path

from click.testing import CliRunner

from grader import cli
from tests.command import TINY
from tests.teacher.classroom.downloads import Learner, read_csv

RELEASED = TINY.with_name("released_results")
RIGHT = (TINY / "reference.py").read_text(encoding="utf-8")
STUB = (TINY / "stub.py").read_text(encoding="utf-8")
PARTIAL = RIGHT.replace("return [2 * value for value in values]", "raise NotImplementedError")  # 60
WRONG = RIGHT.replace("sum(values)", "sum(values[:-1])")  # a known mistake
POLICY = ("--deadline", "2027-01-11 23:59 Europe/Kyiv", "--late-penalty", "50")


def learner(number, name, code=RIGHT, **more):
    return Learner(number, name, {"tiny.py": code} if code else {}, **more)


def run(*arguments, status=0, env=None):
    """The command itself, in this process: starting one for each run would treble the time."""
    result = CliRunner().invoke(cli.neurograde, list(map(str, arguments)), env=env)
    assert result.exit_code == status, result.output
    return result.output


def grade(out, *arguments, assignment=TINY, **options):
    return run("grade", "--out", out, "-a", assignment, "--jobs", 1, *arguments, **options)


def book(content, name="book"):
    """Saves a gradebook in the current folder, and gives the option that names it."""
    Path(f"{name}.csv").write_bytes(content)
    return "--gradebook", f"{name}.csv"


def uploaded(out, title="Grade", name="book"):
    return [row[title] for row in read_csv((out / "upload" / f"{name}.csv").read_bytes())]


def adjust(out, *lines):
    header = "id,override,extension,comment"
    (out / "adjustments.csv").write_text("\n".join([header, *lines]), encoding="utf-8")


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
