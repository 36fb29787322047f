"""One file's bytes as source, with the helper modules that it imports."""

import json
import re
import sys
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import PurePosixPath

from grader.core.errors import InputError
from grader.core.i18n import _
from grader.core.submission import notebook
from grader.core.submission.filenames import stem
from grader.core.submission.source import SourceFile, Submission
from grader.core.text import decode

MAX_FILE_SIZE = 20 * 1024 * 1024
MAIN_MODULE = "submission"
_MAX_HELPERS = 500  # names looked up as helpers
_MAX_IMPORTS = 5000  # of one file, repeats included
_HELPER_ENDINGS = (".py", "/__init__.py", ".PY", ".py.txt")
_IMPORT = re.compile(
    r"(?:^|[;:])[ \t]*+(?:from +([\w.]+) +)?import +(\([^)]{0,999}|[^#;\n]*)", re.M
)
_IMPORTS_BY_NAME = re.compile(r"(?:import_module|__import__)\( *[\"']([\w -]{1,200})[\"']")
_ADDS_PATH = re.compile(r"sys\.path\.(?:append|insert)\(.{0,200}?[\"'](?:\./)?(\w[\w/-]*)[\"']")
_DOCUMENTS = (b"%PDF", b"PK\3\4", b"{\\rtf")
_NOTEBOOK_START = re.compile(r'\{\s*+"(?:cells|metadata|nbformat|nbformat_minor|worksheets)"')
_FUNCTION = re.compile(r"^[ \t]*+def ", re.M)  # no line of JSON starts so


def too_large(name: str) -> InputError:
    return InputError(_("{name} is over 20 MB, which is the limit.").format(name=name))


def with_helpers(main: str, files: Mapping[str, bytes]) -> Submission:
    """`main`, and the files beside it that it imports. Only those are read from `files`."""
    return SourceReader(files).with_helpers(main)


class SourceReader:
    """Reads each of one student's files at most once, however many of the others import it."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._files = files
        self._sources: dict[str, list[SourceFile] | InputError] = {}
        self._imports = cache(_imported)

    def read(self, name: str) -> list[SourceFile]:
        """The file as the main module, then any files that a notebook would write."""
        if name not in self._sources:
            try:
                self._sources[name] = _read(name, self._files[name])
            except InputError as error:
                self._sources[name] = error
        if isinstance(sources := self._sources[name], InputError):
            raise sources
        return list(sources)

    def with_helpers(self, main: str) -> Submission:
        sources = self.read(main)
        if not sources[0].text.strip():
            raise InputError(_("{name} has no code in it.").format(name=sources[0].name))
        folder, seen = PurePosixPath(main).parent, {source.module for source in sources}
        folders = [folder, *(folder / name for name in _ADDS_PATH.findall(sources[0].text)[:5])]
        for source in sources:  # grows as helpers are found
            for module in self._imports(source.module, source.text):
                if len(seen) > _MAX_HELPERS:
                    break
                if module not in seen:
                    seen.add(module)
                    sources += self._helper(module, folders, main)
        return Submission(tuple(source for source in sources if not _is_library(source.module)))

    def _helper(self, module: str, folders: list[PurePosixPath], main: str) -> list[SourceFile]:
        relative = module.replace(".", "/")
        paths = (str(folder / (relative + end)) for folder in folders for end in _HELPER_ENDINGS)
        if name := next((path for path in paths if path != main and path in self._files), None):
            with suppress(_NotCodeError):  # then it is missed only by the steps that need it
                return [replace(self.read(name)[0], module=module)]
        return []


class _NotCodeError(InputError):
    """The file could be read, and is neither Python nor a whole notebook."""


def _read(name: str, data: bytes) -> list[SourceFile]:
    if len(data) > MAX_FILE_SIZE:
        raise too_large(name)
    name = unicodedata.normalize("NFC", name.encode(errors="replace").decode())
    module = stem(name)  # under which a helper may import this file back
    if not module.isidentifier() or module.startswith("__") or _is_library(module):
        module = MAIN_MODULE
    text = decode(data) if data else ""
    if text is None or data.startswith(_DOCUMENTS):
        raise _NotCodeError(_("{name} is not Python code or a notebook.").format(name=name))
    text = text.removeprefix("\ufeff")
    try:
        if (cells := notebook_cells(name, text)) is not None:
            return notebook.from_cells(name, module, cells)
    except (ValueError, RecursionError):
        raise _NotCodeError(_("{name} is a damaged notebook.").format(name=name)) from None
    return [SourceFile(name, module, notebook.from_script(notebook.as_typed(text)))]


def notebook_cells(name: str, text: str) -> list[str | notebook.TextCell] | None:
    """None for a script. Students type around a notebook's JSON; code there is one more cell."""
    start = re.match(r'\s*+\{\s*+"', text)
    if not start and (".ipynb" in name.lower() or not _FUNCTION.search(text)):
        start = _NOTEBOOK_START.search(text) if '"cell_type"' in text else None
    if not start:
        return None
    first = text.index("{", start.start())
    end = json.JSONDecoder().raw_decode(text, first)[1]
    around = f"{text[:first]}\n{text[end:]}"
    return notebook.cells_in(text[first:end]) + [around] * bool(_FUNCTION.search(around))


def _imported(module: str, text: str) -> list[str]:
    """The modules, other than libraries, that the code of `module` may import."""
    return list(dict.fromkeys(islice(_import_names(module, text), _MAX_IMPORTS)))


def _import_names(module: str, text: str) -> Iterator[str]:
    yield from (name for name in _IMPORTS_BY_NAME.findall(text) if not _is_library(name))
    for origin, names in _IMPORT.findall(re.sub(r"#.*|\\\n", " ", text)):
        if origin.startswith("."):
            origin = module.split(".")[0] + origin.rstrip(".")
        for name in re.findall(r"(?:^|[,(])\s*+(\w[\w.]{0,200}|\*)", names) or ["*"]:
            parts = (f"{origin[:200]}.{name}" if origin else name).removesuffix(".*").split(".")
            if all(parts) and not _is_library(parts[0]):
                yield from (".".join(parts[:count]) for count in range(1, len(parts) + 1))


def _is_library(module: str) -> bool:
    """A student's own `random.py` or `numpy.py` never takes the place of the real one."""
    return module == "numpy" or module in sys.stdlib_module_names
