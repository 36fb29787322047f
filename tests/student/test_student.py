"""A student's day, in an environment that has only what the hand-outs installed."""

import os
import re
import shutil
import signal
import subprocess
import sys
import threading

import pytest

from tests.command import TINY, neurograde, report_of, solution, step_of
from tests.handouts import (
    hand_out,
    install,
    programs_of,
    student_environment,
    write_in,
    written,
)

TIE_STAYS_SILENT = "return int(net > threshold)"


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("student")
    programs = student_environment(home / ".venv")
    for name, assignment in (("perceptron", "perceptron"), ("tiny", TINY)):
        install(hand_out(assignment, home / name), programs)
    return home


@pytest.fixture
def folder(home, tmp_path):
    return shutil.copytree(home / "perceptron", tmp_path / "perceptron")


@pytest.fixture
def run(home, folder):
    def run(*arguments, program="neurograde", cwd=folder):
        return neurograde(*arguments, command=[programs_of(home / ".venv") / program], cwd=cwd)

    return run


@pytest.fixture
def run_pytest(run):
    """As the `pytest` script does it, with no current folder on the path."""
    return lambda: run("-P", "-m", "pytest", program="python")


def solve(folder, then=""):
    (folder / "perceptron.py").write_text(f"{solution('perceptron')}\n{then}\n", encoding="utf-8")


def test_the_instructors_side_is_not_there(run):
    for module in ("reference", "exercises", "grader.strategies"):
        assert "ModuleNotFoundError" in run("-c", f"import {module}", program="python").stderr
    assert "handout" not in run("--help").stdout


def test_a_fresh_handout_names_the_first_step_and_the_practice_cases(run, home):
    result = run("check")
    assert result.returncode == 1
    assert "Next step: initial_weights (perceptron.py" in result.stdout
    assert "The official cases differ." in result.stdout
    assert "Next step: total" in run("check", cwd=home / "tiny").stdout


@pytest.mark.parametrize(
    "change",
    [
        "",
        f"def activate(net, threshold): {TIE_STAYS_SILENT}",
        "def add_bias(inputs): return [[1.0, *row] for row in inputs]",
    ],
)
def test_verdicts_and_diagnoses_are_those_of_the_full_kit(home, folder, change):
    solve(folder, change)
    full = report_of(folder)
    own = report_of(folder, command=[programs_of(home / ".venv") / "neurograde"])
    assert own["bank"] == full["bank"]
    assert any(step["diagnosis"] for step in own["steps"]) == bool(change)
    for step, same in zip(own["steps"], full["steps"], strict=True):
        if step["status"] == "waiting":
            assert same["blocked_by"]
        else:
            assert step == same


def test_hints_come_one_at_a_time_after_the_diagnosis(run, folder):
    write_in(folder / "perceptron.py", activate=TIE_STAYS_SILENT)
    before = sorted(folder.rglob("*"))
    diagnosis = step_of(report_of(folder), "activate")["diagnosis"]["message"]
    first, second, third, again = (" ".join(run("hint").stdout.split()) for _ in range(4))
    assert first.index(diagnosis) < first.index("1/3")
    assert "2/3" not in first
    assert "2/3" in second
    assert "no more hints" in third
    assert again == third
    assert "2/3" not in run("hint", "--step", "train").stdout
    assert sorted(folder.rglob("*")) == before


def test_pytest_has_one_test_a_step_and_leaves_nothing_behind(run_pytest, folder):
    solve(folder, "def add_bias(inputs): return [[1.0, *row] for row in inputs]")
    for name in ("grader.py", "random.py"):
        (folder / name).write_text("raise SystemExit\n")
    before = sorted(folder.rglob("*"))
    output = run_pytest().stdout
    assert "1 failed, 11 passed" in output
    assert step_of(report_of(folder), "add_bias")["diagnosis"]["message"] in output
    assert sorted(folder.rglob("*")) == before


def test_pytest_says_why_there_is_nothing_to_test(run_pytest, folder):
    (folder / "perceptron.py").write_text("")
    assert "perceptron.py has no code in it." in run_pytest().stdout


def test_pytest_writes_cyrillic_under_a_western_code_page(home, folder):
    (folder / "neurograde.toml").write_text('assignment = "perceptron"\nlanguage = "uk"')
    command = [programs_of(home / ".venv") / "python", "-P", "-m", "pytest"]
    result = neurograde(command=command, cwd=folder, env={"PYTHONIOENCODING": "cp1252"})
    assert "Напишіть функцію `initial_weights`." in result.stdout


def test_the_readmes_commands_work_with_nothing_activated(home):
    readme = (home / "perceptron" / "README.md").read_text(encoding="utf-8")
    windows, others = re.search(r"`(\S+ check)` \| `(\S+ check)`", readme).groups()
    typed = f"{windows if sys.platform == 'win32' else others} perceptron"
    result = subprocess.run(typed, shell=True, cwd=home, capture_output=True)
    assert b"Score: 0 of 100" in result.stdout
    assert "activate" not in readme


def test_plot_draws_what_it_can_and_names_the_step_for_the_rest(run, folder):
    solve(folder, "def add_bias(inputs): return 1 / 0")
    result = run("plot")
    assert result.returncode == 1
    assert "xor: Not drawn. First get these steps to pass: add_bias" in result.stdout
    assert [path.name for path in folder.glob("plots/*")] == ["rates.png"]
    assert (folder / "plots" / "rates.png").read_bytes().startswith(b"\x89PNG")


def test_plot_draws_wrong_code_with_a_warning(run, folder):
    solve(folder, f"def activate(net, threshold): {TIE_STAYS_SILENT}")
    result = run("plot", "rates")
    assert result.returncode == 0
    assert "until these steps pass: activate" in result.stdout


def test_plot_refuses_what_does_not_exist(run, home):
    assert "The plots are: boundary" in run("plot", "nothing").stderr
    assert "has no plots" in run("plot", cwd=home / "tiny").stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals; .ci/wine presses Ctrl-C")
def test_watch_follows_every_kind_of_save(home, folder):
    script, stub = folder / "perceptron.py", (folder / "perceptron.py").read_text()
    with subprocess.Popen(
        [programs_of(home / ".venv") / "neurograde", "check", "--watch"],
        cwd=folder,
        env=os.environ | {"PYTHONIOENCODING": "utf-8"},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as watcher:
        deadline = threading.Timer(120, watcher.kill)
        deadline.start()

        def shows(text):
            return any(text in line for line in watcher.stdout)

        try:
            assert shows("] 0/11")
            script.write_text("")
            assert shows("has no code in it")
            script.write_text(written(stub, activate="return int(net >="))
            assert shows("Python cannot read this code")
            (folder / "saving.tmp").write_text(solution("perceptron"), encoding="utf-8")
            (folder / "saving.tmp").replace(script)
            assert shows("] 11/11")
        finally:
            watcher.send_signal(signal.SIGINT)
            errors = watcher.communicate()[1]
            deadline.cancel()
    assert (watcher.returncode, errors) == (130, "")
