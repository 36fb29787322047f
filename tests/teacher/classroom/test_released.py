"""A results folder that the first release wrote: it opens whole, and can be regraded."""

import json
import shutil

import pytest

import grader
from grader.teacher.classroom.folder import ResultsFolder
from grader.teacher.classroom.ledger import FORMAT
from grader.teacher.classroom.run import grade_class
from tests.command import TINY
from tests.teacher.classroom import downloads
from tests.teacher.classroom.downloads import read_csv, write_zip
from tests.teacher.classroom.grading import (
    RELEASED,
    adjust,
    column,
    everything,
    grade,
    learner,
    page_text,
    report,
    rows,
    run,
)

REGRADED = {"1": "85", "2": "90", "3": "60", "4": "11", "5": "70", "6": ""}


@pytest.fixture
def old(here):
    return shutil.copytree(RELEASED, here / "old")


def ledger(out):
    return out / ".neurograde" / "ledger.json"


def without_notes(out):
    """And without the columns that the release did not have."""
    return [row | dict.fromkeys(("notes", "mark", "email")) for row in rows(out).values()]


def test_it_opens_with_every_grade_unchanged(old):
    for _ in range(2):
        said = run("grade", "--out", old)
        assert without_notes(old) == without_notes(RELEASED)
        assert "(0 in this run)" in said and "edited" not in said
        assert 'the column "room", which changes no grade' in said
        assert '"+70" counts as 70 of 100' in said and "raw score 100), then" in said
    for name in ("upload/worksheet.csv", "adjustments.csv", "reports/2.json", "bank/cases.bank"):
        assert (old / name).read_bytes() == (RELEASED / name).read_bytes()
    stored = json.loads(ledger(old).read_bytes())
    assert (stored["format"], stored["marking"]) == (FORMAT, 1)
    assert "Чудово" in page_text(old, "1") and "def total" in page_text(old, "1")


def test_it_takes_adjustments_but_no_new_work(old):
    adjust(old, "1,+5")
    assert "not a change" in grade(old, status=2)
    adjust(old, "2,,yes,Excused")
    (old / "reports" / "3.json").unlink()
    assert "звіт втрачено" in grade(old, "--lang", "uk")
    assert [column(old)[id] for id in "123"] == ["100", "60", "50"]
    assert "Excused" in page_text(old, "2") and report(old, "2")["language"] == "uk"
    before = everything(old)
    late = write_zip("late", downloads.moodle([learner(6, "Sample Six")]))
    assert "grade --regrade" in grade(
        old, late, "--deadline", "none", "--late-penalty", "none", status=2
    )
    assert everything(old) == before


def test_what_it_misread_stands_and_its_hand_edits_are_kept(old):
    ledger(old).write_bytes(ledger(old).read_bytes().replace(b"2027 23:59 ", b"2027 noon "))
    (old / "grades.csv").write_bytes((old / "grades.csv").read_bytes().replace(b'"85"', b'"86"'))
    assert "Deadline: 2027-01-11 23:59:59 Europe/Kyiv" in grade(old)
    assert column(old) == column(RELEASED) and (old / "grades.edited-1.csv").exists()


def test_its_reference_is_verified_too(old):
    (old / "bank" / "reference.py").write_text("def total(values): ...")
    assert "reference.py is missing, or has changed" in grade(old, status=2)


@pytest.mark.parametrize(
    "numbers", [{"format": FORMAT + 1}, {"format": FORMAT, "marking": grader.MARKING + 1}]
)
def test_a_newer_folder_is_refused(old, numbers):
    ledger(old).write_text(json.dumps(numbers))
    assert "newer neurograde" in grade(old, status=2)
    assert json.loads(ledger(old).read_bytes()) == numbers and everything(old) == everything(
        RELEASED
    )


def test_a_regrade_uses_the_current_checks_and_keeps_the_old_results(old, here):
    changed = shutil.copytree(TINY, here / "changed")
    checks = (changed / "checks.py").read_text()
    (changed / "checks.py").write_text(
        checks.replace('average.", points=30', 'average.", points=20').replace(
            "points=10", "points=20"
        )
    )
    said = grade(old, "--regrade", assignment=changed)
    assert "Ivan Koval (2): 60 -> 100" in said and "Sample Three (3): 60 -> 50" in said
    assert column(old) == REGRADED | {"3": "50"} and report(old, "3")["bank"]["seed"] == 7
    aside = old / "earlier" / "1"
    assert everything(aside) == everything(RELEASED)
    assert (aside / "bank" / "cases.bank").read_bytes() == (
        RELEASED / "bank" / "cases.bank"
    ).read_bytes()
    assert [row["id"] for row in read_csv((aside / "changes.csv").read_bytes())] == ["2", "3"]
    assert "Regraded" not in grade(old, assignment=changed)


@pytest.mark.parametrize(
    ("owner", "step"),
    [
        (ResultsFolder, "write_ledger"),
        (grade_class, "switch_bank"),
        (ResultsFolder, "write_outcome"),
        (grade_class, "write_changes"),
    ],
)
def test_a_regrade_can_be_cut_short(old, monkeypatch, owner, step):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(owner, step, interrupt)
        run("grade", "--out", old, "--regrade", "--jobs", 1, status=130)
    if step != "write_ledger":
        assert "unfinished" in run("check", "--bank", old, "--student", 1, status=2)
    # With no -a, and no built-in of its name, the stored bank is kept.
    assert "Ivan Koval (2): 60 -> 100" in run("grade", "--out", old, "--regrade", "--jobs", 1)
    assert column(old) == REGRADED and everything(old / "earlier" / "1") == everything(RELEASED)
    assert [path.name for path in (old / "earlier").iterdir()] == ["1"]
