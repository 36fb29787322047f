"""The kit as it is installed, away from the checkout. Its dependencies are borrowed from ours."""

import shutil
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

import pytest

from tests.command import ROOT, TINY, counterexample_of, neurograde, report_of, solution
from tests.handouts import hand_out, install, libraries_of, pip, student_environment

pytestmark = pytest.mark.system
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


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "pip", "wheel", *OFFLINE, "-w", folder, repository)
    return next(folder.glob("*.whl"))


@pytest.fixture
def programs(tmp_path):
    """Those of a venv that has what it takes to build and run the kit, but not the kit."""
    libraries = [*metadata.requires("neurograde"), "hatchling", "editables"]
    return student_environment(tmp_path / "venv", libraries)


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
    if sys.platform == "win32":  # which cannot keep a process from files, and must say so
        assert not report["confinement"]["files"]
    else:
        notes = counterexample_of(report["steps"][0])["notes"]
        assert [note["id"] for note in notes][:1] == ["forbidden"], report["confinement"]


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_kit(repository, wheel, programs, tmp_path, source):
    pip(programs, "install", *OFFLINE, wheel if source == "wheel" else f"git+{repository.as_uri()}")
    command, packages = [programs / "neurograde"], libraries_of(programs)
    assert_grades_and_hides_its_reference(command, packages, tmp_path / "work")


@pytest.mark.parametrize("editable", [False, True])
def test_the_kit_and_a_handout_share_a_venv(repository, wheel, programs, tmp_path, editable):
    kit, script = ["-e", repository] if editable else [wheel], [programs / "neurograde"]
    handout = hand_out(TINY, tmp_path / "tiny")
    shutil.copy(TINY / "reference.py", handout / "tiny.py")

    def handout_works(command=script):
        return report_of(handout, command=command)["score"] == 100

    def kit_works():
        return "Write the students' folder" in neurograde("--help", command=script).stdout

    install(handout, programs)
    pip(programs, "install", *OFFLINE, *kit)
    assert kit_works() and handout_works()
    pip(programs, "uninstall", "-y", "-r", "requirements.txt", cwd=handout)
    assert kit_works()
    pip(programs, "uninstall", "-y", "neurograde-command")  # so that all of it goes in afresh
    install(handout, programs)
    assert kit_works() and handout_works()
    pip(programs, "uninstall", "-y", "neurograde")  # which takes the script with it
    assert handout_works([programs / "python", "-P", "-m", "grader"])


def test_a_handout_needs_only_what_it_declares(tmp_path):
    programs = student_environment(tmp_path / "venv", libraries=())
    install(handout := hand_out("hebb", tmp_path / "hebb"), programs)
    names = {d.name.lower() for d in metadata.distributions(path=[str(libraries_of(programs))])}
    assert len(names) <= 35
    assert not names & {"ipython", "hypothesis"}
    (handout / "hebb.py").write_text(solution("hebb"), encoding="utf-8")
    for words in (
        ["neurograde", "check", "--json", "-"],
        ["neurograde", "hint"],
        ["neurograde", "plot", "growth"],
        ["python", "-P", "-m", "pytest"],
        ["python", "-c", "import grader.assignment, grader.student.watch"],
    ):
        result = neurograde(*words[1:], command=[programs / words[0]], cwd=handout)
        assert result.returncode == 0, result.stdout + result.stderr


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
