"""Syntax that only a newer Python reads, put so that this one can read the rest of the line."""

import re

_TYPE_PARAMETERS = re.compile(r"^(\s*(?:def|class) +\w+)\[[^()]*\](?=[(:])")
_TYPE_ALIAS = re.compile(r"^(\s*)type +(\w+)(?:\[.*?\])? *=.*")
_BARE_EXCEPTIONS = re.compile(r"^(\s*except +)([\w.]+(?: *, *[\w.]+)+)( *:)")
_STRING_START = re.compile(r"""(?<!\w)([A-Za-z]{0,2})(["'])|#""")
_LONGEST_LINE = 2000


def in_older_syntax(line: str) -> tuple[str, str] | None:
    """The line without its newer syntax, and the Python that brought that in; or None."""
    if len(line) > _LONGEST_LINE:
        return None
    for pattern, replacement, version in (
        (_TYPE_PARAMETERS, r"\1", "3.12"),
        (_TYPE_ALIAS, r"\1\2 = object", "3.12"),
        (_BARE_EXCEPTIONS, r"\1(\2)\3", "3.14"),
    ):
        if pattern.match(line):
            return pattern.sub(replacement, line), version
    done, at, version = "", 0, ""
    while (start := _STRING_START.search(line, at)) and start[2]:
        if (end := _end_of_string(line, start)) is None:
            return None
        text, prefix = line[start.start() : end], start[1].lower()
        inside = text[len(prefix) + 1 : -1]
        if "t" in prefix or ("f" in prefix and re.search(rf"\{{[^}}]*[\\{start[2]}]", inside)):
            # No step's result is text, so what the string says does not matter.
            text, version = '""', "3.14" if "t" in prefix else "3.12"
        done, at = done + line[at : start.start()] + text, end
    return (done + line[at:], version) if version else None


def _end_of_string(line: str, start: re.Match[str]) -> int | None:
    """Where a string ends, given that its `{fields}` may hold strings with the same quotes."""
    has_fields, depth, at = bool({"f", "t"} & {*start[1].lower()}), 0, start.end()
    while at < len(line):
        if depth and (inner := _STRING_START.match(line, at)) and inner[2]:
            if (end := _end_of_string(line, inner)) is None:
                return None
            at = end
        elif not depth and (line[at] == "\\" or line.startswith(("{{", "}}"), at)):
            at += 2
        elif line[at] == start[2]:
            return at + 1
        else:
            depth += has_fields * ((line[at] == "{") - (line[at] == "}"))
            at += 1
    return None
