"""The papers and the key, as pages to print."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from markupsafe import Markup

from grader.core.i18n import _
from grader.core.quiz import markup
from grader.core.quiz.formula import number
from grader.core.quiz.marking import mark
from grader.core.quiz.model import HandQuestion, IdeaQuestion, Test, Variant
from grader.teacher.html import render
from grader.teacher.printing import place_in_pile, without_a_sole_group


class Part(NamedTuple):
    """One assignment's questions in one variant, each with its number on the paper."""

    title: str
    by_hand: list[tuple[int, HandQuestion]]
    ideas: list[tuple[int, IdeaQuestion]]

    @property
    def rules(self) -> list[str]:
        return list(dict.fromkeys(rule for __, one in self.by_hand for rule in one.rules))

    @property
    def points(self) -> int:
        return sum(q.points for __, q in self.by_hand) + sum(q.points for __, q in self.ideas)


def papers(test: Test) -> str:
    return _render(
        "papers",
        test,
        empty=lambda table: Markup(markup.table(table, lambda index: "")),
        unbroken=_unbroken,
        svg=lambda drawing: Markup(markup.svg(drawing)),
    )


def _unbroken(text: str) -> Markup:
    """Keeps `x = (1, 2)` and the like on one line."""
    pattern = r"(\w+ = )?\([−\d., ]+\)|\w+ = [−\d.]+"
    return Markup(re.sub(pattern, r'<span class="whole">\g<0></span>', markup.escape(text)))


def key(test: Test) -> str:
    return _render("key", test, grid=_grid, solution=lambda one: Markup(markup.solution(one)))


def _render(page: str, test: Test, **helpers: object) -> str:
    # Numbered variants have no names, and stay put.
    variants = sorted(test.variants, key=lambda one: place_in_pile(one.group, one.name))
    papers = [(variant, list(_parts(test, variant))) for variant in without_a_sole_group(variants)]
    return render(f"quiz/{page}.html", test=test, papers=papers, letters=_("ABCDEFGH"), **helpers)


def _parts(test: Test, variant: Variant) -> Iterator[Part]:
    for name, group in groupby(enumerate(variant.questions, 1), lambda item: item[1].assignment):
        numbered = list(group)
        yield Part(
            test.titles[name],
            [(place, one) for place, one in numbered if isinstance(one, HandQuestion)],
            [(place, one) for place, one in numbered if isinstance(one, IdeaQuestion)],
        )


def _grid(question: HandQuestion) -> Markup:
    """A column for each blank. Under the answers, a row for each slip with what it changes."""
    blanks = question.blanks
    labels = "".join([f"<th>{markup.escape(b.label)}<i>{b.points}</i></th>" for b in blanks])
    answers = "".join([f"<td>{number(blank.answer)}</td>" for blank in blanks])
    rows = [
        f"<tr>{labels}<th></th><th></th></tr>",
        f'<tr class="answer">{answers}<th>{question.points}</th><th></th></tr>',
    ]
    styles = {"right": "<td>·</td>", "followed": "<td><u>{}</u></td>"}
    for slip in question.slips:
        marked = mark(question, slip.entries)
        cells = [
            styles.get(blank.verdict, "<td>{}</td>").format(number(value))
            for blank, value in zip(marked.blanks, slip.entries, strict=True)
        ]
        cause = f"<th>{number(marked.points)}</th><th>{markup.escape(slip.message)}</th>"
        rows.append(f"<tr>{''.join(cells)}{cause}</tr>")
    return Markup(f'<table class="grid">{"".join(rows)}</table>')
