"""A course file, from the hand-out to the upload."""

import json
import sys
import zipfile
from datetime import datetime
from pathlib import Path

import pytest

from grader.core.assignments import AssignmentFolder, find_stored
from grader.core.bank.store import open_stored
from grader.teacher.authoring.bank.cache import cached_bank
from grader.teacher.classroom.run import grade_class
from tests.command import TINY, neurograde, report_of, solution, step_of
from tests.teacher.classroom import downloads
from tests.teacher.classroom.downloads import write_folder, write_zip
from tests.teacher.classroom.grading import (
    PARTIAL,
    RIGHT,
    STUB,
    book,
    column,
    grade,
    learner,
    page_text,
    rows,
    run,
    uploaded,
)

TERM = "out_of = 12\nround = 0.5\n[marks]\nquality = 2\ndefence = 4\n"
ONLY_DOUBLE = STUB + "\ndef double(values):\n    return [2 * value for value in values]\n"  # 40


def course(text):
    Path("course.toml").write_text(text, encoding="utf-8")
    return "--course", "course.toml"


def test_a_term(out, here):
    people = [learner(1, "Ann"), learner(2, "Bob", PARTIAL), learner(3, "Cy", None)]
    sheet = book(downloads.worksheet(people, maximum=12))
    policy = ("--deadline", "2027-01-11 23:59 Europe/Kyiv", "--late-penalty", "1/day")
    grade(out, write_zip("lab", downloads.moodle(people)), *sheet, *policy, *course(TERM))
    assert column(out, "mark") == {"1": "", "2": "", "3": ""} and uploaded(out) == []
    assert "not complete yet" in page_text(out, "2") and "3.6 / 6" in page_text(out, "2")

    (out / "marks" / "first.csv").write_text("id;Quality\n1;2\n2;1,5\n3;0\n")
    (out / "marks" / "second.csv").write_text("name,defence,comment\nBob,3,Good\nCy,4 of 4,\n")
    assert "Ann (1): no mark yet for defence" in grade(out)
    assert uploaded(out) == ["8"] and "8.1 is rounded to 8" in page_text(out, "2")
    assert len(zipfile.ZipFile(out / "upload" / "moodle-feedback.zip").namelist()) == 1

    people[2] = learner(3, "Cy", time=datetime(2027, 1, 13, 12))
    sheet = book(downloads.worksheet(people, maximum=12))
    grade(out, write_zip("late", downloads.moodle(people[2:])), *sheet)
    assert column(out, "mark")["3"] == "8" and "late cost 2" in page_text(out, "3")

    assert "Score: 3.6 of 6" in run("check", "--bank", out, "--student", 2, status=1)
    (out / "adjustments.csv").write_text("id,automatic,override,extension\n2,5,,\n1,,11,\n3,,,1\n")
    grade(out)
    assert uploaded(out) == ["11", "9.5", "9"] == list(column(out, "mark").values())
    assert "extension: 1 d" in rows(out)["3"]["notes"]
    assert all("of 12" in page_text(out, id) and "100" not in page_text(out, id) for id in "123")


@pytest.mark.parametrize(
    ("name", "table", "cause"),
    [
        ("marks/a.csv", "id,defence\nAnn,4.5", "over the maximum of 4"),
        ("marks/a.csv", "id,defense\nAnn,4", 'the column "defense"'),
        ("marks/a.csv", "id,quality\nAnn,1", "disagree on `quality`"),
        ("marks/a.xlsx", "PK\x03\x04", "not a CSV file"),
        ("adjustments.csv", "id,override\nAnn,85", '"85 of 100" or "85 of 12"'),
        ("adjustments.csv", "id,override\nAnn,5 of 6", "column called automatic"),
    ],
)
def test_a_doubtful_mark_is_refused(out, here, name, table, cause):
    write_folder(out, {"marks/b.csv": "id,quality\nAnn,2", name: table})
    source = write_folder("class", {"Ann/tiny.py": RIGHT})
    assert cause in grade(out, source, *course(TERM), status=2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("outof = 12", "no key `outof`. Is it `out_of`?"),
        ("[weights]\nmeen = 0", "`meen`. Is it `mean`?"),
        ("[weights]\nmean = -1", "`weights.mean`"),
        ("[weights]\nmean = 0\ntotal = 0\ndouble = 0", "drop every step"),
        ("[marks]\nquality = 2\nout_of = 12", "`out_of` has fallen under [marks]"),
        ("out_of = 5\n[marks]\ndefence = 5", "leaves nothing"),
        ("[marks]\ncomment = 5", "another column"),
        ("out_of = nan", "not a number"),
        ("round = 0,5", "line 1"),
        ('keep = "last"', "`keep`"),
        ('forbid = ["np.dott"]', "no such function"),
        ('forbid = ["dot"]', 'Write "np.dot"'),
    ],
)
def test_a_faulty_course_file_is_refused(here, text, cause):
    assert cause in run("handout", TINY, "given", *course(text), status=2)
    assert not Path("given").exists()


def test_weights_choose_the_best_attempt_and_run_no_code(out, here, monkeypatch):
    for code in (PARTIAL, ONLY_DOUBLE):
        grade(out, write_folder("class", {"ann@example.edu/tiny.py": code}))
    assert column(out, "email") == {"ann@example.edu": "ann@example.edu"}
    monkeypatch.setattr(grade_class, "_require_gradable", lambda jobs, *_: jobs and pytest.fail())
    for text, mark in [
        ("out_of = 5\n[weights]\ndouble = 240", "4"),
        ("out_of = 5\n[weights]\ndouble = 0", "5"),
        ('keep = "latest"', "40"),
    ]:
        assert "(0 in this run)" in grade(out, *course(text))
        assert list(column(out, "mark").values()) == [mark]
        assert f"Score: {mark} of" in page_text(out, "ann@example.edu")
    course("out_of = 7")
    assert "has changed" in grade(out) and list(column(out, "mark").values()) == ["40"]


def test_a_new_scale_changes_the_meaning_of_no_number(out, here):
    (out / "adjustments.csv").write_text("id,override,extension\nAnn,4,yes")
    source, policy = write_folder("class", {"Ann/tiny.py": RIGHT}), ("--late-penalty", "2")
    grade(out, source, *policy, *course("out_of = 5"))
    assert "--late-penalty again" in grade(out, *course("out_of = 12"), status=2)
    assert '"4 of 5"' in grade(out, *policy, *course("out_of = 12"), status=2)
    (out / "adjustments.csv").write_text("id,override,extension\nAnn,4 of 5,yes")
    assert "10%" in grade(out, "--late-penalty", "10/day", *course("out_of = 12"), status=2)
    grade(out, *policy, *course("out_of = 12"))
    assert column(out, "mark") == {"Ann": "9.6"}


def test_a_new_ban_reaches_work_that_is_graded_already(out, here):
    grade(out, write_folder("class", {"Ann/tiny.py": RIGHT}))
    grade(out, *course('forbid = ["sum"]'))
    assert column(out) == {"Ann": "70"} and "does not allow sum" in page_text(out, "Ann")


def test_a_handout_follows_the_course(here):
    text = 'out_of = 12\nforbid = ["sum"]\n[weights]\ndouble = 0\n[marks]\n"захист" = 2'
    run("handout", TINY, "given", "--no-ci", "--lang", "en", *course(text))
    for name in ("tiny.py", "tiny.ipynb"):
        content = Path("given", name).read_text(encoding="utf-8")
        assert "double" not in content and "does not allow: `sum`" in content
    assert not any(Path("given").glob(".git[hl]*"))
    Path("given/tiny.py").write_text(PARTIAL)
    said = run("check", "given/tiny.py", "-a", TINY, status=1)
    assert "Score: 5 of 10" in said and "захист (2)" in said and "double" not in said


def test_gradescope_gives_the_courses_mark(here):
    run("package", "gradescope", TINY, "a.zip", *course("out_of = 12\nround = 0.5"))
    zipfile.ZipFile("a.zip").extractall("source")
    write_folder("submission", {"tiny.py": PARTIAL})
    module = (sys.executable, "-m", "grader.teacher.platforms.gradescope.autograder")
    assert not neurograde(here, command=module).returncode
    assert json.loads(Path("results/results.json").read_bytes())["score"] == 7


def test_a_bonus_makes_up_for_a_loss_and_a_dropped_step_takes_its_stages(here):
    unwritten = "\ndef initial_weights(sizes, scale, rng):\n    raise NotImplementedError\n"
    Path("hebb.py").write_text(solution("hebb") + unwritten, encoding="utf-8")
    report = report_of("hebb.py", *course("out_of = 12\nbonus = true\n[weights]\ntrain = 0"))
    assert report["score"] < report["mark"]["value"] == report["max_score"] == 12
    assert step_of(report, "end_to_end")["status"] == "passed"
    assert "train" not in [step["name"] for step in report["steps"]]
    Path("hebb.py").write_text(solution("hebb").replace("def train(", "def gone("), "utf-8")
    assert "Score: 12 of 12" in run("check", "hebb.py", "--course", "course.toml")


MEAN = "def mean(v): return total(v) / len(v)\ndef double(v): return [2 * x for x in v]\n"
LOOP = "def total(v):\n    sum = 0\n    for x in v: sum += x\n    return sum\n"


@pytest.mark.parametrize(
    ("code", "charged"),
    [
        ("import numpy as q\ndef total(v): return q.sum(v)", ["total"]),
        ("from numpy import sum as add\ndef total(v): return add(v)", ["total"]),
        ("from numpy import *\ndef total(v): return sum(v)", ["total"]),
        ("from numpy import sum as total", ["total"]),
        ("def total(v):\n    import numpy\n    xp = numpy\n    return xp.sum(v)", ["total"]),
        ("import numpy as np\nadd = np.sum\ndef total(v, f=add): return f(v)", ["total"]),
        ("def total(v): return getattr(__import__('numpy'), 'sum')(v)", ["total"]),
        ("from own import add\ndef total(v): return add(v)", ["total"]),
        ("import own\ndef total(v): return own.Adder().add(v)", ["total"]),
        ("import own\ndef total(v): return own.np.sum(v)", ["total"]),
        ("from numpy import sum as s\ndef total(v): return s(v)\ns = 3", ["total"]),
        ("def total(v): return v @ (v * 0 + 1)", ["total"]),
        ("def total(v): return v.cumsum()[-1]", ["total"]),
        ("import own\ndef total(v): return own.Adder().plain(v)", []),
        (f"import numpy as np\n{LOOP}print(np.sum([1]))  # np.sum", []),
        (f"import numpy as np\ndef total(v): return np.sum(v)\n{LOOP}", []),
        ("import numpy as np\nZERO = np.sum([])\ndef total(v): return ZERO + sum(v)", []),
    ],
)
def test_a_forbidden_call_costs_only_the_step_that_makes_it(banked, here, code, charged):
    helper = "import numpy as np\ndef add(v): return np.sum(v)\nclass Adder:\n"
    helper += "    def add(self, v): return add(v)\n    def plain(self, v): return sum(v)\n"
    write_folder("work", {"tiny.py": f"{code}\n{MEAN}", "own.py": helper})
    rules = course('forbid = ["np.sum", "@", ".cumsum"]')
    said = run(
        "check", "work", "--bank", banked / "bank", "--json", "-", *rules, status=len(charged)
    )
    report = json.loads(said)
    assert [step["name"] for step in report["steps"] if step["diagnosis"]] == charged
    assert report["score"] == 100 - 30 * len(charged)


def test_no_seed_gives_a_handout_the_official_cases(banked):
    official = open_stored(find_stored(banked))
    practice = cached_bank(AssignmentFolder(TINY), official.contents.seed)
    one, other = ({*b.contents.steps["total"].batches["lists"].cases} for b in (official, practice))
    assert len(one & other) < len(one) / 2


def test_the_same_people_and_the_current_work_are_said_apart(out, here):
    for name, code in (("first", PARTIAL), ("second", RIGHT), ("third", PARTIAL)):
        source = write_folder(name, {"Ann/tiny.py": code})
        grade(out, source, "--same-people", "--keep", "latest")
    assert column(out) == {"Ann": "100"}  # an old download, given again, changes nothing
    grade(out, source, "--current")
    assert column(out) == {"Ann": "60"}
