"""A lesson as HTML that needs no network and no scripts: a page, or a part of another page."""

import base64
import hashlib
import html
import mimetypes
import re
from contextlib import suppress
from pathlib import Path
from string import Template
from typing import Any, NamedTuple
from urllib.parse import unquote

import matplotlib
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markdown_it.common.utils import escapeHtml
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from grader import plotting
from grader.assignment.values import fresh_arguments, plain
from grader.core import i18n
from grader.core.assignments import AssignmentFolder
from grader.core.errors import InputError
from grader.core.files import cache_folder, write_atomically
from grader.plotting import Plot
from grader.student import figures
from grader.teacher.authoring.programs import Programs
from grader.teacher.handout.paragraphs import translate_lesson, without_commands

_PAGE = Path(__file__).with_name("lesson.html")
_STYLESHEET = Path(__file__).with_name("lesson.css")
_VECTOR = re.compile(r"[(\[][-−+\d./]+(?:[,;] [-−+\d./]+)+[)\]]")
_CODE_SPAN = re.compile(r"`([^`]+)`")
_TABLE_ROW = re.compile(r"^\|([^|\n]*)\|.*\n?", re.MULTILINE)  # and its first cell


class Lesson(NamedTuple):
    title: str  # plain text
    body: str  # one `<article class="lesson">`
    stylesheet: str  # styles nothing outside the article


def lesson(assignment_folder: AssignmentFolder, *, with_commands: bool = True) -> Lesson | None:
    """The lesson in the current language, or None if the assignment has none.

    For a reader with no terminal, `with_commands=False` leaves out the paragraphs that give one.
    """
    source = assignment_folder.path / "lesson.md"
    if not source.is_file():
        return None

    def formula(latex: str, options: dict[str, Any]) -> str:
        try:
            if options["display_mode"]:
                return "".join(convert(part, display="block") for part in _side_by_side(latex))
            return convert(latex)
        except Exception:  # latex2mathml's errors have no common base
            raise InputError(f"{source}: the formula ${latex}$ cannot be read.") from None

    text = translate_lesson(source.read_text(encoding="utf-8"), i18n._)
    text = _without_rows(text, assignment_folder.course.dropped)
    markdown = MarkdownIt().enable("table").use(dollarmath_plugin, renderer=formula)
    markdown.add_render_rule("text", _unbroken_vectors)
    tokens = markdown.parse(text if with_commands else without_commands(text))
    plots = figures.declared(assignment_folder, "PLOTS", "DIAGRAMS")
    for line in tokens:
        children = line.children or []
        line.children = [
            shown
            for child in children
            for shown in (
                _pictures(child, assignment_folder, plots) if child.type == "image" else [child]
            )
        ]
        if [child.type for child in children] == ["image"]:
            line.children += _caption(children[0])
    body = markdown.renderer.render(tokens, markdown.options, {})
    # Punctuation goes inside the formula's span, so that no line begins with a comma.
    body = re.sub(r"</math></span>([,.:;)])", r"</math>\1</span>", body)
    has_title = tokens and tokens[0].type == "heading_open"
    return Lesson(
        title=tokens[1].content if has_title else assignment_folder.name,
        body=f'<article class="lesson">\n{body}</article>\n',
        stylesheet=_STYLESHEET.read_text(encoding="utf-8"),
    )


def lesson_page(assignment_folder: AssignmentFolder) -> str | None:
    """The lesson as a page of its own."""
    if (parts := lesson(assignment_folder)) is None:
        return None
    return Template(_PAGE.read_text(encoding="utf-8")).substitute(
        parts._asdict(), language=i18n.language(), title=html.escape(parts.title)
    )


def _without_rows(markdown: str, steps: set[str]) -> str:
    """Without the table rows whose first cell names only these steps."""

    def kept(row: re.Match[str]) -> str:
        named = set(_CODE_SPAN.findall(row[1]))
        is_header = re.match(r"[ |:]*-[-|: ]*$", markdown[row.end() :].partition("\n")[0])
        return "" if named and named <= steps and not is_header else row[0]

    return _TABLE_ROW.sub(kept, markdown)


def _side_by_side(latex: str) -> list[str]:
    r"""The formulas that `\qquad` sets apart. MathML cannot wrap, but a row of formulas can."""
    parts = latex.split(r"\qquad")
    brackets = (("{", "}"), (r"\\left\b", r"\\right\b"), (r"\\begin\b", r"\\end\b"))
    are_whole = all(
        part.strip() and len(re.findall(opening, part)) == len(re.findall(closing, part))
        for part in parts
        for opening, closing in brackets
    )
    return parts if are_whole else [latex]


def _unbroken_vectors(_renderer: object, tokens: list[Token], index: int, *_: object) -> str:
    return _VECTOR.sub(r'<span class="vector">\g<0></span>', escapeHtml(tokens[index].content))


def _caption(image: Token) -> list[Token]:
    opening = Token("caption_open", "span", 1, attrs={"class": "caption", "aria-hidden": "true"})
    return [opening, *(image.children or ()), Token("caption_close", "span", -1)]


def _pictures(
    image: Token, assignment_folder: AssignmentFolder, plots: dict[str, Plot]
) -> list[Token]:
    """The image with its data inside; twice, if it is a figure with a layout for phones."""

    def holding(data: bytes, kind: str, classes: str) -> Token:
        url = f"data:{kind};base64,{base64.b64encode(data).decode()}"
        return image.copy(attrs=image.attrs | {"src": url, "class": classes})

    name = unquote(str(image.attrs["src"]))
    if plot := plots.get(name.removesuffix(".png")):
        wide, narrow = (_figure(plot, assignment_folder, narrow) for narrow in (False, True))
        layouts = {"": wide} if wide == narrow else {" wide": wide, " narrow": narrow}
        return [holding(png, "image/png", f"plot{layout}") for layout, png in layouts.items()]
    if (path := assignment_folder.path / name).is_file():
        return [holding(path.read_bytes(), mimetypes.guess_type(name)[0] or "", "picture")]
    raise InputError(
        f"{assignment_folder.path / 'lesson.md'}: the picture {name} is neither a file "
        "beside it nor a figure in plots.py."
    )


def _figure(plot: Plot, assignment_folder: AssignmentFolder, narrow: bool) -> bytes:
    """The plot as a PNG, drawn from the reference's answers or taken from the cache."""
    programs = Programs(assignment_folder)
    sources = [
        *sorted(assignment_folder.path.glob("*.py")),
        *assignment_folder.path.glob(f"locale/{i18n.language()}.po"),
        programs.path,
        Path(figures.__file__),
        Path(plotting.__file__),
    ]
    key = repr(
        [plot.name, narrow, matplotlib.__version__, *(path.read_bytes() for path in sources)]
    )
    cached = cache_folder() / "figures" / f"{hashlib.sha256(key.encode()).hexdigest()[:20]}.png"
    with suppress(OSError):
        return cached.read_bytes()
    with assignment_folder.author_errors():
        png = figures.draw(
            plot,
            assignment_folder,
            lambda step, call: plain(programs.right(step.name)(*fresh_arguments(call))),
            narrow=narrow,
        )
    with suppress(OSError):
        write_atomically(cached, png)
    return png
