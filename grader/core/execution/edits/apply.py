"""Finding the places in a statement where an edit can go, and making one."""

import ast
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from grader.core.execution.edits.expressions import expression_variants
from grader.core.execution.edits.scope import Globals, Kind, Scope
from grader.core.execution.edits.statements import statement_variants
from grader.core.execution.edits.variant import CHOICE, COPY, NUMPY, Variant
from grader.core.execution.messages import Change, Edit, SourceLine
from grader.core.execution.source.guards import FUNCTIONS, changed

Path = tuple[str | int, ...]
_NOT_CODE = ("annotation", "returns", "type_params", "decorator_list", "ctx", "op", "ops")
# Giving an argument back through one of these is still doing nothing.
_IDLE_CALLS = {
    "array",
    "asarray",
    "bool",
    "copy",
    "float",
    "int",
    "list",
    "print",
    "tolist",
    "tuple",
}
_SHOWN_LENGTH = 400


class Site(NamedTuple):
    """A node of a top-level statement, with its surroundings."""

    path: Path
    node: ast.stmt | ast.expr
    parent: ast.AST
    statement: ast.stmt  # the innermost one that it is part of
    function: ast.AST | None


@dataclass(frozen=True)
class Applied:
    """An edit that has been made."""

    line: SourceLine
    kind: str
    cause: str
    before: ast.stmt  # the whole top-level statement
    after: ast.stmt
    function: ast.AST | None
    texts: tuple[str, str] | None = None  # of the line, where it was the text that changed

    @classmethod
    def to_text(cls, line: SourceLine, before: str, after: str, statement: ast.stmt) -> "Applied":
        signs = "".join(sorted({*before} ^ {*after} or {after.rstrip()[-1]}))
        return cls(line, f"syntax {signs}", "", statement, statement, statement, (before, after))

    def change(self) -> Change:
        before, after = self.texts or _differing_lines(self.before, self.after)
        after = after.replace(NUMPY, "np").replace(COPY, "copy.deepcopy")
        # A constant does no work itself: that is in the functions that use it.
        operations = operations_in(self.function) if isinstance(self.function, FUNCTIONS) else 99
        texts = before[:_SHOWN_LENGTH], after[:_SHOWN_LENGTH]
        return Change(self.line, self.kind, self.cause, *texts, operations)


class Editor:
    def __init__(self, statements: list[ast.stmt], steps: Iterable[str]) -> None:
        self.globals = Globals(statements, steps)
        self._kinds: Mapping[tuple[str, str], set[Kind]] = {}
        self._scopes: dict[ast.AST | None, Scope] = {}
        self._known: dict[tuple[ast.stmt, Path], tuple[Site, list[Variant]]] = {}

    def observe(self, kinds: Mapping[tuple[str, str], set[Kind]]) -> None:
        """Use what a trace has seen in the variables. It changes distances, but never numbering."""
        self._kinds, self._scopes, self._known = kinds, {}, {}

    def scope(self, function: ast.AST | None) -> Scope:
        if function not in self._scopes:
            self._scopes[function] = Scope(function, self.globals, self._kinds)
        return self._scopes[function]

    def variants(self, root: ast.stmt, site: Site) -> list[Variant]:
        node = site.node
        function = node if isinstance(node, FUNCTIONS) else site.function
        if isinstance(node, ast.expr):
            found = list(expression_variants(node, site.parent, self.scope(function)))
        else:
            block = getattr(site.parent, str(site.path[-2])) if site.path else [node]
            following = block[block.index(node) + 1 :]
            found = list(statement_variants(node, following, self.scope(function)))
        self._known[root, site.path] = site, found
        return found

    def apply(self, root: ast.stmt, edit: Edit) -> Applied:
        site, variants = self._at(root, edit)
        variant = variants[edit.number]
        line = edit.start[0], variant.line or site.node.lineno
        function = site.node if isinstance(site.node, FUNCTIONS) else site.function
        return Applied(
            line, variant.kind, variant.cause, root, edited(root, site, variant), function
        )

    def with_choice(self, root: ast.stmt, edits: list[Edit]) -> ast.stmt:
        """`root` with all these edits of one expression in it, for CHOICE to choose by number."""
        site, variants = self._at(root, edits[0])
        if isinstance(site.node, ast.stmt) or site.function in (None, site.statement):
            raise ValueError("only what is evaluated during a call can be chosen then")
        choice: Any = site.node
        for edit in edits:
            test = _parsed(f"{CHOICE} == {edit.number}")
            new: Any = _new(variants[edit.number], site)
            choice = ast.IfExp(test, new, choice)
        return edited(root, site, Variant("choice", None, choice))

    def _at(self, root: ast.stmt, edit: Edit) -> tuple[Site, list[Variant]]:
        assert edit.path is not None
        if (root, edit.path) not in self._known:
            self.variants(root, next(site for site in sites(root) if site.path == edit.path))
        return self._known[root, edit.path]


def sites(root: ast.stmt) -> Iterator[Site]:
    waiting: list[Any] = [((), root, root, root, None)]
    while waiting:
        path, node, parent, statement, function = waiting.pop()
        statement = node if isinstance(node, ast.stmt) else statement
        if isinstance(node, ast.stmt | ast.expr):
            yield Site(path, node, parent, statement, function)
        if isinstance(node, ast.JoinedStr):
            continue
        if isinstance(node, FUNCTIONS) or (isinstance(node, ast.Lambda) and not function):
            function = node
        inside = []
        for field, value in ast.iter_fields(node):
            if isinstance(value, list):
                inside += [((*path, field, index), item) for index, item in enumerate(value)]
            elif field not in _NOT_CODE:
                inside.append(((*path, field), value))
        waiting += [
            (inner_path, item, node, statement, function)
            for inner_path, item in reversed(inside)
            if isinstance(item, ast.AST) and inner_path[len(path)] not in _NOT_CODE
        ]


def edited(root: ast.stmt, site: Site, variant: Variant) -> ast.stmt:
    """A copy of `root` with the variant in the place of the site's node."""
    new = _new(variant, site)
    nodes: list[Any] = new if isinstance(new, list) else [new]
    for node in nodes:
        _place(node, site.node)
    if not site.path:
        return nodes[0] if len(nodes) == 1 else root
    result: ast.stmt = _replaced(root, site.path, nodes, variant.span)
    return result


def _new(variant: Variant, site: Site) -> ast.AST | list[ast.stmt]:
    return _filled_in(variant.kind, site.node) if variant.new is None else variant.new


def _replaced(node: Any, path: Path, new: list[Any], span: int) -> Any:
    step, rest = path[0], path[1:]
    if isinstance(step, str):
        value = _replaced(getattr(node, step), rest, new, span) if rest else new[0]
        return changed(node, **{step: value})
    if rest:
        return [*node[:step], _replaced(node[step], rest, new, span), *node[step + 1 :]]
    return [*node[:step], *new, *node[step + span :]]


def _filled_in(template: str, old: ast.AST) -> ast.AST:
    def fill(node: Any) -> Any:
        if isinstance(node, list):
            return list(map(fill, node))
        if not isinstance(node, ast.AST):
            return node
        if getattr(node, "id", "") == "__":
            return old
        return type(node)(**{field: fill(value) for field, value in ast.iter_fields(node)})

    new: ast.AST = fill(_parsed(template))
    return new


@cache
def _parsed(template: str) -> ast.expr:
    return ast.parse(template, mode="eval").body


def _place(node: ast.AST, at: ast.stmt | ast.expr) -> None:
    """Give the new nodes under `node` the line of `at`."""
    if "lineno" in node._attributes and not hasattr(node, "lineno"):
        vars(node).update(lineno=at.lineno, end_lineno=at.lineno, col_offset=-1, end_col_offset=-1)
    for part in ast.iter_child_nodes(node):
        if part is not at:
            _place(part, at)


def _differing_lines(before: ast.stmt, after: ast.stmt) -> tuple[str, str]:
    old, new = (ast.unparse(node).split("\n") for node in (before, after))
    for end in (0, -1):
        while old and new and old[end] == new[end]:
            del old[end], new[end]
    margin = min((len(line) - len(line.lstrip()) for line in (*old, *new)), default=0)
    first, second = ("\n".join(line[margin:] for line in lines) for lines in (old, new))
    return first, second


def operations_in(function: ast.AST) -> int:
    """How much work a function does. Handing back a constant or an argument is none."""

    def is_work(node: ast.AST) -> bool:
        if isinstance(node, ast.Call):
            return getattr(node.func, "attr", getattr(node.func, "id", "")) not in _IDLE_CALLS
        if isinstance(node, ast.Subscript):  # a table's entry, but not just the first item
            return any(isinstance(part, ast.Name) for part in ast.walk(node.slice))
        if isinstance(node, ast.Assign):
            return any(isinstance(target, ast.Attribute) for target in node.targets)
        return isinstance(
            node, ast.BinOp | ast.AugAssign | ast.Compare | ast.For | ast.While | ast.comprehension
        )

    return sum(is_work(node) for statement in function.body for node in ast.walk(statement))  # type: ignore[attr-defined]
