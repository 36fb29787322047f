"""Watching a call: the lines that it runs, the steps that it calls, and what its names hold."""

import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from types import FrameType
from typing import Any

from grader.core.execution.edits.scope import Kind, kind_of_value
from grader.core.execution.messages import SourceLine
from grader.core.execution.source.guards import file_number

_LOOKS_AT_A_LINE = 2  # how often the variables are read there


class Trace:
    def __init__(self, names: Mapping[str, Any], step: str, all_steps: Sequence[str]) -> None:
        """`names` are the main module's. The insides of other steps are not looked at."""
        self.called: set[str] = set()
        self.lines: dict[SourceLine, int] = defaultdict(int)
        self.kinds: dict[tuple[str, str], set[Kind]] = defaultdict(set)  # by function and variable
        self._others = {*all_steps} - {step}
        self._missing = self._others - names.keys()
        codes = {name: getattr(names.get(name), "__code__", None) for name in all_steps}
        shared = Counter(codes.values())  # such as a decorator's wrapper, which tells nothing
        self._by_code = {codes[name]: name for name in self._others if shared[codes[name]] == 1}
        self._inside_another: FrameType | None = None

    def call(self, function: Callable[..., Any], arguments: list[Any]) -> Any:
        self._inside_another = None
        sys.settrace(self._on_call)
        try:
            return function(*arguments)
        except NameError as error:
            self.called |= self._missing & {error.name}
            raise
        except TypeError as error:  # a step that does not take its arguments is never entered
            self.called |= self._others & {str(error).partition("(")[0]}
            raise
        finally:
            sys.settrace(None)

    def _on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        code = frame.f_code
        file = file_number(code.co_filename)
        # The name finds a step inside a decorator; the code finds one that is a lambda.
        named = file is not None and code.co_qualname in self._others
        step = code.co_qualname if named else self._by_code.get(code)
        if step:
            self.called.add(step)
            if not self._inside_another:
                self._inside_another, frame.f_trace_lines = frame, False
                return self._on_leaving
        if file is None or self._inside_another:
            return None
        self.lines[file, code.co_firstlineno] += 1
        return self._on_line

    def _on_leaving(self, frame: FrameType, event: str, argument: Any) -> Any:
        if event == "return":
            self._inside_another = None
        return self._on_leaving

    def _on_line(self, frame: FrameType, event: str, argument: Any) -> Any:
        place = file_number(frame.f_code.co_filename) or 0, frame.f_lineno
        self.lines[place] += 1
        if self.lines[place] <= _LOOKS_AT_A_LINE or event == "return":
            function = frame.f_code.co_qualname.split(".<")[0].rpartition(".")[2]
            for name, value in frame.f_locals.items():
                self.kinds[function, name].add(kind_of_value(value))
        return self._on_line
