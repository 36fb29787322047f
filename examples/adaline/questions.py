from grader.question import Drawing, Quiz, Slip, dot, names, term

quiz = Quiz("Adaline")


def cards(dice):
    weights, x = dice.numbers(-9, 9, 3), dice.numbers(-4, 4, 3)
    return dict(weights=weights, x=x, target=int(weights @ x) + dice.number(-12, 12), rate=0.5)


@quiz.by_hand(
    "delta_update",
    "The delta rule",
    "Take w = {weights}, x = {x}, T = {target} and the rate {rate}. Find y and the new weights.",
    cases=cards,
    rules=["The output is y = w₁x₁ + w₂x₂ + w₃x₃. Each wⱼ becomes wⱼ + rate·(T − y)·xⱼ."],
    slips=[
        Slip("output", "thresholded", "The sum was turned into 0 or 1."),
        Slip("delta_update", "sign-of-error", "Only the sign of the error was used."),
    ],
    drawing=Drawing([names("x", 3), ["y"]], [names("w", 3)]),
)
def delta_rule(sheet, code, case):
    y = sheet.ask("y", code.output(case.weights, case.x), dot(case.weights, case.x))
    new = code.delta_update(case.weights, case.x, case.target, case.rate)
    for label, value, w, x in zip(names("w", 3), new, case.weights, case.x, strict=True):
        sheet.ask(label, value, w + term(case.rate) * (case.target - y) * x)


quiz.idea(
    "linear_error",
    "What does Adaline compare with the target?",
    right="The weighted sum itself.",
    wrong={
        "The sum turned into 0 or 1.": "That is what the perceptron does.",
        "The largest weight.": "A weight is not an output.",
    },
    why="The error has a size as well as a sign, so small errors make small changes.",
)
