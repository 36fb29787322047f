from grader.assignment import Array, Assignment, Loop

adaline = Assignment("adaline")

output = adaline.step("output", "weights, x", returns=float, hints=["What does each weight scale?"])
output.agrees("cards", "Gives the weighted sum.", points=20)
output.mistake("thresholded", "The sum is turned into 0 or 1. Adaline learns from the sum itself.")

update = adaline.step(
    "delta_update",
    "weights, x, target, rate",
    returns=lambda case: Array(len(case.x)),
    hints=["How far is the output from the target?", "Find that error once, before any change."],
)
update.agrees("cards", "Follows the delta rule.", points=25)
update.mistake("sign-of-error", "Only the error's sign is used. Its size matters too.")


@update.check("cards", points=15, invariant=True)
def error_does_not_grow(update, case):
    """A small step never makes the error on that card larger."""
    before, after = (abs(case.target - case.x @ w) for w in (case.weights, update(case)))
    assert after <= before + 1e-9


train = adaline.step(
    "train",
    "weights, inputs, targets, rate, epochs",
    returns=lambda case: (Array(len(case.weights)), Array(case.epochs)),
    loop=Loop("weights", ("inputs", "targets"), "epochs"),
    hints=["Which weights does the second row start from?", "Measure after the epoch, not during."],
)
train.agrees("tables", "Learns row by row, and records each epoch's error.", points=40)
train.mistake("sum-for-mean", "The squared errors are added up. Their mean is due.")
