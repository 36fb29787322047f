import json
import random
import shutil

import pytest

from grader.core.assignments import find
from grader.core.course import Course, Scale
from grader.teacher.classroom.ledger import Ledger, Options
from grader.teacher.classroom.outcome import Outcome, StepOutcome
from grader.teacher.classroom.output.index_page import render_index
from grader.teacher.classroom.output.standing import ClassResults, Standing
from grader.teacher.classroom.scoring.grade import Grade
from grader.teacher.classroom.students import Attempt, Student
from tests.teacher.classroom import downloads
from tests.teacher.classroom.browsing import cells, click, find_all
from tests.teacher.classroom.grading import RIGHT, WRONG, grade, learner, page_text, report, rows

MARKUP = "</script></pre><img src=x onerror=document.title=1>"
NASTY = f"=1+1 {MARKUP} \x1b[2J\u202e"


@pytest.fixture(scope="module")
def three(banked, tmp_path_factory):
    folder = tmp_path_factory.mktemp("three")
    noisy = (
        f"# {NASTY}\n{RIGHT}\ndef mean(values):\n    print({NASTY!r})\n    raise OSError({NASTY!r})"
    )
    notebook = json.dumps({"cells": [{"cell_type": "code", "source": s} for s in ("x = 1", WRONG)]})
    people = [
        learner(1, NASTY, noisy),
        downloads.Learner(2, "Ганна Мороз", {"tiny.ipynb": notebook}),
        downloads.Learner(3, "Cy", {"=\x1b[2J<img>.pdf": ""}),
    ]
    download = downloads.write_zip(folder / "class", downloads.gradescope(people))
    out = shutil.copytree(banked, folder / "out")
    return out, grade(out, download)


def synthetic_results(count):
    assignment, rng, standings = find("perceptron").assignment, random.Random(0), []
    for number in range(count):
        id, absent = str(number), number % 100 == 99
        student = Student(
            id=id,
            key=id,
            name=f"Sample {number}",
            lms="moodle",
            group=f"Group {number % 30}",
            attempts=() if absent else (Attempt(digest=""),),
        )
        steps = {
            name: StepOutcome("failed", 0, *rng.choice(list(step.mistakes.items())))
            if rng.random() < 0.15
            else StepOutcome("passed", step.points)
            for name, step in assignment.steps.items()
        }
        score = sum(steps[s.name].score for s in assignment.steps.values() if not s.bonus)
        outcome = Outcome(digest="") if absent else Outcome(digest="", score=score, steps=steps)
        standings.append(Standing(student, outcome, Grade(*[outcome.score] * 3)))
    ledger = Ledger(options=Options(language="en", semicolons=False), synthetic=True)
    return ClassResults(assignment, Scale(Course(), assignment), ledger, standings, [])


def test_students_text_is_inert(three):
    out, said = three
    assert rows(out)["1"]["name"].startswith("'=1+1")
    files = [out / "grades.csv", out / "adjustments.csv", *out.rglob("*.html")]
    for text in [said, *(path.read_text(encoding="utf-8") for path in files)]:
        assert "\x1b" not in text and "\u202e" not in text
    assert not any("<img" in path.read_text(encoding="utf-8") for path in out.rglob("*.html"))
    assert MARKUP in page_text(out, "1")


def test_a_feedback_page_is_one_students_own(three):
    text = page_text(three[0], "2")
    score = f"Score: {report(three[0], '2')['score']} of 100"
    for part in (score, "last value is left out", "code cell 2", "sum(values[:-1])"):
        assert part in text
    assert not any(part in text for part in ("sum(values)", "Cy", "1+1"))
    assert report(three[0], "2")["bank"]["digest"] not in text


def test_three_students(browser, three):
    browser.get((three[0] / "index.html").as_uri())
    assert browser.title == "tiny: the class" and not find_all(browser, "img")
    assert "2 of 3 students graded" in find_all(browser, "#totals")[0].text
    assert [cell.text for cell in find_all(browser, "#steps .number")] == ["50%", "50%", "100%"]
    assert "Cy: no Python file" in find_all(browser, "#attention")[0].text
    assert "The last value is left out." in find_all(browser, "#mistakes")[0].text
    scores = sorted((rows(three[0])[id]["score"] for id in "12"), key=float)
    for expected in (scores, scores[::-1]):
        click(browser, "Score")
        assert cells(browser, "Score") == [*expected, "–"]
    find_all(browser, "#search")[0].send_keys("мороз")
    assert cells(browser, "Name") == ["Ганна Мороз"]
    find_all(browser, "tbody a")[0].click()
    marked = [line.text.strip() for line in find_all(browser, "#code mark")]
    assert marked and set(marked) <= {"def total(values):", "return sum(values[:-1])"}
    assert not browser.get_log("browser")


def test_three_thousand_students(browser, tmp_path):
    (tmp_path / "index.html").write_text(render_index(synthetic_results(3000)), encoding="utf-8")
    browser.get((tmp_path / "index.html").as_uri())
    assert browser.execute_script("return document.querySelectorAll('*').length") < 5000
    counts = [int(count.text) for count in find_all(browser, "#mistakes .count")]
    assert counts == sorted(counts, reverse=True)
    find_all(browser, "#mistakes summary")[0].click()
    click(browser, "Score")
    click(browser, "Show more")
    scores = list(map(int, cells(browser, "Score")))
    assert len(scores) == 400 and scores == sorted(scores)
    assert len(find_all(browser, "#mistakes a")) == counts[0]

    find_all(browser, "#group")[0].send_keys("Group 9")
    assert set(cells(browser, "Group")) == {"Group 9"}
    assert "90 of 100 students graded" in find_all(browser, "#totals")[0].text
    assert not browser.get_log("browser")
