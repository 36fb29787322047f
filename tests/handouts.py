"""Hand-outs, and environments that have only what is installed in them, with no network."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from importlib import metadata
from pathlib import Path
from zipfile import Path as ZipPath

from packaging.requirements import Requirement

from tests.command import neurograde


def hand_out(assignment, destination, *options):
    result = neurograde("handout", assignment, destination, *options)
    assert result.returncode == 0, result.stderr
    return destination


def student_environment(folder, libraries=("ipykernel",)):
    """The folder of programs of a new venv. By default it has a kernel, to run notebooks with."""
    venv.create(folder, symlinks=os.name != "nt")
    lend(libraries, programs := programs_of(folder))
    return programs


def programs_of(environment):
    return Path(sysconfig.get_path("scripts", "venv", {"base": str(environment)}))


def libraries_of(programs):
    return Path(sysconfig.get_path("purelib", "venv", {"base": str(programs.parent)}))


def lend(requirements, programs):
    """Copy these libraries from our own environment, with all that they declare and no more."""
    target = libraries_of(programs)
    for requirement in map(Requirement, requirements):
        applies = not requirement.marker or requirement.marker.evaluate({"extra": ""})
        if not applies or any(metadata.distributions(name=requirement.name, path=[str(target)])):
            continue
        library = metadata.distribution(requirement.name)
        for file in library.files:
            if ".." not in file.parts and file.locate().is_file():
                _link_or_copy(file.locate(), target / file)
        lend(library.requires or (), programs)


def _link_or_copy(source, target):
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        target.hardlink_to(source)
    except OSError:  # on another drive
        shutil.copy(source, target)


def pip(programs, *arguments, cwd=None):
    command = [sys.executable, "-m", "pip", "--python", programs.parent, "--quiet", *arguments]
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def install(handout, programs):
    [checker] = handout.glob("checker/neurograde_checker-*.whl")
    [info] = (path for path in ZipPath(checker).iterdir() if path.name.endswith(".dist-info"))
    lend(metadata.PathDistribution(info).requires, programs)
    pip(programs, "install", "--no-index", "--no-compile", "-r", "requirements.txt", cwd=handout)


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
