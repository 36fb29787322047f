"""Which statements the steps depend on. The rest is a demo, and is never run."""

import ast
import builtins
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from grader.core.execution.source.recover import parse
from grader.core.execution.source.statement import FUNCTIONS, IMPORTS, Statement, describe

_BINDS_ANYTHING = {"globals", "locals", "vars", "exec", "setattr"}
_READS_ANYTHING = {*_BINDS_ANYTHING, "eval", "getattr", ".__dict__", ".__globals__", ".f_globals"}


class Outline:
    def __init__(self, modules: Sequence[tuple[str, str]], steps: Iterable[str]) -> None:
        """`modules` are (name, source) pairs, the submission itself first."""
        self.steps = frozenset(steps)
        trees = [parse(source, self.steps) for _, source in modules]
        helpers = _helper_names([name for name, _ in modules], trees) if modules[1:] else set()
        self.statements = [s for n, tree in enumerate(trees) for s in describe(n, tree, helpers)]
        self.kept = self.needed_by(self.steps)

    def uses(self) -> dict[str, set[str]]:
        """For each step, the other steps that it leads to."""
        links = _links(self.kept)
        return {step: (_reach({step}, links) & self.steps) - {step} for step in self.steps}

    def bearing_on(self, step: str) -> list[Statement]:
        """The kept statements, less plain functions that nothing on the way to `step` mentions."""
        always = {s for s in self.kept if s.file or not s.only_defines}
        reached = _reach({step}.union(*(s.reads for s in always)), _links(self.kept))
        if reached & _READS_ANYTHING:
            return self.kept
        return [s for s in self.kept if s in always or s.binds & reached]

    def possible_demo(self) -> list[int]:
        """Which of the kept statements may be a demo after all.

        They come after the first step, and change or rebind what was there already.
        """
        found, bound = [], set[tuple[int, str]]()
        after_a_step = set[int]()
        for index, statement in enumerate(self.kept):
            names = {(statement.file, name) for name in statement.binds}
            if statement.binds & self.steps:
                after_a_step.add(statement.file)
            elif statement.file in after_a_step and not statement.defines:
                found += [index] if names & bound or not names else []
            bound |= names
        return found

    def needed_by(self, names: Iterable[str]) -> list[Statement]:
        definitions = [statement for statement in self.statements if statement.defines]
        links = _links(definitions)
        changed_by: dict[str, set[str]] = defaultdict(set)
        for definition in definitions:
            for name in definition.parts.keys() - self.steps:
                changed_by[name] |= definition.changes
        containers = {name for s in self.statements if _may_hold_state(s) for name in s.binds}
        imports = [s for s in self.statements if isinstance(s.node, IMPORTS) and not s.reads]
        libraries = {name for s in imports for name in s.binds}  # `np.append` fills nothing

        providers: dict[str, list[Statement]] = defaultdict(list)
        bound: dict[int, set[str]] = defaultdict(lambda: set(vars(builtins)))
        for statement in self.statements:
            gives = set(statement.binds)
            if not statement.defines:
                reached = _reach(statement.reads, links)
                if statement.runs & self.steps:
                    gives -= bound[statement.file]  # `predict = predict(...)` shows off a result
                else:
                    gives |= (statement.reads - statement.calls) & containers  # `fill(table)`
                changed = statement.changes.union(*(changed_by[name] for name in reached))
                gives |= changed - libraries
                if not _reach(statement.runs, links) & self.steps:
                    gives |= reached & containers
                    gives.add("*" if reached & _BINDS_ANYTHING else "?")
            elif any(getattr(statement.node, part, None) for part in ("decorator_list", "bases")):
                gives.add("*")  # a decorator or a base class may register it somewhere
            if statement.file and not statement.runs:
                gives.add("*")  # a helper module may be passed around whole
            for name in gives:
                providers[name].append(statement)
            bound[statement.file] |= statement.binds
        return self._closure({*names, "*"}, providers)

    def _closure(
        self, names: set[str], providers: Mapping[str, list[Statement]]
    ) -> list[Statement]:
        """`*` provides names that cannot be told; `?` is anything harmless."""
        kept: set[Statement] = set()
        waiting = list(names)
        while waiting:
            for statement in providers.get(waiting.pop(), ()):
                if statement not in kept:
                    kept.add(statement)
                    wanted = statement.reads
                    if wanted & _BINDS_ANYTHING:
                        wanted = wanted | providers.keys()
                    waiting += wanted - names
                    names |= wanted
        return [statement for statement in self.statements if statement in kept]


def is_stub(node: ast.stmt) -> bool:
    """Whether a function has nothing in it yet."""
    return isinstance(node, FUNCTIONS) and all(
        isinstance(line, ast.Pass)
        or (isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant))
        or (isinstance(line, ast.Raise) and ast.unparse(line).startswith("raise NotImplemented"))
        for line in node.body
    )


def _may_hold_state(statement: Statement) -> bool:
    value = getattr(statement.node, "value", None)
    constant = isinstance(value, ast.Constant | ast.Lambda | ast.UnaryOp)
    return not (constant or isinstance(statement.node, (*FUNCTIONS, *IMPORTS)))


def _helper_names(modules: list[str], trees: list[list[ast.stmt]]) -> set[str]:
    names = {part for module in modules for part in module.split(".")}
    imports = [node for tree in trees for node in tree if isinstance(node, IMPORTS)]
    aliases = [alias for node in imports for alias in node.names]
    return names | {a.asname for a in aliases if a.asname and a.name.split(".")[-1] in names}


def _links(statements: Iterable[Statement]) -> dict[str, set[str]]:
    links: dict[str, set[str]] = defaultdict(set)
    for statement in statements:
        for name, reads in statement.parts.items():
            links[name] |= reads
        for name in () if statement.defines else statement.changes:
            links[name] |= statement.reads
    return links


def _reach(names: set[str], links: Mapping[str, set[str]]) -> set[str]:
    reached, waiting = set(names), list(names)
    while waiting:
        new = links.get(waiting.pop(), set()) - reached
        reached |= new
        waiting += new
    return reached
