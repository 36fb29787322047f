"""What a kernel has run, and what was seen to change each time.

IPython's own history will not do: it does not say how far a cell got, or what a file held then.
"""

import inspect
import re
import traceback
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import FrameType, FunctionType
from typing import Any, NamedTuple

from grader.core.errors import InputError
from grader.core.submission.notebook import as_typed, python_in
from grader.core.submission.read import SourceReader
from grader.student.kernel.helpers import Helper, Helpers
from grader.student.kernel.statements import Entry, Rebinding, Statement, statements_in
from grader.student.kernel.values import contents, is_opaque

_IPYTHONS_NAME = re.compile(r"In|Out|_+|_[iod]h|_i{1,3}|_i?\d+|__\w+__")
_WORD = re.compile(r"""'[^']*'|"[^"]*"|\S+""")
_CELL_MAGIC = re.compile(r"^[ \t]*%%", re.MULTILINE)


class _Seen(NamedTuple):
    value: object
    contents: list[object]


@cache
def journal_of(shell: Any) -> "Journal":
    """One for the kernel's whole life, however often the notebook's first cell is run."""
    return Journal(shell)


class Journal:
    def __init__(self, shell: Any) -> None:
        self.entries: list[Entry] = []
        self.helpers = Helpers()
        self._shell = shell
        self._seen: dict[str, _Seen] = {}
        self._bound_by_functions: set[str] = set()
        self._depth = 1  # magics run cells within cells
        cells = shell.history_manager.input_hist_raw
        self._ran = self._run_before_we_looked(cells[:-1])
        self._begin(cells[-1], len(cells) - 1)
        shell.events.register("pre_run_cell", self._before_cell)
        shell.events.register("post_run_cell", self._after_cell)

    @property
    def names(self) -> dict[str, Any]:
        """The student's global variables."""
        space = self._shell.user_ns
        return {name: space[name] for name in list(space) if not _IPYTHONS_NAME.fullmatch(name)}

    @property
    def own_modules(self) -> set[str]:
        return {"__main__", *self.helpers.by_module}

    def catch_up(self) -> None:
        """Take in the part of the running cell that is above the present call."""
        self._reach(self._line_in(reversed(list(traceback.walk_stack(None)))))
        self._record()

    def _before_cell(self, info: Any) -> None:
        self._depth += 1
        if self._depth == 1:
            # Editors run cells of their own, and keep those out of the history.
            cell = info.raw_cell if info.store_history else ""
            self._begin(cell, len(self._shell.history_manager.input_hist_raw))

    def _after_cell(self, result: Any) -> None:
        if result and not result.info.raw_cell.strip():  # such a cell has no `pre_run_cell`
            return
        self._depth = max(self._depth - 1, 0)
        if self._depth:
            return
        if result and result.success:
            self._reach(None)
        elif result and result.error_in_exec:
            self._reach(self._line_in(traceback.walk_tb(result.error_in_exec.__traceback__)))
            del self._ahead[1:]
        self._ran += self._expanded(_unfinished(self._ahead))
        self._record()

    def _begin(self, cell: str, number: int) -> None:
        self._cell = as_typed(cell)
        self._ahead = statements_in(python_in(self._cell), "", number)
        if _CELL_MAGIC.search(self._cell):  # it may run its body elsewhere, in part, or not at all
            self._ran += self._expanded(_unfinished(self._ahead))
            self._ahead = []

    def _line_in(self, frames: Iterable[tuple[FrameType, int]]) -> int:
        """The line of the running cell that these frames, the outermost first, are called from."""
        line = next((n for frame, n in frames if frame.f_globals is self._shell.user_ns), 0)
        blank = self._cell.removesuffix(self._cell.lstrip()).count("\n")  # IPython drops these
        return line + blank

    def _reach(self, line: int | None) -> None:
        done = [s for s in self._ahead if line is None or (s.node.end_lineno or 0) < line]
        self._ran += self._expanded(done)
        del self._ahead[: len(done)]

    def _run_before_we_looked(self, cells: list[str]) -> list[Statement]:
        ran: list[Statement] = []
        for number, cell in enumerate(cells):
            self._cell = as_typed(cell)
            ran += self._expanded(_unfinished(statements_in(python_in(self._cell), "", number)))
        # A function knows its own text, so a later definition of its name cannot have been reached.
        for name, value in self.names.items():
            with suppress(OSError):
                text = inspect.getsource(value.__code__) if type(value) is FunctionType else ""
                binders = [statement for statement in ran if name in statement.binds]
                own = [n for n, statement in enumerate(binders) if statement.text == text.strip()]
                for unreached in binders[own[-1] + 1 :] if own else ():
                    ran.remove(unreached)
        return ran

    def _expanded(self, statements: list[Statement]) -> Iterator[Statement]:
        """The statements, with the file's code in place of each `%run`."""
        lines = self._cell.split("\n")
        for statement in statements:
            magic, _, arguments = lines[statement.start.line - 1].strip().partition(" ")
            if magic != "%run":
                yield statement
                continue
            words = [word.strip("'\"") for word in _WORD.findall(arguments)]
            paths = (Path(word + ending) for word in words for ending in ("", ".py"))
            with suppress(OSError, InputError):
                if path := next(filter(Path.is_file, paths), None):
                    yield from self._script(path, statement, shares_names="-i" in words)

    def _script(self, path: Path, magic: Statement, *, shares_names: bool) -> list[Statement]:
        helper = Helper(path.resolve(), path.read_bytes())
        module = f"_run_{len(self.helpers.by_module)}"  # the file may differ from run to run
        self.helpers.by_module[module] = helper
        if shares_names or path.suffix != ".py":
            source = SourceReader({path.name: helper.data}).read(path.name)[0]
            return _unfinished(statements_in(source.text, module))
        [imports] = statements_in(f"from {module} import *", "")
        imports.start = magic.start
        return [imports]

    def _record(self) -> None:
        """Credit what has changed in the kernel to the statements that have run since last time."""
        self.helpers.look()
        own, before = self.own_modules, self._seen
        now = {name: _Seen(value, contents(value, own)) for name, value in self.names.items()}
        rebound = {n for n in now if n not in before or now[n].value is not before[n].value}
        changed = rebound | {
            n for n in now.keys() - rebound if now[n].contents != before[n].contents
        }
        ran = [s for s in self._ran if s.finished or not s.binds or s.binds & changed]
        self._seen, self._ran = now, []
        self._bound_by_functions.update(*(statement.functions_bind for statement in ran))
        # Which call it was that changed a name cannot be seen, so every call is credited.
        bound = set[str]().union(*(s.binds for s in ran)) - self._bound_by_functions
        by_calls = {name for name in changed if name not in bound or now[name].contents}
        opaque = {name for name, seen in now.items() if is_opaque(seen.value, own)}
        for statement in ran:
            statement.writes = (
                statement.binds.copy() if statement.finished else statement.binds & changed
            )
            if statement.acts:
                statement.writes |= changed if statement.imports_all else by_calls
                statement.writes |= statement.reads & opaque
        self.entries += [Rebinding(rebound, len(ran)), *ran]
        for name in before.keys() - now.keys():
            [deletion] = statements_in(f"globals().pop({name!r}, None)", "")
            deletion.writes = {name}
            self.entries += [Rebinding({name}, 1), deletion]


def _unfinished(statements: list[Statement]) -> list[Statement]:
    for statement in statements:
        statement.finished = False
    return statements
