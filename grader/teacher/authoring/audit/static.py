"""What can be checked by reading an assignment's files."""

import ast
import doctest
import inspect
import re
from collections.abc import Iterator
from pathlib import Path

from grader.assignment import Step
from grader.core.assignments import AssignmentFolder
from grader.teacher.authoring.programs import Programs

TOTAL_POINTS = 100
_NOT_HANDED_OUT = re.compile(
    r"(from|import) (\.|reference|exercises|hypothesis|grader\.strategies)"
)


def faults(assignment_folder: AssignmentFolder) -> Iterator[str]:
    steps, programs = assignment_folder.assignment.steps.values(), Programs(assignment_folder)
    if (total := assignment_folder.assignment.max_score) != TOTAL_POINTS:
        yield f"checks.py: the points add up to {total}. Make them {TOTAL_POINTS}, bonus aside."
    yield from _import_faults(assignment_folder)
    yield from _assertion_faults(assignment_folder)
    stub = vars(assignment_folder.load(assignment_folder.path / "stub.py"))
    answers = stub | {step.name: programs.right(step.name) for step in steps}
    for step in steps:
        yield from _declaration_faults(step, programs)
        if step.name not in stub:
            yield f"stub.py: add the function `{step.name}`."
            continue
        if "raise NotImplementedError" not in inspect.getsource(stub[step.name]):
            yield f"stub.py: end `{step.name}` with `raise NotImplementedError`."
        for file, function in (("stub.py", stub[step.name]), ("the reference", answers[step.name])):
            if tuple(inspect.signature(function).parameters) != step.parameters:
                yield f"{file}: `{step.name}` should take ({', '.join(step.parameters)})."
        yield from _example_faults(step.name, inspect.getdoc(stub[step.name]) or "", answers)


def _import_faults(assignment_folder: AssignmentFolder) -> Iterator[str]:
    for path in filter(
        Path.is_file, (assignment_folder.path / n for n in ("checks.py", "plots.py"))
    ):
        for node in ast.walk(ast.parse(path.read_bytes())):
            line = ast.unparse(node) if isinstance(node, ast.Import | ast.ImportFrom) else ""
            if _NOT_HANDED_OUT.match(line):
                yield f"{path.name}: students get this file without the others. Remove `{line}`."


def _assertion_faults(assignment_folder: AssignmentFolder) -> Iterator[str]:
    """A property must assert, itself or through another function of the file."""
    tree = ast.parse((assignment_folder.path / "checks.py").read_bytes())
    sources = {n.name: ast.unparse(n) for n in ast.walk(tree) if isinstance(n, ast.FunctionDef)}
    properties = {
        check.name for step in assignment_folder.assignment.steps.values() for check in step.checks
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
