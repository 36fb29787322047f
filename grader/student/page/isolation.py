"""Undoes what a student's code has done to the Python that it shares with the judge.

This keeps accidents and tricks out of a score. It is no guard against the page's own user, who
could as well edit the page.
"""

import builtins
import contextvars
import gc
import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from grader.core.execution.source.guards import file_number

_Result = TypeVar("_Result")
_Names = dict[str, Any]
_BUILT_IN, _SYS = vars(builtins), vars(sys)
_import = builtins.__import__
_IMMUTABLE_TYPE = 1 << 8


class Isolation:
    def __init__(self, scratch: Path) -> None:
        """The student's code may write in `scratch`."""
        self._scratch = scratch
        self._modules: dict[str, ModuleType] = {}
        self._libraries: list[tuple[_Names, _Names]] = []  # each one's names, and a copy of them
        self._classes: dict[type, _Names] = {}
        self._environment = dict(os.environ)
        self._digits = sys.get_int_max_str_digits()
        self._remember(sys.modules)

    def run(self, function: Callable[[], _Result]) -> _Result:
        """Call `function`, and put back every library's names and the interpreter's settings."""
        self._remember(sys.modules)  # the judge may have imported more
        built_in, system, depth = _BUILT_IN.copy(), _SYS.copy(), sys.getrecursionlimit()
        lists = [(_SYS[name], _SYS[name].copy()) for name in ("path", "meta_path", "path_hooks")]
        os.chdir(self._scratch)
        _BUILT_IN["__import__"] = self._import
        try:
            # NumPy's and decimal's settings live in the context.
            return contextvars.copy_context().run(function)
        finally:
            _BUILT_IN.update(built_in)  # these two first, since the rest depends on them
            _SYS.update(system)
            if (main := sys.modules.get("__main__")) and main is not self._modules["__main__"]:
                vars(main).clear()  # at once, since it may have filled all the memory
            sys.setrecursionlimit(depth)
            sys.settrace(None)
            sys.setprofile(None)
            sys.set_int_max_str_digits(self._digits)
            for items, original in lists:
                items[:] = original
            self._restore_libraries()
            gc.enable()

    def clean_up(self) -> None:
        """What takes too long for each request, but must not reach another version of the code."""
        for kind, original in self._classes.items():
            names = vars(kind)
            for name in names.keys() - original.keys():
                delattr(kind, name)
            for name, value in original.items():
                if names.get(name) is not value:
                    setattr(kind, name, value)
        os.environ.clear()
        os.environ.update(self._environment)
        self.empty_scratch()

    def empty_scratch(self) -> None:
        os.chdir(self._scratch.parent)
        shutil.rmtree(self._scratch, ignore_errors=True)
        self._scratch.mkdir(exist_ok=True)

    def _import(self, name: str, *args: Any, **kwargs: Any) -> Any:
        """A library is noted as it is first imported, before the student's code can change it."""
        if file_number(sys._getframe(1).f_code.co_filename) is None:
            return _import(name, *args, **kwargs)
        package = name.partition(".")[0]
        ours = package in self._modules and self._modules[package] is sys.modules.get(package)
        if ours and package != "numpy" and package not in sys.stdlib_module_names:
            raise ModuleNotFoundError(f"No module named {package!r}", name=package)
        module = _import(name, *args, **kwargs)
        self._remember_libraries()
        return module

    def _remember_libraries(self) -> None:
        new = {name: sys.modules[name] for name in sys.modules.keys() - self._modules.keys()}
        self._remember({name: module for name, module in new.items() if _is_library(name)})

    def _remember(self, modules: dict[str, ModuleType]) -> None:
        for name in modules.keys() - self._modules.keys():
            module = self._modules[name] = modules[name]
            if isinstance(module, ModuleType) and _is_library(name):
                names = vars(module)
                self._libraries.append((names, names.copy()))
                for value in names.values():
                    if isinstance(value, type) and not value.__flags__ & _IMMUTABLE_TYPE:
                        self._classes.setdefault(value, vars(value).copy())

    def _restore_libraries(self) -> None:
        for names, original in self._libraries:
            names.update(original)
            if len(names) > len(original):
                for name in names.keys() - original.keys():
                    if isinstance(names[name], ModuleType):  # a part that was imported since
                        original[name] = names[name]
                    else:
                        del names[name]
        sys.modules.update(self._modules)
        self._remember_libraries()
        for name in sys.modules.keys() - self._modules.keys():  # the student's own
            del sys.modules[name]


def _is_library(module: str) -> bool:
    package = module.partition(".")[0]
    return package == "numpy" or package in sys.stdlib_module_names
