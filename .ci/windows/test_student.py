"""A student unpacks a Ukrainian hand-out, and types what its README says."""

import json
import re
import shutil

import pytest

from tests.command import counterexample_of, solution, step_of
from tests.handouts import hand_out

USER = "Студентка А"
RIGHT = solution("perceptron")
SHOW_CONSOLE_MODE = """\
import ctypes, msvcrt, subprocess, sys
subprocess.call(sys.argv[1:])
mode = ctypes.c_ulong()
ctypes.windll.kernel32.GetConsoleMode(ctypes.c_void_p(msvcrt.get_osfhandle(1)), ctypes.byref(mode))
sys.exit(mode.value)
"""
OBEYS_ESCAPE_CODES = 4


def with_step(text):
    return f"{RIGHT}\n\n{text}\n"


WRONG = with_step("def net_input(weights, inputs):\n    return sum(weights) + sum(inputs)")


@pytest.fixture(scope="module")
def lab(user):
    shutil.unpack_archive(hand_out("perceptron", user.home / "lab.zip", "--lang", "uk"), user.home)
    lab = user.home / "perceptron"
    readme = (lab / "README.md").read_text(encoding="utf-8")
    [commands] = re.findall(r"Windows.*\n\n```text\n([^`]*)```", readme)
    for command in commands.splitlines():
        user.run("cmd", "/c", command, cwd=lab)
    return lab


@pytest.fixture
def typed(lab):
    """The README's command for Windows that ends in these words, once `source` has been saved."""

    def command(words, source):
        (lab / "perceptron.py").write_text(source, encoding="utf-8", newline="\r\n")
        readme = (lab / "README.md").read_text(encoding="utf-8")
        [line] = re.findall(rf"^\| `([^`]*{words})` \|", readme, re.MULTILINE)
        return "cmd", "/c", line

    return command


def test_a_right_file(user, lab, typed):
    assert "Бали: 100 з 100" in user.run(*typed("check", RIGHT), cwd=lab)
    assert "12 passed" in user.run(*typed("pytest", RIGHT), cwd=lab)


def test_a_wrong_file(user, lab, typed):
    shown = user.run(*typed("check", WRONG), cwd=lab, status=1)
    assert re.search(r"^x net_input +\d/5", shown, re.MULTILINE)
    assert f"net_input (perceptron.py, рядок {len(WRONG.splitlines()) - 1})" in shown
    assert "Підказки до кроку net_input" in user.run(*typed("hint", WRONG), cwd=lab)
    assert "(perceptron.py, рядок" in user.run(*typed("pytest", WRONG), cwd=lab, status=1)


def test_plots(user, lab, typed):
    user.run(*typed("plot", RIGHT), cwd=lab)
    assert {picture.read_bytes()[:4] for picture in lab.glob("plots/*")} == {b"\x89PNG"}


def test_an_endless_loop_is_named_and_placed(user, lab, typed):
    source = with_step("def activate(net, threshold):\n    while True:\n        net += 1")
    *shell, check = typed("check", source)
    report = json.loads(user.run(*shell, f"{check} --step activate --json -", cwd=lab, status=1))
    example = counterexample_of(step_of(report, "activate"))
    assert example["notes"][0]["id"] == "timeout"
    assert example["location"]["line"] == len(source.splitlines()) - 1


def test_read_only_files_cost_nothing(user, lab, typed):
    source = with_step("""\
import os
def activate(net, threshold, right=activate):
    if not os.path.exists("logs"):
        os.mkdir("logs")
        for name in ("log.txt", "logs/log.txt"):
            open(name, "w").close()
            os.chmod(name, 0o444)
    return right(net, threshold)""")
    assert "Бали: 100 з 100" in user.run(*typed("check", source), cwd=lab)


def test_the_console_is_made_to_obey_escape_codes(user, lab):
    def mode_after(*command):
        with user.console("python.exe", "-c", SHOW_CONSOLE_MODE, *command, cwd=lab) as console:
            return console.status() & OBEYS_ESCAPE_CODES

    assert not mode_after("python", "-V")
    assert mode_after(r".venv\Scripts\neurograde.exe", "--version")


def test_watching_until_ctrl_c(user, lab, typed):
    program, *words = typed("check --watch", "def initial_weights(): pass")[-1].split()
    with user.console(f"{program}.exe", *words, cwd=lab) as console:
        console.wait_until(lambda: "0/11" in console.text)
        (lab / "perceptron.py").write_text(RIGHT, encoding="utf-8")
        console.wait_until(lambda: "11/11" in console.text)
        console.press_ctrl_c()
        assert console.status() == 130
        assert "Traceback" not in console.text


def test_a_quoted_folder_that_ends_in_a_backslash(user, lab):
    # The command line that Windows PowerShell makes of: check '.\Лаба 1\' -v
    line = r'.venv\Scripts\neurograde.exe check ".\Лаба 1\" -v'
    call = f"import subprocess, sys; sys.exit(subprocess.call({line!r}))"
    assert r'Leave it out: ".\Лаба 1"' in user.run("python.exe", "-c", call, cwd=lab, status=2)
