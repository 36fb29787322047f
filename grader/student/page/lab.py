"""What each of the page's questions is answered from."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from grader.core.bank.model import Bank
from grader.core.submission.source import Submission
from grader.student.page.executor import PageExecutor
from grader.student.page.work import Work


@dataclass(frozen=True)
class Lab:
    bank: Bank
    executor: PageExecutor
    work: Work  # as it was in the editor when the question was asked
    show_draft: Callable[[object], None] = lambda value: None  # while the page waits for the answer

    @cached_property
    def submission(self) -> Submission:
        return self.work.submission()
