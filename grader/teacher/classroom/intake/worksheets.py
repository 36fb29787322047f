"""Which Moodle worksheet speaks for which download: its dates, and who is in each team."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from msgspec.structs import replace

from grader.core.errors import InputError
from grader.teacher.classroom.intake.sources import Delivery
from grader.teacher.classroom.students import Student
from grader.teacher.platforms.common.download import HandIn
from grader.teacher.platforms.common.gradebook import Person
from grader.teacher.platforms.moodle.download import mark_as_teams
from grader.teacher.platforms.moodle.worksheet import Worksheet

# What the path of a download and that of its own worksheet may have in common.
_LIKENESSES: tuple[Callable[[PurePath], Hashable], ...] = (
    lambda path: path.stem,
    lambda path: path.parent,
    lambda path: tuple(re.findall(r"\((\d+)\)$", path.stem)),  # a browser's lab (1).zip
)


def mark_teams(deliveries: Sequence[Delivery], sheets: Sequence[Worksheet]) -> None:
    """A team's folder looks like a person's; only a worksheet knows its name for a team's."""
    for delivery in deliveries:
        hand_ins = [hand_in for hand_in, _ in delivery.works if hand_in.lms == "moodle"]
        if any(sheet.members(hand_in.name) for sheet in sheets for hand_in in hand_ins):
            mark_as_teams(hand_ins)


def date_works(deliveries: Sequence[Delivery], sheets: Sequence[Worksheet]) -> None:
    """Give the work in each download its date, where it is plain which worksheet came with it."""
    for delivery in deliveries:
        own = [s for s in sheets if any(_person(s, hand_in) for hand_in, _ in delivery.works)]
        copies = [other for other in deliveries if other.keys & delivery.keys]
        if sheet := _partner(delivery, copies, own):
            delivery.works = [
                (hand_in, replace(attempt, worksheet_date=person.date))
                if (person := _person(sheet, hand_in)) and person.state != "reopened"
                else (hand_in, attempt)
                for hand_in, attempt in delivery.works
            ]


def _person(sheet: Worksheet, hand_in: HandIn) -> Person | None:
    if hand_in.lms != "moodle":
        return None
    if hand_in.team:
        return next(iter(sheet.members(hand_in.name)), None)
    return sheet.by_number.get(hand_in.key)


def _partner(one: Delivery, copies: list[Delivery], sheets: list[Worksheet]) -> Worksheet | None:
    """The worksheet of `one`, if the copies of a download and their worksheets pair off."""
    if not sheets or len(copies) != len(sheets):
        return None
    pairings: list[tuple[list[Hashable], list[Hashable]]] = [
        (
            [frozenset(copy.keys) for copy in copies],
            [frozenset(p.number for p in s.people if p.state != "absent") for s in sheets],
        ),
        (_ranks([_newest_file(copy) for copy in copies]), _ranks([_as_of(s) for s in sheets])),
    ]
    for likeness in _LIKENESSES:
        ours = [likeness(PurePath(copy.cohort.path)) for copy in copies]
        pairings.append((ours, [likeness(sheet.table.path.resolve()) for sheet in sheets]))
    for ours, theirs in pairings:
        if set(ours) == set(theirs) and len(set(ours)) == len(copies):
            return sheets[theirs.index(ours[[copy is one for copy in copies].index(True)])]
    return None


def _newest_file(delivery: Delivery) -> float:
    return max((a.packed.timestamp() for _, a in delivery.works if a.packed), default=0)


def _as_of(sheet: Worksheet) -> float:
    return sheet.as_of.timestamp() if sheet.as_of else 0


def _ranks(times: list[float]) -> list[Hashable]:
    """For each time, how many of the others are at least a minute earlier."""
    return [sum(other <= time - 60 for other in times) for time in times]


@dataclass(frozen=True)
class _Claim:
    """That the teams of one download are those of one worksheet."""

    batch: int
    sheet: Worksheet
    members: dict[str, tuple[str, ...]]  # by the team's id
    strangers: int  # teams that the worksheet does not list
    settled: bool  # by an earlier run
    together: bool  # given in one command

    @property
    def rank(self) -> tuple[int, ...]:
        return self.settled, -self.strangers, self.together, len(self.members)

    def excludes(self, other: "_Claim") -> bool:
        if self.sheet is other.sheet:
            return not set(self.members.values()).isdisjoint(other.members.values())
        return not self.members.keys().isdisjoint(other.members)


def with_members(
    roster: Sequence[Student],
    sheets: Sequence[Worksheet],
    given: Collection[object],
    origins: Collection[str],
) -> list[Student]:
    """Worksheets know teams only by name, and courses share names.

    `given` and `origins` are the worksheets and the downloads that this command brings.
    """
    batches = defaultdict(list)
    for student in roster:
        if student.lms == "moodle" and student.attempts:
            batches[student.batch].append(student)
    claims = [
        _claim(teams, sheet, sheet in given and any(team.origin in origins for team in teams))
        for teams in batches.values()
        for sheet in sheets
        if any(sheet.members(team.name) for team in teams)
    ]
    teamwork = {s.id for claim in claims for s in batches[claim.batch]}
    members = _settle(claims, {student.id: student for student in roster})
    return [
        replace(s, team=s.team or s.id in teamwork, members=members.get(s.id, ())) for s in roster
    ]


def _claim(teams: list[Student], sheet: Worksheet, together: bool) -> _Claim:
    listed = {team.id: tuple(p.number for p in sheet.members(team.name)) for team in teams}
    members = {id: numbers for id, numbers in listed.items() if numbers}
    return _Claim(
        batch=teams[0].batch,
        sheet=sheet,
        members=members,
        strangers=len(teams) - len(members),
        settled=any(set(team.members) & set(listed[team.id]) for team in teams),
        together=together,
    )


def _settle(claims: list[_Claim], roster: dict[str, Student]) -> dict[str, tuple[str, ...]]:
    members: dict[str, tuple[str, ...]] = {}
    taken: set[Worksheet] = set()
    claims = sorted(claims, key=lambda claim: claim.rank)
    while claims:
        best = claims.pop()
        if best.sheet in taken and best.strangers and not (best.settled or best.together):
            continue  # another course's download, rather than a late batch
        shared = len(set(best.members.values())) < len(best.members)
        if shared or any(other.rank == best.rank and best.excludes(other) for other in claims):
            names = ", ".join(roster[id].label for id in best.members)
            text = (
                f"Teams have the same names, so nothing says whether {names} belong to "
                f"{best.sheet.table.path}. Give each course's download with its own worksheet, "
                "one course to a run. Within one course, give the teams different names."
            )
            raise InputError(text)
        members |= best.members
        taken.add(best.sheet)
        claims = [other for other in claims if not best.excludes(other)]
    return members
