from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from msgspec.structs import replace

from grader.core.assignments import AssignmentFolder
from grader.core.course import Course, Scale
from grader.core.errors import InputError
from grader.teacher.classroom.scoring.adjustments import Adjustment, AdjustmentsReader
from grader.teacher.classroom.scoring.grade import final_grade
from grader.teacher.classroom.scoring.late import Policy, parse_deadline, parse_penalty
from grader.teacher.classroom.students import Attempt, Student
from grader.teacher.platforms.common.dates import parse_time
from grader.teacher.platforms.common.spreadsheet import to_csv
from tests.command import TINY
from tests.teacher.classroom import downloads
from tests.teacher.classroom.downloads import write_folder, write_zip
from tests.teacher.classroom.grading import (
    PARTIAL,
    RIGHT,
    adjust,
    book,
    column,
    grade,
    learner,
    page_text,
    uploaded,
)

ANN = Student(id="00417", name="Ганна Іваненко", lms="gradescope", key="a")
ROSTER = [ANN, Student(id="Bob", name="=Bob", lms="folders", key="Bob")]
HEADER = "id,name,override,extension,comment\n"
DEADLINE = parse_deadline("2027-01-11 23:59 Europe/Kyiv")


def scale(out_of=None):
    return Scale(Course(out_of=out_of), AssignmentFolder(TINY).assignment)


def read(content):
    return AdjustmentsReader(scale()).read(Path("adjustments.csv"), content, ROSTER)


def graded(raw, attempt, adjustment, policy, lms="gradescope"):
    student = replace(ANN, lms=lms, attempts=(attempt,))
    return final_grade(raw, scale(50), student, attempt, adjustment, policy)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1251", "utf-16"])
def test_as_a_spreadsheet_saves_it(encoding):
    lines = ["Lab 1, spring", "ID;Name;Override;Extension;Comment", ";;;;"]
    lines += ["417;Ганна Іваненко;77,5;2 дні;Хворіла, є довідка", "bob;;;13.01.2027 9:00"]
    assert read("\r\n".join(lines).encode(encoding)) == {
        "00417": Adjustment(77.5, timedelta(days=2), "Хворіла, є довідка"),
        "Bob": Adjustment(extension=datetime(2027, 1, 13, 9)),
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "\nEve,,50,,", 'row 3: "Eve" matches nobody'),
        (HEADER + "Bob,,five,,", 'row 2: the override "five"'),
        (HEADER + "Bob,,7,5,,", "row 2 has 6 cells"),
        (HEADER + "Bob,,,01/02/2027,", "could be the month"),
        (HEADER + "Bob,,50,,\nBOB,,60,,", "row 3.*row 2"),
        (HEADER + "417,=Bob,50,,", "belongs to Ганна"),
        (HEADER + 'Bob,,,,"open\n417,,1,,', "row 2: a quotation mark"),
        ("id,overide\nBob,50", 'row 2 has text in the column "overide"'),
        (HEADER[:-1] + ",bonus\nBob,,,,,5", 'the column "bonus"'),
        ("id,override,override\nBob,,50", "each once"),
        (HEADER + "Bob,,+5,,", "not a change"),
        (HEADER + "Bob,,'-5,,", "not a change"),
        (HEADER + "Bob,,11,,", '"11 of 12" or "11 of 100"'),
        (HEADER + "Bob,,12/11,,", "more than the second"),
        (HEADER + "Bob,,12-Nov,,", '"11 of 12"'),
        (HEADER + "Bob,,,14 January 2027 noon,", "'noon' is not understood"),
        ("", "no header row"),
    ],
)
def test_errors_name_the_row(text, message):
    with pytest.raises(InputError, match=message):
        read(text.encode())


@pytest.mark.parametrize(
    ("text", "points"),
    [
        ("11 of 12", 91.67),
        ("11/12", 91.67),
        ("4,5 з 5", 90),
        ("5%", 5),
        ("11 of 100", 11),
        ("0", 0),
        ("13", 13),
    ],
)
def test_an_override_names_its_scale(text, points):
    assert read(f"id;override;# seat;#\nBob;{text};4;x".encode()) == {
        "Bob": Adjustment(pytest.approx(points, abs=0.005))
    }


@pytest.mark.parametrize(
    "text",
    [
        "14 January 2027 midnight", "14 January 2027 17:00 PST", "14 Jan 2027 9:00 Kyiv time",
        "before 14 January 2027", "14 січня 2027 опівдні", "14 января 2027 9:00 вечера",
        "Friday 14 January 2027", "14.01.2027 17", "2027-01-14 17:00 am", "2027-01-14 5pm",
        "2027-01-14 9:00 10:00", "2027-01-14?", "2027-01-14 25:00 pm", "",
    ],
)  # fmt: skip
def test_a_date_is_read_wholly_or_refused(text):
    with pytest.raises(ValueError):
        parse_time(text)


@pytest.mark.parametrize(
    "text",
    [
        "Wednesday, 13 January 2027, 9:30 PM",
        "середа 13 січня 2027 21:30 PM",
        "среда, 13 января 2027 г., 21:30",
        "Jan 13th, 2027 9:30pm",
        "13-Jan-27 21:30",
        "1/13/2027 21:30",
        "2027-01-13T21:30:00",
    ],
)
def test_times(text):
    assert parse_time(text) == datetime(2027, 1, 13, 21, 30)


@pytest.mark.parametrize(
    ("hours_late", "penalty", "adjustment", "final"),
    [
        (0, "10/day", Adjustment(), 40),
        (25, "10/day", Adjustment(), 20),
        (25, "10%", Adjustment(), 35),
        (25, "10%/hour max 50%", Adjustment(), 15),
        (999, "10/day", Adjustment(), 0),
        (25, "10/day", Adjustment(extension=timedelta(days=1)), 30),
        (25, "10/day", Adjustment(extension=datetime(2027, 1, 13, 0, 59)), 40),
        (25, "10/day", Adjustment(override=0), 0),
    ],
)
def test_late_policy(hours_late, penalty, adjustment, final):
    time = datetime(2027, 1, 11, 21, 59, tzinfo=UTC) + timedelta(hours=hours_late)
    policy = Policy(DEADLINE, parse_penalty(penalty))
    result = graded(40, Attempt(digest="", submitted=time), adjustment, policy)
    assert (result.raw, result.mark) == (40, final)


def test_a_policy_that_cannot_be_applied_is_an_error():
    marked, once = Attempt(digest="", marked_late=True), Policy(None, parse_penalty("5"))
    assert graded(40, marked, Adjustment(), once, "canvas").mark == 35
    daily = Policy(DEADLINE, parse_penalty("5/day"))
    assert graded(None, marked, Adjustment(), daily).mark is None
    for lms in ("gradescope", "canvas"):
        with pytest.raises(InputError, match="00417"):
            graded(40, marked, Adjustment(), daily, lms)
    with pytest.raises(InputError, match="time zone"):
        parse_deadline("2027-01-11 23:59")


def test_adjustments_reach_the_table_the_page_and_the_upload(out, here):
    people = [learner(1, "Ann"), learner(2, "Bob", PARTIAL), learner(3, "Cy", None)]
    grade(
        out,
        write_zip("x", downloads.moodle(people)),
        *book(downloads.worksheet(people, maximum=20)),
    )
    for line, cause in [("1,+5", "not a change"), ("1,18", '"18 of 20"'), ("9,50", "nobody")]:
        adjust(out, line)
        assert cause in grade(out, status=2)
    adjust(out)
    assert "'pst'" in grade(out, "--deadline", "14 January 2027 17:00 PST", status=2)
    adjust(out, "1,120,,Чудово", "2,11 of 12", "3,,,Де файл?")
    said = grade(out)
    assert "(0 in this run)" in said and "(1): the override is above the maximum" in said
    assert "(3): with no score or override, the comment is not uploaded" in said
    assert column(out) == {"1": "120", "2": "91.67", "3": ""} and uploaded(out) == ["20", "18.33"]
    assert "Чудово" in page_text(out, "1")


def test_an_override_that_outlives_its_work_is_named_until_it_is_confirmed(out, here):
    grade(out, write_folder("class", {"Ann.py": PARTIAL, "Bob.py": PARTIAL}))
    adjust(out, "Ann,70")
    for _ in range(2):
        said = grade(out, write_folder("class", {"Ann.py": RIGHT}))
        assert "Ann: new work has come since the override 70" in said
    adjust(out, "Ann,70,,Seen")
    assert "new work" not in grade(out) and column(out)["Ann"] == "70"


def test_text_stays_text():
    row = to_csv([[' =A1;"x"', -2.5, None, 100]], semicolons=True)
    assert row.decode() == '\ufeff"\' =A1;""x""";"-2,5";"";"100"\r\n'
