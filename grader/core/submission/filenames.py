"""What a file's name says about it."""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache

from grader.core.text import decode

# Mail adds `.txt` to a script, and a browser adds `.json` to a notebook.
_CODE_ENDING = re.compile(r"\.(pyw?|ipynb)(( ?\(\d{1,3}\))?\.(txt|json))?$", re.I)
_ENDING = re.compile(r"(?<=.)\.(tar\.\w+|7z|[a-z][a-z0-9]{0,4})$", re.I)
_JUNK = re.compile(
    r"""\.[_#].* | \.[\w-]+ | \.~lock.* | ~\$.* | .*[:.]Zone\.Identifier | Icon\r
    | __MACOSX | __pycache__ | node_modules | site-packages | Thumbs\.db | desktop\.ini""",
    re.I | re.X,
)
_ENVIRONMENT_MARKERS = ("pyvenv.cfg", "conda-meta")
_ENVIRONMENT_FOLDERS = {"bin", "etc", "include", "lib", "lib64", "library", "scripts", "share"}


def extension(name: str) -> str:
    """In lower case and without the dot. `Lab 1.2` has none."""
    match = _ENDING.search(name)
    return match[1].lower() if match else ""


def stem(path: str) -> str:
    """The last part of a POSIX path, without its extension."""
    name = path.rpartition("/")[2]
    return (_CODE_ENDING if is_code(name) else _ENDING).sub("", name)


def is_code(name: str) -> bool:
    return _CODE_ENDING.search(name) is not None


def may_be_code(name: str) -> bool:
    """Also true of `lab.txt` and `lab`, since Google Drive takes `.ipynb` off a notebook."""
    return is_code(name) or extension(name) in ("txt", "")


def is_junk(name: str, siblings: Collection[str] = ()) -> bool:
    """Whether a tool put it there: an archiver, an editor, git or a virtual environment."""
    if name.lower() in _ENVIRONMENT_FOLDERS:
        return any(marker in siblings for marker in _ENVIRONMENT_MARKERS)
    return _JUNK.fullmatch(name) is not None


@lru_cache(maxsize=4096)
def decode_name(name: bytes) -> str:
    """One file's or folder's name, as macOS, Linux or a Cyrillic Windows wrote it."""
    text = name.decode() if name.isascii() else decode(name, ("utf_8", "cp866"))
    return unicodedata.normalize("NFC", text or name.decode(errors="replace"))
