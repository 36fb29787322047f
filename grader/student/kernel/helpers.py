"""The student's own files, as they were when the kernel loaded them."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from types import CodeType, FunctionType, ModuleType

_LIBRARY_FOLDERS = {"site-packages", "dist-packages"}


@dataclass(frozen=True)
class Helper:
    path: Path
    data: bytes

    @property
    def has_changed(self) -> bool:
        with suppress(OSError):
            return self.path.read_bytes() != self.data
        return True


class Helpers:
    def __init__(self) -> None:
        self.by_module: dict[str, Helper] = {}
        self.replaced: set[CodeType] = set()  # by a reload, which `from x import f` does not follow
        self._loads: dict[str, tuple[object, set[CodeType]]] = {}
        self._libraries = {*sys.stdlib_module_names, "__main__", "grader"}

    def look(self) -> None:
        """Read the files of the modules that were imported, reloaded or patched since last time."""
        for name, module in list(sys.modules.items()):
            if name.partition(".")[0] in self._libraries or type(module) is not ModuleType:
                continue
            path = Path(vars(module).get("__file__") or "")
            if _LIBRARY_FOLDERS.intersection(path.parts):
                self._libraries.add(name)
            elif path.suffix == ".py":
                self._look_at(name, module, path)

    def _look_at(self, name: str, module: ModuleType, path: Path) -> None:
        spec, earlier = self._loads.get(name, (None, set()))
        codes = set(_codes(module, name))
        if module.__spec__ is not spec or codes - earlier:
            with suppress(OSError):
                self.by_module[name] = Helper(path, path.read_bytes())
            self.replaced = (self.replaced | earlier) - codes
            self._loads[name] = module.__spec__, codes


def _codes(owner: object, module: str) -> Iterator[CodeType]:
    for value in vars(owner).values():
        if type(value) is FunctionType and value.__module__ == module:
            yield value.__code__
        elif type(value) is type and value.__module__ == module and type(owner) is ModuleType:
            yield from _codes(value, module)
