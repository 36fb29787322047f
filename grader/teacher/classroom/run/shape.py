"""A fingerprint of code without its comments, layout and names."""

import builtins
import hashlib
import io
import keyword
import tokenize
from collections.abc import Iterator

from grader.core.submission.source import Submission

MAX_CHARACTERS = 100_000

_FIXED_NAMES = {*keyword.kwlist, *dir(builtins)} - {"id", "input"}  # two favourite variable names


def shape_of(submission: Submission) -> str:
    """Empty for code that is too long or too broken. It is only tokenised, never parsed."""
    text = "\n".join(file.text for file in submission.files)
    if len(text) > MAX_CHARACTERS:
        return ""
    try:
        return hashlib.sha256(ascii(list(_statements(text))).encode()).hexdigest()[:24]
    except (tokenize.TokenError, SyntaxError, ValueError):
        return ""


def _statements(text: str) -> Iterator[tuple[int, list[str]]]:
    """Each logical line with its depth, except docstrings."""
    depth, words = 0, list[str]()
    for kind, word, *_ in tokenize.generate_tokens(io.StringIO(text).readline):
        if kind == tokenize.ERRORTOKEN:  # going on from one can take quadratic time
            raise tokenize.TokenError
        if kind in (tokenize.INDENT, tokenize.DEDENT):
            depth += 1 if kind == tokenize.INDENT else -1
        elif kind == tokenize.NEWLINE:
            if words:
                yield depth, words
            words = []
        elif kind == tokenize.NAME:
            words.append(word if word in _FIXED_NAMES or words[-1:] == ["."] else "_")
        elif kind not in (tokenize.COMMENT, tokenize.NL) and (words or kind != tokenize.STRING):
            words.append(word)
