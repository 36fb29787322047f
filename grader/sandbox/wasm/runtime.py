"""The parts that boot.mjs starts Python from."""

import io
import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from grader.sandbox.wasm import fetch

BOOT = Path(__file__).with_name("boot.mjs")
PINS = Path(__file__).with_name("pins")
_KIT = Path(__file__).resolve().parents[3]
_PYODIDE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip")
_NEVER_RUN = re.compile(r"/(tests|include|f2py|_examples)/|_tests\.cpython|\.(pyi|pxd|a)$")


def parts() -> dict[str, bytes]:
    """Pyodide's files, and `libraries.zip` with NumPy and msgspec. The first call fetches them."""
    pyodide = _node_modules() / "pyodide"
    libraries = {name: data for name, data in _in_wheels().items() if not _NEVER_RUN.search(name)}
    files = {name: (pyodide / name).read_bytes() for name in _PYODIDE}
    return files | {"libraries.zip": _zipped(libraries)}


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
    files: dict[str, bytes] = {}
    for path in fetch.wheels(PINS / "wheels.txt", "NumPy for WebAssembly (6 MB)"):
        with ZipFile(path) as wheel:
            files |= {i.filename: wheel.read(i) for i in wheel.infolist() if not i.is_dir()}
    return files


def _zipped(files: Mapping[str, bytes]) -> bytes:
    with ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)
    return data.getvalue()
