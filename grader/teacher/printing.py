"""What a quiz's papers and a defence's sheets have in common."""

from collections.abc import Iterable
from itertools import count
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from grader.core.i18n import _

# Unicode has these letters after я. Each goes after the one that it follows in its alphabet.
_OUT_OF_ORDER = str.maketrans({"ґ": "гѡ", "є": "еѡ", "ё": "еѡ", "і": "иѡ", "ї": "иѣ"})


def place_in_pile(group: str, name: str) -> tuple[str, ...]:
    """Pages are handed out by group, and then by name."""
    return tuple(text.casefold().translate(_OUT_OF_ORDER) for text in (group, name))


def without_a_sole_group(pages: list[Any]) -> list[Any]:
    """A class that came in one download has that file's name for its group."""
    is_sole = len({page.group for page in pages}) == 1
    return [replace(page, group="") for page in pages] if is_sole else pages


def set_aside(folder: Path, names: Iterable[str]) -> str:
    """Keep the key to pages that may have been handed out. Returns what to tell the instructor."""
    kept = next(p for n in count(1) if not (p := folder / "replaced" / str(n)).exists())
    kept.mkdir(parents=True)
    for name in names:
        if (folder / name).exists():
            (folder / name).rename(kept / name)
    return _("The papers that were here differ from these, and are kept in {path}.").format(
        path=kept
    )
