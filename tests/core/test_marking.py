"""One fault, one price: the faulty line is found, and the rest is marked as if it were mended."""

import json
import re

import msgspec
import pytest

from grader.core.assignments import find
from grader.core.bank import store
from grader.teacher.authoring.bank.cache import cached_bank
from tests.command import ROOT, TINY, neurograde, report_of, solution, step_of

LEARNER = (ROOT / "tests" / "submissions" / "learners" / "perceptron.py").read_text("utf-8")
HEBB = (ROOT / "reference" / "hebb.py").read_text("utf-8")
SUMS = (TINY / "reference.py").read_text("utf-8")


def spoilt(old, new, source=LEARNER):
    """The source with one change, and the line of that."""
    assert old in source
    return source.replace(old, new, 1), source[: source.index(old)].count("\n") + 1


def unwritten(*steps, source=LEARNER):
    for step in steps:
        source = re.sub(
            rf"(def {step}\(.*\n)(?:    .*\n)+", r"\1    raise NotImplementedError\n", source
        )
    return source


def charged(report):
    return {s.name: s for s in report.steps if s.score < s.max_score and s.name != "end_to_end"}


@pytest.fixture(scope="module")
def handed_out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("practice") / "bank"
    return store.save(cached_bank(find("perceptron")), folder, with_reference=False)


@pytest.mark.parametrize(
    ("old", "new", "step", "cause"),
    [
        ("self.level = level", "self.levle = level", "predict", None),
        ("s += self.w[i]", "s = self.w[i]", "net_input", "last-term-only"),
        ("* x[i]\n        return s", "* х[i]\n        return s", "net_input", "look-alike-letter"),
        ("def shift(self, x, error)", "def shift(x, error)", "update_weights", None),
        ("self.speed * error", "error", "update_weights", "rate-missing"),
        ("FIRES, SILENT = 1, 0", "FIRES, SILENT = 1, -1", "activate", "bipolar-output"),
        ("if net >= threshold:", "if net >= threshold", "activate", None),
        ("Neuron(weights).summa(x)", "round(Neuron(weights).summa(x), 3)", "net_input", "rounded"),
        ("neuron.answer(x) != target", "neuron.answer(x) is not target", "learn_card", "is-for-equals"),
        ("    return weights, total", "        return weights, total", "run_epoch", "return-in-loop"),
        ("weights, errors = run", "learnt, errors = run", "train", "update-lost"),
        ("def add_bias(", "def add_bais(", "add_bias", "misspelt-name"),
    ],
)  # fmt: skip
def test_a_slip_is_charged_once_and_its_line_shown(graded, handed_out, old, new, step, cause):
    source, line = spoilt(old, new)
    report = graded(source)
    assert list(charged(report)) == [step] == [report.first_to_fix]
    record = charged(report)[step]
    assert (record.slip.location.line, record.diagnosis and record.diagnosis.id) == (line, cause)
    assert record.max_score / 2 <= record.score < record.max_score
    assert (
        graded(source, bank=handed_out).score == report.score == sum(s.score for s in report.steps)
    )


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        ("import math\ndef sigmoid(s):\n    return 1 / (1 + math.exp(-s))", "math-on-array"),
        ("from math import exp\ndef sigmoid(s):\n    return 1 / (1 + exp(-s))", "math-on-array"),
        (
            "def hebb_update(w, a, b):\n    new = [[0] * len(b)] * len(a)\n    for i, j in np.ndindex(w.shape):\n"
            "        new[i][j] = w[i][j] + a[i] * b[j]\n    return new",
            "shared-rows",
        ),
        ("def is_stable(a, b, limit):\n    return float(np.abs(a - b).max(keepdims=True)) <= limit", "array-as-number"),
    ],
)  # fmt: skip
def test_a_cause_is_named(graded, function, cause):
    (record,) = charged(graded(f"{HEBB}\n{function}", "hebb")).values()
    assert record.diagnosis.id == cause
    assert record.faulty_line


@pytest.mark.parametrize(
    ("line", "step"),
    [("        self.speed = speed\n", "update_weights"), ("        count += 1\n", "learn_card")],
)
def test_a_missing_line_is_charged_once_and_blames_no_other(graded, line, step):
    (record,) = charged(graded(spoilt(line, "")[0])).values()
    assert [note.id for note in record.notes] == ["missing-statement"]
    assert (record.name, record.slip, record.score * 2 >= record.max_score) == (step, None, True)


def test_one_steps_list_upsets_the_next(graded):
    source, _ = spoilt(
        "Neuron(weights, threshold).answer(x)", "activate(weights.dot(x), threshold)"
    )
    source, _ = spoilt(
        "        total += count\n",
        "        total += count + 0 * predict(weights, row, 0)\n",
        source,
    )
    assert charged(graded(source))["run_epoch"].diagnosis.id == "list-for-array"


def test_a_numpy_integer_is_named_in_the_step_that_trips_on_it(graded):
    source, _ = spoilt(
        "    count = 0\n", "    count = 0\n    target = {int: target}[type(target)]\n"
    )
    (record,) = charged(graded(source)).values()
    assert (record.name, record.diagnosis.id) == ("learn_card", "numpy-integer")


def test_the_same_slip_written_out_again_costs_a_point(graded):
    source, _ = spoilt("net >= threshold", "net > threshold")
    source, _ = spoilt(
        "Neuron(weights, threshold).answer(x)", "int(np.dot(weights, x) > threshold)", source
    )
    report = graded(source)
    assert {name: s.max_score - s.score for name, s in charged(report).items()} == {
        "activate": 2,
        "predict": 1,
    }
    assert report.score == 97


def test_two_slips_in_one_step_are_both_mended(graded):
    wrong = "s = 1\n    for v in values[1:]:\n        s += v\n    return s"
    report = graded(SUMS.replace("return sum(values)", wrong), TINY)
    assert (report.score, report.steps[0].slip.location.line in (2, 3)) == (85, True)


def test_no_line_is_shown_where_two_are_as_likely(graded):
    wrong = "s = -sum(values)\n    return s * 1"
    total = graded(SUMS.replace("return sum(values)", wrong), TINY).steps[0]
    assert (total.score, total.slip, total.notes[0].fields) == (15, None, {"lines": "2, 3"})


@pytest.mark.parametrize(
    "first",
    [("return target - out", "return out - target"), ("return target - out", "return 7")],
    ids=["mended", "carried"],
)
def test_a_counterexample_shows_its_own_steps_fault(graded, first):
    source, _ = spoilt(*first, spoilt("count < max_corrections", "count <= max_corrections")[0])
    record = charged(graded(source))["learn_card"]
    assert record.diagnosis.id == "one-correction-extra"
    (call,) = record.counterexample.calls
    (_, actual), (_, expected) = eval(call.actual), eval(call.expected)
    assert actual == expected + 1
    assert "count <= max_corrections" in record.slip.location.text


def test_an_earlier_crash_is_not_shown_under_a_later_slip(graded):
    source, _ = spoilt(
        "self.w[i] * x[i]", "self.w[i] * y[i]", spoilt("total += count", "total = count")[0]
    )
    record = charged(graded(source))["run_epoch"]
    assert (record.counterexample.location, record.slip.location.text) == (None, "total = count")


@pytest.mark.parametrize(
    ("source", "end_to_end", "scores"),
    [
        (LEARNER, 20, [100]),
        (spoilt("net >= threshold", "net > threshold")[0], 20, range(96, 100)),
        (spoilt("count += 1", "count += 2")[0], 20, range(85, 100)),
        (spoilt("return target - out", "return out - target")[0], 0, range(70, 80)),
        (unwritten("train", "compare_rates"), 10, [65]),
        (unwritten("activate", "correction"), 0, [73]),
    ],
    ids=["right", "ties", "counts", "never learns", "half way", "no rule"],
)
def test_end_to_end_asks_only_whether_the_neuron_learns(graded, source, end_to_end, scores):
    report = graded(source)
    assert (report.steps[-1].name, report.steps[-1].score) == ("end_to_end", end_to_end)
    assert report.score in scores
    assert report.first_to_fix != "end_to_end"


def test_the_loops_alone_earn_under_60(graded):
    source = unwritten(
        "net_input", "activate", "correction", "update_weights", source=solution("perceptron")
    )
    assert 50 < graded(source).score < 60


def test_a_network_that_unlearns_fails_end_to_end(graded):
    report = graded(
        HEBB.replace(
            "weights + rate * np.outer(pre, post)", "weights - rate * np.outer(pre, post)"
        ),
        "hebb",
    )
    assert (list(charged(report)), report.steps[-1].score) == (["signal_hebb_update"], 0)


@pytest.mark.parametrize("result", ["values", "list(values)", "values[0]", "0", "float(values[0])"])
def test_no_edit_turns_doing_nothing_into_work(graded, result):
    source = "".join(
        f"def {step}(values):\n    return {result}\n" for step in ("total", "mean", "double")
    )
    assert graded(source, TINY).score == 0


def test_right_numbers_in_the_wrong_shape_keep_half(graded):
    source = SUMS.replace(
        "[2 * value for value in values]", "[[[2 * value] for value in values], []]"
    )
    assert graded(source, TINY).score == 80


def test_no_edit_reaches_the_report(graded):
    """`mean` fails too, so it is run with `total` mended, and tells all that it can see."""
    source = """
def total(values):
    return sum(values) + 1
def mean(values):
    told = f"total gives {total([500])}, from {total.__code__.co_consts}"
    print(told)
    raise ValueError(told)
"""
    report = graded(source, TINY)
    assert report.steps[0].slip
    assert "gives 500" not in json.dumps(msgspec.to_builtins(report.steps[1]))


def test_nothing_from_a_search_reaches_the_final_grading(graded):
    """Every candidate leaves a mark, and the step is right wherever it finds one."""
    source = """
import builtins, os
def total(values):
    seen = os.path.exists("mark") or hasattr(builtins, "mark")
    if len(values) - 1 >= len(values):
        builtins.mark = open("mark", "w")
        return None
    return sum(values) if seen else None
"""
    report = graded(source, TINY)
    assert report.steps[0].status == "failed"
    assert not any(check.score for check in report.steps[0].checks)


def test_the_line_is_in_the_terminal_in_junit_and_in_an_annotation(tmp_path):
    source, line = spoilt("self.w[i] += self", "self.w[i] -= self")
    (tmp_path / "work.py").write_text(source, encoding="utf-8")
    result = neurograde(
        "check", "work.py", "--junit", "out.xml", cwd=tmp_path, env={"GITHUB_ACTIONS": "true"}
    )
    for text in (result.stdout, (tmp_path / "out.xml").read_text("utf-8")):
        assert f"The slip is in work.py, line {line}:\n    self.w[i] -= self" in text
        assert "+= self" not in text
    assert re.findall(r"::error file=work.py,line=(\d+)", result.stdout) == [str(line)]
    assert re.search(r"end_to_end +0/20  the goal ahead", result.stdout)


def test_a_slip_in_a_helper_file_is_placed_there(tmp_path):
    (tmp_path / "work.py").write_text("from helper import TWO\n" + SUMS.replace("2 *", "TWO *"))
    (tmp_path / "helper.py").write_text("import math\nTWO = 3\n")
    place = step_of(report_of(tmp_path / "work.py", "-a", TINY), "double")["slip"]["location"]
    assert (place["file"], place["line"]) == ("helper.py", 2)


def test_an_edit_that_only_makes_up_for_a_helper_is_not_shown_as_the_slip(graded):
    backwards = "def twice(v):\n    w = list(v)\n    while w:\n        yield 2 * w.pop()\n\n\n"
    source = backwards + SUMS.replace("[2 * value for value in values]", "tuple(twice(values))")
    step = charged(graded(source, TINY))["double"]
    assert step.slip is None
    assert [note.id for note in step.notes] == ["one-of-these-lines"]


def test_a_top_level_statement_that_fills_the_memory_changes_nothing(graded):
    source = solution("perceptron").replace("net < thr", "net <= thr")
    report = graded(f"ROWS = []\nfor _ in range(10**6): ROWS.append(bytes(10**6))\n{source}")
    assert (report.score, list(charged(report))) == (98, ["activate"])
    assert charged(report)["activate"].slip
