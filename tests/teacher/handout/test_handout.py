"""What a hand-out holds, and what it leaves out."""

import ast
import re
import shutil
import sys
from zipfile import ZipFile

import nbformat
import polib
import pytest

from tests.command import TINY, neurograde, report_of
from tests.handouts import hand_out, write_in

LESSON = """\
# Sums

The sum $a + b$ is
the same as $b + a$.

$$a + b = b + a$$

![A dot.](dot.svg)

```text
first

second
```
"""


@pytest.fixture
def author(tmp_path):
    return shutil.copytree(TINY, tmp_path / "author")


@pytest.fixture
def lesson(author):
    (author / "dot.svg").write_text("<svg/>")
    (author / "lesson.md").write_text(LESSON)
    return author / "lesson.md"


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    return hand_out(TINY, tmp_path_factory.mktemp("fresh") / "tiny")


@pytest.fixture
def folder(fresh, tmp_path):
    return shutil.copytree(fresh, tmp_path / "work")


def contents(folder):
    return {
        p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()
    }


def test_an_assignment_needs_no_lesson_or_plots(fresh):
    assert (fresh / "tiny.py").read_text() == (TINY / "stub.py").read_text()
    assert not re.search("lesson|plot", (fresh / "README.md").read_text())
    nbformat.validate(nbformat.read(fresh / "tiny.ipynb", as_version=4))
    assert {".gitlab-ci.yml", ".github/workflows/check.yml"} <= contents(fresh).keys()


def test_the_wheels_hold_nothing_of_the_instructors(fresh):
    names = [name for wheel in fresh.glob("checker/*") for name in ZipFile(wheel).namelist()]
    secret = r"reference|mistake|strategies|cases\.py|shrink|build|teacher/"
    assert [name for name in names if re.search(secret, name)] == []
    assert "neurograde_practice/tiny/cases.bank" in names
    assert "neurograde_checker/grader/student/notebook.py" in names


@pytest.mark.parametrize("command", [["handout"], ["package", "gradescope"], ["package", "classroom50"]])  # fmt: skip
def test_a_stub_that_contradicts_its_checks_is_not_published(author, tmp_path, command):
    stub = author / "stub.py"
    stub.write_text(stub.read_text().replace("mean(values)", "mean(values, count)"))
    result = neurograde(*command, author, tmp_path / "out.zip")
    assert (result.returncode, "`mean` should take (values)" in result.stderr) == (2, True)
    assert not (tmp_path / "out.zip").exists()


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        (b'assignment = "tiny"\nlanguage = uk', "line 2"),
        (b'language = "ua"', "one of en, uk, ru"),
        (b"assignment = 1", "assignment"),
        (b"\0\1\2", "not text"),
    ],
)
def test_malformed_settings_are_refused_with_their_cause(folder, settings, cause):
    (folder / "neurograde.toml").write_bytes(settings)
    for words in (["-a", TINY], ["--help"]):
        result = neurograde("check", *words, cwd=folder)
        [line] = result.stderr.splitlines()
        assert (result.returncode, "neurograde.toml" in line, cause in line) == (2, True, True)
    assert neurograde("check", "-a", TINY, "--lang", "en", cwd=folder).returncode == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1251"])
def test_settings_that_notepad_saved_are_read(folder, encoding):
    (folder / "neurograde.toml").write_text('# мова\r\nlanguage = "uk"\r\n', encoding)
    assert re.search("[а-я]", neurograde("check", "-a", TINY, cwd=folder).stdout)


@pytest.mark.skipif(sys.platform == "win32", reason="a Windows user always has a profile")
def test_a_user_with_no_home_can_check(folder):
    homeless = (
        "import os, pwd; os.environ.pop('HOME', 0); pwd.getpwuid = {}.__getitem__;"
        "from grader.cli import main; main()"
    )
    before, env = contents(folder), {"NEUROGRADE_CACHE": "", "XDG_CACHE_HOME": ""}
    command = [sys.executable, "-Pc", homeless]
    assert (
        report_of(TINY / "reference.py", "-a", TINY, command=command, cwd=folder, env=env)["score"]
        == 100
    )
    assert contents(folder) == before


def test_a_zip_holds_the_same_bytes_as_a_folder(fresh, tmp_path):
    with ZipFile(hand_out(TINY, tmp_path / "tiny.zip")) as archive:
        zipped = {name.removeprefix("tiny/"): archive.read(name) for name in archive.namelist()}
    assert zipped == contents(fresh)


def test_another_seed_gives_a_wheel_that_pip_takes_for_another(fresh, tmp_path):
    other = hand_out(TINY, tmp_path / "other", "--seed", 5)
    first, second = ((f / "requirements.txt").read_text().split() for f in (fresh, other))
    assert first[0] == second[0]
    assert first[1] != second[1]


def test_work_is_never_overwritten(folder):
    write_in(folder / "tiny.py", total="return 1")
    (folder / "README.md").unlink()
    before = contents(folder)
    result = neurograde("handout", TINY, folder)
    assert result.returncode == 2
    assert "tiny.py is there already" in result.stderr
    assert contents(folder) == before


def test_a_missing_stub_or_picture_is_named(author, lesson, tmp_path):
    for name in ("dot.svg", "stub.py"):
        (author / name).unlink()
        result = neurograde("handout", author, tmp_path / "out")
        assert result.returncode == 2
        assert name in result.stderr
    assert not (tmp_path / "out").exists()


TOTAL, MEAN = {"total": "return sum(values)"}, {"mean": "return sum(values) / len(values)"}


@pytest.mark.parametrize(
    ("script", "notebook", "counts"),
    [
        ({}, {}, "tiny.py"),
        (TOTAL, {}, "tiny.py"),
        ({}, TOTAL, "tiny.ipynb"),
    ],
)
def test_the_file_that_has_been_started_counts(folder, script, notebook, counts):
    write_in(folder / "tiny.py", **script)
    write_in(folder / "tiny.ipynb", **notebook)
    assert report_of(folder, "-a", TINY)["submission"]["file"] == counts


def test_a_script_cut_down_to_what_is_written_still_counts(folder):
    (folder / "tiny.py").write_text("def total(values):\n    return sum(values)\n")
    assert report_of(folder, "-a", TINY)["score"] == 30


def test_work_in_both_files_is_not_guessed_at(folder):
    write_in(folder / "tiny.py", **TOTAL)
    write_in(folder / "tiny.ipynb", **MEAN)
    assert "tiny.ipynb, tiny.py" in neurograde("check", folder, "-a", TINY).stderr


def test_the_stub_is_not_graded_in_place_of_a_damaged_notebook(folder):
    (folder / "tiny.ipynb").write_text('{"cells": [')
    assert "damaged notebook" in neurograde("check", folder, "-a", TINY).stderr


def test_the_other_files_are_never_the_submission(folder):
    for path in folder.glob("tiny.*"):
        path.unlink()
    assert "No file has the functions" in neurograde("check", folder, "-a", TINY).stderr


def test_an_author_translates_everything_through_one_catalogue(author, lesson, tmp_path):
    assert neurograde("catalogues", author).returncode == 0
    catalogue = polib.pofile(author / "locale" / "uk.po")
    english = [entry.msgid for entry in catalogue]
    assert english[:4] == [
        "# Sums",
        "The sum $a + b$ is the same as $b + a$.",
        "![A dot.](dot.svg)",
        "Some arithmetic.",
    ]
    assert {"Adds the values.", "Twice what?", "The last value is left out."} <= {*english}
    for entry in catalogue:
        entry.msgstr = entry.msgid + " і так далі" * 9 + ' "кінець"'
    catalogue.save()

    out = hand_out(author, tmp_path / "out", "--lang", "uk")
    stub, page = ((out / name).read_text(encoding="utf-8") for name in ("tiny.py", "lesson.html"))
    assert ast.get_docstring(ast.parse(stub)).endswith('"кінець"')
    assert max(map(len, stub.splitlines())) < 100
    assert "\n    >>> total([1, 2])\n    3\n" in stub
    assert "<h1>Sums і так далі" in page
    assert page.count("<math") == 3
    assert 'src="data:image/svg+xml;base64,' in page
    write_in(out / "tiny.ipynb", total="return sum(values[:-1])")
    assert "left out. і так далі" in neurograde("check", out, "-a", author).stdout

    lesson.write_text("# Sums\n\nSomething new.\n")
    assert "uk.po: 1 of" in neurograde("catalogues", author).stdout
    assert "dot.svg" not in (author / "locale" / "uk.po").read_text(encoding="utf-8")
