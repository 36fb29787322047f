"""Which earlier download a new one is a later copy of.

Doubt keeps people apart: a spare row is seen and mended, an overwritten student is not.
"""

import re
from collections import defaultdict
from collections.abc import Iterable

from grader.teacher.classroom.students import Student

_DOWNLOAD_COPY_MARK = re.compile(r"( ?\(\d+\))?\.zip(?=/|$)| \(\d+\)(?=/|$)", re.I)


def is_known_by_name(student: Student) -> bool:
    """Moodle's default group has no number, and every course has one."""
    return student.lms == "folders" or (student.lms == "moodle" and not student.key.isdecimal())


def earlier_batch(roster: Iterable[Student], download: list[Student], update: bool) -> int | None:
    batches: dict[int, dict[str, Student]] = defaultdict(dict)
    for student in roster:
        if student.lms == download[0].lms:
            batches[student.batch][student.key] = student
    likeness = {number: _likeness(known, download, update) for number, known in batches.items()}
    best = max(likeness.values(), default=())
    candidates = [number for number in likeness if best and likeness[number] == best]
    return candidates[0] if len(candidates) == 1 else None


def _likeness(known: dict[str, Student], download: list[Student], update: bool) -> tuple[int, ...]:
    """How strongly `download` seems a later copy of `known`; empty if it does not."""
    pairs = [(known[new.key], new) for new in download if new.key in known]
    numbered = sum(not is_known_by_name(new) for _, new in pairs)
    unchanged = sum(new.digest in (old.digest, *old.former) for old, new in pairs)
    same_path = any(old.origin == new.origin for old, new in pairs)
    if not all(map(is_known_by_name, download)):
        is_copy = numbered > 0
    elif any(_place(old) == _place(new) for old, new in pairs):
        is_copy = 2 * len(pairs) > min(len(known), len(download)) or unchanged == len(pairs)
    elif unchanged == len(download) and any(new.digest in old.former for old, new in pairs):
        is_copy = True
    else:
        is_copy = len(pairs) > max(1, len(known) / 2) and 2 * unchanged >= len(pairs)
    return (numbered, same_path, len(pairs), unchanged) if is_copy or (update and pairs) else ()


def _place(student: Student) -> str:
    """The same for `lab.zip`, the folder it unpacks to, and a browser's `lab (1).zip`."""
    return _DOWNLOAD_COPY_MARK.sub("", student.origin)
