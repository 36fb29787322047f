"""The edits that are worth trying on a failing call, given what that call was seen to run."""

import ast
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from itertools import islice

from grader.core.execution import limits
from grader.core.execution.edits.apply import Site, operations_in, sites
from grader.core.execution.edits.scope import Kind, nearly
from grader.core.execution.edits.syntax import repairs
from grader.core.execution.messages import Candidate, Edit, Failure, SourceLine
from grader.core.execution.source.compiled import Compiled, Statement
from grader.core.execution.source.guards import FUNCTIONS, position, statements_in
from grader.core.execution.source.recover import first_error
from grader.core.execution.source.showing import root_name

_Found = tuple[Statement, Site, bool]  # and whether that code has run
_MAX_SITES = 1500  # a longer function than that is not searched to its end
_LONG_SHOT = 3  # as a distance
_MAX_TEXT = 200_000  # characters of a file whose syntax is repaired


def candidates(
    compiled: Compiled,
    step: str,
    lines: Collection[SourceLine],
    kinds: Mapping[tuple[str, str], set[Kind]],
    failures: list[Failure],
) -> list[Candidate]:
    """Nearest first. `lines` are those that ran, and `kinds` what their variables held."""
    blamed = {failure.place for failure in failures if failure.place}
    if broken := [
        failure.place for failure in failures if failure.kind == "syntax" and failure.place
    ]:
        return list(_repairs(compiled, broken[0]))
    compiled.editor.observe(kinds)
    found: list[Candidate] = []
    if any(
        failure.detail.startswith("NameError") or failure.kind == "undefined"
        for failure in failures
    ):
        for place in compiled.unreadable[:3]:  # one of them may have defined the name
            found += _repairs(compiled, place)
    worth_editing = list(islice(_sites(compiled, step, lines), _MAX_SITES))
    if endless := [failure.place for failure in failures if failure.kind == "endless"]:
        worth_editing = _bearing_on_a_loop(worth_editing, endless[0])
    does_work = cache(
        lambda function: not isinstance(function, FUNCTIONS) or operations_in(function)
    )
    helpers = _helpers(compiled)
    for statement, site, has_run in worth_editing:
        if not does_work(site.node if isinstance(site.node, FUNCTIONS) else site.function):
            continue  # the judge would refuse such a mend
        parts = ast.walk(site.node) if helpers and isinstance(site.node, ast.expr) else ()
        called = (helpers.get(root_name(part)) for part in parts if isinstance(part, ast.Call))
        helper = next(filter(None, called), None)
        for number, variant in enumerate(compiled.editor.variants(statement.node, site)):
            if variant.distance is not None and (has_run or variant.distance == 0):
                line = statement.start[0], variant.line or site.node.lineno
                edit = Edit(statement.start, site.path, number)
                is_long_shot = variant.distance >= _LONG_SHOT
                found.append(
                    Candidate(edit, variant.distance, line, helper if is_long_shot else None)
                )
    found.sort(key=lambda candidate: (candidate.distance, candidate.line not in blamed))
    return found[: limits.CANDIDATES]


def _helpers(compiled: Compiled) -> dict[str, SourceLine]:
    """Where the functions are that have no checks of their own."""
    return {
        statement.node.name: statement.start
        for file in compiled.files
        for statement in file
        if isinstance(statement.node, FUNCTIONS)
        and statement.node.name not in compiled.source.steps
    }


def _repairs(compiled: Compiled, place: SourceLine) -> Iterator[Candidate]:
    """Other texts for a syntax error's line, or a neighbour, that get the parser past it."""
    file, line = place
    if len(compiled.texts[file]) > _MAX_TEXT:
        return
    lines = compiled.texts[file].split("\n")
    filled = [number for number, text in enumerate(lines, 1) if text.partition("#")[0].strip()]
    neighbours = [n for n in filled if n < line][-1:] + [n for n in filled if n > line][:1]
    starts = [n for n in filled if lines[n - 1].startswith(("def ", "class ", "@"))]
    first = max((n for n in starts if n <= line and lines[n - 1][0] != "@"), default=1)
    end = min((n for n in starts if n > line), default=len(lines) + 1)
    for number in (n for n in (line, *neighbours) if first <= n < end):
        for index, text in enumerate(repairs(lines, number)):
            block = [*lines[first - 1 : number - 1], text, *lines[number : end - 1]]
            error = first_error("\n".join(block), first - 1)
            if error is None or error > max(line, number) + 1:
                yield Candidate(
                    Edit((file, number), None, index), int(number != line), (file, number)
                )


def _sites(compiled: Compiled, step: str, lines: Collection[SourceLine]) -> Iterator[_Found]:
    """The code that ran, then the constants that it reads.

    The headers of a class's other methods come too, marked False: a slip may keep one idle.
    """
    statements = [statement for file in compiled.files for statement in file]
    read: set[str] = set()
    named = {
        getattr(part, "id", "")
        for statement in statements
        if any((statement.start[0], line) in lines for line in _span(statement.node))
        for part in ast.walk(statement.node)
    }
    for statement in statements:
        file, node = statement.start[0], statement.node
        ran = {line for line in _span(node) if (file, line) in lines}
        name = getattr(node, "name", "")
        if not lines and (name == step or nearly(name, step)):  # it could not even be called
            yield statement, next(sites(node)), True
        is_used = ran or (isinstance(node, ast.ClassDef) and name in named)
        for site in sites(node) if is_used else ():
            has_run = not site.function or _any_in(site.statement, ran)
            if isinstance(site.node, FUNCTIONS):
                yield statement, site, _any_in(site.node, ran)
            elif has_run and not _is_printed(site, compiled, file):
                name = getattr(site.node, "id", "")
                if name not in compiled.editor.scope(site.function).variables:
                    read.add(name)
                yield statement, site, True
    for statement in reversed(statements):
        if isinstance(statement.node, ast.Assign | ast.AnnAssign) and statement.binds & read:
            for site in list(sites(statement.node))[1:]:
                read.add(getattr(site.node, "id", ""))
                if not site.function:
                    yield statement, site, True


def _bearing_on_a_loop(found: list[_Found], place: SourceLine | None) -> list[_Found]:
    """Of these, what decides when the loop at `place` ends: its tests, and what they read."""
    loops = (
        site
        for statement, site, _ in found
        if isinstance(site.node, ast.For | ast.While)
        and (statement.start[0], site.node.lineno) == place
    )
    if not (loop := next(loops, None)):
        return found
    inside = list(statements_in(loop.node))
    tests = [
        getattr(node, "test", None) or getattr(node, "iter", node)
        for node in inside
        if hasattr(node, "body")
    ]
    tested = {getattr(part, "id", "") for test in tests for part in ast.walk(test)} - {""}

    def decides(site: Site) -> bool:
        statement = site.statement
        if site.node is statement or hasattr(statement, "body"):
            return True
        targets = getattr(
            statement, "targets", [getattr(statement, "target", getattr(statement, "value", None))]
        )
        return any(root_name(target) in tested for target in targets)

    chosen = [one for one in found if one[1].function is loop.function and decides(one[1])]
    return sorted(chosen, key=lambda one: one[1].node is not loop.node)


def _span(statement: ast.stmt) -> range:
    return range(statement.lineno, (statement.end_lineno or 0) + 1)


def _any_in(statement: ast.stmt, lines: set[int]) -> bool:
    return not lines.isdisjoint(_span(statement))


def _is_printed(site: Site, compiled: Compiled, file: int) -> bool:
    """Whether the site is among the plain arguments of a print, where no edit can matter."""
    statement = site.statement
    if not isinstance(statement, ast.Expr) or site.node is statement:
        return False
    is_shown = (
        position(statement) in compiled.showing[file] and root_name(statement.value) == "print"
    )
    return is_shown and sum(isinstance(node, ast.Call) for node in ast.walk(statement)) == 1
