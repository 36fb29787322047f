"""Hand-outs, and a student's environment that has never seen the kit."""

import json
import re
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

from tests.command import neurograde

_NOT_A_STUDENTS = re.compile(
    r"grader|exercises|reference|neurograde|_?hypothesis|babel|filelock|jinja2|markdown|.*\.pth"
)


def hand_out(assignment, destination, *options):
    result = neurograde("handout", assignment, destination, *options)
    assert result.returncode == 0, result.stderr
    return destination


def student_environment(folder):
    """The `bin` of a bare venv, which borrows third-party packages so as to need no network."""
    venv.create(folder, symlinks=True)
    own = Path(sysconfig.get_path("purelib", "venv", {"base": str(folder)}))
    for package in Path(sysconfig.get_path("purelib")).iterdir():
        if not _NOT_A_STUDENTS.match(package.name) and package.name != "__pycache__":
            (own / package.name).symlink_to(package)
    return folder / "bin"


def install(handout, programs):
    options = ["--quiet", "--no-index", "--no-compile", "--disable-pip-version-check"]
    pip = [sys.executable, "-m", "pip", "--python", programs / "python"]
    subprocess.run([*pip, "install", *options, "-r", "requirements.txt"], cwd=handout, check=True)


def written(text, **bodies):
    """A stub's text with these functions' bodies filled in."""
    for name, body in bodies.items():
        start = text.index(f"def {name}(")
        text = text[:start] + text[start:].replace("raise NotImplementedError", body, 1)
    return text


def write_in(path, **bodies):
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".ipynb":  # whose JSON holds the same lines as strings
        bodies = {name: json.dumps(body)[1:-1] for name, body in bodies.items()}
    path.write_text(written(text, **bodies), encoding="utf-8")
