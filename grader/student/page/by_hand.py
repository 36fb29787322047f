"""What the page says of a table that was filled in by hand. The marking is the quiz's."""

import math
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from grader.core.i18n import _
from grader.core.quiz import marking, markup
from grader.core.quiz.model import HandQuestion
from grader.core.report.feedback import out_of
from grader.student.page.lab import Lab

VARIANTS_FILE = "by_hand.json"


def mark(lab: Lab, key: str, entries: list[str]) -> dict[str, Any]:
    question = _variants(lab.bank.folder.path)[key]
    marked = marking.mark(question, entries)
    labels = defaultdict(list)
    for blank, one, entry in zip(question.blanks, marked.blanks, entries, strict=True):
        if one.verdict != "right":
            labels[one.verdict, _remark(one, entry)].append(blank.label)
    score = out_of(_("Score: {score} of {maximum}"), marked.points, question.points)
    return {
        "verdicts": [one.verdict for one in marked.blanks],
        "score": score if labels else _("Every box is right.") + " " + score,
        "remarks": [
            {"verdict": verdict, "blanks": blanks, "text": text}
            for (verdict, text), blanks in labels.items()
        ],
        "solution": markup.solution_on_a_site(question),
    }


@cache
def _variants(folder: Path) -> dict[str, HandQuestion]:
    return msgspec.json.decode((folder / VARIANTS_FILE).read_bytes(), type=dict[str, HandQuestion])


def _remark(blank: marking.MarkedBlank, entry: str) -> str:
    if blank.verdict == "empty":
        return _("Not filled in.")
    if blank.verdict == "followed":
        return _("Worked rightly from your earlier mistake, which earns half the points.")
    if blank.slip:
        return blank.slip.message
    if math.isnan(marking.read_number(entry)):
        return _("This cannot be read as a number. Write only the result, such as −3.")
    return _("Not right. Go through the arithmetic and the signs again.")
