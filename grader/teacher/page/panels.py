"""The tabs beside the lesson."""

from collections.abc import Mapping
from typing import NamedTuple

from grader.core.bank.model import Bank


class Panel(NamedTuple):
    """A tab. Its script and styles are NAME.js and NAME.css, in grader/student/page/static."""

    name: str
    title: str
    data: object = None  # for its script; anything that msgspec can write as JSON
    files: Mapping[str, bytes] = {}  # to lie beside the bank, for its Python
    html: str = ""  # what it holds before its script starts


def panels(bank: Bank) -> list[Panel]:
    """Those that this assignment has, in the current language."""
    return []
