"""Where the students are in a source.

A platform's download is read by that platform's names. In anything else, each child is a student,
or with `--groups` a group of students. What files hold is looked at only to see through an
enclosing folder, and to refuse a source that the rule would misread.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from itertools import islice
from zipfile import ZipFile

from grader.assignment import Assignment
from grader.core.errors import InputError
from grader.core.i18n import N_, _
from grader.core.submission.filenames import extension, is_code, stem
from grader.teacher.classroom.intake.gather import gather, names_in
from grader.teacher.platforms.blackboard import download as blackboard
from grader.teacher.platforms.canvas import download as canvas
from grader.teacher.platforms.common.download import Download, HandIn, by_name
from grader.teacher.platforms.common.tree import (
    READ_ERRORS,
    File,
    Node,
    Tree,
    from_zip,
    leaves,
    subfolders,
)
from grader.teacher.platforms.gradescope import export as gradescope
from grader.teacher.platforms.moodle import download as moodle
from grader.teacher.platforms.teams import download as teams

_PLATFORMS = (gradescope, moodle, blackboard, canvas, teams)
_BY_NAME = N_("a folder or file for each student")
# The instructor's own files, which may lie among the students'.
_TABLES = {"cfg", "csv", "ini", "json", "log", "md", "ods", "toml", "xls", "xlsx", "yaml", "yml"}
_NOTICES = {"license", "licence", "makefile", "readme", "requirements"}
# So much of a student's folder is searched for signs that it is a group's.
_SAMPLED_CHILDREN, _SAMPLED_BYTES = 40, 10 * 2**20


@dataclass(frozen=True)
class Cohort:
    """The students who lie side by side in one folder or zip."""

    path: str
    group: str
    layout: str  # in words for the instructor
    hand_ins: list[HandIn]
    ignored: list[str]  # files that are nobody's
    crowded: dict[str, list[str]]  # the keys of those who hold several works, with their names
    is_named_group: bool = False  # by `--groups`


def read_platform(tree: Tree) -> Download | None:
    return next(filter(None, (platform.read_download(tree) for platform in _PLATFORMS)), None)


class Layout:
    """`groups` is whether the children of a source are groups, or None if nobody has said."""

    def __init__(self, assignment: Assignment, groups: bool | None, archives: ExitStack) -> None:
        self._assignment = assignment
        self._groups = groups
        self._archives = archives  # keeps the zips in a folder open until their files are read

    def cohorts(self, tree: Tree, path: str, group: str) -> Iterator[Cohort]:
        tree, inner = self._unwrapped(tree, path)
        children = _children(tree)
        if read_platform(tree):
            yield self.cohort(tree, inner, group)
        elif self._groups or self._holds_downloads(children):
            for name, files in children.items():
                yield self._group(name, files, inner)
            if ignored := _paperwork(tree, inner):
                yield Cohort(inner, group, "", [], ignored, {})
        elif self._is_one_students(children):
            alone = by_name(group.rpartition("/")[2], tree)
            folder = path.rpartition("/")[0]
            yield Cohort(
                folder, folder.rpartition("/")[2], _("one student's files"), [alone], [], {}
            )
        else:
            yield self.cohort(tree, inner, group)

    def cohort(self, tree: Tree, path: str, group: str, *, named: bool = False) -> Cohort:
        """The students that are the children of `tree`."""
        download = read_platform(tree) or Download("", [], tree)
        others = [by_name(*child) for child in _children(download.rest).items()]
        crowded = {one.key: works for one in others if (works := self._several_works(one.files))}
        inside = sum(map(len, crowded.values()))
        if inside > len(download.hand_ins) + len(others) - len(crowded) and self._groups is None:
            name, works = next(iter(crowded.items()))
            raise InputError(
                f"{path}: {name} has work in each of {', '.join(works[:5])}, so it may be a group "
                "and not a student. Pass --groups if this is a folder of groups, or --no-groups "
                "if each folder in it is one student."
            )
        layout = _(" and ").join(filter(None, (download.layout, _(_BY_NAME) * bool(others))))
        ignored = _paperwork(download.rest, path)
        return Cohort(path, group, layout, download.hand_ins + others, ignored, crowded, named)

    def _group(self, name: str, files: Tree, parent: str) -> Cohort:
        tree, path = self._opened(files), f"{parent}/{name}"
        inside = subfolders(tree)
        is_enclosed = name in inside or any(map(read_platform, inside.values()))
        if is_enclosed and len(tree) == 1:
            [tree] = inside.values()  # zipping a folder encloses it in another
        is_file = any(is_code(file) and stem(file) == name for file in tree)
        if not read_platform(tree) and (is_file or self._is_one_students(_children(tree))):
            raise InputError(
                f"{parent}/{name} is one student's work, not a group. With --groups, everything "
                "in a source must be a folder of students."
            )
        return self.cohort(tree, path, name, named=bool(self._groups))

    def _unwrapped(self, tree: Tree, path: str) -> tuple[Tree, str]:
        """The class inside folders that merely enclose it, as zipping a folder leaves them."""
        outer, sole = (tree, path), []
        while not read_platform(tree):
            children = _children(tree)
            if len(children) != 1 or not children.keys() <= subfolders(tree).keys():
                break
            [(name, tree)] = children.items()
            path = f"{path}/{name}"
            sole.append((tree, path))
        if not sole or read_platform(tree):
            return tree, path
        if self._groups:  # the sole folder may be the only group
            is_above = any(map(self._several_works, _children(tree).values()))
            if is_above or self._holds_downloads(_children(tree)):
                return tree, path
            return sole[-2] if len(sole) > 1 else outer
        if self._several_works(tree) or self._holds_downloads(_children(tree)):
            return tree, path
        if outer[1].lower().endswith(f"/{sole[0][1].rpartition('/')[2]}.zip".lower()):
            return sole[0]
        if self._groups is None and len(subfolders(tree)) > 1 and not any(map(is_code, tree)):
            raise InputError(
                f"{path} may be one student, or a class of {', '.join(list(tree)[:5])}. "
                "Pass --no-groups if it is a student, or --groups if it is a class."
            )
        return outer

    def _holds_downloads(self, children: dict[str, Tree]) -> bool:
        """Whether this is just where several of a platform's downloads were saved."""
        counts = []
        for tree in map(self._opened, children.values()):
            download = None
            with suppress(InputError):  # a student's odd files must not hold up the class
                found = map(read_platform, [tree, *subfolders(tree).values()])
                download = next(filter(None, found), None)
            if not download:
                return False
            # One file with a name like Canvas's may well be a student's own.
            counts.append(len(download.hand_ins) - (download.layout == "Canvas"))
        return any(counts)

    def _opened(self, files: Tree) -> Tree:
        """What is inside, if `files` is just one zip on disk."""
        match list(files.items()):
            case [(name, File(path=path))] if path and extension(name) == "zip":
                with suppress(*READ_ERRORS):
                    return from_zip(self._archives.enter_context(ZipFile(path)))
        return files

    def _is_one_students(self, children: dict[str, Tree]) -> bool:
        """Whether the hand-out's file is here by its own name, and imports whatever has steps."""
        own = {name: files for name, files in children.items() if self._is_handed_out(name, files)}
        text = b"".join(
            content for files in own.values() for content in gather(files).files.values()
        )
        others = (name for name in children if name not in own and not _imports(text, name))
        return bool(own) and not any(self._steps_in(children[name]) for name in others)

    def _several_works(self, tree: Tree) -> list[str]:
        """The children that each hold a work, if several do. The hand-out's file is nobody's."""
        children = _children(tree)
        names = (name for name, files in children.items() if not self._is_handed_out(name, files))
        sample = list(islice(names, _SAMPLED_CHILDREN))
        works = [name for name in sample if len(sample) > 1 and self._is_work(children[name])]
        return works if len(works) > 1 else []

    def _is_handed_out(self, name: str, files: Tree) -> bool:
        is_named = name.casefold() == self._assignment.name.casefold()
        return is_named and any(is_code(file) and stem(file) == name for file in files)

    def _is_work(self, files: Tree) -> bool:
        """Whether these files began from the stub: they have its name, or most of its steps."""
        has_name = any(
            self._is_handed_out(stem(path), {path: leaf}) for path, leaf in leaves(files)
        )
        return has_name or 2 * len(self._steps_in(files)) > len(self._assignment.steps)

    def _steps_in(self, files: Tree) -> set[str]:
        defined = set[str]().union(*map(names_in, gather(files, _SAMPLED_BYTES).files.values()))
        return defined.intersection(self._assignment.steps)


def _imports(code: bytes, module: str) -> bool:
    return any(f"{word} {module}".encode() in code for word in ("from", "import"))


def _children(tree: Tree) -> dict[str, Tree]:
    """The files of each child by its name. `Ann.py`, `Ann.pdf` and `Ann/` are one child."""
    children: dict[str, Tree] = defaultdict(dict)
    for name, node in tree.items():
        if not _is_paperwork(name, node):
            children[name if isinstance(node, dict) else stem(name)][name] = node
    for name, own in subfolders(tree).items():
        own = teams.latest_versions(own)  # its "Submitted files" may be given as the source
        children[name] = own if len(children[name]) == 1 else children[name] | {name: own}
    return dict(children)


def _paperwork(tree: Tree, path: str) -> list[str]:
    return [f"{path}/{name}" for name, node in tree.items() if _is_paperwork(name, node)]


def _is_paperwork(name: str, node: Node) -> bool:
    if not isinstance(node, File) or is_code(name):
        return False
    return extension(name) in _TABLES or stem(name).casefold() in _NOTICES
