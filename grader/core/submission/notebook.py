"""Python out of notebooks and their exports. Magics and shell lines are never run.

Every line keeps its number. This runs on untrusted text outside the sandbox, so it must take
linear time: no pattern here may try a long run of characters again from each place in it.
"""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

import msgspec

from grader.core.submission.source import SourceFile

_MAGICS_WITH_A_PYTHON_BODY = {"capture", "file", "prun", "time", "timeit", "writefile"}
_CELL_MAGIC = re.compile(r"[ \t]*+%%(\w++)(.*)")
_LINE_OF_CODE = re.compile(r"^([ \t]*+)[^#\s].*", re.MULTILINE)
_SCRIPT_NAME = re.compile(r"\b(\w++)\.py\b")
_FIRST_PROMPT = re.compile(r"[ \t]*+(?:>>>|In \[\d++\]:) ")
_PROMPT = re.compile(r"^[ \t]*+(?:>>>|In \[\d++\]:|\.\.\.:?)(?: |$)", re.MULTILINE)

# These two are tried only where a statement begins, where no Python can look like them.
_TARGET = r"(?P<indent>[ \t]*+)(?P<target>[\w.,()\[\] ]++=[ \t]*+)?"
_TIMED = re.compile(_TARGET + r"%time[ \t]++(?=[^#\s])")
_MAGIC = re.compile(
    _TARGET
    + r"""(?P<command>
        (?: %%?[^\W\d] | ^%[ ] | !(?!=) ) .* (?: (?<=\\)\n .* )*  # a backslash continues it
        | (?: \?\??[\w.*]++ | [\w.*]++\?\?? ) [ \t]*+$            # a request for help
    )""",
    re.MULTILINE | re.VERBOSE,
)
_RUN = re.compile(r"""%run ++(?:-i ++)?["']?(?:\.[/\\])?([\w/\\]++)(?:\.py)?["']?[ \t]*+(?:#.*)?""")

_TOKEN = re.compile(r"""\#.*|\\\n|'{3}|"{3}|['"()\[\]{}]|\n++""")
_ESCAPE_OR_END = {
    quote: re.compile(rf"\\.|(?P<end>{end})", re.DOTALL)
    for quote, end in {"'": r"'|(?=\n)", '"': r'"|(?=\n)', "'''": "'''", '"""': '"""'}.items()
}
_NEVER_IN_BRACKETS = re.compile(r"[ \t]*+(?:def|class|import|return)\b")

_COLAB_MARK = "# Commented out IPython magic"
_COLAB_CELL = re.compile(rf"^{_COLAB_MARK}.*+\n((?:#.*+\n?)*)", re.MULTILINE)
_COLAB_OPERATOR = re.compile(r"^# ([ \t]++%[ (])", re.MULTILINE)
_INDENTED_MAGIC = re.compile(r"^[ \t]++[%!][a-z]", re.MULTILINE)


class TextCell(NamedTuple):
    text: str


class _Cell(msgspec.Struct):
    cell_type: str = ""
    source: str | list[str] = ""
    input: str | list[str] = ""  # format 3


class _Notebook(msgspec.Struct):
    cells: list[_Cell] = []
    worksheets: list["_Notebook"] = []  # format 3


def cells_in(text: str) -> list[str | TextCell]:
    """Each cell's code, or a TextCell. Raises ValueError if `text` is not a notebook."""
    # The standard parser, since outputs in real notebooks hold NaN and halves of surrogate pairs.
    notebook = msgspec.convert(json.loads(text), _Notebook)
    cells = [cell for sheet in (notebook, *notebook.worksheets) for cell in sheet.cells]
    return [_source(c) if c.cell_type == "code" else TextCell(_source(c)) for c in cells]


def _source(cell: _Cell) -> str:
    if isinstance(cell.input, list):
        return "\n".join(line.removesuffix("\n") for line in cell.input)
    return "".join(cell.source or cell.input)


def from_cells(name: str, module: str, cells: Iterable[str | TextCell]) -> list[SourceFile]:
    """The notebook as one file, then the files that it would write with `%%writefile`."""
    code, prose, written = [], [], []
    for cell in cells:
        if isinstance(cell, TextCell):
            prose.append(as_typed(cell.text))
            continue
        cell = as_typed(cell)
        code.append(python_in(cell).rstrip("\n") + "\n")
        for magic in _cell_magics(cell):
            if magic[1].endswith("file") and (target := _SCRIPT_NAME.search(magic[2])):
                written.append(SourceFile(name, target[1], code[-1]))
                break
    starts = accumulate((text.count("\n") for text in code[:-1]), initial=1)
    module += "_notebook"  # in lab.ipynb, `import lab` means lab.py
    return [SourceFile(name, module, "".join(code), tuple(starts), tuple(prose)), *written]


def as_typed(text: str) -> str:
    """Without what editors, web pages and messengers add: other line ends, and unseen spaces."""
    text = text.encode(errors="replace").decode()  # JSON can hold half of a surrogate pair
    return re.sub("[\0\u200b\ufeff]", "", re.sub("\r\n?", "\n", text)).replace("\xa0", " ")


def from_script(text: str) -> str:
    """A script as it stands, but for what an export from a notebook has left in it."""
    if _COLAB_MARK in text:
        text = _COLAB_OPERATOR.sub(r"\1", _COLAB_CELL.sub(_restored_colab_cell, text))
    # Only an indented magic can break a function. Without one, `a = !b` is more likely a slip.
    return _without_magics(text) if _INDENTED_MAGIC.search(text) else text


def _restored_colab_cell(cell: re.Match[str]) -> str:
    """Colab comments out the whole of a cell that begins with `%%time`, functions and all."""
    body = re.sub(r"(?m)^# ?", "", cell[1])
    return "\n" + python_in(body) if any(_cell_magics(body)) else cell[0]


def python_in(cell: str) -> str:
    """What a code cell would run as Python."""
    if magics := list(_cell_magics(cell)):
        is_python = all(magic[1] in _MAGICS_WITH_A_PYTHON_BODY for magic in magics)
        start = magics[-1].end() if is_python else len(cell)
        cell = "\n" * cell.count("\n", 0, start) + cell[start:]
    if not (first := _LINE_OF_CODE.search(cell)):
        return cell
    if _FIRST_PROMPT.match(first[0]):  # pasted from an interactive session
        return _without_magics(_PROMPT.sub("", cell))
    return _without_magics(cell, margin=first[1])


def _cell_magics(cell: str) -> Iterator[re.Match[str]]:
    """The `%%name arguments` lines that come before any code."""
    for line in _LINE_OF_CODE.finditer(cell):
        if not (magic := _CELL_MAGIC.match(cell, line.start())):
            return
        yield magic


def _without_magics(text: str, margin: str = "") -> str:
    """`text` with Python in place of each magic, and with `margin` taken off each statement."""
    if not margin and not any(sign in text for sign in "%!?"):
        return text
    parts, position = [], 0
    while position < len(text):
        if text.startswith(margin, position):
            position += len(margin)
        if timed := _TIMED.match(text, position):  # the rest of the line is Python, and may assign
            parts.append(timed["indent"] + (timed["target"] or ""))
            position = timed.end()
        if magic := _MAGIC.match(text, position):
            parts.append(_stand_in(magic))
            position = magic.end()
        end = _end_of_statement(text, position)
        parts.append(text[position:end])
        position = end
    return "".join(parts)


def _stand_in(magic: re.Match[str]) -> str:
    """A statement that defines the names which the magic would, and does nothing else."""
    indent, target, command = magic.group("indent", "target", "command")
    if target:
        if command[0] not in "%!":  # `a = b?` is a slip, not a request for help
            return magic[0]
        python = f"{target}None"
    elif script := _RUN.fullmatch(command):
        module = re.sub(r"[/\\]", ".", script[1])
        is_importable = all(part.isidentifier() for part in module.split("."))
        python = f"from {module} import *" if is_importable and not indent else "pass"
    elif command.startswith("%pylab") and not indent:
        python = "from numpy import *; import numpy, numpy as np"
    else:
        python = "pass"
    return indent + python + "\n" * command.count("\n")


def _end_of_statement(text: str, position: int) -> int:
    """The place after the first line break that no string, bracket or backslash carries on.

    `tokenize` would not do: it gives up on broken code, and its rules vary with Python's version.
    """
    depth = 0
    while token := _TOKEN.search(text, position):
        position = token.end()
        if token[0] in _ESCAPE_OR_END:
            marks = _ESCAPE_OR_END[token[0]].finditer(text, position)
            position = next((mark.end() for mark in marks if mark.lastgroup), len(text))
        elif token[0] in ("(", "[", "{"):
            depth += 1
        elif token[0] in (")", "]", "}"):
            depth -= 1
        # A bracket that is never closed must not hide the magics of later functions.
        elif token[0][0] == "\n" and (depth <= 0 or _NEVER_IN_BRACKETS.match(text, position)):
            return position
    return len(text)
