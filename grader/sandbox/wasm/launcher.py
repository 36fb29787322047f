"""Workers in Pyodide, under a Deno that is allowed nothing.

Starting Python takes seconds, so one process serves worker after worker, and host.mjs puts it back
as it was in between. The pipes outlast a worker, so its bytes travel in frames that only the host
can make. A frame begins with its length. From the grader, an empty one dismisses the worker. From
the host, one of negative length says how the worker ended.
"""

import io
import struct
import subprocess
import threading
from contextlib import suppress
from pathlib import Path
from typing import IO, Literal

import click
import msgspec
from deno import find_deno_bin

from grader.core.errors import GraderError
from grader.core.execution import limits
from grader.core.execution.messages import FailureKind
from grader.sandbox import scratch
from grader.sandbox.launcher import Launcher, Worker
from grader.sandbox.wasm import fetch, runtime

_HEADER = struct.Struct("<i")
_READ_SIZE = 2**16
_SECONDS_TO_STOP = 2  # a worker that is still busy by then is ended with its process
_HERE = Path(__file__).parent
_IN_GUEST = (
    "grader.assignment", "grader.core.errors", "grader.core.execution", "grader.sandbox.channel",
    "grader.sandbox.stopwatch", "grader.sandbox.worker", "grader.sandbox.wasm.bytecode",
    "grader.sandbox.wasm.guest", "grader.sandbox.wasm.threads",
)  # fmt: skip
_PREPARE = "from grader.sandbox.wasm.guest import prepare, work"
_MAKE_THE_PARTS = ("pins/deno.lock", "pins/wheels.txt", "bytecode.py", "integers.py", "runtime.py")
_DENO_RUN = (
    "run", "--quiet", "--no-prompt", "--no-config", "--no-lock", "--no-remote", "--no-npm",
    "--no-code-cache", "--v8-flags=--stack-size=3600",  # kB, of the 4,096 that Deno gives a thread
)  # fmt: skip


class _Ending(msgspec.Struct):
    cause: Literal["crash", "disk", "recursion", "stuck"] = "crash"
    trace: str = ""
    last: bool = True  # the process cannot serve another worker


class WasmLauncher(Launcher):
    slowness = 6.0  # a loop of plain arithmetic; small NumPy calls take 3 times as long
    footprint = 640 * limits.MEGABYTE

    def __init__(self) -> None:
        super().__init__()
        self._errors = self.scratch / "errors"  # here, the watchdog keeps it small
        self._deno: subprocess.Popen[bytes] | None = None

    def start(self) -> Worker:
        if self._deno and self._deno.poll() is not None:
            self._end_deno()
        if not self._deno:
            sources = [(_HERE / name).read_bytes() for name in _MAKE_THE_PARTS]
            folder = fetch.cached("parts", sources, self._make_parts)
            self._start_deno({path.name: path.read_bytes() for path in folder.iterdir()}, "work()")
        assert self._deno
        self._pipe.ending = None
        return Worker(self._deno.pid, self._pipe, self._pipe)

    def kill(self) -> None:
        if self._deno:
            self._deno.kill()
            self._deno.wait()  # or `start` could take it for alive

    def stop(self) -> None:
        patience = threading.Timer(_SECONDS_TO_STOP, self.kill)
        patience.start()
        try:
            with suppress(OSError):
                self._pipe.write(b"")
            while self._pipe.read1(_READ_SIZE):
                pass
        finally:
            patience.cancel()
            patience.join()
        if not self._pipe.ending or self._pipe.ending.last:
            self._end_deno()

    def last_words(self) -> tuple[FailureKind, bytes]:
        ending = self._pipe.ending or _Ending()
        return ending.cause, ending.trace.encode() or self._errors.read_bytes()[-2000:]

    def close(self) -> None:
        self._end_deno()
        super().close()

    def deno(self, script: Path, errors: IO[bytes] | None) -> "subprocess.Popen[bytes]":
        """Deno, allowed nothing but to read the folder of its script."""
        # Deno keeps localStorage and its caches under these. A file can hold no folder.
        nowhere = dict.fromkeys(("DENO_DIR", "TMPDIR", "TEMP", "TMP"), str(self._canary))
        return self._popen(
            [find_deno_bin(), *_DENO_RUN, "--allow-read=.", script.name],
            nowhere | {"DENO_NO_UPDATE_CHECK": "1", "DENO_NO_PACKAGE_JSON": "1", "NO_COLOR": "1"},
            script.parent,
            (subprocess.PIPE, subprocess.PIPE, errors),
        )

    @property
    def _canary(self) -> Path:
        return self.folder / scratch.CANARY

    def _make_parts(self, folder: Path) -> None:
        parts = runtime.parts()
        click.echo("Preparing Python for WebAssembly, once", err=True)
        self._start_deno(parts, "from grader.sandbox.wasm.bytecode import send; send()")
        sent = b"".join(iter(lambda: self._pipe.read1(_READ_SIZE), b""))
        self._end_deno()
        if not sent:
            trace = self.last_words()[1].decode(errors="replace")
            raise GraderError(f"the sandbox did not start:\n{trace}")
        for name, data in runtime.precompiled(parts, msgspec.msgpack.decode(sent)).items():
            (folder / name).write_bytes(data)

    def _start_deno(self, parts: dict[str, bytes], work: str) -> None:
        """Each worker will run the Python statement `work`."""
        parts = parts | {"kit.zip": runtime.pack(*_IN_GUEST)}
        try:
            with self._errors.open("wb") as errors:
                deno = self._deno = self.deno(_HERE / "main.mjs", errors)
        except OSError as error:
            raise GraderError(f"the sandbox did not start:\n{error}") from None
        assert deno.stdin and isinstance(deno.stdout, io.BufferedReader)
        self._pipe = _Pipe(deno.stdout, deno.stdin)
        settings = {
            "parts": list(parts),
            "prepare": _PREPARE,
            "work": work,
            "canary": str(self._canary),
            "slowness": self.slowness,
            "memory": limits.MEMORY,
            "scratchSize": limits.SCRATCH_SIZE,
            "scratchEntries": limits.SCRATCH_ENTRIES,
        }
        with suppress(OSError):  # a dead process shows when its first worker is due
            for frame in (msgspec.json.encode(settings), *parts.values()):
                self._pipe.write(frame)

    def _end_deno(self) -> None:
        self.kill()
        deno, self._deno = self._deno, None
        if deno:
            with suppress(OSError), deno:  # closes its pipes
                pass


class _Pipe:
    """The current worker's share of Deno's standard input and output."""

    def __init__(self, reader: io.BufferedReader, writer: IO[bytes]) -> None:
        self.ending: _Ending | None = None
        self._reader, self._writer = reader, writer
        self._buffer = bytearray()

    def write(self, data: bytes) -> None:
        self._writer.write(_HEADER.pack(len(data)) + data)
        self._writer.flush()

    def flush(self) -> None:
        """Each write is sent at once."""

    def read1(self, size: int) -> bytes:
        """All that has come from the worker; nothing once it has ended."""
        while not (data := self._whole_frames()) and not self.ending:
            if more := self._reader.read1(size):
                self._buffer += more
            else:
                self.ending = _Ending()
        return data

    def _whole_frames(self) -> bytes:
        buffer, start, frames = self._buffer, 0, []
        while not self.ending and (body := start + _HEADER.size) <= len(buffer):
            (size,) = _HEADER.unpack_from(buffer, start)
            if body + abs(size) > len(buffer):
                break
            start = body + abs(size)
            if size < 0:
                self.ending = msgspec.json.decode(buffer[body:start], type=_Ending)
            else:
                frames.append(buffer[body:start])
        del buffer[:start]
        return b"".join(frames)
