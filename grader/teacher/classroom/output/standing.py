"""Where each student stands after a run. Every output is made from this."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from grader.assignment import Assignment
from grader.core.course import Scale
from grader.core.i18n import _
from grader.core.numbers import format_number
from grader.teacher.classroom.ledger import Ledger
from grader.teacher.classroom.outcome import Outcome
from grader.teacher.classroom.output.concerns import KINDS, Concern
from grader.teacher.classroom.scoring.grade import Grade
from grader.teacher.classroom.scoring.late import extension_text
from grader.teacher.classroom.students import Student

_NAMES_SHOWN = 5


@dataclass(frozen=True)
class Standing:
    student: Student
    outcome: Outcome
    grade: Grade
    warnings: tuple[Concern, ...] = ()  # what the run itself has found

    @property
    def obstacle(self) -> Concern | None:
        """Why there is no raw score."""
        if self.outcome.fault:
            cause = self.outcome.fault.strip().splitlines()[-1]
            return Concern("fault", _("grader fault: {cause}").format(cause=cause))
        if problem := self.student.problem:
            return Concern("missing" if problem.kind == "absent" else "unusable", str(problem))
        return Concern("unusable", self.outcome.problem) if self.outcome.problem else None

    @property
    def status(self) -> str:
        return self.obstacle.kind if self.obstacle else "graded"

    @property
    def extension(self) -> str:
        more = self.grade.given.extension
        return _("extension: {time}").format(time=extension_text(more)) if more else ""

    def history(self, scale: Scale) -> str:
        """What became of each attempt, if there are several."""
        attempts, scores = self.student.attempts, self.outcome.scores(scale)
        if len(attempts) < 2:
            return ""
        if self.outcome.earlier_score is not None:
            scores = {attempts[-2].digest: scale.from_total(self.outcome.earlier_score)} | scores
        parts = []
        for attempt in attempts:
            result = attempt.problem or scores.get(attempt.digest, _("not graded"))
            if isinstance(result, int | float):
                result = _("raw score {score}").format(score=format_number(result))
            words = [str(result)]
            if attempt.digest == self.outcome.digest and self.outcome.score is not None:
                words.append(_("counts"))
                if self.student.lms == "moodle" and not attempt.worksheet_date and self.grade.late:
                    words.append(_("as late as it can have been"))
            parts.append(f"{attempt.origin.rpartition('/')[2]} ({', '.join(words)})")
        return _("attempts: {attempts}").format(attempts=_(", then ").join(parts))


@dataclass(frozen=True)
class ClassResults:
    assignment: Assignment
    scale: Scale
    ledger: Ledger
    standings: list[Standing]
    ignored: list[str]

    @cached_property
    def steps(self) -> dict[str, bool]:
        """The steps of every table and page, each with whether it is a bonus."""
        return {name: name not in self.scale.main for name in self.scale.worth}

    @property
    def faulted(self) -> list[Standing]:
        return [standing for standing in self.standings if standing.outcome.fault]

    @property
    def policy_text(self) -> str:
        options = self.ledger.options
        parts = {_("Deadline"): options.deadline, _("Late penalty"): options.late_penalty}
        return " ".join(f"{title}: {value}." for title, value in parts.items() if value)

    @property
    def score_maximum(self) -> float:
        """Of `score`. People's marks come late, so the class is summed up without them."""
        return self.scale.automatic

    def score(self, grade: Grade) -> float | None:
        return grade.automatic if self.scale.course.marks else grade.mark

    @cached_property
    def concerns(self) -> dict[str, list[Concern]]:
        """All that is noted about each student, by id."""
        return {s.student.id: [*self._own(s), *self._alike(s)] for s in self.standings}

    def open_concerns(self, standing: Standing) -> list[Concern]:
        """Those that still need attention."""
        own = self.concerns[standing.student.id]
        return [c for c in own if not (standing.grade.is_settled and KINDS[c.kind].settles)]

    def _own(self, standing: Standing) -> Iterator[Concern]:
        student, outcome, grade = standing.student, standing.outcome, standing.grade
        if standing.obstacle:
            yield standing.obstacle
        yield from standing.warnings
        if grade.due:
            yield Concern("due", _("no mark yet for {marks}").format(marks=", ".join(grade.due)))
        if grade.late:
            yield Concern("late", grade.late.text)
        notes = [*student.notes, *(student.attempts[-1].notes if student.attempts else ())]
        yield from (Concern("note", str(note)) for note in notes)
        if history := standing.history(self.scale):
            yield Concern("attempts", history)
        if (grade.mark or 0) > self.scale.out_of:
            text = _("the override is above the maximum of {maximum}")
            yield Concern("adjustment", text.format(maximum=format_number(self.scale.out_of)))
        if grade.mark is None and grade.automatic is None:
            if grade.given.comment:
                text = _("with no score or override, the comment is not uploaded")
                yield Concern("adjustment", text)
            if grade.given.marks:
                text = _("people's marks count only with work, or a number in the column automatic")
                yield Concern("adjustment", text)
        yield from (Concern("unreachable", text) for text in outcome.remarks)
        yield from (Concern("incident", text) for text in outcome.incidents)
        if outcome.likeness.has_fences:
            yield Concern("pasted", _("the code has Markdown fences in it"))
        if outcome.likeness.has_prose:
            yield Concern("pasted", _("the code has prose in it, outside comments"))

    @cached_property
    def _authors(self) -> dict[str, dict[str, str]]:
        """For each fingerprint, whose work has it, each with the fingerprint of the exact text."""
        works = [(s.student.label, s.outcome.likeness) for s in self.standings]
        for folder, past in self.ledger.compared.items():
            works += [(f"{work.label} [{folder}]", work.likeness) for work in past]
        authors: dict[str, dict[str, str]] = defaultdict(dict)
        for label, likeness in works:
            for fingerprint in filter(None, (likeness.text, likeness.shape)):
                authors[fingerprint][label] = likeness.text
        return authors

    def _alike(self, standing: Standing) -> Iterator[Concern]:
        likeness, own = standing.outcome.likeness, standing.student.label
        identical = self._authors.get(likeness.text, {})
        if len(identical) > 1:
            names = few((name for name in identical if name != own), len(identical) - 1)
            yield Concern("identical", _("identical to the work of {names}").format(names=names))
        renamed = self._authors.get(likeness.shape, {})
        if len(renamed) > len(identical):
            others = (name for name in renamed if name not in identical)
            text = _("but for comments and names, the same as the work of {names}")
            yield Concern(
                "identical", text.format(names=few(others, len(renamed) - len(identical)))
            )


def few(names: Iterator[str], count: int) -> str:
    shown = "; ".join(" ".join(name.split()) for name in islice(names, _NAMES_SHOWN))
    more = count - _NAMES_SHOWN
    return _("{names} and {count} more").format(names=shown, count=more) if more > 0 else shown
