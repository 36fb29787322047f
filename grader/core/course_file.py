"""Reading a course file, and refusing one that cannot mean what its author wanted."""

import builtins
import importlib
import math
import re
import sys
import tomllib
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from grader.assignment import Assignment
from grader.core.course import Course, Scale
from grader.core.errors import InputError
from grader.core.execution.source.forbidden import full_name
from grader.core.text import decode

_CALL = re.compile(r"@|\.?[^\W\d]\w*(\.[^\W\d]\w*)*")
_MARK_NAME = re.compile(r"[^\W\d_][\w '’-]*")
_TAKEN_COLUMNS = re.compile(r"(id|name|override|automatic|extension|comment)s?", re.I)


def schema() -> dict[str, Any]:
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, **msgspec.json.schema(Course)["$defs"]["Course"]}


def read_course(path: Path, assignment: Assignment) -> Course:
    try:
        text = decode(content) if (content := path.read_bytes()) else ""
        if text is None:
            raise InputError(f"{path} is not a text file.")
        data = tomllib.loads(text.removeprefix("\ufeff"))
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(
            f'{path} is not valid TOML: {error}. Write numbers like 0.5, text like "best", and a '
            'name that is not in English letters in quotation marks, like "захист" = 4.'
        ) from None
    _refuse(_schema_faults(data), path)
    course = msgspec.convert(data, Course)
    _refuse(filter(None, map(_call_fault, course.forbid)), path)
    require_fit(course, assignment, path)
    return course


def require_fit(course: Course, assignment: Assignment, origin: object) -> None:
    if course != Course():
        _refuse([*_step_faults(course, assignment), *_mark_faults(course, assignment)], origin)


def _refuse(faults: Iterable[str], origin: object) -> None:
    if lines := [f"{origin}: {fault}" for fault in faults]:
        raise InputError("\n".join(lines))


def _schema_faults(data: dict[str, Any]) -> Iterator[str]:
    from jsonschema import Draft202012Validator

    keys = Course.__struct_fields__
    yield from (_unknown("key", key, keys) for key in data if key not in keys)
    for table in ("weights", "marks"):
        inside = data[table] if isinstance(data.get(table), dict) else {}
        for key in sorted(inside.keys() & {"out_of", "round", "forbid", "keep"}):
            yield f"`{key}` has fallen under [{table}]. Move it to the top of the file."
        data = data | {f"{table}.{key}": value for key, value in inside.items()}
    yield from (f"`{k}` is not a number." for k, v in data.items() if v is not None and v != v)
    for error in Draft202012Validator(schema()).iter_errors(data):
        if error.path:
            cause = (error.context or [error])[0].message
            yield f"`{'.'.join(map(str, error.path))}`: {cause[:200]}."


def _unknown(what: str, name: str, known: Iterable[str]) -> str:
    close = get_close_matches(name, names := list(known), 1)
    advice = f"Is it `{close[0]}`?" if close else f"There are: {', '.join(names)}."
    return f"there is no {what} `{name}`. {advice}"


def _step_faults(course: Course, assignment: Assignment) -> Iterator[str]:
    names, scale = assignment.graded_names, Scale(course, assignment)
    for name in course.weights:
        if name not in names:
            yield _unknown(f"step of {assignment.name} called", name, names)
        elif course.weights[name] and name not in scale.worth:
            yield f"`{name}` has a weight, but every step that it runs is dropped."
        elif course.weights[name] and not assignment.main_points.get(name, 1):
            yield f"`{name}` has a weight, but its checks give no points."
    if scale.automatic > 0 and not any(scale.worth.get(name) for name in assignment.main_points):
        yield "the weights drop every step."


def _mark_faults(course: Course, assignment: Assignment) -> Iterator[str]:
    scale = Scale(course, assignment)
    if scale.automatic <= 0:
        yield (
            f"the marks add up to {math.fsum(course.marks.values()):g}, which leaves nothing of "
            f"{scale.out_of:g} for the checks. `out_of` includes people's marks."
        )
    if course.round and course.round >= scale.out_of:
        yield f"`round` must be less than the whole mark of {scale.out_of:g}."
    titles = [" ".join(name.replace("_", " ").casefold().split()) for name in course.marks]
    for name, title in zip(course.marks, titles, strict=True):
        if not _MARK_NAME.fullmatch(name):
            yield f"the mark `{name}` must be named in words, since it becomes a column's title."
        elif _TAKEN_COLUMNS.fullmatch(title) or titles.count(title) > 1:
            yield f"the mark `{name}` has the name of another column. Rename it."


def _call_fault(call: str) -> str | None:
    """A misspelt name would forbid nothing, and nobody would notice."""
    if not _CALL.fullmatch(call):
        return f'`forbid` cannot use "{call}". Write it like "np.dot", "sum", ".dot" or "@".'
    root, *attributes = full_name(call).split(".")
    if root not in ("numpy", "math", "statistics", "random", "builtins"):
        if not attributes and root not in sys.stdlib_module_names and hasattr(np, root):
            return f'`forbid` has "{call}". Write "np.{call}", or ".{call}" for the method.'
        return None
    found = builtins if root == "builtins" else importlib.import_module(root)
    for attribute in attributes:
        if attribute not in dir(found):
            return f'`forbid` has "{call}", but there is no such function.'
        found = getattr(found, attribute)
    return None
