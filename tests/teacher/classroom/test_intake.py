import os
import sys
import unicodedata

import pytest

from grader.core.errors import InputError
from grader.teacher.classroom.intake import gather
from tests.teacher.classroom import downloads
from tests.teacher.classroom.downloads import Learner, write_folder, write_zip, zipped
from tests.teacher.classroom.grading import RIGHT, column, grade, rows

CLASS = [
    Learner(731, "Олена Петренко", {"tiny.py": f"{RIGHT}#a"}),
    Learner(732, "Ivan Koval", {"tiny.py": f"{RIGHT}#b"}, late=True),
    Learner(733, "Йосип Їжак", {"tiny.py": f"{RIGHT}#c"}),
]
NUMBERS = [str(x.number) for x in CLASS]
NAMES = [x.name for x in CLASS]
LAYOUTS = {
    "moodle": (downloads.moodle(CLASS), NUMBERS),
    "old moodle": (downloads.moodle(CLASS, "_/"), NUMBERS),
    "flat moodle": (downloads.moodle(CLASS, "_"), NUMBERS),
    "canvas": (downloads.canvas(CLASS), NUMBERS),
    "gradescope": (downloads.gradescope(CLASS), NUMBERS),
    "blackboard": (downloads.blackboard(CLASS), [f"s_{number}" for number in NUMBERS]),
    "teams": (downloads.teams(CLASS), NAMES),
    "translated teams": (downloads.teams(CLASS, "Abgegeben", "Entwürfe"), NAMES),
    "folders": (downloads.folders(CLASS), NAMES),
    "files": (downloads.single_files(CLASS), NAMES),
    "zips": ({f"{x.name}.zip": zipped(x.files) for x in CLASS}, NAMES),
}


@pytest.mark.parametrize("write", [write_folder, write_zip])
@pytest.mark.parametrize("inside", ["", "Neural networks/tiny/"])
@pytest.mark.parametrize("kind", LAYOUTS)
def test_layouts(read, stored, tmp_path, kind, inside, write):
    layout, ids = LAYOUTS[kind]
    layout = {inside + name: text for name, text in (layout | {"grades.csv": ""}).items()}
    students = read(write(tmp_path / "x", layout | {".DS_Store": ""}))
    contents = {
        s.id: [text[-1:] for text in stored.work(s.attempts[0].digest).values()] for s in students
    }
    assert contents == dict(zip(ids, [[b"a"], [b"b"], [b"c"]], strict=True))


def students_in(read, path, paths, **options):
    layout = {name: RIGHT if "helpers" not in name else "" for name in paths.split()}
    return sorted(student.id for student in read(write_zip(path, layout), **options))


@pytest.mark.parametrize(
    ("paths", "ids"),
    [
        ("V00123456/tiny.py V00234567/tiny.py V00345678/tiny.py", "V00123456 V00234567 V00345678"),
        ("all/V001/a.py all/V002/a.py", "V001 V002"),
        ("lab1.py lab2.py test3.py", "lab1 lab2 test3"),
        ("Data/a.py Main/a.py KN-31/a.py late/a.py", "Data KN-31 Main late"),
        ("Ivanov/tiny.py Ivanov/old.py", "Ivanov"),
        ("L_a_poging_2027-01-02-03-04-05.txt L_a_poging_2027-01-02-03-04-05_x.py", "a"),
        ("wrap/Ann.txt wrap/Bob", "Ann Bob"),
        ("x/Ivanov.py", "Ivanov"),
        ("x/Ivanov/tiny.py", "Ivanov"),
        ("x/tiny.py x/helpers.py", "x"),
        ("tiny.py helpers.py", "x"),
        ("wrap/Ann.py wrap/Bob.py wrap/tiny.py", "Ann Bob tiny"),
        ("Ann/ann_31_2_lab.py Bob/bob_32_2_lab.py", "Ann Bob"),
        ("Ann.py Bob.py.txt tiny.py", "Ann Bob tiny"),
        ("Ann.py Ann.ipynb.json Bob.pdf README.txt", "Ann Bob"),
        ("Ann/a/x.py Ann/b/x.py Bob/report.pdf Cy/x.py", "Ann Bob Cy"),
        ("Ann/Ann_7_assignsubmission_file/x.py Bob/x.py", "Ann Bob"),
        ("Ann_7_assignsubmission_file_x.py Bob.py Cy.py", "7 Bob Cy"),
        ("ann_31_2_lab.py Bob.py", "Bob ann_31_2_lab"),
        ("ann_31_2_lab.py bob_31_2_lab.py", "ann_31_2_lab bob_31_2_lab"),
        ("LATE_anon_Xk3p9_902_x.py team_1_4821_903_x.py cy_55_text.html", "4821 55 anon_Xk3p9"),
        ("Owls_5_assignsubmission_file/x.py Rest_assignsubmission_file/x.py", "Rest group-5"),
        (
            "A_b_c_attempt_2027-01-02-03-04-05_x.py A_d_c_attempt_2027-01-02-03-04-05_x.py",
            "b_c d_c",
        ),
    ],
)
def test_each_child_is_a_student(read, tmp_path, paths, ids):
    assert students_in(read, tmp_path / "x", paths) == ids.split()


@pytest.mark.parametrize(
    "paths",
    [
        "KN-31/Ann/tiny.py KN-31/Bob/tiny.py KN-32/Cy/tiny.py",
        "KN-31/Ann.py KN-31/Bob.py KN-32/Cy.py notes.md",
        "all/Morning/Ann/a.py all/Morning/Bob/a.py all/Evening/Cy/a.py",
    ],
)
def test_groups_are_asked_about(read, tmp_path, paths):
    with pytest.raises(InputError, match="--groups"):
        students_in(read, tmp_path / "x", paths)
    assert students_in(read, tmp_path / "x", paths, groups=True) == ["Ann", "Bob", "Cy"]


def test_the_answer_about_groups_is_followed_or_refused(read, tmp_path):
    path, twice = tmp_path / "x", "Ann/p/a.py Ann/q/a.py Bob/p/a.py Bob/q/a.py"
    assert students_in(read, path, twice, groups=False) == ["Ann", "Bob"]
    enclosed = " ".join(f"all/{name}" for name in twice.split())
    assert students_in(read, path, enclosed, groups=False) == ["Ann", "Bob"]
    assert students_in(read, path, twice, groups=True) == ["p", "p~2", "q", "q~2"]
    assert students_in(read, path, "A/Ann/a.py A/Bob/a.py", groups=True) == ["Ann", "Bob"]
    for paths in ("Ann/tiny.py Bob/tiny.py", "A/Ann/a.py Bob.py"):
        with pytest.raises(InputError, match="one student's work, not a group"):
            students_in(read, path, paths, groups=True)
    with pytest.raises(InputError, match="may be one student, or a class"):
        students_in(read, path, "wrap/Ann/a.py wrap/Bob/helpers.py")


def test_the_layout_and_the_head_count_are_printed(out, here):
    same = dict.fromkeys(["V00123456/tiny.py", "V00234567/tiny.py", "V00345678/tiny.py"], RIGHT)
    same |= {"late/Ann/tiny.py": RIGHT, "late/Bob/tiny.py": RIGHT}
    said = grade(out, write_folder("class", same), write_zip("bb", downloads.blackboard(CLASS[:2])))
    assert "class: a folder or file for each student, 4 students" in said
    assert "bb.zip: Blackboard, 2 students" in said and "6 of 6 students" in said
    assert "late: taken for one student, but has work in each of Ann, Bob" in said
    assert set(column(out).values()) == {"100"} and rows(out)["s_732"]["name"] == "Ivan Koval"


def test_another_assignments_download_is_refused(out, here):
    others = [Learner(1, "Ann", {"hebb.py": "def train(): pass"}), Learner(2, "Bob", {"a.pdf": ""})]
    assert "has code for tiny" in grade(out, write_zip("x", downloads.moodle(others)), status=2)


def test_a_folder_of_downloads(read, tmp_path):
    write_zip(tmp_path / "A", downloads.moodle(CLASS[:2]))
    write_zip(tmp_path / "B", downloads.moodle(CLASS[2:]))
    assert [student.group for student in read(tmp_path)] == ["A", "A", "B"]


@pytest.mark.parametrize(("encoding", "form"), [("cp866", "NFC"), ("utf-8", "NFD")])
@pytest.mark.parametrize("name", ["Йосип", "Ян", "Семёнов Пётр", "Я"])
def test_cyrillic_names(read, stored, tmp_path, encoding, form, name):
    layout = {unicodedata.normalize(form, f"{name}\\Лаб1.py"): "a"}
    [student] = read(write_zip(tmp_path / "x", layout, encoding))
    assert (student.name, stored.work(student.attempts[0].digest)) == (name, {"Лаб1.py": b"a"})


@pytest.mark.skipif(sys.platform != "linux", reason="needs names of any bytes")
def test_utf8_names_are_utf8_beside_others(read, tmp_path):
    os.mkdir(os.fsencode(tmp_path) + b"/" + "Ян".encode("cp866"))  # noqa: PTH102
    write_folder(tmp_path, {"Ηλίας/a.py": RIGHT, "Zoë/a.py": RIGHT})
    assert {student.name for student in read(tmp_path)} == {"Ηλίας", "Zoë", "Ян"}


def test_only_candidates_are_read(read, stored, tmp_path):
    junk = [".git/HEAD", "__MACOSX/._a.py", "env/pyvenv.cfg", "env/bin/activate", "photo.png"]
    files = {"A.PY": "", "lab-2.zip": zipped({"Untitled0": "", **dict.fromkeys(junk, "")})}
    [student] = read(write_zip(tmp_path / "x", downloads.canvas([Learner(1, "Ann", files)])))
    assert list(stored.work(student.attempts[0].digest)) == ["A.PY", "lab.zip/Untitled0"]


@pytest.mark.parametrize(
    ("files", "kind"),
    [
        ({".git/HEAD": ""}, "absent"),
        ({"report.docx": ""}, "no-code"),
        ({"a.rar": ""}, "other-archive"),
        ({"a.zip": "not a zip"}, "unreadable"),
        ({"a.py": "", "../../a.py": ""}, "escapes"),
        ({"a.zip": zipped({"a.py": "", "/etc/a": ""})}, "escapes"),
        ({"a.py": "1", "./a.py": "2"}, "duplicate"),
        ({"a.zip": zipped({"a.py": bytes(gather.MAX_FILE_SIZE + 1)})}, "too-large"),
        ({f"{n}.py": "" for n in range(gather.MAX_STUDENT_FILES + 1)}, "too-much"),
        ({"a/" * 2000 + "a.py": ""}, "too-deep"),
        ({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"d.zip": ""})})})}, "too-deep"),
    ],
)
def test_a_problem_stays_with_its_student(read, tmp_path, files, kind):
    layout = downloads.folders([*CLASS, Learner(1, "Odd", files)], "wrap/")
    problems = {s.id: s.problem for s in read(write_zip(tmp_path / "x", layout))}
    assert problems.pop("Odd").kind == kind
    assert problems == dict.fromkeys(NAMES)


@pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")
def test_links_and_pipes_are_never_read(read, tmp_path):
    write_folder(tmp_path, {"Ann/tiny.py": "a", "Bob/a.png": ""})
    (tmp_path / "Bob/tiny.py").symlink_to(tmp_path / "Ann/tiny.py")
    (tmp_path / "Cy").symlink_to(tmp_path / "Ann")
    os.mkfifo(tmp_path / "Di.py")
    assert [student.problem.kind for student in read(tmp_path)[1:]] == ["link"] * 3


def test_gradescope_metadata(read, tmp_path):
    metadata = """---
submission_1:
  :submitters:
  - {":name": Ann, ":sid": 00417, ":email": ~}
  :created_at: &1 2027-01-11 09:30:00.000000000 -08:00
submission_2:
  :submitters: [{":name": Bob}, {":name": Cy}]
  :created_at: *1
submission_3:
  :submitters: []
"""
    layout = {"submission_metadata.yml": metadata, "submission_1/a.py": "", "submission_4/a.py": ""}
    students = {s.id: s for s in read(write_zip(tmp_path / "x", layout))}
    assert students.keys() == {"00417", "group-2", "3", "4"}
    assert students["group-2"].attempts[0].submitted.isoformat() == "2027-01-11T09:30:00-08:00"
    assert students["3"].problem.kind == "absent"


@pytest.mark.parametrize("name", ["missing", "broken.zip", "class.rar", "empty"])
def test_unusable_sources(read, tmp_path, name):
    write_folder(tmp_path, {"broken.zip": "", "class.rar": "", "empty/.DS_Store": ""})
    with pytest.raises(InputError, match=name):
        read(tmp_path / name)
