"""Work out where the students are in a tree.

A folder's children vote, so that one student's odd files decide nothing. Only a folder that is
unmistakably a study group needs no majority.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from msgspec.structs import replace

from grader.teacher.classroom.intake import filenames, gradescope
from grader.teacher.classroom.intake.lms_names import (
    Found,
    Split,
    latest_versions,
    split_canvas,
    split_moodle,
    teams_students,
)
from grader.teacher.classroom.intake.tree import File, Folder, Node, leaves, subfolders
from grader.teacher.classroom.students import Student


@dataclass(frozen=True)
class Place:
    """A folder in a download."""

    folder: Folder
    path: str
    group: str


@dataclass(frozen=True)
class Layout:
    assignment: str

    def students(self, place: Place) -> Iterator[Found | str]:
        """Everybody in or below `place`, and the path of each file that is nobody's."""
        split = _split_lms(place.folder)
        teams = teams_students(split.rest)
        rest = split.rest if teams is None else teams
        classes = self._inner_classes(rest) if teams is None else {}
        for name, folder in classes.items():
            group = name if len(classes) > 1 else place.group
            yield from self.students(Place(folder, f"{place.path}/{name}", group))

        own_files: dict[str, Folder] = defaultdict(dict)
        for name, node in rest.items():
            if self._is_paperwork(name, node):
                yield f"{place.path}/{name}"
            elif name not in classes:
                own_files[_title(name, node)][name] = node
        for found in split.found + [_named_by_title(*item) for item in own_files.items()]:
            yield Found(replace(found.student, origin=place.path, group=place.group), found.folder)

    def is_one_student(self, name: str, folder: Folder) -> bool:
        """Whether a whole source is one person's project rather than a class."""
        if is_lms_download(folder) or self._inner_classes(folder):
            return False
        people, parts = self._people_and_parts(folder)
        return bool(parts) and not people and not filenames.names_collection(name)

    def _inner_classes(self, folder: Folder) -> dict[str, Folder]:
        """The subfolders that are not students: an enclosing folder, or one per study group."""
        voters = {
            name: node
            for name, node in folder.items()
            if (isinstance(node, dict) or _holds_code(name, node)) and self._is_personal(name, node)
        } or dict(subfolders(folder))
        folders = subfolders(voters)
        if len(voters) == 1:
            return {name: f for name, f in folders.items() if self._encloses_class(name, f)}
        classes = self._elected_groups(folders, len(voters))
        classes |= {n: f for n, f in folders.items() if self._is_plainly_group(n, f, len(voters))}
        return {} if _alike(classes) else {n: f for n, f in folders.items() if n in classes}

    def _elected_groups(self, folders: dict[str, Folder], voters: int) -> dict[str, Folder]:
        """A group of one looks like a student, so it counts only beside larger ones."""
        large = {name: f for name, f in folders.items() if self._is_study_group(name, f)}
        heads = sum(len(self._people_and_parts(folder)[0]) for folder in large.values())
        by_name = all(map(filenames.names_collection, large))
        groups = dict(large)
        if heads > voters - len(large):
            groups |= {n: f for n, f in folders.items() if self._is_small_group(n, f, by_name)}
        return groups if 2 * len(groups) > voters else {}

    def _is_small_group(self, name: str, folder: Folder, by_name: bool) -> bool:
        people, parts = self._people_and_parts(folder)
        if parts or not people:
            return False
        return filenames.names_collection(name) or (not by_name and bool(subfolders(people)))

    def _is_plainly_group(self, name: str, folder: Folder, voters: int) -> bool:
        people, parts = self._people_and_parts(folder)
        if filenames.names_late_batch(name):
            return len(people) > len(parts)
        own = {n: f for n, f in subfolders(folder).items() if self._is_personal(n, f)}
        if filenames.is_group_code(name):
            return len(own) > len(parts)
        copies = sum(_holds(self._is_handout, n, f) for n, f in own.items())
        return not parts and copies > (1 if filenames.names_collection(name) else max(2, voters))

    def _is_handout(self, path: str) -> bool:
        return filenames.stem(path.rpartition("/")[2]).casefold() == self.assignment.casefold()

    def _encloses_class(self, name: str, folder: Folder) -> bool:
        if is_lms_download(folder):
            return True
        people, parts = self._people_and_parts(folder)
        if not people:
            return bool(self._inner_classes(folder))
        if filenames.names_collection(name):
            return True
        return len(people) > len(parts) and (len(people) > 1 or bool(subfolders(people)))

    def _is_study_group(self, name: str, folder: Folder) -> bool:
        people, parts = self._people_and_parts(folder)
        crowded = len(subfolders(people)) > 1 or len(people) > 2
        named_so = filenames.names_collection(name) and len(people) > 1
        return is_lms_download(folder) or (len(people) > len(parts) and (crowded or named_so))

    def _people_and_parts(self, folder: Folder) -> tuple[Folder, Folder]:
        """The children with code in them: those named like a person, and the others."""
        work = {name: node for name, node in folder.items() if _holds_code(name, node)}
        work = work or {
            n: node for n, node in folder.items() if _holds(filenames.may_be_code, n, node)
        }
        people = {name: node for name, node in work.items() if self._is_personal(name, node)}
        return people, {name: node for name, node in work.items() if name not in people}

    def _is_personal(self, name: str, node: Node) -> bool:
        return not filenames.names_project_part(_title(name, node), self.assignment)

    def _is_paperwork(self, name: str, node: Node) -> bool:
        if not isinstance(node, File) or _holds_code(name, node):
            return False
        return filenames.is_record(name) or not self._is_personal(name, node)


def is_lms_download(folder: Folder) -> bool:
    return (
        gradescope.is_export(folder)
        or teams_students(folder) is not None
        or bool(_split_by_names(folder).found)
    )


def _split_lms(folder: Folder) -> Split:
    if gradescope.is_export(folder):
        return gradescope.split_export(folder)
    return _split_by_names(folder)


def _split_by_names(folder: Folder) -> Split:
    if (moodle := split_moodle(folder)).found:
        return moodle
    canvas = split_canvas(folder)
    others = sum(_holds_code(name, node) for name, node in canvas.rest.items())
    return canvas if len(canvas.found) > others else Split([], folder)


def _alike(classes: dict[str, Folder]) -> bool:
    """Copies of one template hold the same names; study groups hold different ones."""
    names = [name for folder in classes.values() for name in folder]
    return 2 * len(set(names)) <= len(names) and not any(map(is_lms_download, classes.values()))


def _holds_code(name: str, node: Node) -> bool:
    return _holds(filenames.is_code, name, node) or _holds(filenames.is_zip, name, node)


def _holds(wanted: Callable[[str], bool], name: str, node: Node) -> bool:
    return any(isinstance(leaf, File) and wanted(path) for path, leaf in leaves({name: node}))


def _title(name: str, node: Node) -> str:
    return name if isinstance(node, dict) else filenames.stem(name)


def _named_by_title(title: str, files: Folder) -> Found:
    own = files.get(title)
    if isinstance(own, dict):
        beside = {name: node for name, node in files.items() if name != title}
        files = {title: latest_versions(own), **beside} if beside else latest_versions(own)
    return Found(Student(id=title, name=title, lms="folders", key=title), files)
