"""A submission as top-level statements that can be run, or edited, one at a time."""

import ast
import builtins
import dis
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from types import CodeType
from typing import Any

from msgspec import structs

from grader.core.execution.edits.apply import Applied, Editor
from grader.core.execution.edits.syntax import repairs
from grader.core.execution.messages import Edit, Module, Remark, Source, SourceLine
from grader.core.execution.source.guards import FUNCTIONS, Position, compile_guarded, nested_code
from grader.core.execution.source.recover import UNREADABLE, is_stand_in, parse
from grader.core.execution.source.showing import showing_positions

DEFINITIONS = (*FUNCTIONS, ast.ClassDef)
_IMPORTS = (ast.Import, ast.ImportFrom)
_DEMO_LENGTH = 30
_MAIN_GUARDS = ("__name__ == '__main__'", "'__main__' == __name__")


@dataclass(eq=False)
class Statement:
    start: SourceLine
    node: ast.stmt
    code: CodeType
    under_main: bool  # inside `if __name__ == "__main__":`

    @cached_property
    def binds(self) -> set[str]:
        if isinstance(self.node, DEFINITIONS):
            return {self.node.name}
        instructions = dis.get_instructions(self.code)
        return {step.argval for step in instructions if step.opname == "STORE_NAME"}

    @cached_property
    def only_defines(self) -> bool:
        """Whether running it cannot fail, nor run any of the student's code."""
        node = self.node
        plain = isinstance(node, ast.FunctionDef) and not node.decorator_list
        return plain and not (node.args.defaults or node.args.kw_defaults)  # type: ignore[attr-defined]

    @cached_property
    def is_stateless(self) -> bool:
        """Whether what it makes can serve one run after another."""
        if isinstance(self.node, ast.ClassDef):
            return not any(type(line) is ast.Assign for line in self.node.body)
        return not (self.acts or isinstance(self.node, FUNCTIONS))

    @cached_property
    def acts(self) -> bool:
        """Whether it is more than a definition, an import, a docstring or a literal constant."""
        literal = isinstance(getattr(self.node, "value", None), ast.Constant)
        return not (literal or isinstance(self.node, (*DEFINITIONS, *_IMPORTS)))


@dataclass
class Compiled:
    source: Source
    texts: tuple[str, ...]  # of the files, with any repairs of their syntax
    files: list[list[Statement]]
    showing: list[set[Position]]
    unreadable: list[SourceLine]
    remarks: list[Remark]
    editor: Editor
    applied: tuple[Applied, ...] = ()

    def statement_at(self, start: SourceLine) -> Statement | None:
        return next((s for s in self.files[start[0]] if s.start == start), None)

    @cached_property
    def read_by_functions(self) -> set[str]:
        """Every global name that a function looks up, and some attributes spelt like one."""
        statements = [statement for file in self.files for statement in file]
        variables = set[str]().union(*(s.binds for s in statements if s.acts))
        names: set[str] = set()
        for code in (inner for statement in statements for inner in nested_code(statement.code)):
            # Telling a variable from an attribute is slow, and seldom needed.
            names.update(code.co_names if variables.isdisjoint(code.co_names) else _looked_up(code))
        return names

    @cached_property
    def called(self) -> set[str]:
        """The steps, and the names that are called anywhere."""
        nodes = (node for file in self.files for s in file for node in ast.walk(s.node))
        functions = (node.func for node in nodes if isinstance(node, ast.Call))
        return {*self.source.steps, *(f.id for f in functions if isinstance(f, ast.Name))}

    @cached_property
    def demo_line(self) -> int:
        """The last line of the main file that cannot be part of a demo, and so must always run."""
        statements = self.files[0]
        helpers = {s.node.name for s in statements if isinstance(s.node, DEFINITIONS)}
        line = self._last_to_bind({*self.source.steps}, helpers & self.read_by_functions)
        # A definition or a constant with nothing after it shows nothing off.
        trailing = takewhile(lambda statement: not statement.acts, reversed(statements))
        used = {*self.read_by_functions, *self.source.steps}
        return max([line, *(s.start[1] for s in trailing if s.binds & used and not s.under_main)])

    @cached_property
    def last_needed_line(self) -> int:
        """Where the main file has bound every name that its functions use.

        The judge runs what is below that too, if a step fails without it.
        """
        return max(self.demo_line, self._last_to_bind(self.read_by_functions, set()))

    @cached_property
    def left_unbound(self) -> set[str]:
        """What the statements below the last needed line would bind."""
        return {n for s in self.files[0] if s.start[1] > self.last_needed_line for n in s.binds}

    def _last_to_bind(self, names: set[str], redefined: set[str]) -> int:
        """The line of the last statement that first binds one of `names`, or defines one again."""
        last, bound = 0, dict[str, ast.stmt | None].fromkeys(vars(builtins))
        for index, statement in enumerate(self.files[0]):
            starred = isinstance(statement.node, ast.ImportFrom) and not statement.binds
            is_new = any(name not in bound for name in statement.binds & names)
            name = getattr(statement.node, "name", "")
            again = (name in names or name in redefined) and name in bound
            if starred or is_new or (again and not self._serves_a_demo(index, bound[name])):
                last = statement.start[1]
            if not is_stub(statement.node):
                bound.update(dict.fromkeys(statement.binds, statement.node))
        return last

    def _serves_a_demo(self, index: int, earlier: ast.stmt | None) -> bool:
        """Whether a definition only reuses a name, for the sake of a demo that follows it."""
        statement, following = self.files[0][index], self.files[0][index + 1 :][:_DEMO_LENGTH]
        node: Any = statement.node
        if statement.under_main:
            return True
        if node.name in self.source.steps and _parameter_count(node) == _parameter_count(earlier):
            return False
        return any(s.acts and node.name in _all_names(s.code) for s in following)


class Compiler:
    """Keeps the last submission that it parsed, since a search compiles it again and again."""

    def __init__(self) -> None:
        self._last: Compiled | None = None

    def compile(self, source: Source) -> Compiled:
        plain = structs.replace(source, edits=())
        if not self._last or self._last.source != plain:
            self._last = _compiled(plain, tuple(module.text for module in source.modules))
        compiled = self._last
        for edit in source.edits:
            compiled = self.edited(compiled, edit)
        return compiled

    def edited(self, compiled: Compiled, edit: Edit) -> Compiled:
        source = structs.replace(compiled.source, edits=(*compiled.source.edits, edit))
        if edit.path is None:
            return self._repaired(compiled, edit, source)
        statement = _statement_of(compiled, edit)
        applied = compiled.editor.apply(statement.node, edit)
        result = _with_node(compiled, statement, applied.after)
        result.source, result.applied = source, (*compiled.applied, applied)
        return result

    def with_choice(self, compiled: Compiled, edits: list[Edit]) -> Compiled:
        """One program for several edits of one expression: compiling costs more than a trial."""
        if edits[0].path is None:
            raise ValueError("a line that cannot be parsed has no expression")
        statement = _statement_of(compiled, edits[0])
        return _with_node(compiled, statement, compiled.editor.with_choice(statement.node, edits))

    def _repaired(self, compiled: Compiled, edit: Edit, source: Source) -> Compiled:
        """A change of the text means parsing afresh, and making the other edits again."""
        file, line = edit.start
        lines = compiled.texts[file].split("\n")
        before, after = lines[line - 1], repairs(lines, line)[edit.number]
        lines[line - 1] = after
        texts = (*compiled.texts[:file], "\n".join(lines), *compiled.texts[file + 1 :])
        result = _compiled(structs.replace(source, edits=()), texts)
        for earlier in compiled.source.edits:
            result = result if earlier.path is None else self.edited(result, earlier)
        around = [s.node for s in result.files[file] if s.start[1] <= line][-1:] or [ast.Pass()]
        applied = Applied.to_text(edit.start, before, after, around[0])
        return replace(result, source=source, applied=(*compiled.applied, applied))


def _statement_of(compiled: Compiled, edit: Edit) -> Statement:
    if not (statement := compiled.statement_at(edit.start)):
        raise ValueError("no statement starts there")
    return statement


def _with_node(compiled: Compiled, statement: Statement, node: ast.stmt) -> Compiled:
    file = statement.start[0]
    code = compile_guarded(node, file, compiled.showing[file], quiet=compiled.source.quiet)
    new = Statement(statement.start, node, code, statement.under_main)
    files = list(compiled.files)
    files[file] = [new if old is statement else old for old in files[file]]
    result = replace(compiled, files=files)
    if new.binds == statement.binds and compiled.left_unbound.isdisjoint(_nested_names(code)):
        # These take long to work out.
        result.last_needed_line = compiled.last_needed_line
        result.left_unbound = compiled.left_unbound
    return result


def _compiled(source: Source, texts: tuple[str, ...]) -> Compiled:
    steps, trees = frozenset(source.steps), []
    unreadable: list[SourceLine] = []
    remarks: list[Remark] = []
    for file, (module, text) in enumerate(zip(source.modules, texts, strict=True)):
        parsed = parse(text, steps)
        dropped = dict(_failed_retries(parsed.statements, module))
        trees.append([node for node in parsed.statements if node not in dropped])
        lines = [n.lineno for n in parsed.statements if getattr(n, "name", "") == UNREADABLE]
        unreadable += [
            (file, line) for line in sorted({*lines, *parsed.skipped, *dropped.values()})
        ]
        remarks += [Remark("newer-python", new, (file, n)) for n, new in parsed.newer.items()]
        remarks += [
            Remark("earlier-cell-counts", node.name[:80], (file, line))
            for node, line in dropped.items()
        ]
    showing = showing_positions(trees, (module.name for module in source.modules))
    files = [
        [
            Statement(
                (file, node.lineno),
                node,
                compile_guarded(node, file, showing[file], quiet=source.quiet),
                under_main,
            )
            for whole in tree
            for node, under_main in _parts(whole, is_main_file=not file)
        ]
        for file, tree in enumerate(trees)
    ]
    editor = Editor([statement.node for file in files for statement in file], source.steps)
    return Compiled(source, texts, files, showing, unreadable, remarks, editor)


def _failed_retries(nodes: list[ast.stmt], module: Module) -> Iterator[tuple[ast.FunctionDef, int]]:
    """Definitions that would replace working ones, but are in a cell that Jupyter refuses to run.

    Each comes with the line of that cell's syntax error.
    """
    cell_of = {node: bisect_right(module.cell_starts, node.lineno) for node in nodes}
    broken = {cell_of[node]: node.lineno for node in nodes if cell_of[node] and is_stand_in(node)}
    working: set[str] = set()
    for node in nodes:
        if isinstance(node, ast.FunctionDef):
            if node.name in working and cell_of[node] in broken:
                yield node, broken[cell_of[node]]
            elif not (is_stand_in(node) or is_stub(node)):
                working.add(node.name)


def is_stub(node: ast.stmt) -> bool:
    """Whether a function has nothing in it yet."""
    return isinstance(node, FUNCTIONS) and all(
        isinstance(line, ast.Pass)
        or (isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant))
        or (isinstance(line, ast.Raise) and ast.unparse(line).startswith("raise NotImplemented"))
        for line in node.body
    )


def _parts(node: ast.stmt, *, is_main_file: bool) -> Iterator[tuple[ast.stmt, bool]]:
    """A statement in the pieces that are guarded apart, so that one failure spares the rest."""
    if is_main_file and isinstance(node, ast.If) and ast.unparse(node.test) in _MAIN_GUARDS:
        yield from ((part, True) for inner in node.body for part in _one_import_each(inner))
    else:
        yield from ((part, False) for part in _one_import_each(node))


def _one_import_each(node: ast.stmt) -> Iterator[ast.stmt]:
    if isinstance(node, ast.Import):
        yield from (ast.copy_location(ast.Import([alias]), node) for alias in node.names)
        return
    yield node
    if isinstance(node, ast.Try) and len(node.body) > 1:  # one missing package hides the rest
        for inner in node.body:
            yield from _one_import_each(inner) if isinstance(inner, _IMPORTS) else ()


def _nested_names(code: CodeType) -> set[str]:
    return {name for inner in nested_code(code) for name in inner.co_names}


def _looked_up(code: CodeType) -> Iterator[str]:
    instructions = dis.get_instructions(code)
    return (step.argval for step in instructions if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"))


def _all_names(code: CodeType) -> set[str]:
    return {*code.co_names, *_nested_names(code)}


def _parameter_count(node: ast.stmt | None) -> int | None:
    return len(node.args.args) if isinstance(node, FUNCTIONS) else None
