import json
import re
import shlex
import shutil
import subprocess
import sys
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from grader.student.ci.github import code_block, defused
from grader.student.ci.pipelines import ci_files
from tests.command import ROOT, TINY, neurograde

RIGHT = (TINY / "reference.py").read_text(encoding="utf-8")
WRONG = RIGHT.replace("sum(values)", "sum(values[:-1])")
NASTY = "\n::warning::a\r::warning::b ##[warning]c %0A\n```\n<img src=x> ]]> \x1b[31m\0\ud800\ufffe"
NOISY = RIGHT.replace("return sum(values)", f"print({NASTY!a}); raise ValueError({NASTY!a})")
NASTY_NAME = "tiny,\n::warning::a ##[warning]b `<i>`.py"

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX file names")


def commands(result):
    """What GitHub's runner would obey, as (name, properties, message)."""
    found = []
    for line in re.split("[\r\n]", f"{result.stdout}\n{result.stderr}"):
        assert "##[" not in line
        if match := re.match(r"\s*::(\S+?)(?: (.*?))?::(.*)", line):
            pairs = (pair.split("=", 1) for pair in (match[2] or "").split(",") if pair)
            found.append((match[1], {key: unquote(text) for key, text in pairs}, unquote(match[3])))
    return found


def markup(markdown):
    blocks = MarkdownIt("commonmark").enable("table").parse(markdown)
    return [token.type for block in blocks for token in (block, *(block.children or ()))]


@pytest.fixture
def check(tmp_path):
    """Runs `check` as GitHub Actions would, on a repository that has one file."""

    def run(code, *arguments, name="tiny.py", assignment=TINY):
        (file := tmp_path / name).parent.mkdir(exist_ok=True)
        file.write_text(code, encoding="utf-8")
        env = {
            "GITHUB_ACTIONS": "true",
            "GITHUB_WORKSPACE": str(tmp_path),
            "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md"),
            "GITHUB_OUTPUT": str(tmp_path / "outputs.env"),
        }
        return neurograde("check", "-a", assignment, *arguments, cwd=tmp_path, env=env)

    return run


def test_a_root_cause_is_annotated_once_on_its_line(check, tmp_path):
    result = check("\n\n" + WRONG, "lab", name="lab/tiny.py")
    [(level, properties, message)] = commands(result)
    assert (level, properties["file"], properties["line"]) == ("error", "lab/tiny.py", "4")
    assert "The last value is left out." in message
    assert "The last value is left out." in (tmp_path / "summary.md").read_text("utf-8")
    outputs = (tmp_path / "outputs.env").read_text().split()
    assert outputs == ["score=85", "max_score=100", "bonus=0", "max_bonus=0", "passed=false"]
    assert result.returncode == 1


def test_the_pass_mark_sets_the_status_and_the_output(check, tmp_path):
    assert check(WRONG, "--min-score", 70).returncode == 0
    assert "passed=true" in (tmp_path / "outputs.env").read_text()


def test_a_notebook_is_annotated_by_its_cell(check):
    notebook = json.dumps({"cells": [{"cell_type": "code", "source": WRONG}]})
    [(_, properties, message)] = commands(check(notebook, name="tiny.ipynb"))
    assert "line" not in properties
    assert "code cell 1, line 1" in message


def test_annotations_keep_within_the_limits(check, tmp_path):
    names = [f"step{number}" for number in range(12)]
    (many := tmp_path / ".many").mkdir()
    shutil.copy(TINY / "cases.py", many)
    (many / "reference.py").write_text("".join(f"def {n}(values): return 1\n" for n in names))
    (many / "checks.py").write_text(
        "from grader.assignment import Assignment\nmany = Assignment('many')\n"
        f"for name in {names}:\n"
        "    step = many.step(name, 'values', returns=float, hints=['?'])\n"
        "    step.agrees('lists', 'Is one.', points=1)\n"
        "    step.mistake('long', 'Long. ' * 1000)\n"
    )
    (many / "mistakes.py").write_text(
        "from grader.mistake import mistake\n@mistake('step0', 'long')\ndef two(values): return 2\n"
    )
    result = check("".join(f"def {n}(values): return 2\n" for n in names), assignment=many)
    lengths = [len(message) for _, _, message in commands(result)]
    assert len(lengths) == 10, result.stderr
    assert 3000 < max(lengths) <= 4096


@pytest.mark.parametrize("name", ["tiny.py", pytest.param(NASTY_NAME, marks=posix_only)])
@pytest.mark.parametrize("arguments", [["-v"], ["--json", "-"], ["--junit", "-"]])
def test_a_student_cannot_give_commands_or_write_markup(check, tmp_path, name, arguments):
    result = check(NOISY, *arguments, name=name)
    [(level, properties, _)] = commands(result)
    assert (level, list(properties)) == ("error", ["file", "line", "title"])
    kinds = markup((tmp_path / "summary.md").read_text("utf-8"))
    assert kinds[-1] == "fence"
    assert kinds.count("fence") == 1
    assert not {"html_block", "html_inline"} & set(kinds)
    if "--json" in arguments:
        assert "##[warning]c" in str(json.loads(result.stdout))
    if "--junit" in arguments:
        assert "##[warning]c" in ElementTree.fromstring(result.stdout).findtext(".//failure")


@posix_only
def test_an_error_message_gives_no_commands(check):
    result = check("", name=NASTY_NAME)
    assert "has no code in it" in result.stderr
    assert (result.returncode, commands(result)) == (2, [])


@given(st.lists(st.sampled_from([":", "::", "#", "##[", "[", " ", "\xa0", "\n", "`", "```", "a"])))
def test_no_text_escapes(pieces):
    text = "".join(pieces)
    assert not re.search(r"(?m)^\s*::|##\[", defused(text))
    assert markup(code_block(text)) == ["fence"]


def test_junit_explains_each_step_in_its_body(check, tmp_path):
    check(WRONG, "--junit", "new/folder/report.xml")
    cases = ElementTree.parse(tmp_path / "new/folder/report.xml").findall(".//testcase")
    assert [(case.get("name"), case.get("file"), case[0].tag) for case in cases] == [
        ("total", "tiny.py", "failure"),
        ("mean", "tiny.py", "system-out"),
        ("double", "tiny.py", "system-out"),
    ]
    assert cases[0][0].text.startswith("total: 15/30\ntiny.py, line 1\nThe last value is left out.")


@posix_only
def test_devices_are_written_to(check, tmp_path):
    assert json.loads(check(WRONG, "--json", "/dev/stdout").stdout)["score"] == 85
    assert json.loads(check(WRONG, "--json", "/dev/stderr").stderr)["score"] == 85


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--json", "tiny.py"], "written over tiny.py"),
        (["--json", "."], "cannot be written"),
        (["--junit", "tiny.py/report.xml"], "cannot be written"),
        (["--json", "-", "--junit", "-"], "the same place"),
    ],
)
def test_a_bad_destination_is_a_wrong_call(check, tmp_path, arguments, complaint):
    result = check(RIGHT, *arguments)
    assert (result.returncode, complaint in result.stderr) == (2, True)
    assert (tmp_path / "tiny.py").read_text() == RIGHT


def test_the_pipelines_keep_what_their_commands_write(tmp_path):
    github, gitlab = map(yaml.safe_load, ci_files("tiny").values())
    *_, run, upload = github["jobs"]["check"]["steps"]
    [job] = gitlab.values()
    (tmp_path / "tiny.py").write_text(WRONG)
    for command, kept in [
        (run["run"], [upload["with"]["path"]]),
        (job["script"][-1], [*job["artifacts"]["paths"], job["artifacts"]["reports"]["junit"]]),
    ]:
        assert neurograde(*shlex.split(command)[1:], "-a", TINY, cwd=tmp_path).returncode == 1
        for name in kept:
            (tmp_path / name).unlink()


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_actionlint_passes_every_workflow(tmp_path):
    handed_out = tmp_path / "check.yml"
    handed_out.write_text(ci_files("tiny")[".github/workflows/check.yml"])
    workflows = [handed_out, *ROOT.glob(".github/workflows/*.yml")]
    result = subprocess.run(["actionlint", *workflows], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout
