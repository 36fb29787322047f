"""Small mechanical changes to the reference, each of which the checks ought to notice."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from grader.core.execution.edits.apply import Editor, edited, sites


class Mutant(NamedTuple):
    function: str
    description: str
    source: str


def mutants(source: str) -> Iterator[Mutant]:
    statements = ast.parse(source).body
    texts, editor = list(map(ast.unparse, statements)), Editor(statements, ())
    for index, function in enumerate(statements):
        if isinstance(function, ast.FunctionDef):
            for text in _versions(function, editor):
                pairs = zip(texts[index].splitlines(), text.splitlines(), strict=False)
                if lines := [(old.strip(), new.strip()) for old, new in pairs if old != new]:
                    old, new = lines[0]
                    description = f"{function.name}: {new if new != 'pass' else 'no ' + old}"
                    whole = "\n".join([*texts[:index], text, *texts[index + 1 :]])
                    yield Mutant(function.name, description, whole)


def _versions(function: ast.FunctionDef, editor: Editor) -> Iterator[str]:
    for site in sites(function):
        for variant in editor.variants(function, site) if site.path[:1] == ("body",) else ():
            if variant.audited:
                yield ast.unparse(edited(function, site, variant))
