from datetime import UTC, datetime, timedelta

import pytest
from msgspec.structs import replace

from grader.core.errors import InputError
from grader.teacher.classroom.dates import parse_time
from grader.teacher.classroom.scoring.adjustments import (
    Adjustment,
    final_grade,
    read_adjustments,
    start_adjustments,
)
from grader.teacher.classroom.scoring.late import Policy, parse_deadline, parse_penalty
from grader.teacher.classroom.spreadsheet import to_csv
from grader.teacher.classroom.students import Student

ANN = Student(id="00417", name="Ганна Іваненко", lms="gradescope", key="a")
ROSTER = [ANN, Student(id="Bob", name="=Bob", lms="folders", key="Bob")]
HEADER = "id,name,override,extension,comment\n"
DEADLINE = parse_deadline("2027-01-11 23:59 Europe/Kyiv")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "adjustments.csv"


def test_the_table_is_started_once(path):
    start_adjustments(path, ROSTER[1:])
    started = path.read_bytes()
    start_adjustments(path, ROSTER)
    assert path.read_bytes() == started
    assert read_adjustments(path, ROSTER) == {"00417": Adjustment(), "Bob": Adjustment()}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1251", "utf-16"])
def test_as_a_spreadsheet_saves_it(path, encoding):
    lines = ["Lab 1, spring", "ID;Name;Override;Extension;Comment", ";;;;"]
    lines += ["417;Ганна Іваненко;7,5;2 дні;Хворіла, є довідка", "bob;;;13.01.2027 9:00"]
    path.write_bytes("\r\n".join(lines).encode(encoding))
    assert read_adjustments(path, ROSTER) == {
        "00417": Adjustment(7.5, timedelta(days=2), "Хворіла, є довідка"),
        "Bob": Adjustment(extension=datetime(2027, 1, 13, 9)),
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "\nEve,,5,,", 'row 3: "Eve" matches nobody'),
        (HEADER + "Bob,,five,,", 'row 2: the override "five"'),
        (HEADER + "Bob,,7,5,,", "row 2 has 6 cells"),
        (HEADER + "Bob,,,01/02/2027,", "could be the month"),
        (HEADER + "Bob,,1,,\nBOB,,2,,", "row 3.*row 2"),
        (HEADER + "417,=Bob,1,,", "belongs to Ганна"),
        (HEADER + 'Bob,,,,"open\n417,,1,,', "row 2: a quotation mark"),
        ("id,overide\nBob,1", 'no column "override"'),
        ("", "no header row"),
    ],
)
def test_errors_name_the_row(path, text, message):
    path.write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        read_adjustments(path, ROSTER)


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
    grade = final_grade(40, 50, replace(ANN, submitted=time), adjustment, policy)
    assert (grade.raw, grade.adjustment, grade.final) == (40, final - 40, final)


def test_a_policy_that_cannot_be_applied_is_an_error():
    marked = replace(ANN, lms="canvas", marked_late=True)
    assert final_grade(40, 50, marked, Adjustment(), Policy(None, parse_penalty("5"))).final == 35
    daily = Policy(DEADLINE, parse_penalty("5/day"))
    assert final_grade(None, 50, ANN, Adjustment(), daily).final is None
    for student in (ANN, marked):
        with pytest.raises(InputError, match="00417"):
            final_grade(40, 50, student, Adjustment(), daily)
    with pytest.raises(InputError, match="time zone"):
        parse_deadline("2027-01-11 23:59")


def test_text_stays_text():
    row = to_csv([[' =A1;"x"', -2.5, None, 100]], semicolons=True)
    assert row.decode() == '\ufeff"\' =A1;""x""";"-2,5";"";"100"\r\n'
