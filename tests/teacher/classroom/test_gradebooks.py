"""From a platform's download and gradebook to what is uploaded."""

import zipfile
from datetime import datetime

import pytest

from tests.teacher.classroom import downloads
from tests.teacher.classroom.downloads import Learner, read_csv, write_zip, zipped
from tests.teacher.classroom.grading import (
    PARTIAL,
    POLICY,
    RIGHT,
    adjust,
    book,
    column,
    grade,
    learner,
    rows,
    uploaded,
)

pytestmark = pytest.mark.usefixtures("here")

CLASS = [
    learner(731, "Олена Петренко", comment="See me & Bob"),
    learner(732, "Олена Петренко", PARTIAL, time=datetime(2027, 1, 12, 10), late=True, grade="3"),
    learner(733, "Absent", None, grade="9"),
]
BY_LOGIN = [learner(x.number, f"s{x.number}", x.files["tiny.py"]) for x in CLASS[:2]]
ZIPPED = [Learner(x.number, x.name, {"лаба.zip": zipped(x.files, "cp866")}) for x in CLASS[:2]]


def pages(out, name="moodle-feedback"):
    with zipfile.ZipFile(out / "upload" / f"{name}.zip") as archive:
        return {
            name.partition("_assign")[0]: archive.read(name).decode() for name in archive.namelist()
        }


def canvas_book(title, present=""):
    header = f"Student,ID,SIS User ID,SIS Login ID,Section,{title}\n    Points Possible,,,,,10\n"
    return f"{header}Ann,77,,s5@example.edu,,{present}\nBob,5,,bob,,\n".encode()


@pytest.mark.parametrize(
    ("layout", "language", "draft", "reopened"),
    [
        (downloads.moodle(ZIPPED), "en", "Draft (not submitted)", ["Reopened - 2 days late"]),
        (downloads.moodle(CLASS, "_/"), "uk", "Чорновик (не здано)", ["Дозволено перездати"]),
        (
            downloads.moodle(CLASS, "_"),
            "ru",
            "Черновик",
            ["Разрешен повторный ответ", "Возобновлено"],
        ),
    ],
    ids=["en", "uk", "ru"],
)
def test_moodle(out, layout, language, draft, reopened):
    people = [learner(731, CLASS[0].name, status=draft), *CLASS[1:], learner(734, "Lost")]
    people += [learner(n, "Again", status=status) for n, status in enumerate(reopened, 1)]
    original = downloads.worksheet(people, language)
    said = grade(out, write_zip("x", layout), *book(original), *POLICY)
    assert {id: score for id, score in column(out).items() if score} == {"731": "100", "732": "10"}
    sent = read_csv((out / "upload" / "book.csv").read_bytes())
    expected = [dict(list(row.items())[:-1]) for row in read_csv(original)[:2]]
    title = list(expected[0])[4]
    assert sent == [expected[0] | {title: "10"}, expected[1] | {title: "1"}]
    assert "Score: 10 of 100" in pages(out)["Олена Петренко_732"]
    assert (
        "Absent (733): nothing was handed in" in said and "Lost (734): Moodle lists a sub" in said
    )
    assert "(731): Moodle lists this work as a draft" in said and "replaces the present" in said
    assert (
        said.count("the attempt was reopened") == len(reopened)
        and said.count("download it again\n") == 1
    )


def test_a_reopened_attempt_leaves_the_earlier_grade_and_date(out):
    grade(out, write_zip("x", downloads.moodle(CLASS)), *book(downloads.worksheet(CLASS)), *POLICY)
    later = [learner(731, "Олена", status="Reopened", time=datetime(2027, 2, 1)), *CLASS[1:]]
    said = grade(
        out, write_zip("y", downloads.moodle(CLASS[1:])), *book(downloads.worksheet(later))
    )
    assert column(out)["731"] == "100" and "newer work may come" in said and "a change" not in said


def test_comments_are_added_to_those_there(out):
    adjust(out, "731,,,-1 <late>\\", "732,,,-1 <late>\\")
    grade(out, write_zip("x", downloads.moodle(CLASS)), *book(downloads.worksheet(CLASS)))
    assert uploaded(out, "Feedback comments") == [
        "See me &amp; Bob<br>-1 &lt;late&gt;&#92;",
        "<p>-1 &lt;late&gt;&#92;</p>",
    ]


def test_moodle_teams(out):
    groups = ["R&D ", "R&D ", "O'wls_<1>", "Cats"]
    people = [learner(n, f"P{n}", group=group) for n, group in enumerate(groups, 1)]
    teams = [learner(4, "Ramp;D ", PARTIAL), learner(9, "Owls lt;1gt;")]
    download = write_zip("x", downloads.moodle(teams))
    for _ in range(2):
        said = grade(out, download, *book(downloads.worksheet(people)))
        assert column(out) == {"group-4": "60", "group-9": "100", "4": ""}
    assert uploaded(out) == ["6", "6", "10"] and rows(out)["group-4"]["name"] == "R&D"
    # In Moodle 4.1, the page of team 4 would go to participant 4, who is in another team.
    assert list(pages(out)) == ["Owls 1_9"] and "Never upload that zip to Moodle 4.1" in said
    assert list(pages(out, "only-for-moodle-4.2-or-later")) == ["RD_4"]
    people[3].group = "R&D_"
    assert "same name in a download" in grade(out, *book(downloads.worksheet(people)), status=2)


def test_two_courses_with_the_same_team_names(out):
    def course(name, number, code):
        layout = downloads.moodle([learner(number, "Team A", code)])
        layout["Default group_assignsubmission_file/tiny.py"] = code
        groups = enumerate(["Team A", "Default group"], 10 * number)
        people = [learner(n, f"P{n}", group=group) for n, group in groups]
        return write_zip(name, layout), *book(downloads.worksheet(people), name)

    a, b = course("a", 1, RIGHT), course("b", 2, PARTIAL)
    assert "one course to a run" in grade(out, *a, *b, status=2)
    for arguments in (a, b, (*a, *b)):
        grade(out, *arguments)
    assert (uploaded(out, name="a"), uploaded(out, name="b")) == (["10", "10"], ["6", "6"])
    assert len(rows(out)) == 4
    adjust(out, "20,50")
    assert "adjusted by its id, group-2" in grade(out, status=2)


@pytest.mark.parametrize(
    ("layout", "policy", "late", "points"),
    [
        (downloads.canvas(CLASS), POLICY, "yes", "0.5"),
        (downloads.gradescope(CLASS), POLICY, "12 h 1 min", "0.5"),
        (downloads.teams(BY_LOGIN), (), "", "3"),
    ],
    ids=["canvas", "gradescope", "teams"],
)
def test_to_canvas(out, layout, policy, late, points):
    grade(
        out,
        write_zip("x", layout),
        *book(downloads.canvas_gradebook(CLASS, "Lab: Tiny", 5)),
        *policy,
    )
    assert uploaded(out, "ID") == ["", "731", "732"]
    assert uploaded(out, "Lab: Tiny (3307)") == ["5", "5", points]
    assert list(column(out, "late").values())[1] == late
    assert (out / "upload" / "book.csv").read_bytes().startswith(b'"Student"')  # with no BOM


def test_canvas_grades_are_not_overwritten_on_a_guess(out):
    download = write_zip("x", downloads.canvas([learner(77, "Ann")]))
    for title in ("Hebb (1)", "Tiny quiz (1)"):
        assert "grades already" in grade(out, download, *book(canvas_book(title, 9)), status=2)
    grade(out, download, *book(canvas_book("Lab 1 (2)")))
    grade(out, *book(canvas_book("Lab 1 (2)", 9)))
    assert uploaded(out, "Lab 1 (2)") == ["10", "10"]
    assert "excused or locked: Ann" in grade(out, *book(canvas_book("Lab 1 (2)", "EX")))


def test_a_student_number_is_not_canvas_own(out):
    download = write_zip("x", downloads.gradescope([learner(5, "Ann")]))
    both = canvas_book("Tiny (1)").replace(b"Bob,5,", b"Bob,5,5")
    assert "matches Ann and Bob" in grade(out, download, *book(both), status=2)
    grade(out, download, *book(canvas_book("Tiny (1)")))
    assert uploaded(out, "ID") == ["", "77"]


def test_each_group_has_its_upload_and_only_a_newer_gradebook_replaces_it(out):
    old = downloads.worksheet([learner(731, "Олена", time=datetime(2027, 1, 1))])
    a, b = (book(downloads.worksheet([x]), name) for x, name in zip(CLASS, "ab", strict=False))
    grade(out, write_zip("x", downloads.moodle(CLASS)), *a, *b)
    grade(out, *book(downloads.worksheet(CLASS[:1]), "a (1)"))
    assert "old.csv is older than a (1)" in grade(out, *book(old, "old"))
    assert sorted(path.stem for path in out.glob("upload/*.csv")) == ["a (1)", "b"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (downloads.worksheet([Learner(9, "Eve")]), "lists nobody"),
        (downloads.worksheet([*CLASS, CLASS[0]]), "also in book.csv, row 2"),
        (downloads.worksheet(CLASS).replace(b"Maximum Grade", b"Scale"), "on a scale"),
        (downloads.canvas_gradebook(CLASS, "Lab 1"), "--column"),
        (downloads.zipped({"workbook.xml": ""}), "not a CSV"),
    ],
    ids=["strangers", "repeat", "scale", "column", "workbook"],
)
def test_unusable_gradebooks(out, content, message):
    assert message in grade(out, write_zip("x", downloads.moodle(CLASS)), *book(content), status=2)
