"""Who is the same person in two downloads, and which of their attempts counts."""

from datetime import datetime
from pathlib import Path

import pytest

from grader.core.errors import InputError
from grader.teacher.classroom.intake.roster import Ids
from tests.teacher.classroom import downloads
from tests.teacher.classroom.downloads import write_folder, write_zip
from tests.teacher.classroom.grading import (
    PARTIAL,
    POLICY,
    RIGHT,
    adjust,
    book,
    column,
    grade,
    learner,
    page_text,
    report,
    rows,
)

pytestmark = pytest.mark.usefixtures("here")

FIRST = {"Ivanov/tiny.py": "old", "Koval/tiny.py": "k", "Bondar/tiny.py": "b"}
NEWER = {"Ivanov/tiny.py": "new"}
LATER = datetime(2027, 1, 15)
OLD, NEW = [learner(1, "Ann", PARTIAL)], [learner(1, "Ann", time=LATER)]


def texts(roster, stored):
    return {s.id: [stored.work(a.digest)["tiny.py"].decode() for a in s.attempts] for s in roster}


@pytest.mark.parametrize(
    ("name", "layout", "update", "id"),
    [
        ("A", FIRST | NEWER, False, "Ivanov"),
        ("A (1)", FIRST | NEWER, False, "Ivanov"),
        ("A (1)", NEWER, False, None),
        ("fresh", FIRST | NEWER, False, None),
        ("fresh", FIRST | NEWER, True, "Ivanov"),
        ("late", NEWER, True, "Ivanov"),
        ("late", NEWER, False, "Ivanov~2"),
        ("B", NEWER | {"Moroz/tiny.py": "m"}, False, "Ivanov~2"),
        ("A", NEWER | {"Moroz/tiny.py": "m"}, False, None),
    ],
)
def test_a_second_ivanov(read, stored, name, layout, update, id):
    earlier, download = read(write_zip("A", FIRST)), write_zip(name, layout)
    if id is None:
        with pytest.raises(InputError, match="same people, pass --same-people"):
            read(download, earlier=earlier)
        return
    merged = read(download, earlier=earlier, update=update)
    assert texts(merged, stored)[id][-1] == "new" and texts(merged, stored)["Ivanov"][0] == "old"
    assert texts(read(download, earlier=merged, update=update), stored) == texts(merged, stored)


def test_an_update_stays_within_its_own_group(read, stored):
    other = {"Moroz/tiny.py": "m", "Lys/tiny.py": "l"}
    earlier = read(write_zip("A", FIRST), write_zip("B", other))
    merged = read(write_zip("B (1)", other | NEWER), earlier=earlier, update=True)
    assert texts(merged, stored)["Ivanov"] == ["old"]
    with pytest.raises(InputError, match=r"could be Ivanov.* or Ivanov"):
        read(write_zip("late", {"Ivanov/tiny.py": "third"}), earlier=merged, update=True)


def test_a_number_with_another_name_is_asked_about(read):
    earlier = read(write_zip("A", {"ivanov_31_2_tiny.py": "a"}))
    with pytest.raises(InputError, match="has the number of ivanov"):
        read(write_zip("B", {"petrov_31_3_tiny.py": "b"}), earlier=earlier)


def test_a_forgotten_update_is_mended(out):
    grade(out, write_zip("class", {"Ann/tiny.py": PARTIAL, "Bob/tiny.py": PARTIAL}))
    again = write_zip("again", {"Ann/tiny.py": RIGHT, "Cy/tiny.py": RIGHT})
    assert "Ann (Ann~2): kept apart from Ann" in grade(out, again)
    grade(out, again, "--same-people")
    assert column(out) == {"Ann": "100", "Bob": "60", "Cy": "100"}
    assert not list(out.glob("*/Ann~2.*"))


def test_two_downloads_are_ordered_by_their_worksheets_or_not_at_all(out):
    zips = write_zip("lab (1)", downloads.moodle(NEW)), write_zip("lab", downloads.moodle(OLD))
    assert "separate commands, oldest first" in grade(out, *zips, status=2)
    unpaired = *book(downloads.worksheet(OLD), "a"), *book(downloads.worksheet(NEW), "b")
    assert "nothing says which is newer" in grade(out, *zips, *unpaired, "--update", status=2)
    books = *book(downloads.worksheet(NEW), "Grades (1)"), *book(downloads.worksheet(OLD), "Grades")
    grade(out, *zips, *books, *POLICY, "--keep", "latest")
    assert (rows(out)["1"]["raw_score"], rows(out)["1"]["score"]) == ("100", "50")
    assert [path.name for path in out.glob("upload/*.csv")] == ["Grades (1).csv"]
    grade(out, "--keep", "best")
    assert (rows(out)["1"]["score"], rows(out)["1"]["late"]) == ("60", "")


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize("kind", ["moodle", "canvas", "gradescope", "blackboard"])
def test_a_download_shows_its_own_age(read, stored, kind, together):
    def download(name, time):
        layout = getattr(downloads, kind)([learner(1, "Ann", name, time=time)])
        return write_zip(
            name, {k.replace("90010", str(time.day)): v for k, v in layout.items()}, time=time
        )

    new, old = download("new", LATER), download("old", datetime(2027, 1, 2))
    roster = read(new, old) if together else read(old, earlier=read(new))
    assert list(texts(roster, stored).values()) == [["old", "new"]]


def test_the_better_result_after_penalties_counts(out):
    on_time = [
        learner(1, "Ann", PARTIAL),
        learner(2, "Bob", "def total(values): raise NotImplementedError"),
    ]
    late = [learner(x.number, x.name, time=LATER) for x in on_time]
    grade(
        out, write_zip("1", downloads.moodle(on_time)), *book(downloads.worksheet(on_time)), *POLICY
    )
    second = write_zip("2", downloads.moodle(late))
    assert "as new as the download" in grade(out, second, status=2)
    assert "as new as the download" in grade(out, second, "--gradebook", "book.csv", status=2)
    assert "after the work that is here" in grade(out, *book(downloads.worksheet(late)))
    assert column(out) == {"1": "60", "2": "0"}
    said = grade(out, second, "--gradebook", "book.csv")
    assert column(out) == {"1": "60", "2": "50"} and "after the work" not in said
    assert "Ann (1): attempts: 1.zip (raw score 60, counts), then 2.zip (raw score 100)" in said
    assert report(out, "1")["score"] == 60 and "NotImplementedError" in page_text(out, "1")
    adjust(out, "1,,yes")
    grade(out)
    assert column(out)["1"] == "100" and "NotImplementedError" not in page_text(out, "1")


def test_undated_work_that_we_had_before_the_deadline_was_on_time(out):
    grade(out, write_zip("1", downloads.moodle(OLD)))
    late = [learner(1, "Ann", time=datetime(2200, 1, 2))]
    policy = "--deadline", "2200-01-01 UTC", "--late-penalty", "50"
    grade(out, write_zip("2", downloads.moodle(late)), *book(downloads.worksheet(late)), *policy)
    assert column(out) == {"1": "60"}
    grade(out, "--deadline", "2000-01-01 UTC")
    assert column(out) == {"1": "50"}


def test_a_resubmission_that_cannot_be_graded_costs_nothing(out):
    grade(out, write_folder("class", {"Ann/tiny.py": PARTIAL, "Bob/tiny.py": PARTIAL}))
    Path("class/Bob/tiny.py").unlink()
    said = grade(out, write_folder("class", {"Ann/tiny.py": b"\0\1\2", "Bob/a.pdf": ""}))
    assert column(out) == {"Ann": "60", "Bob": "60"}
    assert "is not Python code" in said and "only a.pdf" in said


def test_ids_are_safe_file_names():
    wanted = ["Ann", "ann", "NUL", "..", "=a/b:", "-x. ", "я" * 300]
    given = ["Ann", "ann~2", "_NUL", "student", "_a_b_", "x", "я" * 60]
    assert list(map(Ids([]).new, wanted)) == given
