"""Watch mode says what a fresh check would, whatever a save has changed."""

import subprocess
import threading

import pytest

from tests.command import NEUROGRADE, TINY

RIGHT = (TINY / "reference.py").read_text(encoding="utf-8")
WITH_HELPER = RIGHT.replace("2 * value", "add([value, value])")


def scores_after(saves, folder):
    script = folder / "tiny.py"
    script.write_text(saves[0])
    command = [NEUROGRADE, "check", script, "-a", TINY, "--watch"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as watcher:
        deadline = threading.Timer(120, watcher.kill)
        deadline.start()
        scores = (int(line.split()[1]) for line in watcher.stdout if line.startswith("Score"))
        seen = [next(scores)]
        for source in saves[1:]:
            (folder / "saving").write_text(source)
            (folder / "saving").replace(script)
            seen.append(next(scores))
        deadline.cancel()
        watcher.terminate()
    return seen


@pytest.mark.parametrize(
    "helper",
    [
        "def inner(v): return sum(v) + 0\ntable = {1: inner}\ndef add(v): return table[1](v)",
        "def add(v): return globals()['inner'](v)\ndef inner(v): return sum(v) + 0",
        "def offset(): return + 0\nOFFSET = offset()\ndef add(v): return sum(v) + OFFSET",
        "class A:\n    def add(self, v): return sum(v) + 0\nadd = A().add",
    ],
)
def test_a_change_in_what_a_passed_step_uses_is_noticed(tmp_path, helper):
    right = WITH_HELPER + helper
    assert scores_after([right, right.replace("+ 0", "+ 1"), right], tmp_path) == [100, 80, 100]
