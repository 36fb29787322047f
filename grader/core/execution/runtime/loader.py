"""Running a submission's top-level statements, one at a time, into fresh modules."""

import sys
from collections.abc import Callable, Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from grader.core.execution.messages import Failure, Load
from grader.core.execution.runtime.failures import failure_of
from grader.core.execution.runtime.substitute import stand_in
from grader.core.execution.source.compiled import Image, Piece


class Loaded(MetaPathFinder, Loader):
    """The submission's main module, and the importer of its helpers."""

    def __init__(self, request: Load, announce: Callable[[int], None]) -> None:
        self.image = Image.open(request.program.image)
        self.unbound: dict[str, Failure] = {}  # names whose statement failed, and why
        self._request = request
        self._announce = announce
        self._right: dict[str, Any] = {}
        if request.program.substitutes:
            exec(request.program.substitutes.source, self._right)
        names = self.image.modules
        self._packages = {name[:n] for name in names for n, dot in enumerate(name) if dot == "."}
        for name in (*names, *self._packages):
            sys.modules.pop(name, None)
        sys.meta_path[:] = [self, *(old for old in sys.meta_path if not isinstance(old, Loaded))]
        self.module = sys.modules[names[0]] = ModuleType(names[0])
        self.exec_module(self.module)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        known = name in self.image.modules or name in self._packages
        return ModuleSpec(name, self, is_package=name in self._packages) if known else None

    def exec_module(self, module: ModuleType) -> None:
        module.__file__ = f"{module.__name__}.py"
        for index, piece in enumerate(self.image.pieces):
            here = self.image.modules[piece.place[0]] == module.__name__
            if here and index not in self._request.program.left_out:
                self._run(index, piece, vars(module))
        # A step that was never written can still be called by the others.
        self._substitute(vars(module), lambda name: name not in vars(module))

    def _run(self, index: int, piece: Piece, names: dict[str, Any]) -> None:
        before = {name: names.get(name) for name in piece.binds & self.image.called}
        failure = self._request.skip.get(index)
        if not failure:
            if piece.risky:
                self._announce(index)
            try:
                exec(piece.code, names)
            except BaseException as error:
                failure = self.cause_of(error)
        if failure:
            self.unbound |= dict.fromkeys(piece.binds, failure)
        for name, earlier in before.items():
            if not callable(names.get(name)):  # a demo's `sum = 0` must not hide the function
                names.pop(name, None)
                if earlier:
                    names[name] = earlier
        self._substitute(names, piece.binds.__contains__)

    def _substitute(self, names: dict[str, Any], due: Callable[[str], bool]) -> None:
        if substitutes := self._request.program.substitutes:
            for name in filter(due, substitutes.names):
                names[name] = stand_in(self._right[name], names.get(name), substitutes.style)

    def cause_of(self, error: BaseException, step: str = "") -> Failure:
        """A name that is missing because its own statement failed is blamed on that statement."""
        if isinstance(error, NameError) and (cause := self.unbound_cause(error.name or "")):
            return cause
        return failure_of(error, {*self.image.steps} - {step} if step else ())

    def unbound_cause(self, name: str) -> Failure | None:
        cause = self.unbound.get(name)
        if cause and cause.kind != "missing-package":
            return Failure("unloaded", cause.detail or cause.kind, cause.place)
        return cause
