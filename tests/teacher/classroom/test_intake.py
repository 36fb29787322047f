import os
import unicodedata

import pytest

from grader.core.errors import InputError
from grader.teacher.classroom.intake import gather
from tests.teacher.classroom import downloads
from tests.teacher.classroom.downloads import Learner, write_folder, write_zip, zipped

CLASS = [
    Learner(731, "Олена Петренко", {"perceptron.py": "a"}),
    Learner(732, "Ivan Koval", {"perceptron.py": "b"}, late=True),
    Learner(733, "Йосип Їжак", {"perceptron.py": "c"}),
]
NUMBERS = [str(x.number) for x in CLASS]
NAMES = [x.name for x in CLASS]
LAYOUTS = {
    "moodle": (downloads.moodle(CLASS), NUMBERS),
    "old moodle": (downloads.moodle(CLASS, "_/"), NUMBERS),
    "flat moodle": (downloads.moodle(CLASS, "_"), NUMBERS),
    "canvas": (downloads.canvas(CLASS), NUMBERS),
    "gradescope": (downloads.gradescope(CLASS), NUMBERS),
    "teams": (downloads.teams(CLASS), NAMES),
    "translated teams": (downloads.teams(CLASS, "Abgegeben", "Entwürfe"), NAMES),
    "folders": (downloads.folders(CLASS), NAMES),
    "files": (downloads.single_files(CLASS), NAMES),
    "zips": ({f"{x.name}.zip": zipped(x.files) for x in CLASS}, NAMES),
}


@pytest.mark.parametrize("write", [write_folder, write_zip])
@pytest.mark.parametrize("inside", ["", "Neural networks/perceptron/"])
@pytest.mark.parametrize("kind", LAYOUTS)
def test_layouts(read, vault, tmp_path, kind, inside, write):
    layout, ids = LAYOUTS[kind]
    layout = {inside + name: text for name, text in (layout | {"grades.csv": ""}).items()}
    students = read(write(tmp_path / "x", layout | {".DS_Store": ""}))
    contents = {s.id: list(vault.work(s.digest).values()) for s in students}
    assert contents == dict(zip(ids, [[b"a"], [b"b"], [b"c"]], strict=True))


@pytest.mark.parametrize(
    ("paths", "ids"),
    [
        ("Ivanov/perceptron.py Ivanov/plots.py", "Ivanov"),
        ("wrap/Ivanov/src/perceptron.py", "Ivanov"),
        ("wrap/Ann.txt wrap/Bob", "Ann Bob"),
        ("late/Ivanov.py", "Ivanov"),
        ("perceptron.py helpers.py", "x"),
        ("wrap/Ann.py wrap/Bob.py.txt wrap/perceptron.py", "Ann Bob perceptron"),
        ("Ann.py Ann.ipynb Bob.pdf README.txt", "Ann Bob"),
        ("Ann/a/x.py Ann/b/x.py Bob/report.pdf", "Ann Bob"),
        ("Ann/p/x.py Ann/q/x.py Bob/p/x.py Bob/q/x.py", "Ann Bob"),
        ("Ann/Ann_7_assignsubmission_file/x.py Bob/x.py", "Ann Bob"),
        ("Ann_7_assignsubmission_file_x.py Bob.py Cy.py", "7 Bob Cy"),
        ("ann_31_2_lab.py Bob.py", "Bob ann_31_2_lab"),
        ("ann_31_2_lab.py bob_31_2_lab.py", "ann_31_2_lab bob_31_2_lab"),
        ("A/Ann/x.py A/Bob/x.py B/Ann/x.py B/Cy/x.py", "Ann Ann Bob Cy"),
        ("LATE_anon_Xk3p9_902_x.py team_1_4821_903_x.py cy_55_text.html", "4821 55 anon_Xk3p9"),
        ("Owls_5_assignsubmission_file/x.py Rest_assignsubmission_file/x.py", "Rest group-5"),
    ],
)
def test_who_is_a_student(read, tmp_path, paths, ids):
    students = read(write_zip(tmp_path / "x", dict.fromkeys(paths.split(), "")))
    assert sorted(student.id for student in students) == ids.split()


def test_a_folder_of_downloads(read, tmp_path):
    write_zip(tmp_path / "A", downloads.moodle(CLASS[:2]))
    write_zip(tmp_path / "B", downloads.moodle(CLASS[2:]))
    assert [student.group for student in read(tmp_path)] == ["A", "A", "B"]


@pytest.mark.parametrize(("encoding", "form"), [("cp866", "NFC"), ("utf-8", "NFD")])
@pytest.mark.parametrize("name", ["Йосип", "Ян", "Семёнов Пётр", "Я"])
def test_cyrillic_names(read, vault, tmp_path, encoding, form, name):
    layout = {unicodedata.normalize(form, f"{name}\\Лаб1.py"): "a"}
    [student] = read(write_zip(tmp_path / "x", layout, encoding))
    assert (student.name, vault.work(student.digest)) == (name, {"Лаб1.py": b"a"})


def test_only_candidates_are_read(read, vault, tmp_path):
    junk = [".git/HEAD", "__MACOSX/._a.py", "env/pyvenv.cfg", "env/bin/activate", "photo.png"]
    files = {"A.PY": "", "lab-2.zip": zipped({"Untitled0": "", **dict.fromkeys(junk, "")})}
    [student] = read(write_zip(tmp_path / "x", downloads.canvas([Learner(1, "Ann", files)])))
    assert list(vault.work(student.digest)) == ["A.PY", "lab.zip/Untitled0"]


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
        ({"a.zip": zipped({"a.py": bytes(gather.MAX_FILE_BYTES + 1)})}, "too-large"),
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
    write_folder(tmp_path, {"Ann/perceptron.py": "a", "Bob/a.png": ""})
    (tmp_path / "Bob/perceptron.py").symlink_to(tmp_path / "Ann/perceptron.py")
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
    assert students["group-2"].submitted.isoformat() == "2027-01-11T09:30:00-08:00"
    assert students["3"].problem.kind == "absent"


@pytest.mark.parametrize("name", ["missing", "broken.zip", "class.rar", "empty"])
def test_unusable_sources(read, tmp_path, name):
    write_folder(tmp_path, {"broken.zip": "", "class.rar": "", "empty/.DS_Store": ""})
    with pytest.raises(InputError, match=name):
        read(tmp_path / name)
