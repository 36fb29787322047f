"""What a quiz's papers and a defence's sheets have in common."""

from collections.abc import Iterable
from itertools import count
from pathlib import Path

from grader.core.i18n import _

# Unicode has these letters after я. Each goes after the one that it follows in its alphabet.
_OUT_OF_ORDER = str.maketrans({"ґ": "гѡ", "є": "еѡ", "ё": "еѡ", "і": "иѡ", "ї": "иѣ"})


def place_in_pile(group: str, name: str) -> tuple[str, ...]:
    """Pages are handed out by group, and then by name."""
    return tuple(text.casefold().translate(_OUT_OF_ORDER) for text in (group, name))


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
