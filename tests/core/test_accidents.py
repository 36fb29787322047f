"""An accident costs only its own step, and a demo costs nothing."""

import json
import sys

import pytest

from tests.command import TINY, counterexample_of, not_passed, report_of, solution, step_of

REST = """
def mean(values):
    return total(values) / len(values)

def double(values):
    return [2 * value for value in values]
"""
RIGHT = "def total(values):\n    return sum(values)\n" + REST
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs an address-space limit")


@pytest.fixture
def checked(tmp_path):
    def check(source, assignment=TINY):
        (tmp_path / "work.py").write_text(source, encoding="utf-8")
        return report_of(tmp_path / "work.py", "-a", assignment)

    return check


@pytest.mark.parametrize(
    ("body", "kind", "line"),
    [
        ("return values[99]", "raised", 2),
        ("return total(values)", "recursion", 2),
        ("import sys; sys.exit(0)", "exit", 2),
        ("import os; os._exit(0)", "exit", 2),
        ("exit()", "exit", 2),
        ("return float(input('how many?'))", "input", 2),
        ("raise KeyboardInterrupt", "raised", 2),
        ("x = 1\n    raise NotImplementedError", "unfinished", 3),
        ("return [0.5] * 10**5", "too-big", 1),
        ("import ctypes; ctypes.string_at(0)", "raised" if sys.platform == "win32" else "crash", 2),
        pytest.param("x = []\n    while True: x.append(bytearray(10**7))", "memory", 3, marks=linux),
        pytest.param("while True: print('again' * 99)", "timeout", 2, marks=posix),
        pytest.param("return sum(range(10**14))", "timeout", 2, marks=posix),
        pytest.param("import threading; threading.Event().wait()", "stuck", 2, marks=posix),
        pytest.param(
            "while True:\n        try:\n            while True: pass\n        except BaseException: pass",
            "timeout", 4, marks=posix,
        ),
    ],
)  # fmt: skip
def test_an_accident_is_named_and_placed(checked, body, kind, line):
    report = checked(f"def total(values):\n    {body}\n{REST}")
    example = counterexample_of(step_of(report, "total"))
    assert not_passed(report) == ["total"]
    assert (example["notes"][0]["id"], example["location"]["line"]) == (kind, line)
    assert len(json.dumps(report)) < 200_000


@pytest.mark.parametrize(
    ("broken", "line"),
    [
        ("def total(values)\n    return sum(values)", 1),
        ("def total(values):\n    return sum(values", 2),
        ("def total(values):\n    s = 0\n      s += 1\n    return s", 3),
        ("def total(values):\n    s = sum(values)\nreturn s", 3),
        ("def total(values):\nreturn sum(values)", 1),
        ("def total(values):\n    s = 0\nfor v in values:\n        s += v\n    return s", 5),
        ('def total(values):\n    """Adds.\n    return sum(values)', 2),
        ("def total(values):\n\ts = 0\n        return s", 3),
        ("def total(values):\n    return “sum”", 2),
        ("def other():\n    return 1\n\n def total(values):\n    return sum(values)", 4),
        ("def total(values):\n    return add(values)\ndef add(v):\n    return sum(v))", 4),
        (
            "class A:\n    def fine(self): return 1\n    def add(self, v):\n        return v +\n"
            "def total(values):\n    return A().add(values)",
            4,
        ),
    ],
)
def test_a_syntax_error_costs_one_function(checked, broken, line):
    report = checked(f"{broken}\n" + REST.replace(":\n", ':\n    """Words."""\n'))
    example = counterexample_of(step_of(report, "total"))
    assert not_passed(report) == ["total"]
    assert (example["notes"][0]["id"], example["location"]["line"]) == ("syntax", line)


DEMOS = """
import matplotlib.pyplot as plt, math
from seaborn import *
import numpy as np
import os, sys, time, warnings
n = int(input("How many? "))
plt.plot([1]); plt.show()
data = open("missing.csv").read()
np.seterr(all="raise"); warnings.simplefilter("error"); sys.setrecursionlimit(30)
total = total([1, 2])
mean = [1, 2]
sum = 0
for len in range(3): print(len)
while True: double([1])
def main():
    while True: mean([1])
main()
if __name__ == "__main__": main()
time.sleep(1000)
print("unclosed"
this is not Python
sys.stdout.close()
exit()
os._exit(1)
"""


def test_a_demo_costs_nothing(checked):
    assert checked(RIGHT + DEMOS)["score"] == 100
    assert checked(DEMOS + RIGHT)["score"] == 100


@pytest.mark.parametrize("ending", ["while True: pass", "import ctypes; ctypes.string_at(0)"])
def test_even_a_demo_that_has_to_be_run_costs_nothing(checked, ending):
    source = RIGHT.replace("2 *", "FACTORS[0] *") + f"FACTORS = [2]\nif FACTORS:\n    {ending}"
    assert checked(source)["score"] == 100


@pytest.mark.parametrize(
    "setup",
    [
        "TWO = 2",
        "import fractions as f\nTWO = f.Fraction(4, 2)",
        "from math import *\nTWO = sqrt(4)",
        "try:\n    from scipy import TWO\nexcept ImportError:\n    TWO = 2",
        "TWO = 0\nfor _ in range(2):\n    TWO += 1",
        "TWO = total([1, 1])",
        "table = {}\ntable['two'] = total([2])\nTWO = table['two']",
        "ones = []\nfor _ in 'ab':\n    ones.append(total([1]))\nTWO = len(ones)",
        "ones = []\ndef fill(where): where += [1, 1]\nfill(ones)\nTWO = len(ones)",
        "ones = []\ndef fill(where): where += [total([1])] * 2\nfill(ones)\nTWO = len(ones)",
        "def setup():\n    global TWO\n    TWO = 2\nsetup()",
        "globals().update(TWO=2)",
        "exec('TWO = 2')",
        "class C:\n    two = 1\nC.two = 2\nTWO = C().two",
        "class C:\n    @classmethod\n    def set(c): c.two = 2\nC.set()\nTWO = C.two",
        "known = []\nclass A:\n    def __init_subclass__(c): known.append(c)\n"
        "class B(A): pass\nclass C(A): pass\nTWO = len(known)",
        "known = []\n@known.append\ndef a(): pass\n@known.append\ndef b(): pass\nTWO = len(known)",
        "import pandas as pd\ndef two(x: pd.Series = None) -> pd.Series: return 2\nTWO = two()",
        "import logging\nlog = logging.FileHandler('log.txt')\nTWO = 2 if log else 0",
        "try:\n    import pandas, math\n    import os\nexcept ImportError: pass\nTWO = math.sqrt(4)",
        "(TWO := 2)",
        "match [2]:\n    case [TWO]: pass",
    ],
)
def test_top_level_definitions_still_work(checked, setup):
    assert checked(RIGHT.replace("2 *", "TWO *") + setup)["score"] == 100


def test_a_missing_constant_is_traced_to_its_line(checked):
    report = checked("TWO = int(input())\n" + RIGHT.replace("2 *", "TWO *"))
    example = counterexample_of(step_of(report, "double"))
    assert (example["notes"][0]["id"], example["location"]["line"]) == ("unloaded", 1)


def test_printing_warnings_and_sleep_change_nothing(checked):
    noise = "print(values, file=sys.stderr); np.ones(1) / 0; time.sleep(9); sys.stdout.write('é' * 9999)"
    source = "import sys, time, numpy as np\n" + RIGHT.replace("return [", f"{noise}; return [")
    assert checked(source)["score"] == 100


def test_what_was_printed_for_the_failing_case_is_shown(checked):
    report = checked(f"def total(values):\n    print('got', len(values))\n    return 0.1\n{REST}")
    assert counterexample_of(step_of(report, "total"))["calls"][0]["printed"] == "got 1\n"


def test_an_endless_loop_at_the_root_spares_every_step_above_it(checked):
    source = solution("perceptron") + "\ndef net_input(weights, x):\n    while True: pass"
    assert not_passed(checked(source, "perceptron")) == ["net_input"]


def test_what_a_failed_step_does_to_its_process_stays_there(checked):
    source = "import numpy as np\n" + RIGHT.replace(
        "[2 * value for value in values]", "np.add(values, values)"
    )
    assert not_passed(checked(source.replace("return sum(values)", "np.add = None"))) == ["total"]


def test_a_line_too_deep_to_compile_costs_only_its_function(checked):
    report = checked(RIGHT.replace("sum(values)", "-" * 200_000 + "1"))
    assert not_passed(report) == ["total"]


def test_a_step_that_also_plots_is_graded(checked):
    plot = "figure, (a, b, c) = plt.subplots(3); line, = a.plot(values); plt.ylim()[1] * 2"
    source = "import matplotlib.pyplot as plt\n" + RIGHT.replace("return [", f"{plot}; return [")
    assert checked(source)["score"] == 100


def test_a_skipped_line_is_pointed_out(checked):
    report = checked("!pip install numpy\n" + RIGHT + "print('done'")
    assert (report["score"], [place["text"] for place in report["skipped"]]) == (
        100,
        ["print('done'"],
    )


def test_a_lambda_may_replace_a_stub(checked):
    source = RIGHT.replace("return total(values) / len(values)", "pass")
    assert checked(source + "mean = lambda v: total(v) / len(v)")["score"] == 100


@pytest.mark.parametrize(
    "demo",
    [
        "for TWO in range(9): print(TWO)",
        "LOG.close()",
        " if __name__ == '__main__':\n    main()",
        "if __name__ == '__main__':\n    def double(v): return v\n    print(",
        "print(\nTEXT = '''\n" + "a line\n" * 5000 + "'''",
    ],
    ids=lambda demo: demo[:20],
)
def test_a_demo_that_meddles_with_what_the_steps_use_costs_nothing(checked, demo):
    top = "import io\n  import math\nLOG, TWO = io.StringIO(), math.sqrt(4)\n"
    source = RIGHT.replace("return [2 *", "LOG.write('.'); return [TWO *")
    assert checked(top + source + demo)["score"] == 100
