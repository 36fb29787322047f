"""A synthetic class, with a student for each habit that could make an answer wrong."""

import json

from tests.command import ROOT

LEARNER = (ROOT / "tests/submissions/learners/perceptron.py").read_text(encoding="utf-8")
STUB = (ROOT / "exercises/perceptron/stub.py").read_text(encoding="utf-8")

# Few steps are written, so that the questions cannot pass by the one that is odd.
SHORT = """\
def net_input(weights, x):
    return sum(w * v for w, v in zip(weights, x))


def activate(net, threshold):
    return 1 if net >= threshold else 0


def update_weights(weights, x, target, out, rate):
    return [
        w
        + (rate*(target-out))*v  # правило <b>
        for w, v in zip(weights, x)
    ]
"""


def with_net_input(body, above=""):
    return above + SHORT.replace("    return sum(w * v for w, v in zip(weights, x))\n", body)


def notebook(source):
    cells = [{"cell_type": "markdown", "source": "# Лабораторна"}]
    cells += [{"cell_type": "code", "source": part} for part in source.split("\n\n\n")]
    return json.dumps({"cells": cells, "nbformat": 4})


def changed(source, old, new):
    assert old in source
    return source.replace(old, new)


SELF_TESTS = """

assert net_input([1, 2], [3, 4]) == 11
assert update_weights([1, 2], [3, 4], 0, 1, 2) == [-5, -6]
"""
KEEPS_STATE = """\
    global total
    total += sum(w * v for w, v in zip(weights, x))
    return total
"""
NO_KNOWN_MISTAKE_IS_NEAR = """\
import numpy as np
def net_input(weights, x):
    return np.einsum("j,j->", weights, x)
"""
SWEEP = "for k in range(4):\n    print(net_input([1], [1]))\n"
DOT = "sum(w * v for w, v in zip(weights, x))"

# The first file of each is the main one.
WORKS = {
    "learner": {"perceptron.py": LEARNER},
    "einsum": {"perceptron.py": NO_KNOWN_MISTAKE_IS_NEAR},
    "windows": {"perceptron.py": SHORT.replace("\n", "\r\n").encode("cp1251")},
    "notebook": {"lab.ipynb": notebook(SHORT)},
    "helper": {
        "perceptron.py": with_net_input("    return tools.dot(weights, x)\n", "import tools\n"),
        "tools.py": f"def dot(weights, x):\n    return {DOT}\n",
    },
    "slip": {"perceptron.py": changed(SHORT, "net >= threshold", "net > threshold")},
    "state": {"perceptron.py": with_net_input(KEEPS_STATE, "total = 0\n")},
    "chance": {
        "perceptron.py": with_net_input(
            f"    return {DOT} + random.randint(0, 1)\n", "import random\n"
        )
    },
    "left-over": {"perceptron.py": with_net_input(f"    return k * {DOT}\n", "k = 2\n") + SWEEP},
    "hidden": {"perceptron.py": SHORT + "\n\nsum = net_input([1], [2])\n"},
    "bad-demo": {"perceptron.py": SHORT + "print(totl)\n"},
    "self-tests": {"perceptron.py": SHORT + SELF_TESTS},
    "bad-print": {"perceptron.py": with_net_input(f"    print('x' + 1)\n    return {DOT}\n")},
    "crashes": {"perceptron.py": with_net_input("    return weights[len(x)] * x[0]\n")},
    "hangs": {"perceptron.py": with_net_input("    while True:\n        x = x\n")},
    "no-return": {"perceptron.py": with_net_input(f"    {DOT}\n")},
    "all-wrong": {"perceptron.py": "def net_input(weights, x):\n    return 1 + weights @ x\n"},
    "one-step": {"perceptron.py": "def net_input(weights, x):\n    return weights / / x / / 2\n"},
    "stub": {"perceptron.py": STUB},
    "no-code": {"report.pdf": "A report"},
}


def write_class(folder, works):
    for student, files in works.items():
        (folder / student).mkdir(parents=True)
        for name, content in files.items():
            data = content if isinstance(content, bytes) else content.encode()
            (folder / student / name).write_bytes(data)
