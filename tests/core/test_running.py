"""A file runs as Python would run it. What only shows something, or is a demo, costs nothing."""

import json
import re
import sys
import textwrap

import pytest

from tests.command import TINY, neurograde

SUMS = (TINY / "reference.py").read_text("utf-8")


def in_double(lines, top=""):
    return f"{top}\n" + SUMS.replace(
        "    return [", textwrap.indent(lines, "    ") + "\n    return ["
    )


def notebook(*cells):
    kinds = [("markdown", cell[0]) if isinstance(cell, list) else ("code", cell) for cell in cells]
    return json.dumps({"cells": [{"cell_type": kind, "source": text} for kind, text in kinds]})


def note_ids(report):
    return [note.id for step in report.steps for note in step.notes]


@pytest.mark.parametrize(
    ("top", "lines", "fails"),
    [
        ("from tqdm.auto import tqdm, trange", "values = [values[i] for i in trange(len(values), desc='x')]", False),
        ("import tqdm", "bar = tqdm.tqdm(values)\nvalues = list(bar)\nbar.set_description('x')", False),
        ("from IPython.display import clear_output", "clear_output(wait=True)", False),
        ("import os; os.makedirs('logs')", "open('logs/a.txt', 'a').write('x')", False),
        ("from colorama import Fore", "print(Fore.RED + f'{Fore.BLUE:>5}')", False),
        ("", "input('Press Enter')", False),
        ("", "print('second: ' + values[99])", True),
        ("", "if VERBOSE:\n    print(values)", True),
        ("", "slope = values[0] / values[99]\nplt.plot([0, slope])", True),
        ("import pandas as pd", "table = pd.DataFrame(values)\nprint(table)", True),
        ("import numpy as np", "np.savetxt('D:/lab/out.txt', values)", True),
        ("", "with open('missing/log.txt', 'w') as log:\n    values = list(values)\n    log.write('x')", True),
        ("import logging\nlog = logging.getLogger()", "log.inof(values)", True),
        ("def draw(v):\n    slope = v[0] / v[99]\n    plt.plot([0, slope])\n    return slope", "draw(values)", True),
        ("import tqdm", "values = [value for value in tqdm(values)]", False),
        ("from progress.bar import Bar", "values = list(Bar('x').iter(values))", False),
        ("import wandb", "run = wandb.init()\nrun.log({'n': len(values)})", True),
        ("LOG = []", "LOG.append(values[99])", True),
        ("class Log:\n    def __init__(self):\n        self.file = open('no/log', 'a')", "Log().file.write('x')", True),
        ("", "try:\n    print('n: ' + 1)\nexcept KeyError:\n    return None", True),
        ("def show(v):\n    top = v[99]\n    print(top)", "show(values)", True),
    ],
)  # fmt: skip
def test_showing_costs_nothing_and_a_failure_is_noted(graded, top, lines, fails):
    report = graded(in_double(lines, top), TINY)
    assert (report.score, set(note_ids(report))) == (100, {"showing-failed"} if fails else set())


@pytest.mark.parametrize(
    "lines",
    [
        "print 'hi'",
        "print('open'",
        "if len(values):\n    print('a' 'b' c)",
        "  print(1)",
        "print('a',\n      1 2)",
    ],
)
def test_a_print_that_cannot_be_parsed_is_skipped(graded, lines):
    report = graded(in_double(f"pass\n{lines}"), TINY)
    assert (report.score, len(report.skipped)) == (100, 1)


def test_endless_showing_costs_nothing(graded):
    assert (
        graded(
            in_double("for n in range(10**9):\n    open(f'{n}.txt', 'w').write('x')"), TINY
        ).score
        == 100
    )


@pytest.mark.parametrize(
    "lines",
    [
        "unused = values[99]",
        "assert len(values) > 99",
        "try:\n    open('no/log', 'w').write('x')\nexcept OSError:\n    return None",
        "size = values[99]\nprint(size)\nvalues = values[:size]",
        "values = list(values)\nprint(values.pop())",
    ],
)
def test_a_print_nearby_excuses_no_other_fault(graded, lines):
    assert graded(in_double(lines), TINY).steps[2].status == "failed"


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="this Python reads it")
@pytest.mark.parametrize(
    ("top", "lines"),
    [
        ("", 'text = f"{"yes" if len(values) else "no"}"'),
        ("", "print(f\"{'\\n'.join(map(str, values))}\")"),
        ("type Vector = list[float]", "pass"),
        ("def same[T](value: T) -> T: return value", "values = same(values)"),
    ],
)
def test_newer_syntax_is_named_and_costs_nothing(graded, top, lines):
    report = graded(in_double(lines, top), TINY)
    assert (report.score, note_ids(report)) == (100, ["newer-python"])


def test_what_a_later_version_will_refuse_is_noted(graded):
    report = graded(in_double("__import__('warnings').warn('going', DeprecationWarning)"), TINY)
    assert (report.score, note_ids(report)) == (100, ["deprecated"])


@pytest.mark.parametrize(
    "source",
    [
        "if __name__ == '__main__':\n" + textwrap.indent(SUMS, "    "),
        SUMS.replace("2 *", "TWO *") + "if __name__ == '__main__':\n    input()\n    TWO = 2",
        "TWO = 0\n" + SUMS.replace("2 *", "TWO *") + "for _ in range(5000): TWO += 1\nTWO //= 2500",
        SUMS.replace("2 *", "F[0] *") + "F = []\nF.append(2)\nF.clear()",
        SUMS + "if __name__ == '__main__':\n    def total(values): return 0",
        SUMS + "def total(a, b): return a + b\nprint(total(1, 2))",
        "".join(f"def f{n}(v): return f{n + 1}(v)\n" for n in range(8000)) + SUMS,
    ],
    ids=["steps under main", "flag under main", "slow set-up", "set-up then demo", "redefined in a demo", "name reused by a demo", "8000 functions"],
)  # fmt: skip
def test_a_file_that_runs_and_is_right_has_full_marks(graded, source):
    assert graded(source, TINY).score == 100


@pytest.mark.parametrize(
    "setup", ["F = {'two': 2}\nF.pop('two')", "F = {'two': 2}\nalias = F\nalias['two'] = 3"]
)
def test_set_up_that_spoils_a_step_is_not_left_out(graded, setup):
    assert graded(f"{setup}\n" + SUMS.replace("2 *", "F['two'] *"), TINY).score < 100


@pytest.mark.parametrize("ending", ["def twice(v): return 3 * v", "print(total([1]))\nTWO = 3"])
def test_a_later_definition_is_no_demo(graded, ending):
    top = "TWO = 2\ndef twice(v): return TWO * v\n"
    assert graded(top + SUMS.replace("2 * value", "twice(value)") + ending, TINY).score < 100


def test_a_loop_that_is_long_but_ends_is_not_stopped(graded):
    assert graded(in_double("n = 0\nwhile n < 3000:\n    n += 1"), TINY).score == 100


def test_a_cell_that_cannot_be_parsed_replaces_nothing(graded):
    report = graded(
        notebook(SUMS, "def total(values): return 0\ndef mean(values)\n    return 0"), TINY
    )
    assert (report.score, set(note_ids(report))) == (100, {"earlier-cell-counts"})
    stub = (TINY / "stub.py").read_text()
    assert (
        graded(notebook(stub, "def total(values)\n    return 0"), TINY).steps[0].status == "failed"
    )


@pytest.mark.parametrize(
    ("source", "diagnosis"),
    [
        ("class Sums:\n" + textwrap.indent(SUMS.replace("(values):", "(self, values):"), "    "), "method-of-a-class"),
        ("def main():\n" + textwrap.indent(SUMS, "    ") + "main()", "inside-a-function"),
        (notebook("import math", [SUMS]), "in-a-text-cell"),
        ("numbers = [1, 2]\ndef add(a, b): return a + b\nprint(add(*numbers))", "start-from-the-stub"),
    ],
)  # fmt: skip
def test_code_in_the_wrong_place_is_pointed_out_to_student_and_instructor(
    tmp_path, source, diagnosis
):
    for student in ("Ann", "Bob"):
        (tmp_path / "class" / student).mkdir(parents=True)
        (tmp_path / "class" / student / "tiny.py").write_text(source if student == "Ann" else SUMS)
    result = neurograde("grade", "class", "-a", TINY, "--out", "out", "--unconfined", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    (path,) = (tmp_path / "out" / "reports").glob("[Aa]nn*")
    found = json.loads(path.read_text("utf-8"))["steps"][0]["diagnosis"]
    assert found["id"] == diagnosis
    assert found["message"] in (tmp_path / "out" / "grades.csv").read_text("utf-8")


def test_only_the_instructor_sees_the_edit(tmp_path):
    for student in ("Ann", "Bob"):
        (tmp_path / "class" / student).mkdir(parents=True)
        (tmp_path / "class" / student / "tiny.py").write_text(
            SUMS.replace("2 * value", "3 * value")
        )
    neurograde("grade", "class", "-a", TINY, "--out", "out", "--unconfined", cwd=tmp_path)
    files = [
        path
        for path in (tmp_path / "out").rglob("*")
        if path.is_file() and path.parent.name != "bank"
    ]
    telling = {
        path.parent.name
        for path in files
        if b"2 * value" in path.read_bytes() and ".neurograde" not in path.parts
    }
    assert telling == {"review"}
    page = next((tmp_path / "out" / "feedback").iterdir()).read_text("utf-8")
    assert re.findall(r"<mark[^>]*>(.*?)</mark>", page) == [
        "    return [3 * value for value in values]"
    ]


def test_a_step_may_import_a_helper_that_has_a_demo(tmp_path):
    (tmp_path / "work.py").write_text(
        SUMS.replace("return sum(values)", "import sums\n    return sums.add(values)")
    )
    (tmp_path / "sums.py").write_text(
        "import math\ndef add(v): return math.fsum(v)\nprint(add([input()]))"
    )
    assert neurograde("check", tmp_path / "work.py", "-a", TINY).returncode == 0
