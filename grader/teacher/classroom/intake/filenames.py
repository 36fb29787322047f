"""What a file's name says about it."""

import re
from collections.abc import Collection

PRIVATE = ".neurograde"  # what a results folder remembers, and is known by

_EXTENSION = re.compile(r"(?<=.)\.(py\.txt|tar\.\w+|7z|[a-z][a-z0-9]{0,4})$", re.I)
_CODE = {"py", "py.txt", "ipynb"}
_OTHER_ARCHIVES = {"7z", "gz", "rar", "tar", "tar.bz2", "tar.gz", "tar.xz", "tgz"}
_RECORDS = {"cfg", "csv", "ini", "json", "log", "md", "ods", "toml", "xls", "xlsx", "yaml", "yml"}

_JUNK = re.compile(
    r"""\._.* | \.[\w-]+ | \.~lock.* | ~\$.* | .*[:.]Zone\.Identifier | Icon\r
    | __MACOSX | __pycache__ | node_modules | site-packages | Thumbs\.db | desktop\.ini""",
    re.I | re.X,
)
_ENVIRONMENT_MARKS = {"pyvenv.cfg", "conda-meta"}
_ENVIRONMENT = {"bin", "etc", "include", "lib", "lib64", "library", "scripts", "share"}

_PROJECT_PART = re.compile(
    r"""(__init__ | assignment | checks? | code | conftest | data | docs? | examples? | exercises?
    | final | helpers? | homework | hw | lab | lesson | licen[cs]e | main | makefile | new
    | notebooks? | notes | old | project | readme | requirements | results | scripts | setup
    | solutions? | src | tasks? | tests? | test_.* | untitled | utils? | v | version
    | верс\w+ | дз | завдання | задание | код | лаб | лаба | лабораторн\w+(\ р[оа]бота)? | лр
    | про[еє]кт) [\s_№-]*\d*""",
    re.I | re.X,
)
_COLLECTION = re.compile(
    r"""batch | class | download | export | group | (\b|_)late(\b|_) | students | submi[st]
    | student\ work | груп | р[оа]бот[иы] | студент[иы] | файл[иы] | ^[^\W\d]{2,4}-\d{2,3}$""",
    re.I | re.X,
)
_LATE_BATCH = re.compile(
    r"(late|resubmi\w+|(за)?пізні|опоздавшие|поздние)([\s_-]*(batch|work|submissions))?[\s_-]*\d*",
    re.I,
)
_GROUP_CODE = re.compile(r"[A-ZА-ЯҐЄІЇ]{2,4}[a-zа-я]?-\d{2,3}[a-zа-я]?")


def extension(name: str) -> str:
    match = _EXTENSION.search(name)
    return match[1].lower() if match else ""


def stem(name: str) -> str:
    return _EXTENSION.sub("", name)


def is_code(name: str) -> bool:
    return extension(name) in _CODE


def may_be_code(name: str) -> bool:
    """Mail adds `.txt` to a script, and Google Drive takes `.ipynb` off a notebook."""
    return extension(name) in {*_CODE, "txt", ""}


def is_zip(name: str) -> bool:
    return extension(name) == "zip"


def is_other_archive(name: str) -> bool:
    return extension(name) in _OTHER_ARCHIVES


def is_record(name: str) -> bool:
    """Whether a file that lies among the students' is the instructor's table or settings."""
    return extension(name) in _RECORDS


def is_junk(name: str, siblings: Collection[str]) -> bool:
    """Whether a tool put it there: an archiver, an editor, git or a virtual environment."""
    if name.lower() in _ENVIRONMENT:
        return any(mark in siblings for mark in _ENVIRONMENT_MARKS)
    return _JUNK.fullmatch(name) is not None


def names_project_part(title: str, assignment: str) -> bool:
    """Whether anybody's file or folder could be called so, and it therefore names nobody."""
    return title.casefold() == assignment.casefold() or bool(_PROJECT_PART.fullmatch(title))


def names_collection(title: str) -> bool:
    return bool(_COLLECTION.search(title)) or names_late_batch(title) or is_group_code(title)


def names_late_batch(title: str) -> bool:
    return _LATE_BATCH.fullmatch(title) is not None


def is_group_code(title: str) -> bool:
    """Like KN-31. In lower case it could as well be a login."""
    return _GROUP_CODE.fullmatch(title) is not None
