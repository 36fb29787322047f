"""A matplotlib that draws nothing, so that a step which also shows a plot is still graded."""

import sys
from collections.abc import Iterator
from types import ModuleType
from typing import Any

_MODULES = ("", ".pyplot", ".animation", ".cm", ".colors", ".patches", ".ticker")


class _Nothing(ModuleType):
    """Any attribute, call or item of it is itself."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self

    __getitem__ = __setitem__ = __call__

    def __iter__(self) -> Iterator[Any]:
        return iter((self, self))  # a figure and its axes


def install() -> None:
    nothing = _Nothing("matplotlib")
    sys.modules.update({f"matplotlib{name}": nothing for name in _MODULES})
