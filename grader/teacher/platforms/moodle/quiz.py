"""A quiz as Moodle XML: a category for each question, with its variants in cloze form."""

import re
from functools import cache
from xml.sax.saxutils import escape as xml_text

from grader.core.i18n import _
from grader.core.quiz import markup
from grader.core.quiz.marking import KnownEntry, known_entries
from grader.core.quiz.model import Blank, HandQuestion, IdeaQuestion, Question, Test

# In a field, these would split it, escape its end, or say what an option is worth.
_ACTIVE = re.compile(r"[~\\]|^[=%]")


def question_bank(test: Test) -> bytes:
    parts = ['<?xml version="1.0" encoding="UTF-8"?>', "<quiz>"]
    for name, pool in test.pools().items():
        path = f"$course$/top/{category(test)}/{name.replace('/', ' ')}"
        parts.append(f'<question type="category"><category>{_text(path)}</category></question>')
        parts += [_cloze(f"{name} {test.edition}-{i:03}", one) for i, one in enumerate(pool, 1)]
    return "\n".join([*parts, "</quiz>\n"]).encode()


def category(test: Test) -> str:
    """Moodle adds copies when a file is imported again, so each edition has its own."""
    return f"neurograde {test.edition}"


def instructions(test: Test) -> str:
    return _(
        'In the question bank, choose "Import" and "Moodle XML format", with "Get category from '
        'file" ticked. Then add to a quiz one random question from each category under '
        '"{category}".'
    ).format(category=category(test))


def _cloze(name: str, question: Question) -> str:
    body, solution = _by_hand(question) if isinstance(question, HandQuestion) else _idea(question)
    return (
        f'<question type="cloze"><name>{_text(name)}</name>'
        f'<questiontext format="html">{_text(body)}</questiontext>'
        f'<generalfeedback format="html">{_text(solution)}</generalfeedback></question>'
    )


def _by_hand(question: HandQuestion) -> tuple[str, str]:
    fields = list(map(_numerical, question.blanks, known_entries(question)))
    return markup.on_a_site(question, fields.__getitem__), markup.solution_on_a_site(question)


def _numerical(blank: Blank, known: list[KnownEntry]) -> str:
    """The first alternative that matches wins."""
    alternatives = [(f"={blank.answer}:0", _("Right."))]
    for entry in known:
        feedback = (" " + _("Or:") + " ").join(slip.message for slip in entry.slips)
        if entry.credit:
            feedback += " " + _("This number follows from that slip, so it earns half.")
        alternatives.append((f"%{entry.credit * 100:.0f}%{entry.value:.10g}:0", feedback))
    alternatives.append(("*", _("Not right. Work this number out again.")))
    listed = "~".join(f"{match}#{_in_field(feedback)}" for match, feedback in alternatives)
    return f"{{{blank.points}:NUMERICAL:{listed}}}"


def _idea(question: IdeaQuestion) -> tuple[str, str]:
    options = "~".join(
        f"{'=' * (index == question.answer)}{_in_field(option.text)}#{_in_field(option.feedback)}"
        for index, option in enumerate(question.options)
    )
    right = question.options[question.answer]
    return (
        f"<p>{markup.escape(question.text)}</p>{{{question.points}:MCVS:{options}}}",
        f"<p>{markup.escape(right.text)} {markup.escape(right.feedback)}</p>",
    )


@cache
def _in_field(text: str) -> str:
    """Moodle decodes a field's entities once, and shows what is left as HTML."""
    html = _ACTIVE.sub(lambda sign: f"&#{ord(sign[0])};", markup.escape(" ".join(text.split())))
    return html.replace("&", "&amp;").replace("#", r"\#").replace("}", r"\}")


def _text(content: str) -> str:
    return f"<text>{xml_text(content)}</text>"
