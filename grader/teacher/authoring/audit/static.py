"""The part of the audit that needs no bank and no sandbox: do an assignment's files agree?"""

import ast
import doctest
import inspect
import re
from collections.abc import Iterator

from grader.assignment import Step
from grader.core.assignments import BUILT_IN, AssignmentFolder
from grader.core.errors import InputError
from grader.teacher.authoring.programs import Programs

_HANDED_OUT_FILES = ("checks.py", "plots.py")
_PRIVATE_FILES = ("cases.py", "mistakes.py", "questions.py", "reference.py")
_NOT_HANDED_OUT = re.compile(
    r"(from|import) (\.|(reference|exercises|hypothesis"
    r"|grader\.(mistake|question|strategies|teacher))\b)"
)
_FROM_A_BUILT_IN = re.compile(r"(from|import) (reference|exercises)\b")


def require_sound(assignment_folder: AssignmentFolder) -> None:
    """Refuse to publish an assignment that has faults. A stored bank has no files to audit."""
    if not assignment_folder.stored_bank and (found := list(faults(assignment_folder))):
        heading = f"{assignment_folder.name} fails its audit, so nothing was written."
        raise InputError("\n".join([heading, *found]))


def faults(assignment_folder: AssignmentFolder) -> Iterator[str]:
    """Each fault, as a sentence that names the file and the fix."""
    steps, programs = assignment_folder.assignment.steps.values(), Programs(assignment_folder)
    if not assignment_folder.assignment.max_score:
        yield "checks.py: the points add up to 0. Give some to a step that is not a bonus."
    yield from _import_faults(assignment_folder)
    yield from _assertion_faults(assignment_folder)
    stub = vars(assignment_folder.load(assignment_folder.path / "stub.py"))
    yield from _stub_faults(assignment_folder)
    answers = stub | {step.name: programs.right(step.name) for step in steps}
    for step in steps:
        yield from _declaration_faults(step, programs)
        if step.name not in stub:
            yield f"stub.py: add the function `{step.name}`."
            continue
        for file, function in (("stub.py", stub[step.name]), ("the reference", answers[step.name])):
            if tuple(inspect.signature(function).parameters) != step.parameters:
                yield f"{file}: `{step.name}` should take ({', '.join(step.parameters)})."
        yield from _example_faults(step.name, inspect.getdoc(stub[step.name]) or "", answers)


def _import_faults(assignment_folder: AssignmentFolder) -> Iterator[str]:
    is_built_in = assignment_folder.path.parent == BUILT_IN
    for path in (assignment_folder.path / name for name in (*_HANDED_OUT_FILES, *_PRIVATE_FILES)):
        if not path.is_file():
            continue
        for node in ast.walk(_parsed(assignment_folder, path.name)):
            line = ast.unparse(node) if isinstance(node, ast.Import | ast.ImportFrom) else ""
            if path.name in _HANDED_OUT_FILES and _NOT_HANDED_OUT.match(line):
                yield f"{path.name}: students get this file without the others. Remove `{line}`."
            elif not is_built_in and _FROM_A_BUILT_IN.match(line):
                yield (
                    f"{path.name}: `{line}` reads the kit's files, not this folder's. "
                    "Import those with a dot, as in `from . import reference as right`."
                )


def _stub_faults(assignment_folder: AssignmentFolder) -> Iterator[str]:
    for node in _parsed(assignment_folder, "stub.py").body:
        if isinstance(node, ast.FunctionDef) and node.name in assignment_folder.assignment.steps:
            body = node.body[1:] if ast.get_docstring(node) else node.body
            if len(body) != 1 or not ast.unparse(body[0]).startswith("raise NotImplementedError"):
                yield (
                    f"stub.py: end `{node.name}` with `raise NotImplementedError`, "
                    "and put nothing but its docstring before that."
                )


def _parsed(assignment_folder: AssignmentFolder, name: str) -> ast.Module:
    path = assignment_folder.path / name
    with assignment_folder.author_errors():
        return ast.parse(path.read_bytes(), path)


def _assertion_faults(assignment_folder: AssignmentFolder) -> Iterator[str]:
    """A property must assert, itself or through another function of the file."""
    tree = _parsed(assignment_folder, "checks.py")
    sources = {n.name: ast.unparse(n) for n in ast.walk(tree) if isinstance(n, ast.FunctionDef)}
    properties = {
        check.name
        for step in assignment_folder.assignment.checked.values()
        for check in step.checks
    }
    can_fail = re.compile(
        "|".join(["assert", *(rf"\b{name}\(" for name in sources.keys() - properties)])
    )
    for name in sorted(properties & sources.keys()):
        if not can_fail.search(sources[name]):
            yield f"checks.py: `{name}` can never fail. State what must hold with `assert`."


def _declaration_faults(step: Step, programs: Programs) -> Iterator[str]:
    if not step.hints or not all(hint.strip() for hint in step.hints):
        yield f"checks.py: give `{step.name}` hints, none of them blank."
    if all(check.invariant for check in step.checks):
        yield f"checks.py: give `{step.name}` a check that is not an invariant, or none will pay."
    yield from (f"checks.py: give `{c.name}` a docstring." for c in step.checks if not c.title)
    written = {m.id for m in programs.mistakes if step.name in (m.step, *m.inlined_in)}
    for id in step.mistakes.keys() - written:
        yield f'mistakes.py: add a wrong program marked `@mistake("{step.name}", "{id}")`.'


def _example_faults(step: str, docstring: str, answers: dict[str, object]) -> Iterator[str]:
    test = doctest.DocTestParser().get_doctest(docstring, dict(answers), step, "stub.py", 0)
    if not test.examples:
        yield f"stub.py: add a `>>>` example to the docstring of `{step}`."
    output: list[str] = []
    if doctest.DocTestRunner(verbose=False).run(test, out=output.append).failed:
        detail = output[0].partition("Failed example:")[2].rstrip()
        yield f"stub.py: the reference disagrees with the example in `{step}`:{detail}"
