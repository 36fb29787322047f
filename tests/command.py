"""Running the real command."""

import json
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TINY = ROOT / "tests" / "fixtures" / "tiny"
NEUROGRADE = Path(sys.executable).with_name("neurograde")


def neurograde(*arguments, cwd=None, env=None, command=(NEUROGRADE,)):
    return subprocess.run(
        [*command, *map(str, arguments)],
        cwd=cwd,
        env=os.environ | {"PYTHONIOENCODING": "utf-8"} | (env or {}),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=280,
    )


def report_of(path, *arguments, **options):
    result = neurograde("check", path, "--json", "-", *arguments, **options)
    assert result.returncode in (0, 1), result.stderr
    return json.loads(result.stdout)


def step_of(report, name):
    return next(step for step in report["steps"] if step["name"] == name)


def counterexample_of(step):
    return next(c["counterexample"] for c in step["checks"] if c["name"] == step["smallest"])


def not_passed(report):
    """The functions that do not pass; `end_to_end` is left aside."""
    steps = (step for step in report["steps"] if step["name"] != "end_to_end")
    return [step["name"] for step in steps if step["status"] != "passed"]


def solution(assignment, style="loops"):
    path = ROOT / "tests" / "submissions" / "correct" / assignment / f"{style}.py"
    return path.read_text(encoding="utf-8")
