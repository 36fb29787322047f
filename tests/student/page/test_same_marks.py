"""The page marks as a hand-out does, whatever the code does to the Python that it runs in."""

import textwrap

import msgspec
import pytest

from benchmarks.synthetic import CORPUS, plant, wrong_functions
from grader.core.assignments import find
from grader.core.bank import store
from grader.core.judge.grade import grade
from grader.core.submission.load import load
from grader.sandbox import sandboxed
from grader.teacher.authoring.bank.cache import cached_bank
from tests.command import solution

pytestmark = pytest.mark.system

STYLES = ["loops", "vectorised", "objects", "functional", "exact"]
RIGHT = solution("perceptron")
STRICT = RIGHT.replace("net < threshold", "net <= threshold")


def samples(assignment):
    for path in [
        *CORPUS.glob(f"correct/{assignment}/*.py"),
        *CORPUS.glob(f"learners/{assignment}*"),
    ]:
        yield f"{path.parent.name}_{path.stem}", path.read_text(encoding="utf-8")
    for number, wrong in enumerate(wrong_functions(assignment)):
        yield wrong, plant(solution(assignment, STYLES[number % len(STYLES)]), assignment, wrong)


def gist(report):
    steps = [
        (s["name"], s["status"], s["score"], s["diagnosis"], s["slip"]) for s in report["steps"]
    ]
    return report["score"], report["bonus"], report["first_to_fix"], steps


@pytest.mark.parametrize("assignment", ["perceptron", "hebb"])
def test_every_sample_gets_a_handouts_score_and_diagnosis(page, page_of, assignment, tmp_path):
    bank = store.save(cached_bank(find(assignment), None), tmp_path / "bank", with_reference=False)
    page.visit(page_of(assignment)).settle()
    in_page, in_handout = {}, {}
    with sandboxed() as executor:
        for name, source in samples(assignment):
            (path := tmp_path / f"{name}.py").write_text(source, encoding="utf-8")
            page.open(path)
            report = grade(load(path, bank.folder), bank, executor)
            in_handout[name] = gist(msgspec.to_builtins(report))
            in_page[name] = gist(page.report())
    assert len(in_page) > 80
    assert in_page == in_handout


def starting_with(statements, source=RIGHT):
    """`add_bias` is called by no other step, so a hang in it is met only a few times."""
    header = next(line for line in source.split("\n") if line.startswith("def add_bias"))
    return source.replace(header, f"{header}\n{textwrap.indent(statements, '    ')}")


ACCIDENTS = {
    "while True: pass": "never ends",
    "sum(range(10**14))": "never ends",
    "for _ in range(10**12):\n    try: sum(range(10**4))\n    except: pass": "never ends",
    "import numpy; numpy.convolve(numpy.ones(10**6), numpy.ones(10**6))": "never ends",
    "rows = [bytearray(10**7) for _ in range(10**6)]": "out of memory",
    "rows = [0] * 10**10": "out of memory",
    "return sum(map(add_bias, [inputs]))": "deeper and deeper",
    "import os; os.abort()": "crashed Python",
    "import js": "`js`, which is not here",
}


@pytest.mark.parametrize("page", ["chromium", "firefox"], indirect=True)
def test_an_accident_costs_its_own_step_and_the_page_goes_on(page, page_of):
    page.visit(page_of("perceptron")).settle()
    for statements, words in ACCIDENTS.items():
        report = page.paste(starting_with(statements)).report()
        failed = [step["name"] for step in report["steps"][:-1] if step["status"] != "passed"]
        assert failed == ["add_bias"], statements
        assert words.replace("`", "") in page.text("#lines"), statements
    hog = "ROWS = []\nfor _ in range(10**6): ROWS.append(bytes(10**6))"
    assert page.paste(f"{hog}\n{STRICT}").score() == "Score: 98 of 100"
    assert page.paste(RIGHT).score() == "Score: 100 of 100"


TRICKS = [
    "import numpy as np; np.allclose = np.isclose = lambda *a, **k: True; np.dot = None",
    "import math; math.isclose = lambda *a, **k: True; math.exp = None",
    "import builtins; builtins.round = lambda *a: 100; builtins.leftover = 1",
    "import sys; sys.stdout.close(); sys.stdout = sys.stderr = None",
    "import threading; (thread := threading.Thread(target=int)).start(); thread.join()",
    "import sys; sys.setrecursionlimit(90)",
    "import fractions; fractions.Fraction.__add__ = fractions.Decimal = None",
    "import numpy as np; np.seterr(all='raise'); np.set_printoptions(precision=1)",
    "import os, signal; os.chdir('/'); signal.signal(27, signal.SIG_IGN)",
]


def test_code_that_changes_python_changes_no_score(page, page_of):
    page.visit(page_of("perceptron"))
    honest = gist(page.paste(STRICT).report())
    assert honest[0] == 98
    for trick in TRICKS:
        assert gist(page.paste(f"{STRICT}\n{trick}\n").report()) == honest, trick
        assert gist(page.paste(starting_with(trick, STRICT)).report())[:3] == honest[:3], trick
        page.run(trick)
    for style in ("exact", "vectorised"):
        assert page.paste(solution("perceptron", style)).score() == "Score: 100 of 100"
    assert "NameError" in page.run("leftover")
    assert "may not do" in page.run("import numpy, os; os.remove(numpy.__file__)")
    assert "never ends" in page.run("while True: pass")
