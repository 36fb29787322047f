"""Errors carried forward, and what is said about mistakes that any step can have."""

import json

import pytest

from tests.command import (
    ROOT,
    TINY,
    counterexample_of,
    neurograde,
    not_passed,
    report_of,
    solution,
    step_of,
)

PERCEPTRON = (ROOT / "reference" / "perceptron.py").read_text()
HEBB = solution("hebb")


@pytest.fixture
def checked(tmp_path):
    def check(source, *arguments):
        (tmp_path / "work.py").write_text(source, encoding="utf-8")
        return report_of(tmp_path / "work.py", *arguments)

    return check


def note_ids(step):
    return [note["id"] for note in counterexample_of(step)["notes"]]


def test_two_mistakes_are_each_charged_and_named(checked):
    source = PERCEPTRON.replace("net >= threshold", "net > threshold")
    report = checked(source.replace("range(max_epochs)", "range(max_epochs - 1)"))
    assert not_passed(report) == ["activate", "train"]
    assert step_of(report, "train")["diagnosis"]["id"] == "one-epoch-short"
    assert step_of(report, "compare_rates")["carried_forward"]
    assert report["first_to_fix"] == "activate"


def test_a_step_that_was_skipped_does_not_cost_its_callers(checked):
    report = checked(PERCEPTRON.replace("def net_input(", "def unrelated("))
    assert not_passed(report) == ["net_input"]
    assert step_of(report, "net_input")["status"] == "not_attempted"


def test_a_stand_in_keeps_the_habits_of_the_function_it_replaces(checked):
    report = checked(
        PERCEPTRON
        + """
def update_weights(w, inputs, t, y, eta, verbose=False):
    w -= eta * (t - y) * inputs
    return w

def learn_card(weights, x, target, threshold, rate, cap):
    for count in range(cap):
        if predict(weights, x, threshold) == target:
            return weights, count
        update_weights(weights, x, y=1 - target, t=target, eta=rate, verbose=True)
    return weights, cap
"""
    )
    assert not_passed(report) == ["update_weights"]


@pytest.mark.parametrize(
    ("addition", "worthless"),
    [
        (
            "def hebb_update(w, a, b): return signal_hebb_update(w, a, b, 1)\n"
            "def signal_hebb_update(w, a, b, r): return hebb_update(w, r * np.array(a), b)",
            ["hebb_update", "signal_hebb_update"],
        ),
        (
            "def forward(layers, x, f): pass\n"
            "def layer_output(w, pre, f): return forward([w], pre, f)[1]",
            ["layer_output", "forward"],
        ),
        (
            "def differential_hebb_update(*a): pass\n"
            "def hebb_update(w, a, b): return differential_hebb_update(w, a, b, 0 * a, 0 * b, 1)",
            ["hebb_update"],
        ),
    ],
    ids=["each other", "through the reference", "through a bonus step"],
)
def test_steps_that_only_pass_the_work_on_earn_nothing(checked, addition, worthless):
    report = checked(f"import numpy as np\n{HEBB}\n{addition}")
    assert [step_of(report, name)["score"] for name in worthless] == [0] * len(worthless)


def test_nothing_from_a_carried_run_is_shown(checked):
    report = checked(
        """
def total(values): return -1.5

def mean(values):
    if total([3, 4]) == 7:
        print("LEAK")
        open("note", "w").write("LEAK")
        if len(values) == 1:
            raise ValueError("LEAK")
        return "LEAK"
    import os
    return os.listdir(".") and open("note").read()
""".replace('"LEAK"', '"LE" + "AK"'),
        "-a",
        TINY,
    )
    assert step_of(report, "mean")["status"] == "failed"
    assert "LEAK" not in json.dumps(report)


@pytest.mark.parametrize(
    ("old", "new", "step", "id"),
    [
        ("def add_bias(", "def add_bais(", "add_bias", "misspelt-name"),
        ("def compare_rates(", "def compareRates(", "compare_rates", "misspelt-name"),
        ("activate(net: float, threshold: float)", "activate(threshold, net)", "activate", "wrong-signature"),
        ("in zip(inputs, targets, strict=True)", "in __import__('random').sample([*zip(inputs, targets)], len(inputs))", "run_epoch", None),
        ("return weights, total", "return weights, total + 1", "run_epoch", None),
    ],
)  # fmt: skip
def test_a_diagnosis_is_given_only_when_it_is_certain(checked, old, new, step, id):
    diagnosis = step_of(checked(PERCEPTRON.replace(old, new)), step)["diagnosis"]
    assert (diagnosis and diagnosis["id"]) == id


@pytest.mark.parametrize(
    ("addition", "note"),
    [
        ("def activate(net, threshold): raise NotImplementedError", "defined more than once"),
        ("def activate(net, threshold): return int(net > 7)", "`threshold` is never used"),
        ("def activate(net, threshold): return net >= treshold", "Did you mean: 'threshold'?"),
        ("def net_input(w, x): return w @ x * 1.000001", "very close"),
        ("def predict(w, x, t):\n    return activate(w, None)", ": return activate(w, None)"),
    ],
)
def test_what_is_said_beside_the_counterexample(tmp_path, addition, note):
    (tmp_path / "work.py").write_text(f"{PERCEPTRON}\n{addition}")
    assert note in " ".join(neurograde("check", tmp_path).stdout.split())


def test_kept_state_is_shown_as_two_calls(checked):
    source = PERCEPTRON.replace("    history = []\n", "    history = HISTORY\n") + "HISTORY = []"
    step = step_of(checked(source), "train")
    assert step["diagnosis"]["id"] == "state-kept"
    assert len(counterexample_of(step)["calls"]) == 2


def test_an_unknown_mistake_in_a_loop_is_placed(checked):
    source = PERCEPTRON.replace(
        "history.append(corrections)", "history.append(corrections); rate /= 2"
    )
    notes = counterexample_of(step_of(checked(source), "train"))["notes"]
    assert [note["id"] for note in notes] == ["differs", "strays-in-epoch"]
    assert notes[1]["fields"] == {"epoch": "2"}

    source = PERCEPTRON.replace("total += corrections", "total += corrections; rate /= 2")
    notes = counterexample_of(step_of(checked(source), "run_epoch"))["notes"]
    assert (notes[-1]["id"], notes[-1]["fields"]) == ("strays-at-card", {"card": "2"})


def test_what_a_student_writes_stays_text(tmp_path):
    path = tmp_path / "w\u202eork.py"
    path.write_text(
        'def total(v):\n    print("\\x1b[2Jhi\\x9b\\r")\n    raise KeyError("\\x1b]0;x\\a")'
    )
    screen = neurograde("check", path, "-a", TINY).stdout
    assert "\\x1b[2Jhi" in screen
    assert screen.replace("\n", "").isprintable()


def test_a_stand_in_takes_a_whole_table_where_the_students_version_did(checked):
    source = PERCEPTRON.replace("1 if net >= threshold else 0", "np.where(net > threshold, 1, 0)")
    source = source.replace(
        "activate(net_input(weights, x), threshold)",
        "activate(np.array([x, x]) @ weights, threshold)[0]",
    )
    assert not_passed(checked(source)) == ["activate"]
