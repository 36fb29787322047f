"""Taking some functions out of an author's file, with all that they need. Never a student's."""

import ast
from collections.abc import Iterable


def needed_by(tree: ast.Module, names: Iterable[str]) -> list[ast.stmt]:
    """The top-level statements that define `names`, and whatever those use in turn."""
    wanted, kept = set(names), set[ast.stmt]()
    while new := {node for node in tree.body if node not in kept and defined_by(node) & wanted}:
        kept |= new
        wanted |= {part.id for node in new for part in ast.walk(node) if isinstance(part, ast.Name)}
    return [node for node in tree.body if node in kept or _imports_everything(node)]


def defined_by(node: ast.stmt) -> set[str]:
    """The names that a statement binds, or whose objects it fills in."""
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return {node.name}
    names = set()
    for part in ast.walk(node):
        match part:
            case ast.alias(name, other_name):
                names.add(other_name or name.partition(".")[0])
            case ast.Name(name, ast.Store()) | ast.FunctionDef(name):
                names.add(name)
            case ast.Subscript(ast.Name(name), _, ast.Store()) | ast.Attribute(
                ast.Name(name), _, ast.Store()
            ):
                names.add(name)
            case ast.Expr(
                ast.Call(ast.Attribute(ast.Name(name), "add" | "append" | "extend" | "update"))
            ):
                names.add(name)
    return names


def _imports_everything(node: ast.stmt) -> bool:
    return isinstance(node, ast.ImportFrom) and node.names[0].name == "*"
