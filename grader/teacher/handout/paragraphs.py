"""Lessons and stubs, translated a paragraph at a time. Formulas and code stay as they are."""

import ast
import re
import textwrap
from collections.abc import Callable

Translate = Callable[[str], str]

_STUB_WIDTH = 88
_LESSON_PARAGRAPH = re.compile(r"^```(?s:.*?)^```|^.*\S.*(?:\n(?!```).*\S.*)*", re.MULTILINE)
_NOT_PROSE = re.compile(r"```.*|\$\$[^$]*\$\$\s*|(?: {4}|\t).*", re.DOTALL)
_LINES_MATTER = re.compile(r"^\s*(?:[|>#]|\$\$|[-*+] |\d+[.)] )", re.MULTILINE)
_DOCSTRING = re.compile(r'( *)(r?""")(.*?)(\s*"""\s*)', re.DOTALL)
_DOCUMENTED = (ast.Module, ast.ClassDef, ast.FunctionDef)


def translate_lesson(markdown: str, translate: Translate) -> str:
    def translated(found: re.Match[str]) -> str:
        paragraph = found[0]
        if _NOT_PROSE.fullmatch(paragraph):
            return paragraph
        message = paragraph if _LINES_MATTER.search(paragraph) else _one_line(paragraph)
        return paragraph if (text := translate(message)) == message else text

    return _LESSON_PARAGRAPH.sub(translated, markdown.removeprefix("\ufeff"))


def without_commands(markdown: str) -> str:
    """Without the paragraphs that tell the reader to run `neurograde` in a terminal."""
    return _LESSON_PARAGRAPH.sub(
        lambda found: "" if "`neurograde " in found[0] else found[0], markdown
    )


def translate_stub(source: str, translate: Translate) -> str:
    """`source` with the prose of its docstrings translated."""
    lines = source.split("\n")
    nodes = [node for node in ast.walk(ast.parse(source)) if isinstance(node, _DOCUMENTED)]
    docstrings = [node.body[0] for node in nodes if ast.get_docstring(node)]
    parts, done = [], 0
    for node in sorted(docstrings, key=lambda node: node.lineno):
        if found := _DOCSTRING.fullmatch("\n".join(lines[node.lineno - 1 : node.end_lineno])):
            parts += [*lines[done : node.lineno - 1], _docstring(found, translate)]
            done = node.end_lineno or node.lineno
    return "\n".join([*parts, *lines[done:]])


def _docstring(found: re.Match[str], translate: Translate) -> str:
    indent, opening, body, closing = found.groups()
    first, *rest = body.split("\n\n")
    paragraphs = [
        _rewrapped(first, translate, indent + opening, indent) or indent + opening + first
    ]
    for paragraph in rest:
        is_code = paragraph.startswith(f"{indent} ") or ">>>" in paragraph
        text = None if is_code else _rewrapped(paragraph, translate, indent, indent)
        paragraphs.append(text or paragraph)
    return "\n\n".join(paragraphs) + closing


def _rewrapped(paragraph: str, translate: Translate, start: str, indent: str) -> str | None:
    """A docstring's paragraph translated and wrapped, or None if it has no translation."""
    message = _one_line(paragraph)
    if (text := translate(message)) == message:
        return None
    # A null stands for each space in a code span, so that no line breaks inside one.
    unbroken = re.sub(r"`[^`]*`", lambda span: span[0].replace(" ", "\0"), text)
    filled = textwrap.fill(
        re.sub(r'"$|"(?="")', r'\\"', unbroken),  # or it would end the docstring
        _STUB_WIDTH,
        initial_indent=start,
        subsequent_indent=indent,
        break_long_words=False,
        break_on_hyphens=False,
    )
    return filled.replace("\0", " ")


def _one_line(paragraph: str) -> str:
    return " ".join(paragraph.split())
