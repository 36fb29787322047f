"""The instructor's view of a student's code, with each slip and the edit that mends it."""

from collections import defaultdict
from collections.abc import Sequence

from grader.core.report.wording import location_text
from grader.core.submission.source import Submission
from grader.teacher.classroom.outcome import Mended
from grader.teacher.classroom.output.listing import Listing
from grader.teacher.classroom.students import Student
from grader.teacher.html import render


def render_review(student: Student, submission: Submission, mended: Sequence[Mended]) -> str:
    listing, by_line = Listing(submission), defaultdict(list)
    for mend in mended:
        by_line[listing.anchor(mend.location)].append(mend)
    return render(
        "review.html",
        student=student,
        mended=mended,
        listing=listing,
        by_line=by_line,
        location_text=location_text,
    )
