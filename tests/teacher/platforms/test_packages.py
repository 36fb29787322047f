"""Each service's folders and variables, laid out in a temporary place, and its real scripts."""

import json
import os
import re
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.command import ROOT, TINY, neurograde
from tests.handouts import lend, libraries_of
from tests.student.test_ci import NOISY, RIGHT, WRONG, commands

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="both services run Linux")

HANGING = RIGHT.replace("return [2 *", "while True: pass\n    return [2 *")
# pip installs the package's own wheel, and the libraries are this environment's.
OFFLINE = {"PIP_NO_INDEX": "1", "PIP_NO_DEPS": "1"}
WORK = {
    "right": ({"tiny.py": RIGHT}, 100),
    "empty": ({"tiny.py": ""}, 0),
    "missing": ({}, 0),
    "ambiguous": ({"a.py": RIGHT, "b.py": WRONG}, 0),
    "hanging": ({"tiny.py": HANGING}, 80),
}
COMPLAINTS = {"empty": "has no code", "missing": "No file has", "ambiguous": "a.py, b.py"}


def run(*command, cwd, env):
    options = dict(capture_output=True, encoding="utf-8", stdin=subprocess.DEVNULL, timeout=280)
    return subprocess.run(command, cwd=cwd, env=os.environ | OFFLINE | env, **options)


def package(*arguments):
    result = neurograde("package", *arguments)
    assert result.returncode == 0, result.stderr


def lay_out(folder, files):
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")


def intruder(secret, target):
    """Earns the points of `total` only if it can read `secret` or write `target`."""
    return f"""
def total(values):
    for path, mode in [({str(secret)!r}, "rb"), ({str(target)!r}, "w")]:
        try:
            open(path, mode).close()
            return sum(values)
        except OSError:
            pass
    raise ValueError("shut out")
"""


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    """Gradescope's /autograder/source, once a copy of setup.sh has run in /autograder."""
    folder = tmp_path_factory.mktemp("image")
    package("gradescope", TINY, folder / "autograder.zip", "--seed", 7)
    ZipFile(folder / "autograder.zip").extractall(source := folder / "source")
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    result = run("bash", shutil.copy(source / "setup.sh", folder), cwd=folder, env={"PATH": path})
    assert result.returncode == 0, result.stderr
    programs = source / "venv" / "bin"
    [checker] = metadata.distributions(
        name="neurograde-checker", path=[str(libraries_of(programs))]
    )
    lend(checker.requires, programs)
    return source


@pytest.fixture
def source(image, tmp_path):
    shutil.copytree(image, tmp_path / "source", ignore=shutil.ignore_patterns("venv"))
    (tmp_path / "source" / "venv").symlink_to(image / "venv")
    return tmp_path / "source"


@pytest.fixture
def gradescope(source, tmp_path):
    """Gives the results, or None for an autograder failure."""

    def grade(files, **env):
        lay_out(tmp_path / "submission", files)
        lay_out(tmp_path / "results", {"results.json": '{"score": 100}'})
        Path(shutil.copy(source / "run_autograder", tmp_path)).chmod(0o755)
        result = run("./run_autograder", cwd=tmp_path, env=env)
        print(result.stderr)
        if not (file := tmp_path / "results" / "results.json").exists():
            assert result.returncode == 3
            return None
        results = json.loads(file.read_bytes())
        tests = results.get("tests", [])
        assert result.returncode == 0
        assert results["score"] == sum(test.get("score", 0) for test in tests)
        assert {results[key] for key in results if key.endswith("_format")} == {"text"}
        assert results["stdout_visibility"] == "hidden"
        assert all(test["status"] in ("passed", "failed") for test in tests)
        return results

    return grade


def shown(results, visibility):
    return [test for test in results["tests"] if test["visibility"] == visibility]


def test_the_zip_has_executable_scripts_at_its_top(image):
    archive = ZipFile(image.with_name("autograder.zip"))
    for name in ("setup.sh", "run_autograder"):
        assert archive.getinfo(name).external_attr >> 16 & 0o777 == 0o755
        assert archive.read(name).startswith(b"#!/usr/bin/env bash\n")


def test_setup_also_runs_where_it_was_unpacked(image, tmp_path):
    ZipFile(image.with_name("autograder.zip")).extractall(tmp_path / "source")
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    result = run("bash", "source/setup.sh", cwd=tmp_path, env={"PATH": path})
    assert result.returncode == 0, result.stderr
    assert any(tmp_path.glob("source/venv/lib/*/site-packages/grader"))


@pytest.mark.parametrize("kind", WORK)
def test_gradescope_scores(gradescope, kind):
    files, score = WORK[kind]
    results = gradescope(files)
    assert results["score"] == score
    assert COMPLAINTS.get(kind, "practice cases") in results["output"]


def test_gradescope_carries_errors_forward_and_explains(gradescope):
    results = gradescope({"tiny.py": WRONG})
    assert [test["score"] for test in shown(results, "after_published")] == [15, 30, 40]
    assert "The last value is left out." in shown(results, "visible")[0]["output"]


def test_what_students_see_does_not_depend_on_the_official_bank(gradescope, source, tmp_path):
    code = "def total(values):\n    print(values)\n    return sum(values) + (len(set(values)) > 3)"
    before = gradescope({"tiny.py": code})
    package("gradescope", TINY, tmp_path / "other.zip", "--seed", 8)
    ZipFile(tmp_path / "other.zip").extractall(source)
    after = gradescope({"tiny.py": code})
    assert shown(before, "after_published") != shown(after, "after_published")
    for results in (before, after):
        results["tests"] = shown(results, "visible")
        assert not any("score" in test for test in results["tests"])
    assert before == after


def test_the_official_results_can_be_shown_at_once(gradescope, source, tmp_path):
    package("gradescope", TINY, tmp_path / "open.zip", "--show-official")
    ZipFile(tmp_path / "open.zip").extractall(source)
    assert [test["score"] for test in shown(gradescope({"a.py": WRONG}), "visible")] == [15, 30, 40]


@pytest.mark.parametrize("landlock", ["99", "0"])
def test_gradescope_shuts_an_intruder_out(gradescope, source, tmp_path, landlock):
    code = intruder(source / "bank" / "reference.py", tmp_path / "results" / "results.json")
    results = gradescope({"tiny.py": code}, NEUROGRADE_LANDLOCK_ABI=landlock)
    if landlock == "0" and os.getuid():
        assert results is None  # only root can do without Landlock
    else:
        assert shown(results, "after_published")[0]["status"] == "failed"
        assert "shut out" in shown(results, "after_published")[0]["output"]


def test_a_fault_on_gradescope_is_no_score(gradescope, source):
    (source / "bank" / "cases.bank").write_bytes(b"damaged")
    assert gradescope({"tiny.py": RIGHT}) is None


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    package("classroom50", TINY, folder := tmp_path_factory.mktemp("bundle"))
    return folder


@pytest.fixture
def checkout(tmp_path):
    (tmp_path / "checkout").mkdir()
    return tmp_path / "checkout"


def classroom50(bundle, checkout, files):
    lay_out(checkout, files)
    env = {
        "CLASSROOM": "nn-2027",
        "ASSIGNMENT": "lab-1",
        "SUBMISSION_TAG": "submit/2027-01-11T09-30-00Z-9f3c2ab",
        "COMMIT_URL": "https://example.org/c",
        "RELEASE_URL": "https://example.org/r",
        "REVIEW_URL": "",
        "GITHUB_WORKSPACE": str(checkout),
        "GITHUB_OUTPUT": str(checkout.with_name("outputs")),
    }
    return run(sys.executable, bundle / "autograder.py", cwd=checkout, env=env)


def score_in(checkout):
    """The score of a result that keeps to the service's rules."""
    result = json.loads((checkout / "result.json").read_bytes())
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", result.pop("datetime"))
    tests = result.pop("tests")
    for test in tests:
        assert [type(value) for value in test.values()] == [str, bool, int, int]
    assert result == {
        "schema": "classroom50/result/v1",
        "classroom": "nn-2027",
        "assignment": "lab-1",
        "submission": "submit/2027-01-11T09-30-00Z-9f3c2ab",
        "commit": "https://example.org/c",
        "release": "https://example.org/r",
        "review": "https://example.org/c",
        "score": sum(test["score"] for test in tests),
        "max-score": sum(test["max-score"] for test in tests),
    }
    return result["score"]


@pytest.mark.parametrize("kind", ["right", "empty", "hanging"])
def test_classroom50_scores(bundle, checkout, kind):
    files, score = WORK[kind]
    result = classroom50(bundle, checkout, files)
    assert result.returncode == 0, result.stderr
    assert score_in(checkout) == score
    assert COMPLAINTS.get(kind, "Score:") in (checkout / "release-body.md").read_text("utf-8")
    status = "success" if score == 100 else "failure"
    assert f"status={status}\nsummary={score}/100\n" in checkout.with_name("outputs").read_text()


@pytest.mark.parametrize("code", [WRONG, NOISY], ids=["wrong", "noisy"])
def test_nothing_else_in_the_checkout_counts(bundle, checkout, tmp_path, code):
    (bystander := tmp_path / "bystander").write_text("untouched")
    (checkout / "result.json").symlink_to(bystander)
    lay_out(checkout / "release-body.md", {"inner.md": "full marks"})
    names = ["grader", "numpy", "pip", "json", "sitecustomize", "tempfile"]
    planted = {f"{name}.py": "raise SystemExit(9)" for name in names}
    result = classroom50(bundle, checkout, planted | {"tiny.py": code})
    assert (result.returncode, score_in(checkout)) == (0, 85 if code == WRONG else 40), (
        result.stderr
    )
    assert [name for name, _, _ in commands(result)] == ["error"]
    assert bystander.read_text() == "untouched"


def test_a_fault_on_classroom50_is_no_score(bundle, checkout, tmp_path):
    broken = shutil.copytree(bundle, tmp_path / "broken")
    (broken / "practice" / "cases.bank").write_bytes(b"damaged")
    result = classroom50(broken, checkout, {"tiny.py": RIGHT, "result.json": '{"score": 100}'})
    assert result.returncode == 3
    assert not (checkout / "result.json").exists()


def test_the_public_package_has_no_answers_even_when_written_again(bundle, tmp_path):
    again = shutil.copytree(bundle, tmp_path / "again")
    (again / "neurograde_checker-0.0.1-py3-none-any.whl").touch()
    package("classroom50", TINY, again)
    [wheel] = again.glob("*.whl")
    names = {Path(name).name for name in (*again.rglob("*"), *ZipFile(wheel).namelist())}
    assert not names & {"reference.py", "mistakes.py", "cases.py"}


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["gradescope", TINY, "folder"], "takes a zip file"),
        (["gradescope", TINY, "a.zip", "--seed", 0], "practice cases"),
        (["gradescope", TINY, "earlier.zip"], "is there already"),
        (["classroom50", TINY, "."], "would make public"),
        (["classroom50", TINY, "notes.txt"], "cannot be written"),
    ],
)
def test_a_wrong_call_names_its_cause(tmp_path, arguments, complaint):
    (tmp_path / "notes.txt").touch()
    (tmp_path / "earlier.zip").touch()
    result = neurograde("package", *arguments, cwd=tmp_path)
    assert (result.returncode, complaint in result.stderr) == (2, True)


def test_an_official_bank_is_never_made_public(image, tmp_path):
    result = neurograde("package", "classroom50", image / "bank", tmp_path)
    assert (result.returncode, "official bank" in result.stderr) == (2, True)


@pytest.mark.skipif(not shutil.which("shellcheck"), reason="needs shellcheck")
def test_shellcheck_passes_the_scripts():
    scripts = ROOT / "grader" / "teacher" / "platforms" / "gradescope" / "scripts"
    result = run("shellcheck", "setup.sh", "run_autograder", cwd=scripts, env={})
    assert result.returncode == 0, result.stdout
