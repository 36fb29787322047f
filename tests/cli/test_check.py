"""`neurograde check`: its contract, its screen, and its answers to bad input."""

import json
import shutil
import subprocess
import sys

import jsonschema
import pytest

from benchmarks.synthetic import plant
from tests.command import (
    TINY,
    counterexample_of,
    neurograde,
    report_of,
    solution,
    step_of,
)

RIGHT = (TINY / "reference.py").read_text()


@pytest.fixture
def work(tmp_path):
    def write(source=RIGHT, name="work.py"):
        (tmp_path / name).write_text(source, encoding="utf-8")
        return tmp_path / name

    return write


def test_full_marks_exit_0_and_leave_no_files(work, tmp_path):
    scratch = tmp_path / "temporary"
    scratch.mkdir()
    result = neurograde(
        "check", work().name, "-a", TINY, cwd=tmp_path, env={"TMPDIR": str(scratch)}
    )
    assert (result.returncode, result.stderr) == (0, "")
    assert "Score: 100 of 100" in result.stdout
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["temporary", "work.py"]


@pytest.mark.parametrize(
    ("pass_mark", "status"), [((), 1), (("--min-score", 80), 0), (("--min-score", 81), 1)]
)
def test_exit_status_follows_the_pass_mark(work, pass_mark, status):
    path = work(RIGHT.replace("2 * value", "3 * value"))
    assert neurograde("check", path, "-a", TINY, *pass_mark).returncode == status


def test_report_fits_the_published_schema(work, tmp_path):
    path = work(RIGHT.replace("sum(values)", "sum(values[:-1])"))
    neurograde("check", path, "-a", TINY, "--json", tmp_path / "report.json")
    report = json.loads((tmp_path / "report.json").read_text(encoding="utf-8"))
    schema = json.loads(neurograde("schema").stdout)
    jsonschema.validate(report, schema)
    assert step_of(report, "total")["diagnosis"]["id"] == "last-left-out"
    report["steps"][0]["status"] = "fine"
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(report, schema)


def test_one_step_is_checked_alone_and_its_checks_are_named(work):
    result = neurograde("check", work(), "-a", TINY, "--step", "double")
    assert result.returncode == 0
    assert "Doubling twice gives four times the values." in result.stdout
    assert "total" not in result.stdout


@pytest.mark.parametrize(
    "wrong", ["initial_weights__own_generator", "net_input__unlisted__rounded", "train__state_kept"]
)
def test_the_same_file_gives_the_same_report(work, wrong):
    path = work(plant(solution("perceptron"), "perceptron", wrong))
    first, second = (report_of(path) | {"seconds": 0} for _ in range(2))
    assert first["score"] < 100
    assert first == second


@pytest.mark.parametrize(
    ("assignment", "wrong"),
    [("perceptron", "train__one_epoch_short"), ("hebb", "present__last_layer_only")],
)
def test_feedback_fits_a_plain_screen(work, assignment, wrong):
    path = work(plant(solution(assignment), assignment, wrong))
    lines = neurograde("check", path, env={"PYTHONIOENCODING": "ascii"}).stdout.splitlines()
    assert len(lines) <= 24
    assert all(len(line) < 80 and line.isascii() and line.isprintable() for line in lines)
    assert f"Fix first: {wrong.partition('__')[0]}" in "\n".join(lines)


def test_a_counterexample_fails_in_a_fresh_interpreter(work):
    source = plant(solution("hebb"), "hebb", "present__unlisted__rate_shared_by_layers")
    example = counterexample_of(step_of(report_of(work(source)), "present"))
    (call,) = example["calls"]
    pasted = (
        f"{source}\n{example['setup']}\nprint([np.asarray(w).tolist() for w in {call['call']}])"
    )
    again = subprocess.run([sys.executable, "-c", pasted], capture_output=True, text=True)
    assert again.stdout.strip() == call["gave"] != call["due"]


def test_hypothesis_shrinks_an_unknown_failure(work):
    path = work(RIGHT.replace("sum(values)", "sum(values) + (len(values) > 3)"))
    (call,) = counterexample_of(step_of(report_of(path, "-a", TINY), "total"))["calls"]
    assert call["call"] == "total(np.array([0.0, 0.0, 0.0, 0.0]))"


def test_optimised_python_does_not_switch_the_checks_off(work):
    path = work(plant(solution("hebb"), "hebb", "initial_weights__zero_start"))
    assert report_of(path, env={"PYTHONOPTIMIZE": "1"})["score"] < 100


@pytest.mark.parametrize(
    ("content", "arguments", "cause"),
    [
        (None, (), "no file"),
        (b"", (), "no code"),
        (b" \n\n", (), "no code"),
        (bytes(range(256)) * 9, (), "not Python"),
        (b'{"cells": [', (), "damaged notebook"),
        (b"#" * (20 * 2**20 + 1), (), "20 MB"),
        (b"x = 1", (), "which assignment"),
        (b"x = 1", ("-a", "adaline"), "no assignment adaline"),
        (b"x = 1", ("-a", TINY, "--step", "sum"), "no step sum"),
        (b"x = 1", ("--bank", "."), "no bank"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_one_line(tmp_path, content, arguments, cause):
    if content is not None:
        (tmp_path / "work.py").write_bytes(content)
    result = neurograde("check", "work.py", *arguments, cwd=tmp_path)
    assert (result.returncode, result.stdout) == (2, "")
    assert len(result.stderr.splitlines()) == 1
    assert cause in result.stderr


def test_a_fault_of_the_grader_is_not_a_score(work, tmp_path):
    folder = shutil.copytree(TINY, tmp_path / "faulty")
    with (folder / "checks.py").open("a") as checks:
        checks.write('\n@mean.check("lists", points=0)\ndef fragile(mean, case):\n')
        checks.write("    assert 1 / (mean(case) - 12345)\n")
    path = work(RIGHT.replace("total(values) / len(values)", "12345"))
    result = neurograde("check", path, "-a", folder)
    assert (result.returncode, result.stdout) == (3, "")
    assert "fault of the grader" in result.stderr
