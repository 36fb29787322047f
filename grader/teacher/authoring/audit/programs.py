"""Each known mistake as a whole submission, the reference with that one step replaced."""

import ast
from collections.abc import Iterator

from grader.core.assignments import AssignmentFolder
from grader.core.execution.source.needed import needed_by
from grader.mistake import Mistake
from grader.teacher.authoring.programs import Programs


def wrong_submissions(
    assignment_folder: AssignmentFolder,
) -> Iterator[tuple[Mistake, dict[str, bytes]]]:
    programs = Programs(assignment_folder)
    if not assignment_folder.mistakes:
        return
    reference = programs.path.read_text(encoding="utf-8")
    tree = _without_marks(assignment_folder, programs.mistakes)
    for mistake in programs.mistakes:
        borrowed = map(ast.unparse, needed_by(tree, [mistake.function.__name__]))
        source = _spliced(ast.parse(reference), ast.parse("\n".join(borrowed)), mistake)
        yield mistake, {f"{assignment_folder.name}.py": source.encode()}


def _without_marks(assignment_folder: AssignmentFolder, mistakes: list[Mistake]) -> ast.Module:
    assert assignment_folder.mistakes
    tree = ast.parse(assignment_folder.mistakes.read_bytes())
    marked = {mistake.function.__name__ for mistake in mistakes}
    for node in tree.body:
        if isinstance(node, ast.FunctionDef) and node.name in marked:
            node.decorator_list = []
    return tree


def _spliced(reference: ast.Module, wrong: ast.Module, mistake: Mistake) -> str:
    splicer = _Splicer(mistake)
    wrong = splicer.visit(wrong)
    for node in list(reference.body):
        if isinstance(node, ast.FunctionDef) and node.name == mistake.step:
            node.name = splicer.original
            if not splicer.uses_original:
                reference.body.remove(node)
    return f"{ast.unparse(reference)}\n\n{ast.unparse(wrong)}\n"


class _Splicer(ast.NodeTransformer):
    """Rewrites a wrong program to stand in the reference's own file."""

    def __init__(self, mistake: Mistake) -> None:
        self._mistake = mistake
        self._imported: set[str] = set()
        self.original = f"inner_{mistake.step}"
        self.uses_original = False

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST | None:
        if node.level or (node.module or "").split(".")[0] == "reference":
            self._imported |= {alias.asname or alias.name for alias in node.names}
            return None
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        if node.name == self._mistake.function.__name__:
            node.name = self._mistake.step
        return self.generic_visit(node)

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if isinstance(node.value, ast.Name) and node.value.id in self._imported:
            return self.visit_Name(ast.Name(node.attr, node.ctx))
        return self.generic_visit(node)

    def visit_Name(self, node: ast.Name) -> ast.AST:
        if node.id == self._mistake.step:
            self.uses_original = True
            return ast.Name(self.original, node.ctx)
        return node
