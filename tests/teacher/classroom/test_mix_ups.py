"""Slips and coincidences that must not cost a student the right grade."""

from datetime import datetime

import pytest

from tests.teacher.classroom import downloads
from tests.teacher.classroom.downloads import Learner, read_csv, write_folder, write_zip
from tests.teacher.classroom.grading import RIGHT, WRONG, column, grade, learner, rows

POLICY = ("--deadline", "2027-01-11 23:59 Europe/Kyiv", "--late-penalty", "10")
LATER = datetime(2027, 1, 15)


@pytest.fixture(autouse=True)
def in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def book(tmp_path):
    def book(content, name="book"):
        (tmp_path / f"{name}.csv").write_bytes(content)
        return "--gradebook", f"{name}.csv"

    return book


@pytest.fixture
def zipped(tmp_path):
    return lambda name, layout: write_zip(tmp_path / name, layout)


def uploaded(out, name="book", title="Grade"):
    return [row[title] for row in read_csv((out / "upload" / f"{name}.csv").read_bytes())]


def canvas_book(title, present=""):
    header = f"Student,ID,SIS User ID,SIS Login ID,Section,{title}\n    Points Possible,,,,,10\n"
    return f"{header}Ann,77,,s5@example.edu,,{present}\nBob,5,,bob,,\n".encode()


def test_a_newer_date_is_not_put_on_older_work(out, book, zipped):
    old, new = [learner(1, "Ann", WRONG)], [learner(1, "Ann", time=LATER)]
    first, second = zipped("1", downloads.moodle(old)), zipped("2", downloads.moodle(new))
    grade(out, first, *book(downloads.worksheet(old)), *POLICY)
    assert f"still want: {second}" in grade(out, second, status=2)
    newer = book(downloads.worksheet(new))
    assert "after the work that is here" in grade(out, *newer, status=2)
    assert "add --update" in grade(out, first, *newer, status=2)
    stale = book(downloads.worksheet(old), "stale")
    assert "as new as the download" in grade(out, second, *stale, status=2)
    grade(out, second, *newer)
    assert column(out) == {"1": "90"}
    grade(out, first, *stale, "--update")
    assert column(out) == {"1": "70"}


def test_canvas_grades_are_not_overwritten_on_a_guess(out, book, zipped):
    download = zipped("x", downloads.canvas([learner(77, "Ann")]))
    for title in ("Hebb (1)", "Tiny quiz (1)"):
        assert "grades already" in grade(out, download, *book(canvas_book(title, 9)), status=2)
    grade(out, download, *book(canvas_book("Lab 1 (2)")))
    grade(out, *book(canvas_book("Lab 1 (2)", 9)))
    assert uploaded(out, title="Lab 1 (2)") == ["10", "10"]


@pytest.mark.parametrize(
    "paths",
    [
        "KN-31/Ann/tiny.py KN-31/Bob/tiny.py KN-32/Cy/tiny.py",
        "KN-31/Ann.py KN-31/Bob.py KN-32/Cy.py",
        "Morning/Ann/tiny.py Morning/Bob/tiny.py Evening/Cy/tiny.py",
        "KN-31/Ann/tiny.py KN-31/Bob/tiny.py Cy/work/tiny.py",
        "Ann/tiny.py Bob/tiny.py late/Cy/tiny.py",
    ],
)
def test_a_small_group_is_no_student(out, zipped, paths):
    grade(out, zipped("x", dict.fromkeys(paths.split(), RIGHT)))
    assert column(out) == dict.fromkeys(["Ann", "Bob", "Cy"], "100")


def test_two_courses_with_the_same_team_names(out, book, zipped):
    def course(name, number, code):
        layout = downloads.moodle([learner(number, "Team A", code)])
        layout["Default group_assignsubmission_file/tiny.py"] = code
        groups = enumerate(["Team A", "Default group"], 10 * number)
        people = [learner(n, f"P{n}", group=group) for n, group in groups]
        return zipped(name, layout), *book(downloads.worksheet(people), name)

    a, b = course("a", 1, RIGHT), course("b", 2, WRONG)
    assert "one course to a run" in grade(out, *a, *b, status=2)
    for arguments in (a, b, (*a, *b)):
        grade(out, *arguments)
    assert (uploaded(out, "a"), uploaded(out, "b")) == (["10", "10"], ["7", "7"])
    assert len(rows(out)) == 4
    (out / "adjustments.csv").write_text("id,override\n20,5")
    assert "adjusted by its id, group-2" in grade(out, status=2)


def test_a_student_number_is_not_canvas_own(out, book, zipped):
    download = zipped("x", downloads.gradescope([learner(5, "Ann")]))
    both = canvas_book("Tiny (1)").replace(b"Bob,5,", b"Bob,5,5")
    assert "matches Ann and Bob" in grade(out, download, *book(both), status=2)
    grade(out, download, *book(canvas_book("Tiny (1)")))
    assert uploaded(out, title="ID") == ["", "77"]


@pytest.mark.parametrize("name", ["ann_1_{}_tiny.py", "Ann_1_assignsubmission_file/tiny.py"])
def test_an_old_download_undoes_nothing(out, zipped, name):
    old, new = zipped("old", {name.format(8): WRONG}), zipped("new", {name.format(9): RIGHT})
    for download in (old, new, old):
        grade(out, download)
    assert column(out) == {"1": "100"}
    grade(out, old, "--update")
    assert column(out) == {"1": "70"}


def test_earlier_results_are_no_student(out, tmp_path):
    source = write_folder(tmp_path / "class", {"Ann/tiny.py": RIGHT, "Bob/tiny.py": WRONG})
    grade(source / "first", source)
    grade(out, source)
    assert list(rows(out)) == ["Ann", "Bob"]
    assert "is a results folder" in grade(out, source / "first", status=2)


def test_a_forgotten_update_is_mended(out, zipped):
    grade(out, zipped("class", {"Ann/tiny.py": WRONG, "Bob/tiny.py": WRONG}))
    again = zipped("again", {"Ann/tiny.py": RIGHT, "Cy/tiny.py": RIGHT})
    grade(out, again)
    assert "--update" in rows(out)["Ann~2"]["notes"]
    grade(out, again, "--update")
    assert column(out) == {"Ann": "100", "Bob": "70", "Cy": "100"}
    assert not list(out.glob("*/Ann~2.*"))


def test_another_assignments_download_is_refused(out, zipped):
    others = [Learner(1, "Ann", {"hebb.py": "def train(): pass"}), Learner(2, "Bob", {"a.pdf": ""})]
    assert "has code for tiny" in grade(out, zipped("x", downloads.moodle(others)), status=2)


def test_advice_for_work_without_a_score(out, book, zipped):
    people = [Learner(1, "Ann", {"a.py": RIGHT, "b.py": WRONG}), learner(2, "Bob")]
    said = grade(out, zipped("x", downloads.moodle(people[:1])), *book(downloads.worksheet(people)))
    assert "--bank DIR" in said and "Bob (2): Moodle lists a submission" in said
    assert "othing" not in said
