"""Fetching pinned packages into the user's cache, once.

Deno and pip do the fetching and check the hashes, so the user's own mirrors and proxies apply.
"""

import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import count
from pathlib import Path

import click
from deno import find_deno_bin
from filelock import FileLock

from grader.core.errors import InputError
from grader.core.files import cache_folder, patiently

_WASM_WHEELS = ("--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14")


def npm_packages(pins: Path, title: str) -> Path:
    """A flat `node_modules` with what `deno.json` and `deno.lock` in the folder `pins` name."""
    files = [pins / "deno.json", pins / "deno.lock"]

    def install(folder: Path) -> None:
        for file in files:
            shutil.copyfile(file, folder / file.name)
        layout = ["--node-modules-dir=manual", "--node-modules-linker=hoisted"]
        # A university's proxy may sign with a certificate that only the system knows.
        settings = {"DENO_TLS_CA_STORE": "system,mozilla", **os.environ}
        settings |= {"DENO_DIR": str(folder / "deno"), "DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"}
        _download([find_deno_bin(), "install", "--frozen", "-q", *layout], folder, settings, title)
        shutil.rmtree(folder / "deno")

    return cached("npm", [file.read_bytes() for file in files], install) / "node_modules"


def wheels(requirements: Path, title: str) -> list[Path]:
    """The WebAssembly wheels that a requirements file names."""

    def download(folder: Path) -> None:
        pip = [sys.executable, "-m", "pip", "download", "-q", "--disable-pip-version-check"]
        exactly = ["--no-deps", "--only-binary=:all:", "--require-hashes", *_WASM_WHEELS]
        _download([*pip, *exactly, "-r", str(requirements)], folder, dict(os.environ), title)

    return sorted(cached("wheels", [requirements.read_bytes()], download).glob("*.whl"))


def cached(kind: str, inputs: Sequence[bytes], make: Callable[[Path], None]) -> Path:
    """The folder that `make` fills, or has filled before from the same inputs."""
    digest = hashlib.sha256(b"".join(hashlib.sha256(item).digest() for item in inputs)).hexdigest()
    folder = cache_folder().absolute() / "wasm" / f"{kind}-{digest[:16]}"
    if folder.is_dir():
        return folder
    try:
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not folder.is_dir():  # another process may have made it by now
                partial = folder.with_suffix(".partial")
                shutil.rmtree(partial, ignore_errors=True)
                partial.mkdir()
                make(partial)
                patiently(lambda: partial.rename(folder))
    except OSError as error:
        raise InputError(
            f"the WebAssembly runtime cannot be kept in {folder.parent}: {error.strerror}.\n"
            "Set NEUROGRADE_CACHE to a folder of your own that can be written."
        ) from None
    return folder


def _download(command: list[str], folder: Path, environment: dict[str, str], title: str) -> None:
    try:
        result = run_showing(f"Fetching {title}, once", command, folder, environment)
    except OSError as error:
        raise InputError(f"{command[0]} cannot be started: {error.strerror}.") from None
    if result.returncode:
        said = result.stderr.decode(errors="replace").strip().splitlines()[-6:]
        raise InputError(
            f"{title} could not be fetched. This needs the internet, once.\n"
            "Behind a proxy or a mirror, set HTTPS_PROXY, or NPM_CONFIG_REGISTRY and "
            "PIP_INDEX_URL.\nOr copy this folder from a machine where the command has worked: "
            f"{folder.parent}\n" + "\n".join(f"  {line}" for line in said)
        )


def run_showing(
    label: str, command: list[str], folder: Path, environment: dict[str, str]
) -> "subprocess.CompletedProcess[bytes]":
    """Run a command under a moving bar. Neither Deno nor pip tells a program how far it has got."""
    bar = click.progressbar(count(), label=label, file=sys.stderr)
    with bar as ticks, ThreadPoolExecutor() as pool:
        running = pool.submit(
            subprocess.run,
            command,
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
        for _ in ticks:
            if wait([running], timeout=0.1).done:
                break
        bar.finish()
        bar.render_progress()
    return running.result()
