"""Keeping a student's text from being obeyed as a command in GitHub's log.

The runner obeys `::name::` at the start of a line, and `##[name]` anywhere in one. Its own
`stop-commands` would not do, since it reads stdout and stderr in no fixed order.
"""

import re


def defused(text: str) -> str:
    """`text` with a space inside whatever would start a command."""
    return re.sub(r"(?m)^([^\S\n]*:)(?=:)", r"\1 ", text).replace("##[", "## [")


def defused_json(document: bytes) -> bytes:
    """The same data, spelt so that it is safe to print. No line of JSON starts with `::`."""
    return document.replace(b"##[", rb"##\u005b")


def defused_xml(document: bytes) -> bytes:
    """The same data, spelt so that it is safe to print."""
    return document.replace(b"::", b":&#58;").replace(b"##[", b"##&#91;")
