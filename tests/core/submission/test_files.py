"""Files as students hand them in get the grade of a clean one."""

import json

import pytest

from grader.core.assignments import find
from grader.core.errors import InputError
from grader.core.judge.grade import grade
from grader.core.submission import read
from grader.core.submission.choose import choose
from grader.core.submission.load import infer_assignment, load
from grader.core.text import decode
from grader.sandbox import sandboxed
from grader.teacher.authoring.bank.cache import cached_bank
from tests.command import (
    TINY,
    counterexample_of,
    neurograde,
    report_of,
    solution,
    step_of,
)

SOURCE = """# Лабораторна робота № 1: «суми»
def total(значення):
    підсумок = sum(значення)  # їх треба додати
    return підсумок

def mean(values):
    return total(values) / len(values)

def double(values):
    return [(2 * value
             % 1000000 if value > 0 else 2 * value) for value in values]
"""
FUNCTIONS = SOURCE.split("\n\n")


STEPS = ["total", "mean", "double"]


@pytest.fixture(scope="module")
def score():
    bank = cached_bank(find(str(TINY)))
    with sandboxed() as executor:
        yield lambda path: grade(load(path, bank.folder), bank, executor).score


def chosen(files):
    return choose({name: text.encode() for name, text in files.items()}, "tiny", STEPS)


def notebook(*cells):
    prose = {"cell_type": "markdown", "source": "def total(values): oops"}
    code = [{"cell_type": "code", "source": cell.splitlines(True), "outputs": []} for cell in cells]
    return json.dumps({"nbformat": 4, "nbformat_minor": 0, "metadata": {}, "cells": [prose, *code]})


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
def test_encodings_and_line_ends(encoding, newline):
    text = "# coding: koi8-r\n" + SOURCE
    content = text.replace("\n", newline).encode(encoding)
    assert read.with_helpers("Робота.py", {"Робота.py": content}).files[0].text == text


@pytest.mark.parametrize(
    "text", ["η = 1", "w += η * x\n" * 900, "é", "Δw = α·δ → 0", "😀", "id,name\n1,Zoë"]
)
def test_valid_utf8_is_utf8(text):
    assert decode(text.encode()) == text


@pytest.mark.parametrize("name", ["Perceptron (1).PY", "perceptron.py.txt", "лаба 1.py", "hebb.py"])
def test_the_assignment_is_told_from_the_code_under_any_name(tmp_path, name):
    write(tmp_path, {name: solution("perceptron")})
    for path in (tmp_path / name, tmp_path):
        assert infer_assignment(path).name == "perceptron"
        assert load(path, find("perceptron")).files[0].name == name


def test_an_earlier_lab_that_is_imported(tmp_path):
    earlier = "import perceptron\n"
    write(
        tmp_path, {"perceptron.py": solution("perceptron"), "lab 2.py": earlier + solution("hebb")}
    )
    report = report_of(tmp_path)
    assert (report["assignment"], report["score"]) == ("hebb", 100)
    assert infer_assignment(tmp_path / "lab 2.py").name == "hebb"
    for name, main in [("hebb", "lab 2.py"), ("perceptron", "perceptron.py")]:
        assert load(tmp_path, find(name)).files[0].name == main


@pytest.mark.parametrize(
    "files",
    [
        {"lab.py": "print(sum([1, 2]))", "README.txt": "My lab", "test_steps.py": "import grader"},
        {"lab.py": "import sums", "sums.py": "def add(v): ..."},
        {"lab.py": "class Sums:\n    def total(self, values): ...", "plots.py": "print(1)"},
        {"lab.py": "def train(): ...", "perceptron.py": solution("perceptron")},
    ],
)
def test_work_that_ignores_the_stub_is_still_the_work(files):
    assert chosen(files).files[0].name == "lab.py"


@pytest.mark.parametrize(
    "files",
    [{"a.py": "a = 1", "b.py": "b = 1"}, {"notes.txt": "Sorry"}, {"lab.py": solution("hebb")}],
)
def test_nothing_is_graded_on_a_guess(files):
    with pytest.raises(InputError, match="No file has the functions"):
        chosen(files)


@pytest.mark.parametrize(
    "name", ["tiny.ipynb.json", "tiny.ipynb (1).json", "tiny.ipynb.txt", "tiny.py"]
)
@pytest.mark.parametrize("around", ["{}", "Іваненко, КН-31 {{a}}\n{}", "```json\n{}\n```\nDone"])
def test_a_notebook_as_it_gets_saved_and_pasted(name, around):
    assert chosen({name: around.format(notebook(SOURCE))}).files[0].text == SOURCE


def test_code_typed_above_a_notebook_counts(tmp_path, score):
    assert score(write(tmp_path, {"a.ipynb": FUNCTIONS[2] + notebook(*FUNCTIONS[:2])})) == 100


def test_each_file_is_read_once(monkeypatch):
    imports = "".join(f"import m{n}\n" for n in range(200))
    calls = []
    monkeypatch.setattr(read, "decode", lambda data: calls.append(data) or data.decode())
    files = {f"m{n}.py": imports for n in range(200)} | {"work.py": SOURCE}
    assert chosen(files).files[0].name == "work.py" and len(calls) == len(files)


@pytest.mark.parametrize(
    "files",
    [
        {"lab/src/work.py": SOURCE, "README.txt": "hello", "__MACOSX/lab/._work.py": "\0\5"},
        {"work.py": SOURCE, "main.py": "from work import *\nprint(total([1]))"},
        {"work.py": SOURCE, "work (1).py": SOURCE},
        {"work.py": SOURCE, "tiny.py": (TINY / "stub.py").read_text()},
        {"work.py": "from суми import total\n" + "\n".join(FUNCTIONS[1:]), "суми.py": FUNCTIONS[0]},
        {
            "tiny.py": "import sys\nsys.path.append('lib')\nfrom all \\\n import *",
            "lib/all.py": SOURCE,
        },
        {
            "tiny.py": SOURCE.replace("sum(", "h.add(") + "import hp\nh = hp\nONE = 1",
            "hp.py": "import tiny\ndef add(v): return tiny.ONE * sum(v)",
        },
        {
            "tiny.py": "import importlib\nh = importlib.import_module('my-sums')\n"
            + SOURCE.replace("sum(", "h.add("),
            "my-sums.py": "def add(v): return sum(v)",
        },
        {"tiny.py": "from parts.all import *", "parts/all.py": SOURCE},
        {"tiny.py": "from .impl import (\n total,\n mean, double)", "impl.py": SOURCE},
        {
            "work.py": "import grader as g\n" + SOURCE.replace("sum(", "g.add("),
            "grader.py": "def add(v): return sum(v)\nwhile True: input()",
        },
        {"work.py": "import random, numpy\n" + SOURCE, "numpy.py": "1/0", "random.py": "1/0"},
    ],
    ids=lambda files: ",".join(files),
)
def test_folders_and_helper_modules(tmp_path, score, files):
    assert score(write(tmp_path, files)) == 100


def test_a_mistake_in_a_helper_is_placed_there(tmp_path):
    helper = "def total(v):\n    return v.oops\n" + FUNCTIONS[1]
    write(tmp_path, {"work.py": "from sums import *\n" + FUNCTIONS[2], "sums.py": helper})
    report = report_of(tmp_path / "work.py", "-a", TINY)
    place = counterexample_of(step_of(report, "total"))["location"]
    assert (place["file"], place["line"]) == ("sums.py", 2)


def test_two_candidates_are_both_named(tmp_path):
    write(tmp_path, {"old.py": SOURCE.replace("2 *", "3 *"), "new.py": SOURCE})
    result = neurograde("check", tmp_path, "-a", TINY)
    assert result.returncode == 2
    assert "new.py, old.py" in result.stderr


@pytest.mark.parametrize("name", ["work.ipynb", "work.py", "work"])
def test_a_notebook_with_magics(tmp_path, score, name):
    touched = tmp_path / "touched"
    cells = [
        f"%matplotlib inline\n!touch {touched} \\\n  again\nfiles = !ls\nsum?",
        "pip install numpy",
        "from google.colab import drive\ndrive.mount('/content/drive')",
        "def total(values): return 0",
        "\n%%time\n" + FUNCTIONS[0].replace("    return", f"    !touch {touched}\n    return"),
        "%time ONE = 1\n" + FUNCTIONS[1].replace("return", "return ONE *"),
        "%%writefile twice.py\n" + FUNCTIONS[2],
        "    import twice\n    double = twice.double",
        "%%bash\nmean=3",
        "print('unfinished",
    ]
    assert score(write(tmp_path, {name: notebook(*cells)}) / name) == 100
    assert not touched.exists()


def test_a_notebook_in_format_3(tmp_path, score):
    cell = {"cell_type": "code", "input": SOURCE.splitlines()}
    write(tmp_path, {"old.ipynb": json.dumps({"nbformat": 3, "worksheets": [{"cells": [cell]}]})})
    assert score(tmp_path) == 100


def test_an_error_in_a_notebook_is_placed_by_cell(tmp_path):
    write(
        tmp_path, {"work.ipynb": notebook("x = 1\n", "\n%time x\ndef total(v):\n    return 1 / 0")}
    )
    place = counterexample_of(step_of(report_of(tmp_path, "-a", TINY), "total"))["location"]
    assert (place["cell"], place["line"], place["text"]) == (2, 4, "return 1 / 0")


def test_a_colab_export(tmp_path, score):
    marker = "# Commented out IPython magic to ensure Python compatibility.\n"
    export = (
        '# -*- coding: utf-8 -*-\n"""work.ipynb\n\nAutomatically generated by Colab.\n"""\n\n'
        f"!pip install numpy\n\n{marker}# %matplotlib inline\nimport os\n\n"
        '"""Sum the $\\xi_i$,\nwith \\underline{care}.\n"""\n\n'
        f"{marker}# %%time\n" + "".join(f"# {line}\n" for line in FUNCTIONS[0].splitlines())
        + f'\n{FUNCTIONS[1]}\n\n"""\nNow double.\n"""\n\n'
        + marker + FUNCTIONS[2].replace("             %", "#              %")
    )  # fmt: skip
    assert score(write(tmp_path, {"work.py": export})) == 100


def test_a_large_file_under_the_limit_is_graded(tmp_path, score):
    assert score(write(tmp_path, {"work.py": SOURCE + ("# " + "x" * 97 + "\n") * 190_000})) == 100
