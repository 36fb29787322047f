"""Windows's traps, as far as every system can show them. .ci/wine shows the rest."""

import os
import subprocess
from pathlib import Path

import pytest

from grader.core.files import write_atomically
from tests.command import NEUROGRADE, TINY, neurograde, report_of

RIGHT = TINY / "reference.py"


def piped(encoding, *arguments):
    command = [NEUROGRADE, "check", "-a", TINY, *arguments]
    result = subprocess.run(
        command, env=os.environ | {"PYTHONIOENCODING": encoding}, capture_output=True
    )
    return result.stdout + result.stderr


@pytest.mark.parametrize(("given", "used"), [("cp1252", "utf-8"), ("cp1251", "cp1251")])
def test_a_pipe_gets_cyrillic_whatever_its_code_page(given, used):
    assert "Бали: 100 з 100".encode(used) in piped(given, RIGHT, "--lang", "uk")
    assert "немає.py".encode(used) in piped(given, "немає.py")


def test_english_stays_ascii_under_a_code_page():
    shown = piped("cp1252", RIGHT)
    assert shown.isascii() and b"+ total" in shown


def test_read_only_files_cost_nothing_and_are_removed(tmp_path):
    (work := tmp_path / "work.py").write_text(f"""{RIGHT.read_text(encoding="utf-8")}
import os
def total(values):
    if not os.path.exists("logs"):
        os.mkdir("logs", 0o700)
        for name in ("log.txt", "logs/log.txt"):
            os.close(os.open(name, os.O_CREAT, 0o444))
    return sum(values)
""")
    (temporary := tmp_path / "temporary").mkdir()
    env = {"TMPDIR": str(temporary), "NEUROGRADE_SANDBOX": "portable"}
    assert report_of(work, "-a", TINY, env=env)["score"] == 100
    assert not any(temporary.iterdir())


@pytest.mark.skipif(os.name == "nt", reason="the whole path would be too long there")
def test_a_report_may_have_the_longest_name(tmp_path):
    report = tmp_path / f"{'r' * 250}.json"
    assert neurograde("check", RIGHT, "-a", TINY, "--json", report).returncode == 0
    assert list(tmp_path.iterdir()) == [report]


def test_a_file_that_a_virus_scanner_holds_for_a_moment_is_written(tmp_path, monkeypatch):
    refusals, replace = [PermissionError()] * 2, Path.replace

    def when_let_go(source, target):
        if refusals:
            raise refusals.pop()
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", when_let_go)
    write_atomically(tmp_path / "grades.csv", b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"new"]
