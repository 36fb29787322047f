from datetime import datetime

import msgspec
import pytest

from grader.teacher.classroom.intake.roster import Ids, merge
from grader.teacher.classroom.students import Student
from tests.teacher.classroom import downloads
from tests.teacher.classroom.downloads import Learner, write_zip

FIRST = {"Ivanov/a.py": "old", "Koval/a.py": "k", "Bondar/a.py": "b"}
NEWER = {"Ivanov/a.py": "new"}


@pytest.fixture
def add(read, tmp_path):
    roster = []

    def add(name, layout, **options):
        merged = merge(roster, read(write_zip(tmp_path / name, layout)), **options)
        roster[:] = msgspec.json.decode(msgspec.json.encode(merged), type=list[Student])
        return merged

    return add


@pytest.mark.parametrize(
    ("name", "layout", "update", "id", "note"),
    [
        ("A", FIRST | NEWER, False, "Ivanov", "replaced"),
        ("A (1)", NEWER, False, "Ivanov", "replaced"),
        ("fresh", FIRST | NEWER, False, "Ivanov", "replaced"),
        ("late", NEWER, True, "Ivanov", "replaced"),
        ("late", NEWER, False, "Ivanov~2", "namesake"),
        ("B", NEWER | {"Moroz/a.py": "m"}, False, "Ivanov~2", "namesake"),
        ("A", NEWER | {"Moroz/a.py": "m"}, False, "Ivanov~2", "namesake"),
    ],
)
def test_a_second_ivanov(add, vault, name, layout, update, id, note):
    add("A", FIRST)
    merged = add(name, layout, update=update)
    [student] = [s for s in merged if vault.work(s.digest)["a.py"] == b"new"]
    assert (student.id, student.notes[0].kind) == (id, note)
    assert {"Ivanov", "Koval", "Bondar"} <= {student.id for student in merged}
    assert add(name, layout, update=update) == merged


def test_numbers_identify_students_across_downloads(add, vault):
    add("A", downloads.moodle([Learner(n, "Ivanov", {"a.py": "old"}) for n in (1, 2)]))
    late = [Learner(1, "Ivanov", {"a.py": "new"}), Learner(2, "Ivanov", {"a.pdf": ""})]
    merged = add("late", downloads.moodle(late))
    assert [(s.id, s.notes[0].kind) for s in merged] == [("1", "replaced"), ("2", "kept")]
    assert [vault.work(s.digest) for s in merged] == [{"a.py": b"new"}, {"a.py": b"old"}]


def test_an_older_export_replaces_nothing(add, vault):
    add("new", downloads.gradescope([Learner(1, "Ann", {"a.py": "new"}, datetime(2027, 2, 1))]))
    merged = add("old", downloads.gradescope([Learner(1, "Ann", {"a.py": "old"})], 100))
    assert [vault.work(s.digest) for s in merged] == [{"a.py": b"new"}]


def test_ids_are_safe_file_names():
    wanted = ["Ann", "ann", "NUL", "..", "=a/b:", "-x. ", "я" * 300]
    given = ["Ann", "ann~2", "_NUL", "student", "_a_b_", "x", "я" * 60]
    assert list(map(Ids([]).new, wanted)) == given
