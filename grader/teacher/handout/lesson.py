"""A lesson as one HTML page that needs no network and no scripts."""

import base64
import hashlib
import html
import mimetypes
import re
from contextlib import suppress
from pathlib import Path
from string import Template
from typing import Any
from urllib.parse import unquote

import matplotlib
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from grader.assignment.values import fresh_arguments, plain
from grader.core import i18n
from grader.core.assignments import AssignmentFolder
from grader.core.errors import InputError
from grader.core.files import cache_folder, write_atomically
from grader.plotting import Plot
from grader.student import figures
from grader.teacher.authoring.programs import Programs
from grader.teacher.handout.paragraphs import translate_lesson

_PAGE = Path(__file__).with_name("lesson.html")


def lesson_page(assignment_folder: AssignmentFolder) -> str | None:
    """The page in the current language, or None if the assignment has no lesson."""
    source = assignment_folder.path / "lesson.md"
    if not source.is_file():
        return None

    def formula(latex: str, options: dict[str, Any]) -> str:
        try:
            return convert(latex, display="block" if options["display_mode"] else "inline")
        except Exception:  # latex2mathml's errors have no common base
            raise InputError(f"{source}: the formula ${latex}$ cannot be read.") from None

    markdown = MarkdownIt().enable("table").use(dollarmath_plugin, renderer=formula)
    tokens = markdown.parse(translate_lesson(source.read_text(encoding="utf-8"), i18n._))
    plots = figures.declared(assignment_folder, "PLOTS", "DIAGRAMS")
    for line in tokens:
        for image in [token for token in line.children or () if token.type == "image"]:
            image.attrs["src"] = _data_url(
                unquote(str(image.attrs["src"])), assignment_folder, plots
            )
            if line.children == [image]:
                line.children += _caption(image)
    body = markdown.renderer.render(tokens, markdown.options, {})
    title = (
        tokens[1].content if tokens and tokens[0].type == "heading_open" else assignment_folder.name
    )
    return Template(_PAGE.read_text(encoding="utf-8")).substitute(
        language=i18n.language(),
        title=html.escape(title),
        # Punctuation goes inside the formula's span, so that no line begins with a comma.
        body=re.sub(r"</math></span>([,.:;)])", r"</math>\1</span>", body),
    )


def _caption(image: Token) -> list[Token]:
    opening = Token("caption_open", "span", 1, attrs={"class": "caption", "aria-hidden": "true"})
    return [opening, *(image.children or ()), Token("caption_close", "span", -1)]


def _data_url(name: str, assignment_folder: AssignmentFolder, plots: dict[str, Plot]) -> str:
    if plot := plots.get(name.removesuffix(".png")):
        kind, data = "image/png", _figure(plot, assignment_folder)
    elif (assignment_folder.path / name).is_file():
        kind, data = (
            mimetypes.guess_type(name)[0] or "",
            (assignment_folder.path / name).read_bytes(),
        )
    else:
        raise InputError(
            f"{assignment_folder.path / 'lesson.md'}: the picture {name} is neither a file "
            "beside it nor a figure in plots.py."
        )
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


def _figure(plot: Plot, assignment_folder: AssignmentFolder) -> bytes:
    """The plot as a PNG, drawn from the reference's answers or taken from the cache."""
    programs = Programs(assignment_folder)
    sources = [
        *sorted(assignment_folder.path.glob("*.py")),
        *assignment_folder.path.glob(f"locale/{i18n.language()}.po"),
        programs.path,
        Path(figures.__file__),
    ]
    key = repr([plot.name, matplotlib.__version__, *(path.read_bytes() for path in sources)])
    cached = cache_folder() / "figures" / f"{hashlib.sha256(key.encode()).hexdigest()[:20]}.png"
    with suppress(OSError):
        return cached.read_bytes()
    with assignment_folder.author_errors():
        png = figures.draw(
            plot,
            assignment_folder,
            lambda step, call: plain(programs.right(step.name)(*fresh_arguments(call))),
        )
    with suppress(OSError):
        write_atomically(cached, png)
    return png
