"""Running a submission's top-level statements as Python would, each under a guard."""

import builtins
import dataclasses
import sys
from collections.abc import Callable, Container, Mapping, Sequence
from functools import cache
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import FrameType, ModuleType
from typing import Any

from grader.core.execution import limits
from grader.core.execution.messages import Failure, Loading, SourceLine
from grader.core.execution.runtime.failures import InputAsked, error_text, failure_of
from grader.core.execution.runtime.loops import LoopCounter
from grader.core.execution.runtime.substitute import reference_functions, stand_in
from grader.core.execution.source.compiled import Compiled, Statement
from grader.core.execution.source.guards import file_number

_BUILT_IN = vars(builtins)
# A file is loaded again and again, and a dataclass has its methods compiled from text each time.
_compile = cache(compile)
vars(dataclasses)["exec"] = lambda text, *names: exec(_compile(text, "<string>", "exec"), *names)


class Loaded(MetaPathFinder, Loader):
    """The submission's main module, newly run, and the importer of its helpers."""

    def __init__(
        self,
        compiled: Compiled,
        loading: Loading,
        loops: LoopCounter,
        skip: Mapping[SourceLine, Failure],
        announce: Callable[[SourceLine], None],
    ) -> None:
        """`announce` is told of each statement that could end the worker, before that runs."""
        self.unbound: dict[str, Failure] = {}  # names whose statement failed, and why
        self.busy: list[Statement] = []  # those that failed, looped or called the student's code
        self._compiled, self._loading, self._loops = compiled, loading, loops
        self._skip, self._announce = skip, announce
        substitutes = loading.substitutes
        self._right = reference_functions(substitutes) if substitutes else {}
        names = self._names = [module.name for module in compiled.source.modules]
        self._packages = {name[:n] for name in names for n, dot in enumerate(name) if dot == "."}
        for name in (*names, *self._packages):
            sys.modules.pop(name, None)
        sys.meta_path[:] = [self, *(old for old in sys.meta_path if type(old) is not Loaded)]
        self.module = sys.modules["__main__"] = sys.modules[names[0]] = ModuleType("__main__")
        self._is_loading = True
        self._run_file(0, vars(self.module))
        self._is_loading = False

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        known = name in self._names or name in self._packages
        return ModuleSpec(name, self, is_package=name in self._packages) if known else None

    def exec_module(self, module: ModuleType) -> None:
        if module.__name__ in self._names:
            self._run_file(self._names.index(module.__name__), vars(module))

    def switch_to(self, compiled: Compiled) -> bool:
        """Become another edit of the same program, if that is quicker than loading it.

        Its imports, classes and helper files are kept, which is only good enough for sifting.
        """
        pairs = list(zip(self._compiled.files[0], compiled.files[0], strict=False))
        same_text = compiled.texts == self._compiled.texts
        if not same_text or compiled.files[1:] != self._compiled.files[1:]:
            return False
        if not all(
            old is new or (old.only_defines and old.binds == new.binds) for old, new in pairs
        ):
            return False
        kept = {new for old, new in pairs if old is new and new.is_stateless}
        self._compiled, self._is_loading = compiled, True
        self._run_file(0, vars(self.module), kept)
        self._is_loading = False
        return True

    def _run_file(self, file: int, names: dict[str, Any], kept: Container[Statement] = ()) -> None:
        names["__file__"] = f"{self._names[file]}.py"
        last_line = self._loading.last_line or self._compiled.last_needed_line
        for statement in self._compiled.files[file]:
            if not file and statement.start[1] > last_line:
                break
            if statement in kept:
                continue
            if statement.only_defines:
                exec(statement.code, names)
            else:
                self._run_guarded(statement, names)
            self._substitute(names, statement.binds.__contains__)
        # A step that was never written can still be called by the others.
        self._substitute(names, lambda name: name not in names)

    def _run_guarded(self, statement: Statement, names: dict[str, Any]) -> None:
        functions = {
            name: names.get(name)
            for name in statement.binds
            if name in self._compiled.source.steps or callable(names.get(name, _BUILT_IN.get(name)))
        }
        if failure := self._skip.get(statement.start) or self._attempt(statement, names):
            self.unbound |= dict.fromkeys(statement.binds, failure)
        # A demo's `sum = 0` or `predict = predict(...)` must not hide the function.
        for name, earlier in functions.items():
            if not callable(names.get(name)) and name in self._compiled.called:
                names.pop(name, None)
                if earlier:
                    names[name] = earlier

    def _attempt(self, statement: Statement, names: dict[str, Any]) -> Failure | None:
        if not self._is_loading:  # a step imports a helper, under that call's own limits
            try:
                exec(statement.code, names)
            except (Exception, SystemExit, InputAsked) as error:
                return self.cause_of(error)
            return None
        self._announce(statement.start)
        self._loops.begin_statement(patient=self._loading.patient)
        go_round, failure, outer_tracer = self._loops.enter(False), None, sys.gettrace()

        def count_call(frame: FrameType, event: str, argument: Any) -> None:
            is_own = file_number(frame.f_code.co_filename) is not None
            if go_round and is_own and frame.f_locals is not names:
                go_round()

        sys.settrace(count_call if statement.acts else None)
        try:
            exec(statement.code, names)
        except BaseException as error:
            sys.settrace(None)
            failure = self.cause_of(error)
        sys.settrace(outer_tracer)
        if failure and failure.kind == "memory":
            bytes(limits.MEMORY // 2)  # ends the load, if the statement has kept what it filled
        if statement.acts and (self._loops.end_statement() or failure):
            self.busy.append(statement)
        return failure

    def _substitute(self, names: dict[str, Any], wanted: Callable[[str], bool]) -> None:
        if substitutes := self._loading.substitutes:
            for name in filter(wanted, substitutes.names):
                names[name] = stand_in(self._right[name], names.get(name), substitutes.style)

    def cause_of(self, error: BaseException, step: str = "", *, explain: bool = False) -> Failure:
        """A name that is missing because its own statement failed is blamed on that statement."""
        cause = self.unbound_cause(error.name or "") if type(error) is NameError else None
        if cause and cause.detail != error_text(error):  # else a demo merely met this very error
            return cause
        other_steps = {*self._compiled.source.steps} - {step} if step else ()
        return failure_of(error, other_steps, explain=explain)

    def unbound_cause(self, name: str) -> Failure | None:
        cause = self.unbound.get(name)
        if cause and cause.kind != "missing-package":
            return Failure("unloaded", cause.detail or cause.kind, cause.place)
        return cause
