import zipfile
from datetime import datetime

import pytest

from grader.core.errors import InputError
from grader.teacher.classroom.gradebooks.enrol import enrol, read_gradebook
from grader.teacher.classroom.gradebooks.moodle import write_feedback_zip
from grader.teacher.classroom.scoring.adjustments import Adjustment, Grade, final_grade
from grader.teacher.classroom.scoring.late import Policy, parse_deadline, parse_penalty
from tests.teacher.classroom import downloads
from tests.teacher.classroom.downloads import Learner, read_csv, write_zip

CODE = {"perceptron.py": ""}
CLASS = [
    Learner(1, "Ганна Мороз", CODE, comment="See me & Bob"),
    Learner(2, "Ганна Мороз", CODE, datetime(2027, 1, 12, 13, 5), grade="3"),
    Learner(3, "Cy", grade="9"),
]


@pytest.fixture
def load(read, tmp_path):
    def load(layout, content, earlier=()):
        (tmp_path / "book.csv").write_bytes(content)
        book = read_gradebook(tmp_path / "book.csv", ["perceptron"])
        return book, enrol(earlier, read(write_zip(tmp_path / "x", layout)), [book])

    return load


@pytest.mark.parametrize("language", ["en", "uk", "ru"])
def test_worksheet(load, language):
    original = downloads.worksheet(CLASS, language)
    book, roster = load(downloads.moodle(CLASS), original)
    assert (roster[2].name, roster[2].problem.kind) == ("Cy", "absent")
    policy = Policy(parse_deadline("2027-01-12 13:00 +02:00"), parse_penalty("25/day"))
    raw = {"1": 110, "2": 100}
    grades = {s.id: final_grade(raw.get(s.id), 100, s, Adjustment(), policy) for s in roster}
    upload = book.fill(roster, grades, 100)
    expected = [dict(list(row.items())[:-1]) for row in read_csv(original)[:2]]
    grade = list(expected[0])[3]
    assert read_csv(upload.content) == [expected[0] | {grade: "10"}, expected[1] | {grade: "7.5"}]
    assert [person.number for person in upload.overwritten] == ["2"]


def test_comments_are_added_to_those_there(load):
    book, roster = load(downloads.moodle(CLASS), downloads.worksheet(CLASS))
    grades = {id: Grade(1, 1, comment="-1 <late>\\") for id in "12"}
    assert [row["Feedback comments"] for row in read_csv(book.fill(roster, grades, 1).content)] == [
        "See me &amp; Bob<br>-1 &lt;late&gt;&#92;",
        "<p>-1 &lt;late&gt;&#92;</p>",
    ]


def test_a_teams_number_is_not_a_participants(load, tmp_path):
    people = [Learner(n, f"P{n}", group=g) for n, g in enumerate(["O'wls_1", "O'wls_1", "Cats"], 1)]
    arguments = downloads.moodle([Learner(3, "Owls 1", CODE)]), downloads.worksheet(people)
    book, roster = load(*arguments)
    assert [student.id for student in roster] == ["group-3", "3"]
    assert load(*arguments, roster)[1] == roster
    rows = read_csv(book.fill(roster, {"group-3": Grade(1, 1)}, 1).content)
    assert [row["Full name"] for row in rows] == ["P1", "P2"]
    write_feedback_zip(tmp_path / "f.zip", roster, {"group-3": tmp_path / "book.csv"})
    with zipfile.ZipFile(tmp_path / "f.zip") as archive:
        assert archive.namelist() == ["Owls 1_3_assignsubmission_file_/feedback.html"]


def test_an_absent_student_hands_in_later(load):
    _, roster = load(downloads.moodle(CLASS), downloads.worksheet(CLASS))
    _, roster = load(downloads.moodle([Learner(3, "Cy", CODE)]), downloads.worksheet(CLASS), roster)
    assert [(s.id, s.problem) for s in roster] == [("1", None), ("2", None), ("3", None)]


@pytest.mark.parametrize("layout", [downloads.canvas, downloads.gradescope])
def test_canvas(load, layout):
    people = [*CLASS[:2], Learner(3, "Cy", CODE, grade="EX")]
    book, roster = load(layout(people), downloads.canvas_gradebook(people, "Lab: Perceptron", 5))
    assert [student.id for student in roster] == ["1", "2", "3"]
    upload = book.fill(roster, {"1": Grade(2, 2), "2": Grade(None, None), "3": Grade(3, 3)}, 3)
    assert [list(row.values()) for row in read_csv(upload.content)] == [
        ["    Points Possible", "", "", "", "", "5"],
        ["Ганна Мороз", "1", "001", "s1", "", "3.33"],
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (downloads.worksheet([Learner(9, "Eve")]), "lists nobody"),
        (downloads.worksheet([*CLASS, CLASS[0]]), "row 5.*row 2"),
        (downloads.worksheet(CLASS).replace(b"Maximum Grade", b"Scale"), "on a scale"),
        (downloads.canvas_gradebook(CLASS, "Lab 1"), r"--column.*Lab 1 \(3307\)"),
        (downloads.zipped({"workbook.xml": ""}), "not a CSV"),
    ],
    ids=["strangers", "repeat", "scale", "column", "workbook"],
)
def test_unusable_gradebooks(load, content, message):
    with pytest.raises(InputError, match=message):
        load(downloads.moodle(CLASS), content)
