"""Windows PowerShell garbles a quoted path that ends in a backslash, as its Tab key writes them."""

import re

from grader.core import i18n
from grader.core.i18n import _


def garbled_path(words: list[str]) -> str | None:
    """What to say if that has happened. The backslash comes as a quote, which no path may have."""
    for word in words:
        if found := re.match(r'([^"]*\\[^"]*)"', word):
            i18n.use(i18n.system_language())
            text = _('the terminal misread the \\ at the end of a path. Leave it out: "{path}"')
            return text.format(path=found[1])
    return None
