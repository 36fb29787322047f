"""Users' text on its way in and on its way out."""

import unicodedata
from collections.abc import Sequence

TEXT_ENCODINGS = ("utf_8", "utf_16", "cp1251")


def decode(data: bytes, encodings: Sequence[str] = TEXT_ENCODINGS) -> str | None:
    """The text in `data`, or None if it is not text."""
    from charset_normalizer import from_bytes

    # Source code and tables look like noise to the default threshold.
    match = from_bytes(data, cp_isolation=list(encodings), threshold=10).best()
    return None if match is None or "\0" in (text := str(match)) else text


def printable(text: str) -> str:
    """`text` with control and direction characters spelt out, so that none takes effect."""
    return "".join(
        char if char == "\n" or unicodedata.category(char) not in _ACTIVE else ascii(char)[1:-1]
        for char in text.expandtabs(4)
    )


_ACTIVE = {"Cc", "Cf", "Cs", "Cn", "Zl", "Zp"}
