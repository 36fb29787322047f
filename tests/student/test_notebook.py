"""A student's notebook, in a real kernel."""

import os
import random
import re
from contextlib import contextmanager

import nbformat
import pytest
from jupyter_client.manager import start_new_kernel
from nbclient import NotebookClient

from tests.command import ROOT, report_of, solution
from tests.handouts import hand_out, install, programs_of, student_environment, write_in

START = 'from grader.student.notebook import Notebook\nneurograde = Notebook("perceptron", "en")'
REFERENCE = (ROOT / "reference" / "perceptron.py").read_text(encoding="utf-8")
RIGHT = "def activate(net, threshold):\n    return int(net >= threshold)"
WRONG = RIGHT.replace(">=", ">")


def firing(value):
    """An `activate` that is right if the expression is 1."""
    return f"def activate(net, threshold):\n    return {value} if net >= threshold else 0"


class Kernel:
    def __init__(self, folder, manager, client):
        self.folder, self.manager, self.client = folder, manager, client

    def run(self, *cells, interrupt_at=None):
        """The last cell's output. A pair in place of a cell is a file to write."""
        for cell in cells:
            if isinstance(cell, tuple):
                (self.folder / cell[0]).parent.mkdir(exist_ok=True)
                (self.folder / cell[0]).write_text(cell[1], encoding="utf-8")
                continue
            output = []

            def keep(message, output=output):
                content = message["content"]
                output.append(content.get("text") or "\n".join(content.get("traceback", ())))
                if interrupt_at and interrupt_at in output[-1]:
                    self.manager.interrupt_kernel()

            self.client.execute_interactive(
                cell, output_hook=keep, stop_on_error=False, timeout=120
            )
            self.styled = "".join(output)
        return " ".join(re.sub(r"\x1b\[[\d;]*m", "", self.styled).split())

    def save(self, *cells, name="perceptron.ipynb"):
        notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
        nbformat.write(notebook, self.folder / name)

    def verdict(self):
        """Whether `activate` passes, which must agree with calling it in the kernel."""
        shown = self.run("neurograde.check('activate')")
        assert "Score:" in shown, shown
        called = self.run("print([activate(net, 1) for net in (0, 1, 2)] == [0, 1, 1])")
        assert ("✓ activate" in shown) == (called == "True"), shown
        return called == "True"


@contextmanager
def started(folder, **environment):
    settings = os.environ | {"IPYTHONDIR": str(folder / ".ipython"), "PYTHONDONTWRITEBYTECODE": "1"}
    manager, client = start_new_kernel(cwd=folder, env=settings | environment)
    try:
        yield Kernel(folder, manager, client)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


@pytest.fixture(scope="module")
def shared_kernel(tmp_path_factory):
    with started(tmp_path_factory.mktemp("kernel")) as kernel:
        kernel.run(START, "import sys; sys.neurograde = neurograde")
        yield kernel


@pytest.fixture
def kernel(shared_kernel):
    """With no variables or files, but with a long history behind it."""
    for path in [*shared_kernel.folder.rglob("*.py"), *shared_kernel.folder.glob("*.ipynb")]:
        path.unlink()
    shared_kernel.run(
        "%reset -f",
        "import importlib, sys; neurograde = sys.neurograde; importlib.invalidate_caches()\n"
        "for name in ('helper', 'lib', 'lib.parts', 'perceptron'): sys.modules.pop(name, None)",
    )
    return shared_kernel


MAKE = "def make(one):\n    return lambda net, threshold: one if net >= threshold else 0"
SCALED = "def scaled(f):\n    return lambda *args: f(*args) * K"
UNIT = "class Unit:\n    one = 1\n    def fire(self, net, threshold): return self.one * (net >= threshold)"
RELOAD = "importlib.reload(helper)"

# Each list in a story is some cells; after it `activate` is right, then wrong, then right again.
STORIES = {
    "constant": [["K = 1", firing("K")], ["K = 2"], ["K -= 1"]],
    "lambda": [["activate = lambda n, t: int(n >= t)"], ["activate = lambda n, t: int(n > t)"]],
    "def after lambda": [["activate = lambda n, t: 0", RIGHT], ["activate = lambda n, t: 0"]],
    "back to the stub": [[RIGHT], ["def activate(net, threshold):\n    raise NotImplementedError"]],
    "closure": [[MAKE, "K = 1", "activate = make(K)", "K = 2"], ["activate = make(K)", "K = 1"]],
    "default": [["K = 1", "def activate(n, t, k=K): return k * (n >= t)", "del K"], ["activate.__defaults__ = (2,)"]],
    "partial": [["from functools import partial\ndef f(n, t, k): return k * (n >= t)", "activate = partial(f, k=1)", "def f(): pass"], ["activate = partial(f, k=1)"]],
    "decorator": [["K = 1", SCALED, "@scaled\n" + RIGHT], ["K = 2"], ["K = 1", "def scaled(f): 0"]],
    "class": [[UNIT, "activate = Unit().fire", UNIT.replace("= 1", "= 2")], ["activate = Unit().fire"], ["Unit.one = 1"]],
    "instance": [[UNIT, "unit = Unit()", firing("unit.one")], ["other = unit", "setattr(other, 'one', 2)"], ["del unit.one"]],
    "table": [["T = {'k': 1}", firing("T['k']")], ["T.update(k=2)"], ["for k in T: T[k] = 1"]],
    "table of functions": [["T = [lambda: 1]", firing("T[-1]()")], ["T.append(lambda: 2)"], ["T.pop()"]],
    "array": [["import numpy as np\nA = np.ones(3)", firing("A[0]")], ["A *= 2"], ["A.fill(1)"]],
    "a library's object": [["from types import SimpleNamespace\nS = SimpleNamespace(k=1)", firing("S.k")], ["S.k = 2"]],
    "global": [["def choose(k):\n    global K\n    K = k\nK = 5\nchoose(1)", firing("K")], ["choose(2)"]],
    "from outside": [[("k.txt", "1"), "K = int(open('k.txt').read())", firing("K")], ["K = 1 + bool(get_ipython())"]],
    "in a block": [[WRONG, "if True:\n    " + RIGHT.replace("\n", "\n    ")], [f"exec({WRONG!r})"]],
    "failed half-way": [[WRONG, f"\n\n{RIGHT}\n1 / 0\n{WRONG}"], [f"{WRONG}\nundefined\n{RIGHT}"]],
    "failed in a line": [["K = 1", firing("K"), "K = 2 + undefined"], ["K = 2; 1 / 0; K = 1"]],
    "syntax error": [[RIGHT, WRONG + " +"], [WRONG + "\nreturn\n" + RIGHT], [RIGHT]],
    "deleted": [["K = 1", firing("K")], ["del K"], ["K = 1"], ["%xdel activate"], [RIGHT], ["activate = 0"]],
    "hidden built-in": [[RIGHT, "int = str", "del int"], ["int = str"]],
    "time": [[WRONG, "%%time\n" + RIGHT], ["%%capture\n" + WRONG], [MAKE, "%time activate = make(1)"]],
    "not run here": [[RIGHT, "%%timeit -n1 -r1\n" + WRONG, "%%writefile other.py\n" + WRONG], [WRONG, "%%capture\n1 / 0\n" + RIGHT]],
    "magic in a function": [["pwd", RIGHT.replace(":", ":\n    %pwd")], ["%pwd\n" + WRONG]],
    "run": [[("mine.py", RIGHT), "%run mine.py", ("mine.py", WRONG)], ["%run mine"], [("my work.py", RIGHT), '%run "my work.py"']],
    "run apart": [[("mine.py", "K = 1\n" + firing("K")), "%run mine.py", "K = 2"], ["%run -i mine.py", "K = 2"]],
    "import": [[("helper.py", "K = 1"), "import helper", firing("helper.K"), ("helper.py", "K = 2")], [RELOAD], ["helper.K = 1"]],
    "import all": [[("helper.py", RIGHT), WRONG, "from helper import *"], [WRONG], [WRONG + "\nfrom helper import *"]],
    "package": [[("lib/parts.py", RIGHT), "from lib.parts import activate"], [WRONG]],
    "the hand-out's script": [[("perceptron.py", RIGHT), "from perceptron import *"], [WRONG]],
    "late import": [[("late.py", "K = 1"), firing("__import__('late').K")], [WRONG]],
}  # fmt: skip


@pytest.mark.parametrize("story", STORIES)
def test_the_verdict_is_that_of_the_function_in_the_kernel(kernel, story):
    for number, cells in enumerate(STORIES[story]):
        kernel.run(*cells)
        assert kernel.verdict() == (number % 2 == 0), cells


@pytest.mark.system
@pytest.mark.parametrize("seed", range(int(os.environ.get("NEUROGRADE_TEST_SEEDS", "3"))))
def test_cells_run_in_any_order(kernel, seed):
    cells = [RIGHT, WRONG, MAKE, SCALED, UNIT, "K = 1", "K = 2", "K = 3 - K", "del K", "1 / 0"]
    cells += [*map(firing, ("K", "unit.one", "Unit.one", "make(K)(1, 0)")), "activate = make(K)"]
    cells += ["activate = scaled(activate)", "unit = Unit()", "activate = unit.fire", "del make"]
    cells += ["unit.one = K", "Unit.one = K", "K = activate(1, 0)", "print(activate(1, 0))"]
    choose = random.Random(seed)
    kernel.run("K = 1", MAKE, SCALED, UNIT, "unit = Unit()", RIGHT)
    for _ in range(25):
        kernel.run("\n".join(choose.choices(cells, k=choose.randint(1, 3))))
        kernel.verdict()


def test_a_check_sees_what_is_above_it_in_its_own_cell(kernel):
    shown = kernel.run(f"\n{RIGHT}\nneurograde.check(activate)\n{WRONG}\nneurograde.check(3)")
    assert re.findall(r"(.) activate \d", shown) == ["✓", "✗"]
    assert "✓ activate" in kernel.run(MAKE, "activate = make(1)", "neurograde.check(activate)")


def test_a_slip_is_placed_in_its_cell_or_its_file(kernel):
    number = kernel.run(f"print(len(In) - 1)\n\n{WRONG}")
    assert (
        f"slip is in perceptron.ipynb, code cell {number}, line 4: return int(net >"
        in kernel.run("neurograde.check(3)")
    )
    for magic in ("%run", "%run -i"):
        shown = kernel.run(("mine.py", WRONG), f"{magic} mine.py", "neurograde.check(3)")
        assert "slip is in mine.py, line 2:" in shown


def test_a_misspelt_step_is_found(kernel):
    shown = kernel.run(RIGHT.replace("activate", "activte"), "neurograde.check(3)")
    assert "there is `activte`" in shown


def test_a_function_of_unknown_origin_is_not_taken_for_an_earlier_one(kernel):
    shown = kernel.run(RIGHT, ("mine.py", WRONG), "run mine.py", "neurograde.check(3)")
    assert "cannot tell which code made `activate`" in shown
    assert "✓" not in shown


def test_a_helper_that_the_kernel_has_not_followed_is_named(kernel):
    stale = "helper.py has changed since"
    kernel.run(("helper.py", WRONG), "import helper\nfrom helper import activate")
    assert stale not in kernel.run("neurograde.check(3)")
    assert stale in kernel.run(("helper.py", RIGHT), "neurograde.check(3)")
    assert stale in kernel.run(RELOAD, "neurograde.check(3)")
    assert stale not in kernel.run("from helper import activate", "neurograde.check(3)")
    assert kernel.verdict()
    for text in (firing("K + 1"), firing("K")):
        kernel.run(("mine.py", f"K = 1\n{text}"), "%run -i mine.py")
    assert "has changed" not in kernel.run("neurograde.check(3)")


def test_the_saved_file_gets_only_the_score_that_check_gives_it(kernel):
    shown = kernel.run(REFERENCE, "def broken(:", "neurograde.check()")
    assert "Score: 100 of 100" in shown
    assert "The saved notebook was not checked" in shown
    assert "cannot read" not in shown
    kernel.save((ROOT / "exercises" / "perceptron" / "stub.py").read_text())  # as in Colab
    assert "The saved notebook was not checked" in kernel.run("neurograde.check()")
    kernel.save(START, REFERENCE)
    assert "perceptron.ipynb gets the same score" in kernel.run("neurograde.check()")
    kernel.save(START, REFERENCE.replace("def add_bias", "def _"))
    score = report_of(kernel.folder / "perceptron.ipynb")["score"]
    assert re.search(
        rf"differs from the kernel in: add_bias.* the file gets {score} of",
        kernel.run("neurograde.check()"),
    )
    kernel.run(("perceptron.ipynb", '{"cells": ['))
    assert "perceptron.ipynb is a damaged notebook" in kernel.run("neurograde.check()")


def test_the_editor_says_which_file_is_the_notebook(kernel):
    kernel.save(WRONG)
    kernel.save(RIGHT, name="лаб 1.ipynb")
    kernel.run(RIGHT, f"__vsc_ipynb_file__ = {str(kernel.folder / 'лаб 1.ipynb')!r}")
    assert "лаб 1.ipynb gets the same score" in kernel.run("neurograde.check()")
    (kernel.folder / "лаб 1.ipynb").rename(kernel.folder / "renamed.ipynb")
    assert "was not checked" in kernel.run("neurograde.check()")


def test_a_notebook_may_run_the_script_of_its_own_name(kernel):
    kernel.run(("perceptron.py", REFERENCE), "%run perceptron.py")
    kernel.save(START, '%run "perceptron.py"')
    assert re.search("Score: 100 of 100.* gets the same score", kernel.run("neurograde.check()"))


def test_after_a_restart_the_advice_is_to_run_the_cells(tmp_path):
    with started(tmp_path, JPY_SESSION_NAME=str(tmp_path / "lab.ipynb")) as kernel:
        kernel.save(REFERENCE.replace("def add_bias", "def _"), name="lab.ipynb")
        # These run before there is anything to watch them.
        kernel.run(RIGHT, f"1 / 0\n{WRONG}", "def broken(:", START)
        assert kernel.verdict()
        shown = kernel.run("neurograde.check()")
        assert re.findall(r"(\w+) \S+ not written yet", shown) == ["add_bias"]
        assert re.search(r"train \S+ not run yet", shown)
        for shown in map(kernel.run, ("neurograde.check(1)", "neurograde.hint()")):
            assert "run its cell" in shown

        kernel.run(
            "%load_ext autoreload\n%autoreload 2", ("helper.py", WRONG), "from helper import *"
        )
        assert not kernel.verdict()
        kernel.run(("helper.py", RIGHT))
        assert kernel.verdict()


def test_an_interrupt_is_one_word_and_the_next_check_works(kernel):
    kernel.run("def activate(net, threshold): sum(range(10**12))")
    cell = "import threading\nthreading.Timer(0.3, lambda: print('now', flush=True)).start()\nneurograde.check()"
    assert kernel.run(cell, interrupt_at="now") == "now Stopped."
    kernel.run(RIGHT)
    assert kernel.verdict()


def test_no_colour_depends_on_the_theme(kernel):
    for call in ("check()", "hint(3)"):
        kernel.run(REFERENCE, WRONG, f"neurograde.{call}")
        for code in set(re.findall(r"\x1b\[([\d;]*)m", kernel.styled)) - {"0", "1"}:
            colour = re.fullmatch(r"38;2;255;255;255;48;2;(\d+);(\d+);(\d+)", code)
            linear = [((int(part) / 255 + 0.055) / 1.055) ** 2.4 for part in colour.groups()]
            assert (
                1.05 / (0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05) > 4.5
            )


@pytest.mark.system
def test_the_notebook_checks_itself_and_can_be_handed_in(tmp_path):
    home, folder = tmp_path, hand_out("perceptron", tmp_path / "perceptron")
    install(folder, student_environment(home / "venv"))
    path = folder / "perceptron.ipynb"
    assert not re.search("neurograde (check|hint)", path.read_text(encoding="utf-8"))
    write_in(path, net_input='raise ValueError("<b>\\x1b[2J")')
    notebook = nbformat.read(path, as_version=4)
    sources = ["%time 1", solution("perceptron"), "neurograde.check()", "neurograde.hint()"]
    sources += ["neurograde.plot('rates')", "neurograde.check('nothing')", "import sys; sys.prefix"]
    notebook.cells += map(nbformat.v4.new_code_cell, sources)
    client = NotebookClient(notebook, timeout=120, resources={"metadata": {"path": folder}})
    client.km = client.create_kernel_manager()
    client.km.kernel_spec.argv[0] = str(programs_of(home / "venv") / "python")
    client.execute(cleanup_kc=True)

    shown = {cell.source: cell.outputs for cell in notebook.cells if cell.get("outputs")}
    [broken] = shown['neurograde.check("net_input")']
    assert broken.output_type == "stream"
    assert "<b>\\x1b[2J" in broken.text
    assert "Score: 100 of 100" in shown["neurograde.check()"][0].text
    assert "nothing to fix" in shown["neurograde.hint()"][0].text
    assert "image/png" in shown["neurograde.plot('rates')"][0].data
    assert "There is no step nothing" in shown["neurograde.check('nothing')"][0].text
    assert str(home) in shown["import sys; sys.prefix"][0].data["text/plain"]
    nbformat.write(notebook, path)
    assert report_of(folder)["score"] == 100
