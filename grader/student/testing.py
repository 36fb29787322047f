"""What a hand-out's test file is made of. Its pytest.ini also loads this as a plugin."""

import sys
from functools import cached_property
from pathlib import Path

import pytest

from grader.core.errors import InputError
from grader.core.judge.grade import grade
from grader.core.report.feedback import remark, step_text
from grader.core.report.record import Report
from grader.core.report.wording import location_text
from grader.core.streams import write_any_text
from grader.core.text import printable
from grader.sandbox import sandboxed
from grader.student.workspace import Workspace, bank_for, open_workspace


def pytest_configure() -> None:
    sys.dont_write_bytecode = True  # leaves no __pycache__ among the student's files
    write_any_text()


class Steps:
    """The steps of the work beside a test file, graded once for all its tests."""

    def __init__(self, test_file: str) -> None:
        self._folder = Path(test_file).parent

    @property
    def names(self) -> list[str]:
        try:
            return list(self._open().assignment_folder.scale.worth)
        except InputError as error:
            problem = printable(str(error))
        pytest.exit(problem)

    def check(self, name: str) -> None:
        __tracebackhide__ = True
        if isinstance(report := self._report, str):
            pytest.fail(report, pytrace=False)
        step = next(step for step in report.steps if step.name == name)
        if step.is_goal_ahead or (step.bonus and step.status == "not_attempted"):
            pytest.skip(remark(step))
        if step.status != "passed":
            place = [f"({printable(location_text(step.location))})"] if step.location else []
            pytest.fail("\n".join([step_text(step), *place]), pytrace=False)

    def _open(self) -> Workspace:
        """The student's folder, anew: another hand-out's tests may have changed the language."""
        return open_workspace(self._folder, None, None)

    @cached_property
    def _report(self) -> Report | str:
        try:
            with sandboxed() as executor:
                workspace = self._open()
                return grade(
                    workspace.submission(), bank_for(workspace.assignment_folder), executor
                )
        except InputError as error:
            return printable(str(error))
