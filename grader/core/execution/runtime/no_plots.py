"""A matplotlib that draws nothing, so that a step which also shows a plot is still graded."""

import dis
import sys
from collections.abc import Iterator
from types import ModuleType
from typing import Any

_MODULES = ("", ".pyplot", ".animation", ".cm", ".colors", ".patches", ".ticker")
_STARRED = "bar figure grid legend plot savefig scatter show subplots title xlabel ylabel"
_ARITHMETIC = ("add", "sub", "mul", "truediv", "radd", "rsub", "rmul", "rtruediv", "neg")


class _Nothing(ModuleType):
    """Any attribute, call, item or sum of it is itself."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self

    __getitem__ = __setitem__ = __enter__ = __call__

    def __exit__(self, *exception: object) -> None:
        pass

    def __iter__(self) -> Iterator[Any]:
        """As many as the caller is unpacking it into."""
        caller = sys._getframe(1)
        operation, count = caller.f_code.co_code[caller.f_lasti : caller.f_lasti + 2]
        return iter([self] * (count if dis.opname[operation] == "UNPACK_SEQUENCE" else 1))


def install() -> None:
    for name in _ARITHMETIC:
        setattr(_Nothing, f"__{name}__", _Nothing.__call__)
    nothing = _Nothing("matplotlib")
    vars(nothing)["__all__"] = _STARRED.split()
    sys.modules.update({f"matplotlib{name}": nothing for name in _MODULES})
