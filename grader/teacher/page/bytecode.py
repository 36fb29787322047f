"""Compiling the page's Python beforehand, which would otherwise be half of its start."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from deno import find_deno_bin

from grader.core.errors import GraderError
from grader.sandbox.wasm import fetch, runtime

_SCRIPT = Path(__file__).with_name("compile.mjs")


def compiled(zips: Mapping[str, bytes], parts: Mapping[str, bytes], title: str) -> dict[str, bytes]:
    """`zips`, uncompressed, with each `.py` replaced by bytecode for the Pyodide in `parts`."""

    def make(folder: Path) -> None:
        pyodide = {f"parts/{name}": data for name, data in parts.items() if name != "libraries.zip"}
        (folder / "parts").mkdir()
        for name, data in {**pyodide, **zips}.items():
            (folder / name).write_bytes(data)
        for script in (runtime.BOOT, _SCRIPT):
            shutil.copyfile(script, folder / script.name)
        alone = ["--no-config", "--no-remote", "--no-npm", "--allow-read=.", "--allow-write=."]
        command = [find_deno_bin(), "run", "--no-prompt", *alone, _SCRIPT.name, *zips]
        settings = {"DENO_DIR": str(folder / "deno"), "DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"}
        result = fetch.run_showing(
            f"Compiling {title}, once", command, folder, os.environ | settings
        )
        if result.returncode:
            raise GraderError(result.stderr.decode(errors="replace")[-2000:])
        for name in ("parts", "deno"):
            shutil.rmtree(folder / name, ignore_errors=True)

    folder = fetch.cached("bytecode", [_SCRIPT.read_bytes(), *parts.values(), *zips.values()], make)
    return {name: (folder / name).read_bytes() for name in zips}
