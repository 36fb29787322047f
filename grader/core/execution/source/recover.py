"""Parsing that confines a syntax error to the function that it is in."""

import ast
import re
import textwrap
from bisect import bisect_left
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from grader.core.execution.source.newer import in_older_syntax
from grader.core.execution.source.showing import SHOWING_NAMES

UNREADABLE = "_unreadable_"  # the function that stands for a broken line outside any function
_STARTS_BLOCK = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")
_DEFINITION = re.compile(r"([ \t]*)(?:def|Def|DEF)[ \t]+(\w+)")
_COMPOUND = re.compile(r"(?:if|for|while|with|try)\b")
_UNFINISHED = ("unterminated triple-quoted", "was never closed", "unexpected EOF")
_STRAYED_FROM_A_BODY = ("outside function", "outside loop", "not properly in loop")
_SHOWING = re.compile(rf"[ \t]+(?:{'|'.join(SHOWING_NAMES)})\b(?! *=)")
_LINES_OF_A_PRINT = 8
_ROUNDS = 12


class Parsed(NamedTuple):
    statements: list[ast.stmt]
    skipped: list[int]  # lines that cannot be read, and that would only have shown something
    newer: dict[int, str]  # lines that need a newer Python, and its version


def parse(source: str, steps: frozenset[str]) -> Parsed:
    """The statements of `source`. A broken function becomes one that raises its SyntaxError."""
    with suppress(SyntaxError):
        return Parsed(_parse(source, 0), [], {})
    lines, skipped, newer = source.split("\n"), [], {}
    for _ in range(_ROUNDS):  # each finds the first error of every function
        statements = _parse_in_blocks(lines, steps)
        broken = {node.lineno for statement in statements for node in _stand_ins(statement)}
        before = list(lines)
        for number in sorted(broken):
            line = lines[min(number, len(lines)) - 1]
            if number not in newer and (older := in_older_syntax(line)):
                lines[number - 1], newer[number] = older
            elif first := _start_of_showing(lines, number):
                skipped.append(number)
                _blank_out(lines, first)
        if lines == before:
            break
    return Parsed(statements, skipped, newer)


def first_error(source: str, lines_above: int) -> int | None:
    """The line of the first syntax error in a part of a file, if it has one."""
    try:
        _parse(source, lines_above)
    except SyntaxError as error:
        return error.lineno
    return None


def is_stand_in(node: ast.AST) -> bool:
    """Whether this is what `parse` has put in the place of code that it could not read."""
    return isinstance(node, ast.FunctionDef) and getattr(node.args.vararg, "arg", "") == UNREADABLE


def _stand_ins(statement: ast.stmt) -> list[ast.stmt]:
    parts = statement.body if isinstance(statement, ast.ClassDef) else [statement]
    return list(filter(is_stand_in, parts))


def _start_of_showing(lines: list[str], number: int) -> int | None:
    """The first line of the statement at line `number`, if that is a print, a plot or the like."""
    for first in range(min(number, len(lines)), max(number - _LINES_OF_A_PRINT, 0), -1):
        if _SHOWING.match(lines[first - 1]):
            return first if number <= _last_line_of(lines, first) else None
    return None


def _last_line_of(lines: list[str], first: int) -> int:
    """A statement goes on while a bracket is open, as long as the lines stay to the right of it."""
    indent, depth, last = _indent(lines[first - 1]), 0, first
    while True:
        depth += lines[last - 1].count("(") - lines[last - 1].count(")")
        following = lines[last] if last < len(lines) else ""
        if depth <= 0 or not (_indent(following) > indent or following.lstrip().startswith(")")):
            return last
        last += 1


def _blank_out(lines: list[str], first: int) -> None:
    last = _last_line_of(lines, first)
    # Where it is the only statement of a block it must leave one behind, and not otherwise:
    # its indentation may be what is wrong with it.
    above = next((text for text in reversed(lines[: first - 1]) if _code_of(text)), "")
    below = next((text for text in lines[last:] if _code_of(text)), "")
    alone = _code_of(above).endswith(":") and _indent(below) <= _indent(above)
    filler = above[: _indent(above)] + " pass" if alone else ""
    lines[first - 1 : last] = [filler, *[""] * (last - first)]


def _code_of(line: str) -> str:
    return line.partition("#")[0].strip()


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _parse(source: str, first_line: int) -> list[ast.stmt]:
    try:
        tree = ast.parse(source)
        compile(tree, "", "exec", dont_inherit=True)  # finds more than the parser does
    except SyntaxError as error:
        error.lineno = (error.lineno or 1) + first_line
        raise
    except (RecursionError, MemoryError):
        raise SyntaxError("too complex", ("", first_line + 1, 1, "")) from None
    return (ast.increment_lineno(tree, first_line) if first_line else tree).body


def _parse_in_blocks(lines: list[str], steps: frozenset[str]) -> list[ast.stmt]:
    statements: list[ast.stmt] = []
    top = next(n for n, line in enumerate([*lines, "end"]) if _code_of(line))
    lines[top : top + 1] = map(str.lstrip, lines[top : top + 1])  # there is nothing to be inside
    starts = [0, *(n for n, line in enumerate(lines) if n and _STARTS_BLOCK.match(line))]
    edges = [*starts, len(lines)]
    block = 0
    while block < len(starts):
        result, taken = _shortest_whole(lines, edges, block)
        if isinstance(result, SyntaxError):
            start, end = edges[block], edges[block + taken]
            result = _fence_off(lines, start, end, result, statements, steps)
        statements += result
        block += taken
    return statements


def _shortest_whole(
    lines: list[str], edges: list[int], block: int
) -> tuple[list[ast.stmt] | SyntaxError, int]:
    """Parse a block, with as many more as an open string, bracket or decorator needs."""
    start = edges[block]

    def attempt(last: int) -> list[ast.stmt] | SyntaxError:
        try:
            return _parse("\n".join(lines[start : edges[last]]), start)
        except SyntaxError as error:
            return error.with_traceback(None)

    def past(opening: int, last: int) -> int:
        later = range(last + 1, len(edges))
        return last + 1 + bisect_left(later, True, key=lambda n: _still_open(attempt(n)) != opening)

    last = block + 1
    first = result = attempt(last)
    while isinstance(result, SyntaxError):
        if "unicode error" in result.msg and not _DEFINITION.match(lines[start]):
            return [], last - block  # prose with LaTeX in it, in a bare string
        opening = _still_open(result)
        if not (opening or lines[edges[last - 1]].startswith("@")):
            break
        if (last := past(opening, last) if opening else last + 1) == len(edges):
            break
        result = attempt(last)
    closed = isinstance(result, IndentationError) and not _DEFINITION.match(lines[start])
    return (result, last - block) if closed or isinstance(result, list) else (first, 1)


def _still_open(result: list[ast.stmt] | SyntaxError) -> int | None:
    """The line on which a string or bracket opens that the text does not close."""
    if isinstance(result, SyntaxError) and any(sign in result.msg for sign in _UNFINISHED):
        return result.lineno
    return None


def _fence_off(
    lines: list[str],
    start: int,
    end: int,
    error: SyntaxError,
    earlier: list[ast.stmt],
    steps: frozenset[str],
) -> list[ast.stmt]:
    """What stands for the broken block `lines[start:end]`."""
    heads = {n: head for n in range(start, end) if (head := _DEFINITION.match(lines[n]))}
    if lines[start].startswith("class "):
        return _class_without_broken_methods(lines, start, end, heads)
    # A step whose `def` was indented by accident must not take the function above with it.
    strays = [n for n, head in heads.items() if n > start and head[2] in steps]
    if strays and not _COMPOUND.match(lines[start]):
        parts = pairwise([start, *strays, end])
        return [node for a, b in parts for node in _part(lines, a, b, earlier, steps)]
    if before := _before_a_stray_indent(lines, start, error):
        return before + _stray(lines, (error.lineno or 1) - 1, end, earlier, steps)
    if start in heads:
        return [_raising(heads[start][2], error)]
    name = re.match(r"(?:def)?(\w+)\s*(?:\(|=[^=])", lines[start])
    if name and name[1] in steps and not any(getattr(s, "name", "") == name[1] for s in earlier):
        return [_raising(name[1], error)]  # a lambda, or a header with no `def`
    previous = earlier[-1] if earlier else None
    if isinstance(previous, ast.FunctionDef) and _continues(previous, lines, start, end, error):
        return [_raising(previous.name, error)]
    return [_raising(UNREADABLE, error)]


def _before_a_stray_indent(lines: list[str], start: int, error: SyntaxError) -> list[ast.stmt]:
    """What is whole above a line that is indented by accident, and is no part of it."""
    line = (error.lineno or 1) - 1
    if not isinstance(error, IndentationError) or not start < line < len(lines):
        return []
    try:
        before = _parse("\n".join(lines[start:line]), start)
    except SyntaxError:
        return []
    if before and isinstance(function := before[-1], ast.FunctionDef):
        last, indent = function.body[-1], _indent(lines[line])
        return before if isinstance(last, ast.Return) and indent < last.col_offset else []
    return before


def _stray(
    lines: list[str], start: int, end: int, earlier: list[ast.stmt], steps: frozenset[str]
) -> list[ast.stmt]:
    """A stray definition fails when it is called. Any other line is taken as it was meant."""
    if not _DEFINITION.match(lines[start]):
        with suppress(SyntaxError):
            return _parse(textwrap.dedent("\n".join(lines[start:end])), start)
    return _part(lines, start, end, earlier, steps)


def _part(
    lines: list[str], start: int, end: int, earlier: list[ast.stmt], steps: frozenset[str]
) -> list[ast.stmt]:
    try:
        return _parse("\n".join(lines[start:end]), start)
    except SyntaxError as error:
        return _fence_off(lines, start, end, error, earlier, steps)


def _continues(
    function: ast.FunctionDef, lines: list[str], start: int, end: int, error: SyntaxError
) -> bool:
    """Whether a broken block is the rest of `function`, cut off by a line with no indentation."""
    if isinstance(function.body[-1], ast.Return | ast.Raise):
        return False
    returns = any(line.lstrip().startswith("return") for line in lines[start:end])
    return returns or any(sign in error.msg for sign in _STRAYED_FROM_A_BODY)


def _class_without_broken_methods(
    lines: list[str], start: int, end: int, heads: dict[int, re.Match[str]]
) -> list[ast.stmt]:
    depth = min((len(head[1]) for head in heads.values()), default=0)
    methods = [n for n, head in heads.items() if len(head[1]) == depth]
    mended = lines[start:end]
    for first, last in pairwise([*methods, end]):
        while lines[last - 1].lstrip().startswith("@"):
            last -= 1
        try:
            _parse("\n".join(["class _:", *lines[first:last]]), first - 1)
        except SyntaxError as error:
            mended[first - start : last - start] = [""] * (last - first)
            line = min(max((error.lineno or 0) - 1, first), last - 1)
            mended[line - start] = heads[first][1] + _raising_source(heads[first][2], error)
    try:
        return _parse("\n".join(mended), start)
    except SyntaxError as error:
        name = re.match(r"class\s+(\w+)", lines[start])
        return [_raising(name[1] if name else UNREADABLE, error)]


def _raising_source(name: str, error: SyntaxError) -> str:
    # The parser counted any line that its message mentions from the start of the block.
    message = re.sub(r" \(detected at line \d+\)| on line \d+", "", error.msg)
    name = name if name.isidentifier() else "_"
    return f"def {name}(*{UNREADABLE}, **kwargs): raise {type(error).__name__}({message!r})"


def _raising(name: str, error: SyntaxError) -> ast.stmt:
    try:
        return _parse(_raising_source(name, error), (error.lineno or 1) - 1)[0]
    except SyntaxError:  # the name is a keyword
        return _raising("_", error)
