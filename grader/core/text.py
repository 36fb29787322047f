"""Users' text on its way in and on its way out."""

import math
import re
import unicodedata
from collections.abc import Sequence

TEXT_ENCODINGS = ("utf_8", "utf_16", "cp1251")


def decode(data: bytes, encodings: Sequence[str] = TEXT_ENCODINGS) -> str | None:
    """`data` in the first of `encodings` that it is valid in, or None if it is not text."""
    from charset_normalizer import from_bytes

    # Its own ranking is left unused: code looks like noise to it, and a `coding:` line may lie.
    valid = from_bytes(
        data, cp_isolation=list(encodings), threshold=math.inf, preemptive_behaviour=False
    )
    first = min(valid, key=lambda match: encodings.index(match.encoding), default=None)
    return None if first is None or "\0" in (text := str(first)) else text


def printable(text: str) -> str:
    """`text` with control and direction characters spelt out, so that none takes effect."""
    return "\u200d".join(map(_spelt_out, _JOINER_IN_EMOJI.split(text.expandtabs(4))))


def _spelt_out(text: str) -> str:
    return "".join(
        char if char == "\n" or unicodedata.category(char) not in _ACTIVE else ascii(char)[1:-1]
        for char in text
    )


_EMOJI = "[\u2600-\u27bf\u2b00-\u2bff\ufe0f\U0001f300-\U0001faff]"
_JOINER_IN_EMOJI = re.compile(f"(?<={_EMOJI})\u200d(?={_EMOJI})")
_ACTIVE = {"Cc", "Cf", "Cs", "Cn", "Zl", "Zp"}
