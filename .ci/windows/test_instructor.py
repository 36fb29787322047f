"""An instructor uses a clone through run.py.

Wine 8 cannot run Deno, so classes are graded with --unconfined.
"""

import csv
import shutil
import subprocess
from zipfile import ZipFile

import pytest

from tests.command import ROOT, TINY, solution

USER = "Інструкторка Б"
RIGHT = (TINY / "reference.py").read_text(encoding="utf-8")
NO_DOUBLE = RIGHT[: RIGHT.index("def double")]
LONG_NAME = "Д" * 300


@pytest.fixture(scope="module")
def run_py(user):
    files = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, text=True)
    for name in files.split("\0")[:-1]:
        (user.home / "kit" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, user.home / "kit" / name)
    return "python.exe", user.home / "kit" / "run.py"


@pytest.fixture
def neurograde(user, run_py, folder):
    return lambda *words, status=0: user.run(*run_py, *words, cwd=folder, status=status)


@pytest.fixture
def grade(user, folder):
    """The words that grade these sources as a class, by the names of their students."""

    def words(sources):
        with ZipFile(folder / "клас.zip", "w") as download:
            for name, source in sources.items():
                download.writestr(f"{name}/tiny.py", source)
        tiny = user.home / "kit" / TINY.relative_to(ROOT)
        return "grade", "клас.zip", "-a", tiny, "--out", "оцінки", "--unconfined", "--commas"

    return words


def scores(folder):
    with (folder / "оцінки" / "grades.csv").open(encoding="utf-8-sig") as table:
        return {row["name"]: float(row["score"]) for row in csv.DictReader(table)}


def test_checking_a_file(neurograde, folder):
    (folder / "hebb.py").write_text(solution("hebb"), encoding="utf-8")
    assert "Бали: 100 з 100" in neurograde("check", "hebb.py", "--lang", "uk")


def test_a_class_with_names_that_no_file_may_have(neurograde, grade, folder):
    names = ["Студент В", "CON", "nul.txt", 'Who? "Me"', "Dot.", "student d", "STUDENT D"]
    sources = dict.fromkeys([*names, LONG_NAME], RIGHT) | {"Студент Ґ": NO_DOUBLE}
    assert "Студент В" in neurograde(*grade(sources), "--lang", "uk")
    assert scores(folder) == dict.fromkeys(sources, 100) | {"Студент Ґ": 60}
    assert len(list(folder.glob("оцінки/feedback/*.html"))) == len(sources)


def test_where_deno_fails_nothing_is_graded_by_default(neurograde, grade, folder):
    words = [word for word in grade({"A": RIGHT, "B": RIGHT}) if word != "--unconfined"]
    assert "Traceback" not in neurograde(*words, status=2)
    assert not (folder / "оцінки").exists()


@pytest.mark.parametrize("options", [(), ("--regrade",)])
def test_tables_that_are_open_in_excel(user, neurograde, grade, folder, options):
    neurograde(*grade({"A": RIGHT, "B": NO_DOUBLE}))
    again = *grade({"A": RIGHT, "B": RIGHT}), *options
    with user.in_excel(folder / "оцінки" / "adjustments.csv"):
        with user.in_excel(folder / "оцінки" / "grades.csv"):
            assert "grades.csv" in neurograde(*again, status=2)
        neurograde(*again)
    assert scores(folder) == {"A": 100, "B": 100}


def test_ctrl_c_changes_no_grade(user, run_py, neurograde, grade, folder):
    sources = {f"Student {n}": f"{RIGHT}\nnumber = {n}" for n in range(8)}
    with user.console(*run_py, *grade(sources), cwd=folder) as console:
        console.wait_until(lambda: any(folder.glob("оцінки/reports/*.json")))
        console.press_ctrl_c()
        assert console.status() == 130
        assert "Stopped." in console.text and "Traceback" not in console.text
    neurograde("grade", "--out", "оцінки", "--unconfined")
    assert scores(folder) == dict.fromkeys(sources, 100)


def test_an_assignment_of_ones_own(neurograde, folder):
    neurograde("new", "scaling")
    neurograde("handout", "scaling", "роздатка.zip")
    assert "scaling/scaling.py" in ZipFile(folder / "роздатка.zip").namelist()
    neurograde("package", "gradescope", "scaling", "autograder.zip")
    assert b"\r" not in ZipFile(folder / "autograder.zip").read("run_autograder")
