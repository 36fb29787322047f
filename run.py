"""Sets up a virtual environment in .venv, then runs something in it. Needs only Python 3.11+.

python run.py demo      any neurograde command
python run.py test      the tests; further words go to pytest
"""

import compileall
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")


def set_up(extras: str) -> None:
    """Install the kit, unless that was done since pyproject.toml last changed."""
    wanted = (ROOT / "pyproject.toml").read_bytes()
    stamp = ENVIRONMENT / f"installed{extras}"
    if stamp.is_file() and stamp.read_bytes() == wanted and any(PROGRAMS.glob("neurograde*")):
        return
    print("Setting up .venv ...", file=sys.stderr)
    if not (ENVIRONMENT / "pyvenv.cfg").exists() or not any(PROGRAMS.glob("pip*")):
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    install = [str(PROGRAMS / "python"), "-m", "pip", "install", "--quiet", "-e", f".{extras}"]
    if subprocess.call(install, cwd=ROOT, stdout=sys.stderr):
        sys.exit("The installation failed; pip's message is above.")
    # Windows's Python 3.11 reads this file in a code page, and so loses a Cyrillic absolute path.
    for pointer in ENVIRONMENT.glob("Lib/site-packages/*neurograde.pth"):
        pointer.write_bytes(os.path.relpath(ROOT, pointer.parent).encode())
    # As pip does for an ordinary install. Some systems stop Python from saving bytecode itself.
    compileall.compile_dir(ROOT / "grader", quiet=1)
    stamp.write_bytes(wanted)


def call(program: str, words: list[str], cwd: "Path | None" = None) -> int:
    # Ctrl-C reaches the program too, and `subprocess` would kill it before it has tidied up.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call([PROGRAMS / program, *words], cwd=cwd)


def main(words: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036  Or .venv would be made of it, and stay useless.
        sys.exit(f"This needs Python 3.11 or newer, and {sys.executable} is older.")
    if words[:1] == ["test"]:
        set_up("[dev]")
        pytest = ["-m", "pytest", "-n", "auto", "--dist", "worksteal", *words[1:]]
        return call("python", pytest, ROOT)
    set_up("")
    return call("neurograde", words)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
