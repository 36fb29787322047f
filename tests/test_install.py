"""The kit as it is installed, away from the checkout. Its dependencies are borrowed from ours."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.command import ROOT, counterexample_of, report_of, solution

PARTS = ("exercises", "grader", "reference", "pyproject.toml", "README.md")
OFFLINE = ("--quiet", "--no-deps", "--no-index", "--no-build-isolation")


def run(*command, cwd=None):
    subprocess.run(list(map(str, command)), cwd=cwd, check=True, capture_output=True)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    folder = tmp_path_factory.mktemp("repository")
    for name in PARTS:
        copy = shutil.copytree if (ROOT / name).is_dir() else shutil.copy
        copy(ROOT / name, folder / name)
    shutil.copy(ROOT / ".gitignore", folder)
    run("git", "init", cwd=folder)
    run("git", "add", ".", cwd=folder)
    run(
        "git",
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.org",
        "commit",
        "-m.",
        cwd=folder,
    )
    return folder


def installed(folder, requirement):
    """The new environment's command, and the folder that the kit went into."""
    venv.create(folder, symlinks=os.name != "nt")
    places = {"base": str(folder), "platbase": str(folder)}
    packages, scripts = (
        Path(sysconfig.get_path(n, "venv", places)) for n in ("purelib", "scripts")
    )
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    run(scripts / "python", "-m", "pip", "install", "--ignore-installed", *OFFLINE, requirement)
    return scripts / "neurograde", packages


def assert_grades_and_hides_its_reference(command, packages, work):
    work.mkdir()
    for name in ("numpy.py", "random.py", "grader.py", "reference.py"):
        (work / name).write_text("raise SystemExit('the wrong module was imported')")
    (work / "hebb.py").write_text(solution("hebb", "vectorised"), encoding="utf-8")
    assert report_of("hebb.py", cwd=work, command=command)["score"] == 100

    answers = packages / "reference" / "hebb.py"
    assert answers.is_file()
    (work / "hebb.py").write_text(f"def sigmoid(s): return open({str(answers)!r}).read()")
    report = report_of("hebb.py", "--step", "sigmoid", cwd=work, command=command)
    if report["confinement"]["files"]:
        assert counterexample_of(report["steps"][0])["notes"][0]["id"] == "forbidden"


def test_a_wheel(repository, tmp_path):
    run(sys.executable, "-m", "pip", "wheel", *OFFLINE, "-w", tmp_path, repository)
    command, packages = installed(tmp_path / "venv", next(tmp_path.glob("*.whl")))
    assert_grades_and_hides_its_reference([command], packages, tmp_path / "work")


def test_a_git_url(repository, tmp_path):
    command, packages = installed(tmp_path / "venv", f"git+{repository.as_uri()}")
    assert_grades_and_hides_its_reference([command], packages, tmp_path / "work")


@pytest.mark.skipif(sys.platform != "linux", reason="lays out a Linux Python")
def test_with_no_venv_where_the_kit_is_inside_the_standard_library(repository, tmp_path):
    library = Path(sysconfig.get_path("stdlib"))
    python = tmp_path / "python" / "bin" / "python3"
    python.parent.mkdir(parents=True)
    shutil.copy(Path(sys.executable).resolve(), python)
    own = tmp_path / "python" / library.relative_to(sys.base_prefix)
    packages = own / "site-packages"
    packages.mkdir(parents=True)
    for path in [*library.iterdir(), *library.parent.glob("libpython*")]:
        if path.name != packages.name:
            (tmp_path / "python" / path.relative_to(sys.base_prefix)).symlink_to(path)
    for name in PARTS[:3]:
        shutil.copytree(repository / name, packages / name)
    paths = [str(packages), sysconfig.get_path("purelib")]
    start = f"import sys; sys.path += {paths}; from grader.cli import main; main()"
    assert_grades_and_hides_its_reference([python, "-SPc", start], packages, tmp_path / "work")
