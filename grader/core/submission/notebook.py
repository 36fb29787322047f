"""Python out of notebooks and their exports. Magics and shell lines are never run."""

import json
import re
from collections.abc import Iterable
from itertools import accumulate

import msgspec

from grader.core.submission.source import SourceFile

_IPYTHON_SYNTAX = re.compile(r"^[ \t]*(?:[%!?]|>>> |\w+ *= *[%!])", re.MULTILINE)
_RUNS_ITS_BODY = re.compile(r"\A(?:\s|#.*\n)*%%(time|timeit|capture|prun|writefile|file)\b(.*)")
_INDENTED_CELL = re.compile(r"(?:[ \t]*+(?:#.*)?\n)*+([ \t]++)")
_RUNS_A_FILE = re.compile(r"(?m)^%run +(?:-i +)?(?:\./)?(\w+)(?:\.py)?[ \t]*$")
_RUNS_ITS_LINE = re.compile(r"^([ \t]*(?:[\w, ]+= *)?)%time +", re.MULTILINE)
_COLAB_CELL = re.compile(r"^# Commented out IPython magic.*\n((?:#.*\n?)*)", re.MULTILINE)
_COLAB_OPERATOR = re.compile(r"^# ([ \t]+%[ (])", re.MULTILINE)
_LONGEST_CELL = 200_000  # characters; IPython's transformer slows down faster than a cell grows


class _Cell(msgspec.Struct):
    cell_type: str = ""
    source: str | list[str] = ""
    input: str | list[str] = ""  # format 3


class _Notebook(msgspec.Struct):
    cells: list[_Cell] = []
    worksheets: list["_Notebook"] = []  # format 3


def code_cells(text: str) -> list[str]:
    """Raises ValueError if `text` is not a notebook."""
    # The standard parser, since outputs in real notebooks hold NaN and halves of surrogate pairs.
    notebook = msgspec.convert(json.loads(text), _Notebook)
    cells = [cell for sheet in (notebook, *notebook.worksheets) for cell in sheet.cells]
    return [_cell_text(cell) for cell in cells if cell.cell_type == "code"]


def _cell_text(cell: _Cell) -> str:
    if isinstance(cell.input, list):
        return "\n".join(line.removesuffix("\n") for line in cell.input)
    return "".join(cell.source or cell.input)


def from_cells(name: str, module: str, cells: Iterable[str]) -> list[SourceFile]:
    """The notebook as one file, then the files that it would write with `%%writefile`."""
    texts, written = [], []
    for cell in cells:
        cell = as_typed(cell.encode(errors="replace").decode())
        texts.append(python_in(cell).rstrip("\n") + "\n")
        magic = _RUNS_ITS_BODY.match(cell)
        if magic and magic[1].endswith("file") and (target := re.search(r"(\w+)\.py\b", magic[2])):
            written.append(SourceFile(name, target[1], texts[-1]))
    starts = accumulate((text.count("\n") for text in texts[:-1]), initial=1)
    return [SourceFile(name, module, "".join(texts), tuple(starts)), *written]


def as_typed(text: str) -> str:
    """Without what editors, web pages and messengers add: other line ends, and unseen spaces."""
    return re.sub("[\0\u200b\ufeff]", "", re.sub("\r\n?", "\n", text)).replace("\xa0", " ")


def from_script(text: str) -> str:
    """A script as it stands, but for what an export from a notebook has left in it."""
    if "# Commented out IPython magic" in text:
        text = _COLAB_OPERATOR.sub(r"\1", _COLAB_CELL.sub(_uncommented, text))
    return _without_magics(text) if re.search(r"^[ \t]+[%!][a-z]", text, re.MULTILINE) else text


def _uncommented(cell: re.Match[str]) -> str:
    body = re.sub(r"(?m)^# ?", "", cell[1])
    return "\n" + python_in(body) if _RUNS_ITS_BODY.match(body) else cell[0]


def python_in(cell: str) -> str:
    if magic := _RUNS_ITS_BODY.match(cell):
        cell = "\n" * magic[0].count("\n") + cell[magic.end() :]
    cell = _RUNS_A_FILE.sub(r"from \1 import *", cell)
    cell = re.sub(r"(?m)^%pylab.*", "from numpy import *; import numpy, numpy as np", cell)
    if indent := _INDENTED_CELL.match(cell):
        cell = re.sub(f"(?m)^{indent[1]}", "", cell)
    return _without_magics(cell) if _IPYTHON_SYNTAX.search(cell) else cell


def _without_magics(text: str) -> str:
    from IPython.core.inputtransformer2 import TransformerManager

    text = _RUNS_ITS_LINE.sub(r"\1", text)
    blank_lines = text[: len(text) - len(text.lstrip())].count("\n")  # which IPython drops
    if len(text) > _LONGEST_CELL:
        return text
    try:
        return "\n" * blank_lines + str(TransformerManager().transform_cell(text))  # type: ignore[no-untyped-call]
    except Exception:  # it gives up on broken code in many ways; syntax errors are reported later
        return text
