"""What is in the editor, and the files that it comes from and goes to.

A notebook stays a notebook, since its cells matter to the judge. In the editor, each of its cells
begins with a `# %%` line, and its text is commented out.
"""

import json
import re
from collections.abc import Iterator, Mapping

from msgspec import Struct

from grader.assignment import Assignment
from grader.core.report.record import Location
from grader.core.submission.choose import choose
from grader.core.submission.filenames import stem
from grader.core.submission.notebook import TextCell, as_typed
from grader.core.submission.read import notebook_cells, with_helpers
from grader.core.submission.source import Submission
from grader.core.text import decode

_CODE_MARK, _TEXT_MARK = "# %%", "# %% [markdown]"


class Work(Struct, frozen=True):
    name: str  # of the file to hand in
    text: str
    helpers: dict[str, str] = {}  # the student's other files, which were opened with it

    @property
    def is_notebook(self) -> bool:
        return self.name.endswith(".ipynb")

    def saved(self) -> str:
        """The content of the file to hand in."""
        if not self.is_notebook:
            return self.text
        cells = [
            {"cell_type": "markdown", "metadata": {}, "source": cell.text}
            if isinstance(cell, TextCell)
            else {"cell_type": "code", "metadata": {}, "source": cell, **_NOT_RUN}
            for __, cell in _cells(self.text)
        ]
        notebook = {"cells": cells, "metadata": _KERNEL, "nbformat": 4, "nbformat_minor": 4}
        return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"

    def submission(self) -> Submission:
        """Read from the very bytes that would be saved, so that `check` gives the same score."""
        files = self.helpers | {self.name: self.saved()}
        return with_helpers(self.name, {n: t.encode(errors="replace") for n, t in files.items()})

    def line_of(self, place: Location | None) -> int | None:
        """Where a place is in the editor, if it is there."""
        if not place or place.file != self.name:
            return None
        if not (place.cell and self.is_notebook):
            return None if place.cell else place.line
        starts = [line for line, cell in _cells(self.text) if isinstance(cell, str)]
        return starts[place.cell - 1] + place.line - 1


_NOT_RUN: dict[str, object] = {"execution_count": None, "outputs": []}
_KERNEL = {"kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"}}


def opened(files: Mapping[str, bytes], assignment: Assignment) -> Work:
    """The work in one file, or in several of which one imports the others."""
    if len(files) == 1:
        main, *others = with_helpers(next(iter(files)), files).files
    else:
        main, *others = choose(files, assignment.name, assignment.steps).files
    helpers = {file.name: file.text for file in others if file.name != main.name}
    name = stem(main.name) or assignment.name
    if not main.cell_starts:
        return Work(f"{name}.py", main.text, helpers)
    text = (decode(files[main.name]) or "").removeprefix("\ufeff")
    cells = notebook_cells(main.name, text) or []
    return Work(f"{name}.ipynb", "\n".join(map(_shown, cells)), helpers)


def _shown(cell: str | TextCell) -> str:
    if isinstance(cell, str):
        return f"{_CODE_MARK}\n{as_typed(cell).rstrip(chr(10))}\n"
    lines = [f"#  {line}".rstrip() for line in as_typed(cell.text).split("\n")]
    return "\n".join([_TEXT_MARK, *lines, ""])


def _cells(text: str) -> Iterator[tuple[int, str | TextCell]]:
    """Each cell, with the number of its first line."""
    lines = text.split("\n")
    starts = [n + 1 for n, line in enumerate(lines) if line in (_CODE_MARK, _TEXT_MARK)]
    for start, end in zip([0, *starts], [*starts, len(lines) + 1], strict=True):
        body = "\n".join(lines[start : end - 1]).rstrip("\n")
        if start and lines[start - 1] == _TEXT_MARK:
            # Code that is typed under a comment must run, as it would seem to.
            prose = re.match(r"(?:(?:#.*)?\n)*+(?:#.*)?", body)
            length = prose.end() if prose else 0
            yield start + 1, TextCell(re.sub(r"(?m)^# {0,2}", "", body[:length]).rstrip("\n"))
            if body[length:]:
                yield start + 1 + body.count("\n", 0, length), body[length:]
        elif start or body:
            yield start + 1, body
