"""Random classes, in random order, with runs cut short: nobody is lost, merged or swapped."""

import os
import random
import re
from datetime import datetime, timedelta
from itertools import count
from pathlib import Path

import pytest

from tests.teacher.classroom import downloads
from tests.teacher.classroom.downloads import Learner, write_folder, write_zip
from tests.teacher.classroom.grading import PARTIAL, RIGHT, STUB, grade, page_text, rows

SCORES = {RIGHT: 100, PARTIAL: 60, STUB: 0}
NAMES = [
    "Олена Петренко",
    "V00123456",
    "V00234567",
    "lab1",
    "KN-31",
    "src",
    "Ivanov",
    "late",
    "Ян",
    "test_2",
]
NUMBERED = ["moodle", "canvas", "gradescope", "blackboard"]
SEEDS = int(os.environ.get("NEUROGRADE_TEST_SEEDS", "3"))


class Course:
    """Two groups, each downloaded twice. In between, some hand in and some hand in again."""

    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self.kind = rng.choice([*NUMBERED, "folders", "single_files", "teams"])
        self.works = {}  # by a student's number, each attempt's code
        self.downloads = []
        self._numbers, self._minutes = count(1), count(0, 5)
        names = rng.sample(NAMES, len(NAMES))
        for group, own in (("A", names[:5]), ("B", [names[0], *names[5:9]])):  # one name in both
            people = [Learner(next(self._numbers), name) for name in own[: rng.randint(3, 5)]]
            for title in (group, f"{group} (1)"):
                for index, person in enumerate(people):
                    if rng.random() < 0.5 or (index < 2 and not person.files):
                        self._hand_in(person)
                self._download(title, [person for person in people if person.files])
        rng.shuffle(self.downloads)

    def _hand_in(self, person):
        earlier = self.works.setdefault(person.number, [])
        earlier.append(f"{self.rng.choice(list(SCORES))}# by {person.number}, try {len(earlier)}\n")
        person.files = {"tiny.py": earlier[-1]}
        person.time = datetime(2027, 1, 1) + timedelta(minutes=next(self._minutes))

    def _download(self, title, people):
        layout = getattr(downloads, self.kind)(people)
        self.downloads.append(self.rng.choice([write_zip, write_folder])(title, layout))

    def options(self, download, given):
        """An instructor knows a second copy for what it is."""
        is_copy = any(other.name[0] == download.name[0] for other in given)
        return ["--update"] * (is_copy and self.kind not in NUMBERED)


@pytest.mark.parametrize("seed", range(40 * SEEDS))
def test_every_work_stays_with_its_author(read, stored, here, seed):
    course, roster = Course(seed), []
    for index, download in enumerate(course.downloads * 2):
        update = bool(course.options(download, (course.downloads * 2)[:index]))
        roster = read(download, earlier=roster, update=update)
    held = [
        sorted(
            text.decode()
            for attempt in student.attempts
            for text in stored.work(attempt.digest).values()
        )
        for student in roster
    ]
    assert sorted(held) == sorted(map(sorted, course.works.values()))


@pytest.mark.parametrize("seed", range(SEEDS))
def test_interrupted_runs_end_with_everybodys_best(out, here, monkeypatch, seed):
    course, replace = Course(seed), Path.replace
    for index, download in enumerate(course.downloads):
        arguments = download, *course.options(download, course.downloads[:index])
        if course.rng.random() < 0.6:
            writes = count(course.rng.randint(0, 4), -1)  # of files, before Ctrl-C

            def interrupted(path, target, writes=writes):
                if not next(writes) or Path(target).name == "index.html":
                    raise KeyboardInterrupt
                return replace(path, target)

            with monkeypatch.context() as patch:
                patch.setattr(Path, "replace", interrupted)
                grade(out, *arguments, status=130)
        grade(out, *arguments)
    found = [
        (int(re.search(r"# by (\d+)", page_text(out, id))[1]), int(row["score"]))
        for id, row in rows(out).items()
    ]
    best = {
        number: max(SCORES[code.partition("# by")[0]] for code in works)
        for number, works in course.works.items()
    }
    assert sorted(found) == sorted(best.items())
