"""Right programs get full marks, and each wrong one loses points once and is named.

These grade hundreds of programs, so they call the judge without starting the command each time.
NEUROGRADE_TEST_SEEDS says on how many banks.
"""

import ast
import os

import pytest

from benchmarks.synthetic import CORPUS, plant, wrong_functions
from grader.core.assignments import find
from tests.command import ROOT, solution

ASSIGNMENTS = ["perceptron", "hebb"]
SEEDS = range(int(os.environ.get("NEUROGRADE_TEST_SEEDS", "1")))
STYLES = ["loops", "vectorised", "objects", "functional", "exact"]
# The corpus was written apart from the catalogue, which has names for these too.
NAMED_SINCE = {
    "rounded": "rounded",
    "sum_rounded": "rounded",
    "numbers_only": "math-on-array",
    "normal_tails": "bell-curve",
    "relative_tolerance_too": "relative-tolerance",
    "cap_off_by_one": "one-correction-extra",
    "one_epoch_extra": "one-epoch-extra",
    "last_epoch_success_missed": "last-epoch-success-missed",
    "last_epoch_never_stable": "last-epoch-success-missed",
    "first_epoch_never_stable": "first-reading-missing",
    "difference_of_products": "difference-of-products",
    "decay_not_squared": "brake-not-squared",
}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_every_style_gets_full_marks(graded, assignment, seed):
    paths = [
        ROOT / "reference" / f"{assignment}.py",
        *(CORPUS / "correct" / assignment).glob("*.py"),
    ]
    for path in paths:
        report = graded(path.read_text(encoding="utf-8"), assignment, seed)
        assert (path.name, report.score, report.bonus) == (path.name, 100, report.max_bonus)


@pytest.mark.parametrize(
    ("assignment", "number", "wrong", "seed"),
    [
        (a, n, w, seed)
        for seed in SEEDS
        for a in ASSIGNMENTS
        for n, w in enumerate(wrong_functions(a))
    ],
)
def test_a_mistake_costs_its_own_step_and_is_named(graded, assignment, number, wrong, seed):
    step, id, *detail = wrong.split("__")
    base = solution(assignment, STYLES[(number + seed) % len(STYLES)])
    report = graded(plant(base, assignment, wrong), assignment, seed)
    (lost,) = [record for record in report.steps[:-1] if record.score < record.max_score]
    assert lost.name == report.first_to_fix == step
    named = NAMED_SINCE.get(detail[0]) if id == "unlisted" else id.replace("_", "-")
    assert (lost.diagnosis and lost.diagnosis.id) == named
    if id != "unlisted":
        for call in lost.counterexample.calls:
            assert longest_list(call.call) <= 4


def longest_list(call):
    return max(
        (len(n.elts) for n in ast.walk(ast.parse(call)) if isinstance(n, ast.List)), default=0
    )


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
@pytest.mark.parametrize(
    "result",
    ["0", "1", "None", "True", "[]", "a[0]", "a[-1]", "a[0], 0", "a[0], [0]", "a[0], 1, True"],
)
def test_doing_nothing_earns_nothing(graded, assignment, result):
    steps = find(assignment).assignment.steps
    source = "".join(f"def {step}(*a): return {result}\n" for step in steps)
    assert graded(source, assignment).score == 0
