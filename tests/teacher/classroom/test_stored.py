"""Whatever happens to a results folder, no grade changes or goes missing in silence."""

import errno
import os
import shutil
import zipfile
from pathlib import Path

import pytest

from tests.command import TINY
from tests.teacher.classroom import downloads
from tests.teacher.classroom.downloads import write_zip
from tests.teacher.classroom.grading import (
    PARTIAL,
    adjust,
    column,
    everything,
    grade,
    learner,
    page_text,
    run,
    uploaded,
)

CLASS = [learner(1, "Ann"), learner(2, "Bob", PARTIAL)]


@pytest.fixture(scope="module")
def first_run(banked, tmp_path_factory):
    folder = tmp_path_factory.mktemp("first")
    (folder / "book.csv").write_bytes(downloads.worksheet(CLASS))
    download = write_zip(folder / "lab", downloads.moodle(CLASS))
    grade(shutil.copytree(banked, folder / "out"), download, "--gradebook", folder / "book.csv")
    return folder


@pytest.fixture
def graded(first_run, here):
    return shutil.copytree(first_run, here, dirs_exist_ok=True) / "out"


def stored_copy(out, text):
    [path] = [path for path in out.glob(".neurograde/vault/*") if text in path.read_bytes()]
    return path


def halve(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


@pytest.mark.parametrize("damage", [Path.unlink, halve, lambda path: path.write_bytes(b"")])
@pytest.mark.parametrize("part", ["reference.py", "checks.py", "cases.bank"])
def test_every_part_of_the_bank_is_verified(graded, part, damage):
    before = everything(graded)
    damage(graded / "bank" / part)
    assert "--regrade" in grade(graded, status=2)
    run("check", TINY / "reference.py", "--bank", graded, status=2)
    assert everything(graded) == before


def test_a_regrade_builds_a_lost_bank_again(graded):
    before = everything(graded)
    shutil.rmtree(graded / "bank")
    assert "changed: 0 of 2" in grade(graded, "--regrade")
    assert everything(graded) == before


def test_damaged_work_keeps_its_grade_and_is_mended_by_the_download(graded):
    halve(stored_copy(graded, b"NotImplementedError"))
    adjust(graded, "2,,,Good")
    assert "Bob (2): the grade stands, but the stored work is damaged" in grade(graded)
    assert column(graded)["2"] == "60" and (graded / "reports" / "2.json").exists()
    assert "lab.zip again" in grade(graded, "--regrade", status=2)
    assert "is damaged" not in grade(graded, "lab.zip")
    assert "Good" in page_text(graded, "2") and "def double" in page_text(graded, "2")


def test_damaged_reports_pages_and_outcomes_are_made_again(graded):
    before = everything(graded)
    for path in ("reports/1.json", "feedback/2.html"):
        halve(graded / path)
    grade(graded)
    assert everything(graded) == before
    halve(graded / ".neurograde/outcomes/2.json")
    assert "(1 in this run)" in grade(graded) and everything(graded) == before


@pytest.mark.parametrize("damage", [Path.unlink, halve])
def test_a_lost_gradebook_holds_up_only_its_upload(graded, damage):
    damage(stored_copy(graded, b"Identifier,"))
    assert "gradebook book is lost or damaged" in grade(graded)
    assert not list(graded.glob("upload/*"))
    assert "is lost" not in grade(graded, "--gradebook", "book.csv")
    assert uploaded(graded) == ["10", "6"]


def test_a_full_disk_or_a_refusal_leaves_no_adjustments_behind(out, first_run, monkeypatch):
    others = write_zip(out.parent / "others", downloads.moodle([learner(9, "Eve")]))
    grade(out, others, "--deadline", "2027-01-11 23:59 UTC", status=2)
    write_bytes = Path.write_bytes

    def run_out_of_space(path, content):
        if b"override" in content.partition(b"\n")[0][:200]:  # the header of adjustments.csv
            path.touch()
            raise OSError(errno.ENOSPC, "No space left on device")
        return write_bytes(path, content)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", run_out_of_space)
        assert "No space left" in grade(out, first_run / "lab.zip", status=2)
    assert not list(out.glob("*adjustments*"))
    grade(out)
    assert [row["name"] for row in downloads.read_csv((out / "adjustments.csv").read_bytes())] == [
        "Ann",
        "Bob",
    ]


def test_emptied_adjustments_can_be_had_back(graded):
    adjust(graded, "1,77")
    grade(graded)
    (graded / "adjustments.csv").write_bytes(b"")
    copy = stored_copy(graded, b"\n1,77")
    assert str(copy) in grade(graded, status=2)
    shutil.copyfile(copy, graded / "adjustments.csv")
    grade(graded)
    assert column(graded)["1"] == "77"


def test_no_files_time_is_trusted(graded):
    os.utime(graded / "upload" / "moodle-feedback.zip", (4e9, 4e9))
    adjust(graded, "1,,,Чудово")
    grade(graded)
    with zipfile.ZipFile(graded / "upload" / "moodle-feedback.zip") as archive:
        assert "Чудово" in archive.read(archive.namelist()[0]).decode()


def test_hand_edits_are_kept_aside(graded):
    for number, name in [(1, "grades"), (2, "grades"), (1, "upload/book")]:
        path = graded / f"{name}.csv"
        path.write_bytes(edited := path.read_bytes().replace(b'"6', b'"%d' % number))
        assert "belong in" in grade(graded)
        assert (graded / f"{path.stem}.edited-{number}.csv").read_bytes() == edited
    assert "edited" not in grade(graded, "--semicolons")
