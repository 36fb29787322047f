"""Steps, points, hints and diagnoses. Students get this file, so it must hold no solution."""

from grader.assignment import Array, Assignment, Case, Run, close

assignment = Assignment("template")

spread = assignment.step(
    "spread",
    "values",  # several parameters go in one string: "values, low, high"
    returns=float,
    hints=["Which two of the values matter?", "Find the two ends, and subtract."],
)
spread.agrees("samples", "Gives the distance between the two ends.", points=40)
spread.mistake("largest-only", "The largest value comes back. What if the smallest is not 0?")

rescale = assignment.step(
    "rescale",
    "values",
    returns=lambda case: Array(len(case.values)),
    hints=["What must the smallest value become?", "Move the values first, then use step 1."],
)
rescale.agrees("samples", "Keeps each value's place between the ends.", points=40)
rescale.mistake("not-moved", "The values are scaled, but they do not start from 0.")


@rescale.check("samples", points=20)
def runs_from_0_to_1(rescale: Run, case: Case) -> None:
    """The results run from 0 to 1."""
    results = rescale(case)
    assert close([results.min(), results.max()], [0, 1])
