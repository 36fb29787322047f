import zipfile
from datetime import datetime

import pytest

from tests.teacher.classroom import downloads
from tests.teacher.classroom.downloads import Learner, read_csv, write_folder, write_zip, zipped
from tests.teacher.classroom.grading import RIGHT, WRONG, column, grade, learner, page_text, rows

CLASS = [
    learner(731, "Олена Петренко"),
    learner(732, "Олена Петренко", WRONG, time=datetime(2027, 1, 12, 10), late=True),
    learner(733, "Absent", None, grade="9"),
]
BY_LOGIN = [learner(x.number, f"s{x.number}", x.files["tiny.py"]) for x in CLASS[:2]]
ZIPPED = [Learner(x.number, x.name, {"лаба.zip": zipped(x.files, "cp866")}) for x in CLASS[:2]]
DEADLINE = ("--deadline", "2027-01-11 23:59 Europe/Kyiv")


@pytest.fixture
def given(tmp_path):
    def given(layout, gradebook, name="book.csv"):
        (tmp_path / name).write_bytes(gradebook)
        return write_zip(tmp_path / "download", layout), "--gradebook", tmp_path / name

    return given


def uploaded(out, name="book"):
    return [list(row.values()) for row in read_csv((out / "upload" / f"{name}.csv").read_bytes())]


@pytest.mark.parametrize(
    ("layout", "language"),
    [
        (downloads.moodle(ZIPPED), "en"),
        (downloads.moodle(CLASS, "_/"), "uk"),
        (downloads.moodle(CLASS, "_"), "ru"),
    ],
)
def test_moodle(out, given, layout, language):
    said = grade(out, *given(layout, downloads.worksheet(CLASS, language)))
    assert column(out) == {"731": "100", "732": "70", "733": ""}
    assert rows(out)["733"]["status"] == "missing"
    assert [(row[0][-3:], row[3]) for row in uploaded(out)] == [("731", "10"), ("732", "7")]
    assert "Absent (733): nothing was handed in" in said and "Feedback types" in said
    with zipfile.ZipFile(out / "upload" / "moodle-feedback.zip") as archive:
        page = archive.read("Олена Петренко_732_assignsubmission_file_/feedback.html")
    assert "The last value is left out." in page.decode()


def test_moodle_groups(out, given):
    people = [learner(n, f"P{n}", group=g) for n, g in enumerate(["Owls", "Owls", "Cats"], 1)]
    grade(out, *given(downloads.moodle([learner(3, "Owls", WRONG)]), downloads.worksheet(people)))
    assert column(out) == {"group-3": "70", "3": ""}
    assert [(row[1], row[3]) for row in uploaded(out)] == [("P1", "7"), ("P2", "7")]


@pytest.mark.parametrize(
    "layout",
    [
        downloads.canvas(CLASS),
        downloads.gradescope(CLASS),
        downloads.teams(BY_LOGIN),
        downloads.single_files(BY_LOGIN),
        downloads.folders(BY_LOGIN) | {"s731/.git/HEAD": "", "s731/README.md": ""},
    ],
    ids=["canvas", "gradescope", "teams", "files", "repositories"],
)
def test_to_canvas(out, given, layout):
    grade(out, *given(layout, downloads.canvas_gradebook(CLASS, "Tiny", 5)))
    assert [(row[1], row[-1]) for row in uploaded(out)[1:]] == [("731", "5"), ("732", "3.5")]


@pytest.mark.parametrize(
    ("layout", "gradebook", "late"),
    [
        (downloads.canvas(CLASS), downloads.canvas_gradebook(CLASS, "Tiny"), "yes"),
        (downloads.gradescope(CLASS), downloads.canvas_gradebook(CLASS, "Tiny"), "12 h 1 min"),
    ],
    ids=["canvas", "gradescope"],
)
def test_lateness_comes_from_the_lms(out, given, layout, gradebook, late):
    grade(out, *given(layout, gradebook), *DEADLINE, "--late-penalty", "20%")
    assert (rows(out)["732"]["late"], rows(out)["732"]["score"]) == (late, "50")


def test_a_rerun_remembers_the_policy_and_the_gradebook(out, given, tmp_path):
    download, *gradebook = given(downloads.moodle(CLASS), downloads.worksheet(CLASS))
    policy = (*DEADLINE, "--late-penalty", "10/day")
    assert "cannot be applied" in grade(out, download, *policy, status=2)
    grade(out, download, *gradebook, *policy)
    download.unlink()
    (tmp_path / "book.csv").unlink()

    edited = "ID;Name;Override;Extension;Comment\r\n731;;120,5;;Чудово\r\n733;;;;Де файл?\r\n"
    edited = edited.encode("cp1251")
    (out / "adjustments.csv").write_bytes(edited)
    said = grade(out)
    assert "(0 in this run)" in said and "Late penalty: 10/day" in said
    assert "(731): the override is above the maximum" in said
    assert "(733): with no score or override, the comment is not uploaded" in said
    assert (out / "adjustments.csv").read_bytes() == edited
    scores = [[row[c] for c in ("raw_score", "adjustment", "score")] for row in rows(out).values()]
    assert scores == [["100", "20.5", "120.5"], ["70", "-10", "60"], ["", "", ""]]
    assert [(row[3], row[-1]) for row in uploaded(out)] == [("10", "Чудово"), ("6", "")]
    assert "Handing in late cost 10." in page_text(out, "732")
    with zipfile.ZipFile(out / "upload" / "moodle-feedback.zip") as archive:
        assert "Чудово" in archive.read(archive.namelist()[0]).decode()

    newer = write_zip(tmp_path / "newer", downloads.moodle([learner(731, "Олена", WRONG)]))
    (out / "adjustments.csv").write_text("id,override\n")
    assert "as new as the download" in grade(out, newer, status=2)
    grade(out, "--deadline", "none", "--late-penalty", "none")
    assert column(out)["732"] == "70"
    (out / "adjustments.csv").write_text("id,override\n999,5")
    assert 'row 2: "999" matches nobody' in grade(out, status=2)


def test_each_group_has_its_upload_and_a_newer_gradebook_replaces_it(out, given):
    for x, name in zip([*CLASS[:2], CLASS[0]], ["a.csv", "b.csv", "a (1).csv"], strict=True):
        grade(out, *given(downloads.moodle([x]), downloads.worksheet([x]), name))
    assert sorted(path.stem for path in out.glob("upload/*.csv")) == ["a (1)", "b"]
    assert column(out) == {"731": "100", "732": "70"}


def test_no_grade_is_not_a_zero(out, tmp_path):
    files = {
        "Zero/tiny.py": "print('hello')",
        "Twice/a.py": RIGHT,
        "Twice/b.py": WRONG,
        "Damaged/tiny.ipynb": '{"cells": [',
        "Escape/work.zip": zipped({"../../tiny.py": RIGHT}),
        "Essay/essay.docx": "",
        "Later/tiny.py": WRONG,
    }
    said = grade(out, write_folder(tmp_path / "class", files))
    assert {id: score for id, score in column(out).items() if score} == {"Zero": "0", "Later": "70"}
    for cause in ("a.py, b.py", "damaged notebook", "outside its archive", "only essay.docx"):
        assert cause in said and cause in " ".join(column(out, "notes").values())

    write_folder(tmp_path / "class", {"Later/tiny.py": b"\0\1\2"})
    assert "earlier work had a raw score of 70" in grade(out, tmp_path / "class")
    assert rows(out)["Later"]["score"] == "" and "score of 70" in rows(out)["Later"]["notes"]
    assert [path.stem for path in out.glob("reports/*")] == ["Zero"]
