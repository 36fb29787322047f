"""Which steps use something that the course forbids, themselves or through their own helpers."""

import ast
import builtins
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeGuard

from grader.core.execution.messages import ForbiddenCall, Source

_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_IMPORTERS = ("builtins.__import__", "importlib.import_module")


def full_name(call: str) -> str:
    """A course file's name for a call, as an import would spell it."""
    root, dot, rest = call.partition(".")
    if root in vars(builtins):
        return f"builtins.{call}"
    return f"numpy{dot}{rest}" if root == "np" else call


@dataclass(eq=False)
class _Scope:
    file: int
    outer: "_Scope | None" = None
    names: dict[str, list["_Meaning"]] = field(default_factory=dict)
    starred: list[str] = field(default_factory=list)  # the modules of `from ... import *`

    def bind(self, statement: ast.AST) -> None:
        found: dict[str, list[_Meaning]] = {}
        defines = isinstance(statement, ast.FunctionDef | ast.Import | ast.ImportFrom)
        for name, value in _bindings(statement):
            if name == "*":
                self.starred.append(str(value))
            else:
                meaning = _Code(value, self) if isinstance(value, ast.AST) else value
                found.setdefault(name, []).extend([meaning] if meaning else [])
        for name, meanings in found.items():
            earlier = self.names.get(name, [])
            if not self.outer:
                # Only the last definition counts, as when a cell is run again. But a demo's
                # variable hides no import, since the steps may be graded without the demo.
                earlier = [m for m in earlier if isinstance(m, str) and not defines]
            self.names[name] = meanings + earlier


class _Code(NamedTuple):
    node: ast.AST
    scope: _Scope


_Meaning = str | _Code  # something imported, by its full name, or something of the student's


def forbidden_calls(source: Source, files: Sequence[Sequence[ast.stmt]]) -> list[ForbiddenCall]:
    """The first that each step makes. A step answers for its helpers, and not for other steps."""
    if not source.forbidden:
        return []
    reader = _Reader(source, files)
    return [call for step in source.steps if (call := reader.first_call(step))]


class _Reader:
    def __init__(self, source: Source, files: Sequence[Sequence[ast.stmt]]) -> None:
        self._forbidden = {full_name(call): call for call in source.forbidden}
        self._methods: dict[str, list[_Code]] = {}
        scopes = [_Scope(file) for file in range(len(files))]
        self._modules = {m.name: scope for m, scope in zip(source.modules, scopes, strict=True)}
        for scope, statements in zip(scopes, files, strict=True):
            for statement in statements:
                scope.bind(statement)
            classes = (m.node for ms in scope.names.values() for m in ms if isinstance(m, _Code))
            for owner in (node for node in classes if isinstance(node, ast.ClassDef)):
                for name, value in (pair for line in owner.body for pair in _bindings(line)):
                    if isinstance(value, ast.AST):
                        self._methods.setdefault(name, []).append(_Code(value, scope))
        self._steps = {step: self._lookup(step, scopes[0], set()) for step in source.steps}

    def first_call(self, step: str) -> ForbiddenCall | None:
        queue = [meaning for meaning in self._steps[step] if isinstance(meaning, _Code)]
        for name in (meaning for meaning in self._steps[step] if isinstance(meaning, str)):
            if call := self._match(name):  # as in `from numpy import dot as net_input`
                return ForbiddenCall(step, call, None)
        seen = {m.node for meanings in self._steps.values() for m in meanings if _is_code(m)}
        for code in queue:  # which grows as helpers are found
            for node, scope in _uses(code):
                for meaning in self._used_by(node, scope):
                    if isinstance(meaning, _Code):
                        queue += [meaning] * (meaning.node not in seen)
                        seen.add(meaning.node)
                    elif call := self._match(meaning):
                        return ForbiddenCall(step, call, (scope.file, getattr(node, "lineno", 1)))
        return None

    def _match(self, name: str) -> str | None:
        """A forbidden module forbids all that is in it."""
        return next((c for n, c in self._forbidden.items() if f"{name}.".startswith(f"{n}.")), None)

    def _used_by(self, node: ast.AST, scope: _Scope) -> list[_Meaning]:
        if isinstance(getattr(node, "op", None), ast.MatMult):
            return ["@"]
        meanings = self._meanings(node, scope, set())
        if isinstance(node, ast.Name) and meanings == self._steps.get(node.id):
            return []
        if isinstance(node, ast.Attribute) and not meanings:  # a method, of whatever object
            return [*self._methods.get(node.attr, [f".{node.attr}"])]
        return meanings

    def _meanings(self, node: ast.AST, scope: _Scope, seen: set[object]) -> list[_Meaning]:
        """What an expression may stand for, as far as names and imports tell."""
        match node:
            case ast.Name(name):
                return self._lookup(name, scope, seen)
            case ast.Attribute(owner, name) | ast.Call(
                ast.Name("getattr"), [owner, ast.Constant(str(name)), *_]
            ):
                owners = self._modules_in(owner, scope, seen)
                return [m for module in owners for m in self._imported(f"{module}.{name}", seen)]
            case ast.Call(function, [ast.Constant(str(name))]):
                if any(m in _IMPORTERS for m in self._meanings(function, scope, seen)):
                    return [name]
        return []

    def _modules_in(self, node: ast.AST, scope: _Scope, seen: set[object]) -> Iterator[str]:
        for meaning in self._meanings(node, scope, seen):
            if isinstance(meaning, str):
                yield meaning
            elif meaning.node not in seen:  # as in `xp = np`
                seen.add(meaning.node)
                yield from self._modules_in(*meaning, seen)

    def _lookup(self, name: str, scope: _Scope, seen: set[object]) -> list[_Meaning]:
        while name not in scope.names and scope.outer:
            scope = scope.outer
        if name not in scope.names:
            starred = [m for s in scope.starred for m in self._imported(f"{s}.{name}", seen)]
            own: list[_Meaning] = [meaning for meaning in starred if _is_code(meaning)]
            return own or [*starred, *[f"builtins.{name}"] * (name in vars(builtins))]
        return [
            found
            for meaning in scope.names[name]
            for found in (self._imported(meaning, seen) if isinstance(meaning, str) else [meaning])
        ]

    def _imported(self, name: str, seen: set[object]) -> list[_Meaning]:
        """A name from one of the student's own files is followed into that file."""
        module, __, last = name.rpartition(".")
        if module not in self._modules or name in seen:
            return [name]
        seen.add(name)
        return self._lookup(last, self._modules[module], seen)


def _is_code(meaning: _Meaning) -> TypeGuard[_Code]:
    return isinstance(meaning, _Code)


def _bindings(statement: ast.AST) -> Iterator[tuple[str, ast.AST | str | None]]:
    """The names that a statement binds in its own scope, with their values where those show."""
    queue = [statement]
    for node in queue:
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                yield node.name, node
                continue
            case ast.Import(aliases):
                for alias in aliases:
                    root = alias.name.partition(".")[0]
                    yield alias.asname or root, alias.name if alias.asname else root
            case ast.ImportFrom(module, aliases):
                for alias in aliases:
                    parts = (module, alias.name.strip("*"))
                    yield alias.asname or alias.name, ".".join(filter(None, parts))
            case ast.Assign(targets, value):
                yield from (pair for target in targets for pair in _assigned(target, value))
            case ast.AnnAssign(target, _, value) | ast.NamedExpr(target, value) if value:
                yield from _assigned(target, value)
            case ast.Name(name, ast.Store()):
                yield name, None
        if not isinstance(node, (ast.Lambda, *_COMPREHENSIONS)):
            queue += ast.iter_child_nodes(node)


def _assigned(target: ast.expr, value: ast.expr) -> Iterator[tuple[str, ast.expr]]:
    if isinstance(target, ast.Name):
        yield target.id, value
    elif isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
        for pair in zip(target.elts, value.elts, strict=False):
            yield from _assigned(*pair)


def _uses(code: _Code) -> Iterator[_Code]:
    """The nodes that may run when `code` is used. Annotations and prints are left out."""
    node, scope = code
    queue = [code]
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and not scope.outer:
        # A global holds the result of this call, which the step does not make.
        queue = [_Code(part, scope) for part in (*node.args, *node.keywords)]
    for node, scope in queue:
        yield _Code(node, scope)
        inner, outside, inside = scope, list[ast.AST | None](), list[ast.AST]()
        match node:
            case ast.Expr(ast.Call(ast.Name("print"))):
                pass
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.Lambda():
                arguments = node.args
                outside += [*arguments.defaults, *arguments.kw_defaults]
                outside += getattr(node, "decorator_list", [])
                inside += node.body if isinstance(node.body, list) else [node.body]
                inner = _inner(scope, inside)
                for parameter in (a for a in ast.walk(arguments) if isinstance(a, ast.arg)):
                    inner.names.setdefault(parameter.arg, [])
            case ast.ClassDef():  # its other methods count only where they are named
                special = (n for n in node.body if getattr(n, "name", "").startswith("__"))
                outside += [*node.bases, *special]
            case ast.AnnAssign():
                outside.append(node.value)
            case _ if isinstance(node, _COMPREHENSIONS):
                inside += ast.iter_child_nodes(node)
                inner = _inner(scope, (generator.target for generator in node.generators))
            case _:
                outside += ast.iter_child_nodes(node)
        queue += [_Code(part, scope) for part in outside if part]
        queue += [_Code(part, inner) for part in inside]


def _inner(outer: _Scope, statements: Iterable[ast.AST]) -> _Scope:
    scope = _Scope(outer.file, outer)
    for statement in statements:
        scope.bind(statement)
    return scope
