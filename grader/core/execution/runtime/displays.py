"""Stand-ins for the packages that draw plots, progress bars and colours. They show nothing."""

import builtins
import dis
import sys
from collections.abc import Iterable, Iterator, Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

import numpy as np

from grader.core.execution.source.showing import DISPLAY_PACKAGES, PROGRESS_PACKAGES

# What `from ... import *` gives.
_STARRED = "bar figure grid legend plot savefig scatter show subplots title xlabel ylabel"
_STARRED_BARS = "tqdm trange"
_ARITHMETIC = ("add", "sub", "mul", "truediv", "radd", "rsub", "rmul", "rtruediv", "neg")


class _Nothing(ModuleType):
    """Any attribute, call, item or sum of it is itself, and as a number it is 0."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self

    __getitem__ = __setitem__ = __enter__ = __call__

    def __float__(self) -> float:
        return 0.0

    def __index__(self) -> int:
        return 0

    def __array__(self, *args: Any, **kwargs: Any) -> Any:
        return np.zeros(())

    def __format__(self, specification: str) -> str:
        return ""

    def __exit__(self, *exception: object) -> None:
        pass

    def __iter__(self) -> Iterator[Any]:
        """As many as the caller is unpacking it into."""
        caller = sys._getframe(1)
        operation, count = caller.f_code.co_code[caller.f_lasti : caller.f_lasti + 2]
        return iter([self] * (count if dis.opname[operation] == "UNPACK_SEQUENCE" else 1))


for _operation in _ARITHMETIC:
    setattr(_Nothing, f"__{_operation}__", _Nothing.__call__)
NOTHING = _Nothing("nothing")


class _ProgressBar(_Nothing):
    """Gives the items that it is wrapped around, and otherwise does nothing."""

    def __init__(self, name: str = "progress", items: Iterable[Any] = ()) -> None:
        super().__init__(name)
        vars(self).update(items=items, trange=_counting_bar, tnrange=_counting_bar)

    def __call__(self, iterable: Any = (), *args: Any, **kwargs: Any) -> Any:
        return _ProgressBar(items=iterable)

    def __iter__(self) -> Iterator[Any]:
        items: Iterable[Any] = vars(self)["items"]
        return iter(items)


def _counting_bar(*bounds: int, **options: Any) -> _ProgressBar:
    return _ProgressBar(items=range(*bounds))


class _Finder(MetaPathFinder, Loader):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        ours = name.partition(".")[0] in DISPLAY_PACKAGES
        return ModuleSpec(name, self, is_package=True) if ours else None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        is_bar = not PROGRESS_PACKAGES.isdisjoint(spec.name.split("."))
        module = _ProgressBar(spec.name) if is_bar else _Nothing(spec.name)
        vars(module)["__all__"] = (_STARRED_BARS if is_bar else _STARRED).split()
        return module

    def exec_module(self, module: ModuleType) -> None:
        pass


def install() -> None:
    sys.meta_path.insert(0, _Finder())
    vars(builtins).update(tqdm=_ProgressBar(), trange=_counting_bar)  # if the import is forgotten
