"""Small mechanical changes to the reference, each of which the checks ought to notice."""

import ast
import copy
from collections.abc import Iterator
from typing import NamedTuple

_OPERATORS: dict[type[ast.AST], list[type]] = {
    ast.Add: [ast.Sub, ast.Mult], ast.Sub: [ast.Add], ast.Mult: [ast.Add, ast.Div],
    ast.Div: [ast.Mult], ast.Pow: [ast.Mult], ast.And: [ast.Or], ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt], ast.LtE: [ast.Lt, ast.GtE], ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE, ast.Eq], ast.Eq: [ast.NotEq, ast.LtE, ast.GtE],
    ast.NotEq: [ast.Eq, ast.Lt, ast.Gt],
}  # fmt: skip
_METHODS = {
    "max": ["min", "mean", "sum"], "min": ["max"], "sum": ["mean"], "mean": ["sum"],
    "all": ["any"], "any": ["all"], "add": ["subtract"], "subtract": ["add"], "multiply": ["add"],
    "ones": ["zeros"], "abs": ["positive"], "negative": ["positive"], "uniform": ["normal"],
}  # fmt: skip


class Mutant(NamedTuple):
    function: str
    description: str
    source: str


def mutants(source: str) -> Iterator[Mutant]:
    tree = ast.parse(source)
    for function in tree.body:
        if isinstance(function, ast.FunctionDef):
            yield from _mutants_of(function, tree)


def _mutants_of(function: ast.FunctionDef, tree: ast.Module) -> Iterator[Mutant]:
    before = ast.unparse(function).splitlines()
    nodes = [node for statement in function.body for node in ast.walk(statement)]
    annotations = [node.annotation for node in nodes if isinstance(node, ast.AnnAssign)]
    for node in [node for node in nodes if node not in annotations]:
        for replacement in _replacements(node):
            # Copying with a memo that already maps the node puts the replacement in its place.
            changed = copy.deepcopy(tree, {id(node): replacement})
            after = ast.unparse(changed.body[tree.body.index(function)]).splitlines()
            lines = [(old, new) for old, new in zip(before, after, strict=False) if old != new]
            if lines:
                old, new = (line.strip() for line in lines[0])
                description = f"{function.name}: {new if new != 'pass' else 'no ' + old}"
                yield Mutant(function.name, description, ast.unparse(changed))


def _replacements(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.BinOp(left, op, right):
            yield from (ast.BinOp(left, other(), right) for other in _OPERATORS.get(type(op), []))
            yield from (left, right)
        case ast.AugAssign(target, op, value):
            yield from (_with(node, op=other()) for other in _OPERATORS.get(type(op), []))
            yield ast.copy_location(ast.Assign([target], value), node)
        case ast.BoolOp(op, values):
            yield from (_with(node, op=other()) for other in _OPERATORS[type(op)])
            yield from values
        case ast.Compare(ops=[op]):
            yield from (_with(node, ops=[other()]) for other in _OPERATORS.get(type(op), []))
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value) | float(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Attribute(attr=name):
            yield from (_with(node, attr=other) for other in _METHODS.get(name, []))
        case ast.Call(args=[first, second, *rest]):
            yield _with(node, args=[second, first, *rest])
        case ast.IfExp(body=body, orelse=orelse):
            yield from (body, orelse)
        case ast.Break() | ast.Assign() | ast.Expr(ast.Call()):
            yield ast.Pass()


def _with(node: ast.AST, **fields: object) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed
