"""Running a call of the student's own, or their whole file, with nothing guarded or left out."""

import ast
import builtins
import io
import random
import sys
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

import numpy as np

from grader.core.execution.messages import Failure
from grader.core.execution.runtime.failures import failure_of
from grader.core.execution.source.compiled import Compiler
from grader.core.execution.source.guards import file_number
from grader.core.i18n import _
from grader.core.judge.runner import Runner
from grader.core.report.wording import NOTES, location_text
from grader.core.text import printable
from grader.student.page.clock import Stopped
from grader.student.page.lab import Lab

_SECONDS = 2.5
_KEPT_CHARACTERS = 20_000
_print = print  # the interpreter's own skips whatever no report will show


def run(lab: Lab, call: str) -> list[dict[str, Any]]:
    """Lines to show: what was printed, and then the call's value or what went wrong."""
    session = _Session(lab)
    try:
        lab.executor.guarded(_SECONDS, lambda: session.run(call.strip()))
    except Stopped as stop:
        session.failure = Failure(stop.kind, place=stop.place)
    printed = printable(session.output.text.replace("\r\n", "\n").removesuffix("\n"))
    lines = [{"role": "printed", "text": printed}] if printed else []
    if len(session.output.text) == _KEPT_CHARACTERS:
        lines.append({"role": "note", "text": _("The rest of the output is left out.")})
    if session.value is not None:
        lines.append({"role": "result", "text": printable(session.value)})
    if session.failure:
        lines += failure_lines(session.failure, lab)
    return lines or [{"role": "note", "text": _("Nothing was printed.")}]


def failure_lines(failure: Failure, lab: Lab) -> list[dict[str, Any]]:
    text = _(NOTES[failure.note_id]).format(detail=failure.detail)
    lines: list[dict[str, Any]] = [{"role": "diagnosis", "text": printable(text)}]
    if place := lab.submission.locate(failure.place):
        text = printable(f"{location_text(place)}: {place.text}")
        lines.append({"role": "value", "text": text, "line": lab.work.line_of(place)})
    return lines


class _Output(io.TextIOBase):
    text = ""

    def write(self, text: str) -> int:
        self.text += text[: _KEPT_CHARACTERS - len(self.text)]
        return len(text)


class _Session(MetaPathFinder, Loader):
    """One run of the submission, and the importer of its helpers."""

    def __init__(self, lab: Lab) -> None:
        self.output = _Output()
        self.value: str | None = None
        self.failure: Failure | None = None
        self._source = Runner.of(lab.submission, lab.bank.assignment, lab.executor).program.source
        self._names = [module.name for module in self._source.modules]

    def run(self, call: str) -> None:
        sys.stdout = sys.stderr = self.output
        vars(builtins).update(print=_print, display=_print)
        sys.meta_path.insert(0, self)
        random.seed()
        np.random.seed()
        main = sys.modules["__main__"] = sys.modules[self._names[0]] = ModuleType("__main__")
        try:
            if call:
                self._call(ast.parse(call), vars(main))
            else:
                exec(self._compiled(0), vars(main))
        except Stopped:
            raise
        except BaseException as error:
            failure = failure_of(error, (), explain=True)
            if isinstance(error, SyntaxError):
                file = file_number(error.filename or "")
                place = failure.place if file is None else (file, error.lineno or 1)
                failure = Failure("syntax", error.msg, place)
            self.failure = failure if call or failure.kind != "exit" else None

    def _call(self, call: ast.Module, names: dict[str, Any]) -> None:
        names["np"] = np  # the feedback's calls use it
        failed = self._load({n.id for n in ast.walk(call) if isinstance(n, ast.Name)}, names)
        self.output.text = ""
        last = call.body.pop() if call.body and isinstance(call.body[-1], ast.Expr) else None
        try:
            exec(compile(call, "<call>", "exec"), names)
            if isinstance(last, ast.Expr):
                value = eval(compile(ast.Expression(last.value), "<call>", "eval"), names)
                is_print = value is None and ast.unparse(last).startswith("print(")
                self.value = None if is_print else repr(value)[:_KEPT_CHARACTERS]
        except NameError as error:
            raise failed.get(error.name, error) from None

    def _load(self, wanted: set[str], names: dict[str, Any]) -> dict[str | None, BaseException]:
        """Run the file as far as the call needs, past any errors. Gives the names that failed."""
        compiled = Compiler().compile(self._source)
        statements, failed = compiled.files[0], dict[str | None, BaseException]()
        first = {name: s.start[1] for s in reversed(statements) for name in s.binds & wanted}
        last_line = max([compiled.last_needed_line, *first.values()])
        for statement in (s for s in statements if s.start[1] <= last_line):
            try:
                exec(compile(ast.Module([statement.node], []), "<submission 0>", "exec"), names)
            except Stopped:
                raise
            except BaseException as error:
                failed |= dict.fromkeys(statement.binds, error)
        return failed

    def _compiled(self, file: int) -> Any:
        return compile(self._source.modules[file].text, f"<submission {file}>", "exec")

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in self._names else None

    def exec_module(self, module: ModuleType) -> None:
        exec(self._compiled(self._names.index(module.__name__)), vars(module))
