"""One run: take in the class, grade what needs it, and write everything out."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

import click
from msgspec.structs import replace

import grader
from grader.assignment import Assignment
from grader.core import i18n
from grader.core.errors import InputError
from grader.core.files import write_atomically
from grader.core.i18n import _
from grader.sandbox import require_confinement
from grader.teacher.classroom.folder import ResultsFolder
from grader.teacher.classroom.intake.sources import head_counts
from grader.teacher.classroom.ledger import Ledger, Options
from grader.teacher.classroom.outcome import Outcome
from grader.teacher.classroom.output.concerns import Concern
from grader.teacher.classroom.output.index_page import render_index
from grader.teacher.classroom.output.standing import ClassResults, Standing
from grader.teacher.classroom.output.summary import summary
from grader.teacher.classroom.output.tables import write_changes, write_tables
from grader.teacher.classroom.run.admit import Admission, admit, latest_work
from grader.teacher.classroom.run.job import Job, Terms, has_report, job_for
from grader.teacher.classroom.run.official_bank import keep_aside, plan_bank, switch_bank
from grader.teacher.classroom.run.pool import working_on
from grader.teacher.classroom.run.request import Request
from grader.teacher.classroom.scoring.adjustments import blank_table, columns_of
from grader.teacher.classroom.scoring.late import parse_policy
from grader.teacher.classroom.students import Student


def grade_class(request: Request, say: Callable[[str], None]) -> tuple[ClassResults, list[str]]:
    """The results, and the lines to print. `say` gets what is worth knowing before the wait."""
    folder = ResultsFolder(request.out)
    if not request.sources and not folder.has_class:
        raise InputError(f"{folder.path} holds no class yet. Name the download to grade.")
    if request.sources and not request.unconfined:
        require_confinement()
    try:
        with folder.claimed():
            with _all_or_nothing(request):
                run = _begin(request, folder)
            for line in head_counts(run.admission.deliveries):
                say(line)
            return _finish(run, request)
    except OSError as error:
        raise InputError(
            f"{error.filename2 or error.filename or folder.path}: {error.strerror or error}. "
            "Nothing that was graded is lost; mend that, and run this again."
        ) from error
    except UnicodeEncodeError as error:
        raise InputError(
            f"The name {error.object} cannot be written in this system's encoding, "
            f"{error.encoding}. Set the variable PYTHONUTF8=1, and run this again."
        ) from error


@dataclass(frozen=True)
class _Run:
    assignment: Assignment
    admission: Admission
    ledger: Ledger
    terms: Terms
    outcomes: dict[str, Outcome]
    jobs: list[Job]
    remarks: list[str]


def _begin(request: Request, folder: ResultsFolder) -> _Run:
    """Whatever can refuse the command comes before the ledger is written."""
    earlier = folder.read_ledger(to_write=True) if folder.has_class else _new_ledger(request)
    i18n.use(str(request.options.get("language", earlier.options.language)))
    if earlier.before_regrade is not None:
        switch_bank(folder)  # in case the last run was cut short just here
    is_old_demo = request.synthetic and earlier.marking < grader.MARKING
    starts_regrade = (
        (request.regrade or is_old_demo) and folder.has_class and earlier.before_regrade is None
    )
    plan = plan_bank(request, folder, earlier, regrade=starts_regrade)
    assignment = plan.source.assignment
    admission = admit(request, folder, earlier, plan.source)
    ledger = _regrading(admission.ledger, earlier, folder) if starts_regrade else admission.ledger
    options = ledger.options
    policy = parse_policy(options.deadline, options.late_penalty)
    terms = Terms(
        folder, options.language, policy, admission.scale, ledger.keeps_best, ledger.edition
    )
    outcomes, jobs = {}, []
    for student in (student for student in ledger.roster if not student.problem):
        adjustment = admission.adjustments[student.id]
        # This refuses a deadline that cannot be applied, before any time goes into grading.
        terms.counted(student, {attempt.digest: 0 for attempt in student.usable}, adjustment)
        if last := folder.read_outcome(student.id, ledger):
            outcomes[student.id] = last
        if job := job_for(student, adjustment, last, terms):
            jobs.append(job)
    _require_gradable([job for job in jobs if job.to_grade], terms)
    if jobs and not request.unconfined:
        require_confinement()

    ledger = replace(ledger, bank=plan.build(folder.next_bank if starts_regrade else folder.bank))
    if starts_regrade:
        keep_aside(folder, ledger.regrades)
    folder.write_ledger(ledger)
    for id in {student.id for student in earlier.roster} - set(admission.adjustments):
        folder.forget(id)
    return _Run(assignment, admission, ledger, terms, outcomes, jobs, [plan.remark])


def _finish(run: _Run, request: Request) -> tuple[ClassResults, list[str]]:
    ledger, admission, terms, folder = run.ledger, run.admission, run.terms, run.terms.folder
    if ledger.before_regrade is not None:
        switch_bank(folder)
    _write_blank_tables(ledger, folder)
    outcomes = run.outcomes | _work(run.jobs, terms, request)
    standings = [_standing(student, outcomes.get(student.id), run) for student in ledger.roster]
    ignored = [path for delivery in admission.deliveries for path in delivery.cohort.ignored]
    results = ClassResults(run.assignment, terms.scale, ledger, standings, ignored)

    write_atomically(folder.index, render_index(results).encode())
    uploading = write_tables(results, admission.gradebooks, folder)
    graded = sum(outcomes[job.student.id].score is not None for job in run.jobs if job.to_grade)
    lines = [*filter(None, run.remarks), *admission.remarks]
    if ledger.before_regrade is not None:
        lines += write_changes(results, ledger.before_regrade, folder.earlier(ledger.regrades))
        folder.write_ledger(replace(ledger, before_regrade=None))
    return results, [*lines, *summary(results, graded, uploading, folder)]


def _write_blank_tables(ledger: Ledger, folder: ResultsFolder) -> None:
    blank = partial(blank_table, ledger.roster, semicolons=ledger.options.semicolons)
    if not folder.adjustments.exists() or not folder.adjustments.stat().st_size:
        write_atomically(folder.adjustments, blank(columns_of(ledger.course)))
    if ledger.course.marks and not folder.marks.exists():
        columns = ["#group", *ledger.course.marks, "comment"]
        write_atomically(folder.marks / "blank.csv", blank(columns))


def _new_ledger(request: Request) -> Ledger:
    language = i18n.system_language()
    # Excel expects semicolons wherever the decimal mark is a comma.
    options = Options(language=language, semicolons=language != "en")
    return Ledger(options=options, synthetic=request.synthetic)


def _regrading(ledger: Ledger, earlier: Ledger, folder: ResultsFolder) -> Ledger:
    """A ledger of the next edition, under which no outcome so far counts."""
    outcomes = {student.id: folder.read_outcome(student.id, earlier) for student in ledger.roster}
    before = {id: outcome.score if outcome else None for id, outcome in outcomes.items()}
    return replace(
        ledger, marking=grader.MARKING, regrades=ledger.regrades + 1, before_regrade=before
    )


@contextmanager
def _all_or_nothing(request: Request) -> Iterator[None]:
    """The folder remembers so much that one would expect it to remember a refused run too."""
    try:
        yield
    except InputError as error:
        given = [str(path) for path in (*request.sources, *request.gradebooks)]
        given += ["the options"] if request.options or request.course or request.compare else []
        if not given:
            raise
        raise InputError(
            f"{error}\nNothing from this command was added to {request.out}. "
            f"Give again whatever of it you still want: {', '.join(given)}."
        ) from error


def _require_gradable(jobs: Sequence[Job], terms: Terms) -> None:
    if jobs and not terms.may_grade:
        raise InputError(
            f"{terms.folder.path} was marked by an earlier release, whose scores differ from this "
            f"one's, so the work of {jobs[0].student.label} cannot be graded beside them. Use "
            "`neurograde grade --regrade`, which marks everybody afresh and lists what changes."
        )
    for job in jobs:
        for attempt in job.student.usable:
            if attempt.digest in job.to_grade and not terms.folder.store.has(attempt.digest):
                raise InputError(
                    f"The stored work of {job.student.label} is lost or damaged. No grade has "
                    f"changed. Give {attempt.origin} again."
                )


def _work(jobs: Sequence[Job], terms: Terms, request: Request) -> dict[str, Outcome]:
    if not jobs:
        return {}
    outcomes, hidden = {}, not sys.stderr.isatty()
    with (
        working_on(jobs, terms, request.jobs, unconfined=request.unconfined) as finished,
        click.progressbar(
            finished, len(jobs), _("Grading"), hidden=hidden, show_pos=True, file=sys.stderr
        ) as progress,
    ):
        for job, outcome in progress:
            if outcome.fault and not job.to_grade:  # only the page failed, and the grade stands
                cause = outcome.fault.strip().splitlines()[-1]
                raise OSError(f"the page of {job.student.label} cannot be made: {cause}")
            outcomes[job.student.id] = outcome
            terms.folder.write_outcome(job.student.id, outcome)
    return outcomes


def _standing(student: Student, outcome: Outcome | None, run: _Run) -> Standing:
    terms, adjustment = run.terms, run.admission.adjustments[student.id]
    outcome = outcome or Outcome(digest="")
    scores = {} if outcome.fault else outcome.scores(terms.scale)
    __, grade = terms.counted(student, scores, adjustment)
    warnings = [Concern("adjustment", doubt) for doubt in adjustment.doubts]
    override = run.ledger.overrides.get(student.id)
    if override and override.work != latest_work(student):
        text = _(
            "new work has come since the override {override} was entered, and the override "
            "still stands; empty it, or confirm it by changing it or its comment"
        )
        warnings.append(Concern("adjustment", text.format(override=adjustment.text)))
    for attempt in student.usable:
        if not terms.folder.store.has(attempt.digest):
            text = _("the grade stands, but the stored work is damaged; give {source} again")
            warnings.append(Concern("note", text.format(source=attempt.origin)))
    if (
        not terms.may_grade
        and outcome.score is not None
        and not has_report(student.id, outcome, terms)
    ):
        text = _("the report is lost or damaged; --regrade makes a new one")
        warnings.append(Concern("note", text))
    return Standing(student, outcome, grade, tuple(warnings))
