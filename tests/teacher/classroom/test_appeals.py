"""`check --bank RESULTS` gives the score that `grade` gave."""

import json
import shutil

import pytest

from tests.teacher.classroom import downloads
from tests.teacher.classroom.downloads import Learner, write_folder
from tests.teacher.classroom.grading import PARTIAL, RIGHT, grade, report, run

HONEST = {
    "tiny-1.py": "from sums import *\n" + RIGHT.partition("\n\n")[2],
    "sums-2.py": RIGHT.partition("\n\n")[0],
}
CANVAS = downloads.canvas(
    [
        Learner(1, "Ann", {"tiny.py": RIGHT}),
        Learner(2, "Bob", {"tiny.py": "from ann_1_90010_tiny import *"}),
        Learner(3, "Cy", HONEST),
    ]
)
FLAT = {"Di.py": RIGHT, "Ed.py": "from Di import *", "Flo/tiny.py": RIGHT, "Flo/b.py": PARTIAL}
FLAT |= {"Gus/tiny.py": "from impl import *", "Gus/impl.py": RIGHT}


@pytest.fixture(scope="module")
def course(banked, tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    sources = write_folder(folder / "canvas", CANVAS), write_folder(folder / "flat", FLAT)
    grade(shutil.copytree(banked, folder / "out"), *sources)
    return folder


def appeal(course, *arguments, status):
    return json.loads(
        run("check", *arguments, "--bank", course / "out", "--json", "-", status=status)
    )


@pytest.mark.parametrize(
    ("id", "file", "score"),
    [
        ("2", "canvas/bob_2_90020_tiny.py", 0),
        ("3", "canvas/cy_3_90030_tiny-1.py", 100),
        ("Ed", "flat/Ed.py", 0),
        ("Gus", "flat/Gus/tiny.py", 100),
    ],
)
def test_an_appeal_repeats_the_grade(course, id, file, score):
    official = report(course / "out", id)
    assert official["score"] == score
    for arguments in (["--student", id], [course / file]):
        assert appeal(course, *arguments, status=int(score < 100)) | {"seconds": 0} == official


def test_one_of_several_stored_files_can_be_named(course):
    bank = "--bank", course / "out"
    assert "one of: b.py, tiny.py" in run("check", *bank, "--student", "Flo", status=2)
    assert appeal(course, "b.py", "--student", "Flo", status=1)["score"] == 60
    assert "no student Zed" in run("check", *bank, "--student", "Zed", status=2)
    assert "needs --bank" in run("check", "--student", "Flo", status=2)


def test_a_file_taken_out_of_its_folder_keeps_its_helpers(course, tmp_path):
    assert (
        appeal(course, shutil.copy(course / "flat/Gus/tiny.py", tmp_path), status=0)["score"] == 100
    )


@pytest.mark.parametrize("bank", ["out", "out/bank"])
def test_a_file_that_was_never_graded_takes_no_steps_from_its_neighbours(course, tmp_path, bank):
    write_folder(tmp_path, {"new.py": "from other import *  # new", "other.py": RIGHT})
    assert "may be another student's" in run(
        "check", tmp_path / "new.py", "--bank", course / bank, status=2
    )
