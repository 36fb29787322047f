"""A program that rebuilds a kernel's functions, out of the statements that made them.

Demos and replaced definitions are left out. A value that the same statements might not give
again, such as one that was typed in or drawn at random, is written out as it now is.
"""

import ast
import re
from collections import ChainMap
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from msgspec import structs

from grader.core.report.record import Location
from grader.core.submission.disk import FilesOnDisk
from grader.core.submission.read import MAIN_MODULE, with_helpers
from grader.core.submission.source import SourceFile, Submission
from grader.student.kernel.journal import Journal
from grader.student.kernel.statements import (
    DEFINITIONS,
    Entry,
    Statement,
    needed,
    statements_in,
    writers,
)
from grader.student.kernel.values import as_expression

_PLAIN = (ast.Assign, ast.AnnAssign, ast.Import, ast.ImportFrom)
_FROM_OUTSIDE = re.compile(r"\b(?:random|input|open|load\w*)\b")
# The judge may stop short of a file's end, taking the rest for a demo; but never of such an import.
_END = "_end_of_cells"


@dataclass(frozen=True)
class KernelProgram(Submission):
    origins: tuple[Location, ...] = ()  # of each line of the main file
    stale: tuple[str, ...] = ()  # files that are no longer what the kernel took from them
    untraced: tuple[str, ...] = ()  # names that are in use, but that no known statement made

    def locate(self, place: tuple[int, int] | None) -> Location | None:
        found = super().locate(place)
        if not (found and place) or place[0]:
            return found
        if place[1] > len(self.origins):
            return None
        return structs.replace(self.origins[place[1] - 1], text=found.text)


def program_of(journal: Journal, steps: Collection[str], notebook: str) -> KernelProgram:
    journal.catch_up()
    names, helpers = journal.names, journal.helpers.by_module
    entries, used = journal.entries, needed(journal.entries, steps)[1]
    values = [_as_it_is(journal, name) for name in sorted(used & names.keys())]
    entries = [*entries, *filter(None, values)]
    kept = needed(entries, steps)[0].union(_spare_definitions(entries, names))
    statements = [entry for entry in entries if isinstance(entry, Statement) and entry in kept]
    text = "".join(f"{statement.text}\n" for statement in statements) + f"from {_END} import *\n"

    files = {f"{MAIN_MODULE}.py": text.encode(), f"{_END}.py": b""}
    for module, helper in helpers.items():
        ending = "/__init__.py" if helper.path.name == "__init__.py" else ".py"
        files.setdefault(module.replace(".", "/") + ending, helper.data)
    on_disk: Any = FilesOnDisk(Path())  # for an import in a function that has not been called yet
    __, *imported = with_helpers(f"{MAIN_MODULE}.py", ChainMap(files, on_disk)).files

    shown = {module: helper.path.name for module, helper in helpers.items()} | {"": notebook}
    loaded = {file.module for file in imported} | {s.start.file for s in statements}
    latest = {helper.path: helper for helper in helpers.values()}  # a script may be run often
    paths = {helpers[module].path for module in loaded & helpers.keys()}
    stale = {path.name for path in paths if latest[path].has_changed}
    codes = (getattr(names[name], "__code__", None) for name in used & names.keys())
    stale |= {Path(c.co_filename).name for c in codes if c in journal.helpers.replaced}
    return KernelProgram(
        files=(
            SourceFile(notebook, MAIN_MODULE, text, cell_starts=(1,)),
            *(replace(file, name=shown.get(file.module, file.name)) for file in imported),
        ),
        origins=tuple(
            structs.replace(s.start, file=shown[s.start.file], line=s.start.line + n)
            for s in statements
            for n in range(s.text.count("\n") + 1)
        ),
        stale=tuple(sorted(stale)),
        untraced=tuple(n for n in sorted(used & names.keys()) if not needed(entries, [n])[0]),
    )


def _as_it_is(journal: Journal, name: str) -> Statement | None:
    """An assignment of the name's present value, if that is data which needs one."""
    entries = journal.entries
    sources = needed(entries, [name])[0]
    if sources and all(
        isinstance(s.node, _PLAIN) and not _FROM_OUTSIDE.search(s.text) for s in sources
    ):
        return None
    if (expression := as_expression(journal.names[name], journal.own_modules)) is None:
        return None
    [assignment] = statements_in(f"{name} = {expression}", "")
    assignment.writes = {name}
    binders = (s for s in reversed(entries) if isinstance(s, Statement) and name in s.binds)
    assignment.start = next(binders, assignment).start
    return assignment


def _spare_definitions(entries: list[Entry], names: Collection[str]) -> Iterator[Statement]:
    """No step uses these, but the judge may find a misspelt or misplaced step among them."""
    for name in names:
        for _, statement in writers(entries, name, len(entries)):
            if not statement.acts and isinstance(statement.node, (*DEFINITIONS, ast.Assign)):
                yield statement
