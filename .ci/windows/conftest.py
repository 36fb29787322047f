"""A Windows user whose name is Cyrillic and has a space, in the Wine that .ci/wine sets up."""

import os
import pty
import subprocess
import tempfile
import termios
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

DRIVE = Path(os.environ["WINEPREFIX"], "drive_c")
PATIENCE = 900  # seconds


def windows_path(path):
    return "C:\\" + str(path.relative_to(DRIVE)).replace("/", "\\")


class User:
    def __init__(self, home):
        self.home, self.temporary = home, home / "Temp"
        self.temporary.mkdir(parents=True, exist_ok=True)
        own = {name: value for name, value in os.environ.items() if name.startswith("WINE")}
        self._environment = own | {
            "PATH": os.environ["PATH"],
            "LC_ALL": "C.UTF-8",
            "WINEPATH": r"C:\python",
            "WINETEMP": windows_path(self.temporary),
            "NEUROGRADE_CACHE": windows_path(home / "Cache"),
            "PIP_CONFIG_FILE": "nul",
            "PIP_NO_INDEX": "1",
            "PIP_FIND_LINKS": r"C:\wheels",
            "PIP_COMPILE": "0",
            "PIP_QUIET": "1",  # pip itself cannot write a Cyrillic path to this pipe
            "PIP_DISABLE_PIP_VERSION_CHECK": "1",
        }

    def run(self, *command, cwd, status=0):
        """What a program writes to a pipe, which must be UTF-8."""
        with self.piped(*command, cwd=cwd) as process:
            output = process.communicate(timeout=PATIENCE)[0]
        assert process.returncode == status, output
        return output

    @contextmanager
    def piped(self, *command, cwd):
        pipes = dict(stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        with self._started(command, cwd, encoding="utf-8", **pipes) as process:
            yield process

    @contextmanager
    def console(self, *command, cwd):
        """A program in a console of its own."""
        ours, theirs = pty.openpty()
        termios.tcsetwinsize(theirs, (50, 200))
        os.set_blocking(ours, False)
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
        with self._started(command, cwd, ["setsid", "--ctty"], **streams) as process:
            yield Console(process, ours)
        os.close(ours)
        os.close(theirs)

    @contextmanager
    def _started(self, command, cwd, wrapper=(), **options):
        words = [windows_path(word) if isinstance(word, Path) else word for word in command]
        with subprocess.Popen(
            [*wrapper, "wine", *words], cwd=cwd, env=self._environment, **options
        ) as wine:
            try:
                yield wine
            finally:
                wine.kill()

    @contextmanager
    def in_excel(self, table):
        """Hold a file as Excel does: others may read it, and may not write, move or delete it."""
        program = (
            "import sys, _winapi as w;"
            "w.CreateFile(sys.argv[1], w.GENERIC_READ | w.GENERIC_WRITE, 1, 0, 3, 0, 0);"
            "print('open', flush=True); sys.stdin.read()"
        )
        with self.piped("python.exe", "-c", program, table, cwd=self.home) as excel:
            assert excel.stdout.readline() == "open\n"
            yield
            excel.communicate()


class Console:
    def __init__(self, process, terminal):
        self._process, self._terminal, self._shown = process, terminal, b""

    @property
    def text(self):
        with suppress(BlockingIOError):
            while True:
                self._shown += os.read(self._terminal, 65536)
        return self._shown.decode(errors="replace")

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while True:
            has_ended, text = self._process.poll() is not None, self.text
            if condition():
                return
            assert not has_ended and time.monotonic() < deadline, text
            time.sleep(0.1)

    def status(self):
        self.wait_until(lambda: self._process.poll() is not None)
        return self._process.returncode

    def press_ctrl_c(self):
        os.write(self._terminal, b"\x03")


@pytest.fixture(scope="module")
def user(request):
    user = User(DRIVE / "users" / request.module.USER)
    probe = "import sys, tempfile; print(sys.stdout.encoding, ascii(tempfile.gettempdir()))"
    found = user.run("python.exe", "-c", probe, cwd=user.home)
    assert found == f"cp1252 {windows_path(user.temporary)!a}\n"
    return user


@pytest.fixture
def folder(user):
    return Path(tempfile.mkdtemp(prefix="Лаба ", dir=user.home))


@pytest.fixture(autouse=True)
def nothing_is_left_behind(user):
    before = set(user.temporary.iterdir())
    yield
    assert set(user.temporary.iterdir()) == before
