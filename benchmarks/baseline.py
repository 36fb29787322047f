"""The same properties, strategies and example counts under plain pytest + Hypothesis.

pytest runs this file with ASSIGNMENT and SUBMISSION in its environment. The submission is
imported into the test process, as a plain suite would do it.
"""

import os
import runpy
from copy import deepcopy
from typing import Any

import pytest
from hypothesis import HealthCheck, given, settings

from grader.assignment import Case, Check, Step
from grader.assignment.results import close, coerce
from grader.assignment.values import Code, Int64, plain
from grader.core.assignments import find
from grader.teacher.authoring.bank.generate import EXAMPLES, strategy_named
from grader.teacher.authoring.programs import Programs

assignment_folder = find(os.environ["ASSIGNMENT"])
cases = assignment_folder.load(assignment_folder.path / "cases.py")
reference = Programs(assignment_folder)
submission = runpy.run_path(os.environ["SUBMISSION"])
CHECKS = {
    f"{step.name}-{check.name}": (step, check)
    for step in assignment_folder.assignment.checked.values()
    for check in step.checks
}


def call(function: Any, step: Step, fields: dict[str, Any]) -> Any:
    values = (fields[name] for name in step.parameters)
    return function(*(v.value() if isinstance(v, Code | Int64) else deepcopy(v) for v in values))


@pytest.mark.parametrize(("step", "check"), CHECKS.values(), ids=list(CHECKS))
def test_property(step: Step, check: Check) -> None:
    def run(case: Case, **changes: Any) -> Any:
        result = call(submission[step.name], step, vars(case) | changes)
        return coerce(plain(result), step.form(step.call(case, **changes)))

    @settings(
        max_examples=EXAMPLES, database=None, deadline=None, suppress_health_check=list(HealthCheck)
    )
    @given(strategy_named(cases, check.cases))
    def holds(fields: dict[str, Any]) -> None:
        if check.body:
            check.body(run, Case(**fields))
        else:
            right = reference.right(step.name)
            assert close(call(submission[step.name], step, fields), call(right, step, fields))

    holds()
