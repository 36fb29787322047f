"""What a line that Python cannot read could have been meant to be."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from keyword import kwlist

_LONGEST_LINE = 300
_MISWRITTEN = [
    (r"(?<![=!<>+*/-])=(?!=)", "=="), ("=>", ">="), ("=<", "<="), ("<>|=!", "!="), ("===", "=="),
    ("&&", "and"), (r"\|\|", "or"), ("!(?!=)", "not "), ("else if|elseif|elsif", "elif"),
    (r"else .*:", "else:"), (r"^(\s*)else(?= \S)", r"\1elif"), (r" *\+\+", " += 1"),
    (r"([+*<>=!-]) =", r"\1="), (";$", ":"),
    ("[–—−]", "-"), ("[×·]", "*"), ("≥", ">="), ("≤", "<="),
    (r"[)\]]", ")"), (r"[)\]]", "]"), (r"[][():,.]", ""),
    (r"(?<=[\w)\]]) +(?=[\w(\[])", ", "),
    (r"(?<=[\w)\]]) *(?=[(])|(?<=[\d)\]]) *(?=[^\W\d])", " * "),
    (r"(?<=[\w)\]])(?![\w(\[])", ")"), (r"(?<=[\w)\]])(?![\w(\[])", "]"),
    (r"(?<=[ (\[])(?=[\w(\[-])", "("), (r"(?<=[ (\[])(?=[\w(\[-])", "["),
    (r"^(\s*)(?=\w+\(.*:$)", r"\1def "),
]  # fmt: skip


def repairs(lines: list[str], number: int) -> list[str]:
    """Other texts for line `number`. Most of them will not parse either."""
    line = lines[number - 1].partition("#")[0].rstrip()
    if not line or len(line) > _LONGEST_LINE:
        return []
    nearby = (text for text in lines[max(number - 12, 0) : number + 2] if text.strip())
    indents = {text[: len(text) - len(text.lstrip())] for text in nearby}
    indents |= {indent + "    " for indent in indents}
    moved = [indent + line.lstrip() for indent in sorted(indents)]
    return [text for text in dict.fromkeys([f"{line}:", *moved, *_reworded(line)]) if text != line]


def _reworded(line: str) -> Iterator[str]:
    for word in re.finditer(r"[^\W\d]+", line):
        for keyword in get_close_matches(word[0].lower(), kwlist, 2, 0.65):
            yield line[: word.start()] + keyword + line[word.end() :]
    for pattern, replacement in _MISWRITTEN:
        for found in reversed(list(re.finditer(pattern, line))):
            yield line[: found.start()] + found.expand(replacement) + line[found.end() :]
