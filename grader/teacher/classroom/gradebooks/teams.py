"""Who is in each Moodle team. Worksheets know teams only by name, and courses share names."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from grader.core.errors import InputError
from grader.core.text import printable
from grader.teacher.classroom.gradebooks.moodle import Worksheet
from grader.teacher.classroom.students import Student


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
    roster: Sequence[Student], sheets: Sequence[Worksheet], origins: Collection[str]
) -> list[Student]:
    """`origins` are those of the downloads that this run brings."""
    batches = defaultdict(list)
    for student in roster:
        if student.lms == "moodle" and student.digest:
            batches[student.batch].append(student)
    claims = [
        _claim(teams, sheet, origins)
        for teams in batches.values()
        for sheet in sheets
        if sheet.names_a_team(teams)
    ]
    teamwork = {s.id for claim in claims for s in batches[claim.batch]}
    members = _settle(claims, {student.id: student for student in roster})
    return [
        replace(s, team=s.team or s.id in teamwork, members=members.get(s.id, ())) for s in roster
    ]


def _claim(teams: list[Student], sheet: Worksheet, origins: Collection[str]) -> _Claim:
    members = {team.id: sheet.members(team) for team in teams if sheet.members(team)}
    return _Claim(
        batch=teams[0].batch,
        sheet=sheet,
        members=members,
        strangers=len(teams) - len(members),
        settled=any(set(team.members) & set(sheet.members(team)) for team in teams),
        together=sheet.is_new and any(team.origin in origins for team in teams),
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
            raise InputError(printable(text))
        members |= best.members
        taken.add(best.sheet)
        claims = [other for other in claims if not best.excludes(other)]
    return members
