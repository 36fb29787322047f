"""What the judge is told about a submission's source."""

import ast
import builtins

from grader.core.execution.messages import Function, Outline
from grader.core.execution.source.compiled import Compiled, Statement, is_stub
from grader.core.execution.source.forbidden import forbidden_calls
from grader.core.execution.source.guards import statements_in
from grader.core.execution.source.recover import is_stand_in

_MAX_LISTED = 50


def outline_of(compiled: Compiled) -> Outline:
    below = [s for s in compiled.files[0] if s.start[1] >= compiled.demo_line]
    return Outline(
        functions=_functions(compiled),
        unreadable=compiled.unreadable[:_MAX_LISTED],
        remarks=compiled.remarks[:_MAX_LISTED],
        endings=_endings(below, compiled),
        runs_code=any(s.acts for file in compiled.files for s in file)
        or any(s.start[1] > compiled.last_needed_line for s in below),
        shows=any(compiled.showing),
        changes=[applied.change() for applied in compiled.applied],
        forbidden=forbidden_calls(compiled.source, [[s.node for s in f] for f in compiled.files]),
    )


def _endings(below: list[Statement], compiled: Compiled) -> list[int]:
    """Where a demo may begin, the last line, and those between that touch what functions read."""
    imports = (s for s in compiled.files[0] if isinstance(s.node, ast.Import | ast.ImportFrom))
    usual = {*compiled.source.steps, *vars(builtins)}.union(*(s.binds for s in imports))
    state = compiled.read_by_functions - usual

    def touches_state(statement: Statement) -> bool:
        mentioned = {node.id for node in ast.walk(statement.node) if isinstance(node, ast.Name)}
        own = mentioned & compiled.editor.globals.functions.keys() - usual
        return bool(own or state & (mentioned | statement.binds))

    chosen = [*below[:1], *filter(touches_state, below[1:_MAX_LISTED]), *below[-1:]]
    return list(dict.fromkeys(statement.start[1] for statement in chosen))


def _functions(compiled: Compiled) -> dict[str, Function]:
    """The last definition of each; the main file's counts before a helper's.

    A step that is unwritten where it should be is also looked for in classes and functions.
    """
    found: dict[str, Function] = {}
    written, steps = set(), compiled.source.steps
    statements = [statement for file in compiled.files[::-1] for statement in file]
    for statement in statements:
        if isinstance(node := statement.node, ast.FunctionDef):
            file = statement.start[0]
            again = node.name in found and found[node.name].place[0] == file
            found[node.name] = _function(node, file, is_step=node.name in steps)
            found[node.name].hides_another = again
        written |= set() if is_stub(node) else statement.binds
    missing = {*steps} - written
    for statement in statements if missing else ():
        for node in list(statements_in(statement.node))[1:]:
            if isinstance(node, ast.FunctionDef) and node.name in missing and not is_stub(node):
                function = found[node.name] = _function(node, statement.start[0], is_step=True)
                function.inside = getattr(statement.node, "name", "")[:80]
                function.is_method = isinstance(statement.node, ast.ClassDef)
    return found


def _function(node: ast.FunctionDef, file: int, *, is_step: bool) -> Function:
    parameters, unused = [argument.arg for argument in node.args.args], []
    if is_step and not is_stand_in(node):
        used = {name.id for name in ast.walk(node) if isinstance(name, ast.Name)}
        unused = [name for name in parameters if name not in used]
    return Function((file, node.lineno), node.end_lineno or node.lineno, parameters, unused, False)
