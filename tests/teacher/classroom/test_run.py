import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest
from filelock import FileLock

from tests.command import NEUROGRADE, TINY, neurograde, report_of
from tests.teacher.classroom.downloads import write_folder, zipped
from tests.teacher.classroom.grading import (
    PARTIAL,
    RELEASED,
    RIGHT,
    column,
    everything,
    grade,
    report,
    rows,
    run,
)

CLASS = {f"S{n:02}/tiny.py": f"{PARTIAL if n % 2 else RIGHT}\nN = {n}\n" for n in range(16)}
PAIR = dict(list(CLASS.items())[:2])
TRAP = '''

@mean.check("lists", points=0)
def trap(mean, case):
    """Breaks the grader on two answers."""
    import os

    answer = mean(case)
    if os.environ.get("TRAP") and answer in (12345, 54321):
        os._exit(1) if answer == 12345 else 1 / 0
'''


@pytest.fixture(scope="module")
def serial(banked, tmp_path_factory):
    folder = tmp_path_factory.mktemp("serial")
    download = write_folder(folder / "class", CLASS)
    out = shutil.copytree(banked, folder / "out")
    grade(out, download)
    return download, out


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize(("name", "status"), [("SIGKILL", -9), ("SIGINT", 130)])
def test_a_stopped_run_resumes_to_the_same_result(serial, out, name, status):
    download, uninterrupted = serial
    process = subprocess.Popen(
        [NEUROGRADE, "grade", download, "--out", out, "--jobs", "2"],
        stderr=subprocess.PIPE,
        # A shell starts background jobs with Ctrl-C ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    wait_for(lambda: any(out.glob(".neurograde/outcomes/*.json")))
    children = psutil.Process(process.pid).children(recursive=True)
    process.send_signal(getattr(signal, name))
    assert b"Traceback" not in process.communicate()[1]
    assert process.returncode == status
    wait_for(lambda: all(map(is_gone, children)))
    left = len(CLASS) - len(list(out.glob(".neurograde/outcomes/*.json")))
    assert f"({left} in this run)" in grade(out, "--jobs", 2)
    assert 0 < left < len(CLASS)
    assert everything(out) == everything(uninterrupted)


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's signal for a parent's death")
@pytest.mark.parametrize("name", ["SIGKILL", "SIGINT"])
def test_a_worker_that_hears_nothing_still_ends(serial, out, name):
    """A stopped process stands for one that is deep in a call into C."""
    process = subprocess.Popen(
        [NEUROGRADE, "grade", serial[0], "--out", out, "--jobs", "1"],
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    wait_for(lambda: any(out.glob(".neurograde/outcomes/*.json")))
    [worker] = psutil.Process(process.pid).children()
    family = [worker, *worker.children(recursive=True)]
    worker.suspend()
    process.send_signal(getattr(signal, name))
    try:
        process.wait(120)
        wait_for(lambda: all(map(is_gone, family)))
    finally:
        with suppress(psutil.NoSuchProcess):
            worker.kill()


def test_a_rerun_does_only_what_is_due(serial, tmp_path):
    download, out = serial[0], shutil.copytree(serial[1], tmp_path / "out")

    def times():
        return {
            p.name: p.stat().st_mtime_ns for p in [*out.glob("reports/*"), *out.glob("feed*/*")]
        }

    before = times()
    assert "(0 in this run)" in grade(out, download)
    assert times() == before
    (out / "reports" / "S02.json").unlink()
    (out / "feedback" / "S04.html").unlink()
    late = write_folder(tmp_path / "late", {"S01/tiny.py": RIGHT, "New/tiny.py": PARTIAL})
    assert "17 of 17 students graded (3 in this run)" in grade(out, late, "--update")
    changed = {name for name, time in times().items() if time != before.get(name)}
    assert {name.partition(".")[0] for name in changed} == {"S01", "S02", "S04", "New"}
    assert "(цього разу: 0)" in grade(out, "--lang", "uk", "--semicolons")
    assert report(out, "S03")["language"] == "uk"
    assert b'"id";"name"' in (out / "grades.csv").read_bytes()


def test_bad_company_changes_no_grade(serial, out, tmp_path):
    vandal = f"""
import os, pathlib
for path in [*pathlib.Path({str(out)!r}).glob("*/*"), {str(out / "adjustments.csv")!r}]:
    os.remove(path)
def total(values):
    print("\\x1b[2J<script>")
    exec(open({str(out / "bank" / "reference.py")!r}).read(), globals())
    return total(values)
"""
    company = {
        "Endless/tiny.py": "def total(values):\n    while True: pass",
        "Hog/tiny.py": "def total(values):\n    a = []\n    while True: a.append(bytearray(10**7))",
        "Vandal/tiny.py": vandal,
    }
    grade(out, write_folder(tmp_path / "class", company | dict(list(CLASS.items())[:6])))
    scores = column(out)
    assert [scores.pop(name) for name in ("Endless", "Hog", "Vandal")] == ["0"] * 3
    assert [report(out, id) for id in scores] == [report(serial[1], id) for id in scores]
    assert "did not finish" in rows(out)["Endless"]["notes"]


def test_a_fault_is_one_students_and_is_tried_again(tmp_path):
    assignment, out = shutil.copytree(TINY, tmp_path / "tiny"), tmp_path / "out"
    with (assignment / "checks.py").open("a") as checks:
        checks.write(TRAP)
    traps = {f"A{n}/tiny.py": f"{RIGHT}\ndef mean(values): return {n}" for n in (12345, 54321)}
    download = write_folder(tmp_path / "class", traps | PAIR)
    said = grade(out, download, assignment=assignment, env={"TRAP": "1"}, status=3)
    assert "process died" in said and "ZeroDivisionError" in said
    assert list(column(out).values()) == ["", "", "100", "60"]
    assert list(column(out, "status").values()) == ["fault", "fault", "graded", "graded"]
    said = grade(out)
    assert "(2 in this run)" in said and "checks of tiny have changed" in said
    assert list(column(out, "status").values()) == ["graded"] * 4

    official = report(out, "S01")
    assert report_of(download / "S01", "--bank", out) | {"seconds": 0} == official
    assert official["bank"]["official"] and official["bank"]["seed"] != 0


def test_refusals(serial, tmp_path):
    download, out = serial
    before = everything(out)
    assert "neither empty nor" in grade(download / "S00", download, status=2)
    assert [path.name for path in (download / "S00").iterdir()] == ["tiny.py"]
    assert "holds no class" in grade(tmp_path / "new", status=2)
    assert "tiny, not hebb" in grade(out, assignment="hebb", status=2)
    assert "seed 7, not 8" in grade(out, "--seed", 8, status=2)
    assert "hand-out's cases" in grade(tmp_path / "new", download, "--seed", 0, status=2)
    assert "cannot be both" in grade(out, out, status=2)
    assert "needs a time zone" in grade(out, "--deadline", "2027-01-11", status=2)
    with FileLock(out / ".neurograde" / "lock"):
        assert "Another run" in grade(out, status=2)
    assert everything(out) == before


def test_a_table_that_cannot_be_written_loses_nothing(out, tmp_path):
    (out / "grades.csv").mkdir()  # refuses a write, as a file that Excel holds does
    assert "close it" in grade(out, write_folder(tmp_path / "class", PAIR), status=2)
    assert (out / "index.html").exists()
    (out / "grades.csv").rmdir()
    assert "2 of 2 students graded (0 in this run)" in grade(out)


def test_no_grade_is_not_a_zero(out, tmp_path):
    files = {
        "Zero/my lab.py": "print('hello')",
        "Twice/tiny.py": RIGHT,
        "Twice/b.py": PARTIAL,
        "Damaged/tiny.ipynb": '{"cells": [',
        "Escape/work.zip": zipped({"../../tiny.py": RIGHT}),
        "Essay/essay.docx": "",
    }
    said = grade(out, write_folder(tmp_path / "class", files))
    assert {id: score for id, score in column(out).items() if score} == {"Zero": "0"}
    for cause in ("b.py, tiny.py", "damaged notebook", "outside its archive", "only essay.docx"):
        assert cause in said and cause in " ".join(column(out, "notes").values())
    assert [path.stem for path in out.glob("reports/*")] == ["Zero"]


def test_results_are_no_student(tmp_path):
    source = write_folder(tmp_path / "class", PAIR)
    shutil.copytree(RELEASED, source / "first")
    grade(out := source / "second", source)
    assert list(rows(out)) == ["S00", "S01"]
    assert "is a results folder" in grade(out, source / "first", status=2)


def test_nothing_is_imported_from_the_students_folder(out, tmp_path):
    files = dict.fromkeys(["signal.py", "pickle.py", "grader.py"], f"{RIGHT}\nraise SystemExit")
    result = neurograde("grade", ".", "--out", out, cwd=write_folder(tmp_path / "class", files))
    assert result.returncode == 0, result.stderr
    assert set(column(out, "status").values()) == {"graded"}


def test_the_demo(serial, here):
    for _ in range(2):
        out = here / "neurograde-demo"
        assert (out / "index.html").resolve().as_uri() in run("demo", "-a", TINY)
        assert list(rows(out)) == [f"Sample {n:02}" for n in range(1, 16)]
    assert "Sample 01" in (out / "defence" / "sheets.html").read_text("utf-8")
    assert {"100", "60", ""} <= set(column(out).values())
    assert "synthetic class" in grade(out, serial[0], status=2)
    assert "a real class" in run("demo", serial[1], "-a", TINY, status=2)
