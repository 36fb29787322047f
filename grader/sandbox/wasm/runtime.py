"""The parts that boot.mjs starts Python from."""

import io
import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from grader.sandbox.wasm import fetch, integers

BOOT = Path(__file__).with_name("boot.mjs")
PINS = Path(__file__).with_name("pins")
_KIT = Path(__file__).resolve().parents[3]
_PYODIDE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip")
_ROOTS = {
    "python_stdlib.zip": "/lib/python314.zip/",
    "libraries.zip": "/lib/python3.14/site-packages/",
}
_NEVER_RUN = re.compile(r"/(tests|include|f2py|_examples)/|_tests\.cpython|\.(pyi|pxd|a)$")


def parts() -> dict[str, bytes]:
    """Pyodide's files, and `libraries.zip` with NumPy and msgspec. The first call fetches them."""
    pyodide = _node_modules() / "pyodide"
    libraries = {name: data for name, data in _in_wheels().items() if not _NEVER_RUN.search(name)}
    files = {name: (pyodide / name).read_bytes() for name in _PYODIDE}
    return files | {"libraries.zip": _zipped(integers.widened(libraries))}


def pack(*names: str, extra: Mapping[str, bytes] = {}) -> bytes:
    """The part `kit.zip`: these packages or modules of the kit, and `extra` files by their paths.

    A package brings all its files. The packages around it bring only their `__init__.py`.
    """
    paths: set[Path] = set()
    for name in names:
        path = _KIT.joinpath(*name.split("."))
        paths.update(path.rglob("*") if path.is_dir() else [path.with_suffix(".py")])
        paths.update(up / "__init__.py" for up in path.parents if _KIT in up.parents)
    files = (path for path in sorted(paths) if not path.is_dir() and path.suffix != ".pyc")
    return _zipped({p.relative_to(_KIT).as_posix(): p.read_bytes() for p in files} | dict(extra))


def precompiled(parts: Mapping[str, bytes], bytecode: Mapping[str, bytes]) -> dict[str, bytes]:
    """The parts made quick to start, and larger. `bytecode` is by paths inside Pyodide."""
    quick = dict(parts)
    for part, root in _ROOTS.items():
        files = _unzipped(parts[part])
        for name in [name for name in files if root + name in bytecode]:
            del files[name]
            files[f"{name}c"] = bytecode[root + name]
        quick[part] = _zipped(files, ZIP_STORED)
    return quick


def licences(more: Iterable[Path] = ()) -> dict[str, str]:
    """What must travel with the parts, and with these `more` npm packages' folders, by title."""
    texts = {
        name: data.decode() for name, data in _in_wheels().items() if "-info/licenses/" in name
    }
    for folder in (_node_modules() / "pyodide", *more):
        about = json.loads((folder / "package.json").read_bytes())
        # Pyodide's package has no such file, and only names its licence.
        notice = f"Licence: {about['license']}. Source: {about.get('homepage', about['name'])}"
        own = [path.read_text(encoding="utf-8") for path in sorted(folder.glob("LICEN[CS]E*"))]
        texts[f"{about['name']} {about['version']}"] = "\n".join(own) or notice
    return texts


def _node_modules() -> Path:
    return fetch.npm_packages(PINS, "Pyodide (6 MB)")


def _in_wheels() -> dict[str, bytes]:
    wheels = fetch.wheels(PINS / "wheels.txt", "NumPy for WebAssembly (6 MB)")
    return {name: data for wheel in wheels for name, data in _unzipped(wheel.read_bytes()).items()}


def _unzipped(data: bytes) -> dict[str, bytes]:
    with ZipFile(io.BytesIO(data)) as archive:
        return {
            item.filename: archive.read(item) for item in archive.infolist() if not item.is_dir()
        }


def _zipped(files: Mapping[str, bytes], method: int = ZIP_DEFLATED) -> bytes:
    with ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(ZipInfo(name), content, method)
    return data.getvalue()
