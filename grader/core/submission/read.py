"""One file's bytes as source, with the helper modules that it imports."""

import re
import sys
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import PurePosixPath

from grader.core.errors import InputError
from grader.core.i18n import _
from grader.core.submission import notebook
from grader.core.submission.source import SourceFile, Submission
from grader.core.text import decode

MAX_FILE_SIZE = 20 * 1024 * 1024
MAIN_MODULE = "submission"
CODE_ENDING = re.compile(r"\.(?:py|pyw|ipynb|txt)$", re.IGNORECASE)
_MAX_IMPORTS = 500  # names looked up as helpers
_HELPER_ENDINGS = (".py", "/__init__.py", ".PY", ".py.txt")
_IMPORT = re.compile(
    r"(?:^|[;:])[ \t]*+(?:from +([\w.]+) +)?import +(\([^)]{0,999}|[^#;\n]*)", re.M
)
_IMPORTS_BY_NAME = re.compile(r"(?:import_module|__import__)\( *[\"']([\w -]{1,200})[\"']")
_ADDS_PATH = re.compile(r"sys\.path\.(?:append|insert)\(.{0,200}?[\"'](?:\./)?(\w[\w/-]*)[\"']")
_DOCUMENTS = (b"%PDF", b"PK\3\4", b"{\\rtf")


def may_be_code(name: str) -> bool:
    return bool(CODE_ENDING.search(name)) or not PurePosixPath(name).suffix


def too_large(name: str) -> InputError:
    return InputError(_("{name} is over 20 MB, which is the limit.").format(name=name))


def with_helpers(main: str, files: Mapping[str, bytes]) -> Submission:
    """`main`, and the files beside it that it imports. Only those are read from `files`."""
    stem = PurePosixPath(main).stem  # under which a helper may import the main file back
    importable = stem.isidentifier() and not (stem.startswith("__") or _is_library(stem))
    sources = _read(main, files[main], stem if importable else MAIN_MODULE)
    if not sources[0].text.strip():
        raise InputError(_("{name} has no code in it.").format(name=sources[0].name))
    folder, seen = PurePosixPath(main).parent, {source.module for source in sources}
    folders = [folder, *(folder / name for name in _ADDS_PATH.findall(sources[0].text)[:5])]
    for source in sources:  # grows as helpers are found
        for module in _imported(source):
            if module in seen or len(seen) > _MAX_IMPORTS:
                continue
            seen.add(module)
            relative = module.replace(".", "/")
            paths = (str(place / (relative + end)) for place in folders for end in _HELPER_ENDINGS)
            if name := next((path for path in paths if path != main and path in files), None):
                data = files[name]
                with suppress(InputError):  # then it is missed only by the steps that need it
                    sources += _read(name, data, module)[:1]
    return Submission(tuple(source for source in sources if not _is_library(source.module)))


def _read(name: str, data: bytes, module: str) -> list[SourceFile]:
    if len(data) > MAX_FILE_SIZE:
        raise too_large(name)
    name = unicodedata.normalize("NFC", name.encode(errors="replace").decode())
    text = decode(data) if data else ""
    if text is None or data.startswith(_DOCUMENTS):
        raise InputError(_("{name} is not Python code or a notebook.").format(name=name))
    text = text.removeprefix("\ufeff")
    if not re.match(r'\s*\{\s*"', text):
        return [SourceFile(name, module, notebook.from_script(notebook.as_typed(text)))]
    try:
        return notebook.from_cells(name, module, notebook.code_cells(text))
    except (ValueError, RecursionError):
        raise InputError(_("{name} is a damaged notebook.").format(name=name)) from None


def _imported(source: SourceFile) -> Iterator[str]:
    yield from (name for name in _IMPORTS_BY_NAME.findall(source.text) if not _is_library(name))
    for origin, names in _IMPORT.findall(re.sub(r"#.*|\\\n", " ", source.text)):
        if origin.startswith("."):
            origin = source.module.split(".")[0] + origin.rstrip(".")
        for name in re.findall(r"(?:^|[,(])\s*+(\w[\w.]{0,200}|\*)", names) or ["*"]:
            parts = (f"{origin[:200]}.{name}" if origin else name).removesuffix(".*").split(".")
            if all(parts) and not _is_library(parts[0]):
                yield from (".".join(parts[:count]) for count in range(1, len(parts) + 1))


def _is_library(module: str) -> bool:
    """A student's own `random.py` or `numpy.py` never takes the place of the real one."""
    return module == "numpy" or module in sys.stdlib_module_names
