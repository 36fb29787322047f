"""What the playground and the practice by hand are made of. None of it needs a browser."""

import ast
import json
import shutil
from types import SimpleNamespace

import msgspec
import numpy as np
import pytest

from grader.assignment.values import fresh_arguments, plain
from grader.core.assignments import AssignmentFolder, find
from grader.core.course_file import read_course
from grader.core.errors import InputError
from grader.student import experiments
from grader.student.page import by_hand
from grader.teacher.authoring.programs import Programs
from grader.teacher.page.panels import panels
from grader.teacher.quiz.compose import compose
from grader.teacher.quiz.students import Candidate
from tests.command import ROOT, TINY

NAMES = ["perceptron", "hebb"]
OWN = """
from grader.plotting import N_, Axis, Bars, Chart, Experiment, Frame, Slider

def doubling(code, _, start):
    values = code.double([start])
    yield Frame(_("Doubled"), [Chart(Axis("i"), Axis("v"), [Bars([(1, values[0])])])], {"v": values})

EXPERIMENTS = [Experiment("doubling", ("double",), doubling, N_("Twice"), N_("Look."), {"start": Slider("v", [1, 3], 3)})]
"""


def panels_of(folder):
    return {panel.name: panel for panel in panels(SimpleNamespace(folder=folder))}


@pytest.fixture(scope="module")
def built():
    return {name: panels_of(find(name)) for name in NAMES}


def run(built, name, experiment, code=None, **settings):
    folder = find(name)
    code = code or folder.load(folder.reference)
    [shown] = [e for e in built[name]["playground"].data["experiments"] if e["name"] == experiment]
    settings = {key: control["start"] for key, control in shown["controls"]} | settings

    def answer(step, call):
        return plain(getattr(code, step.name)(*fresh_arguments(call)))

    frames = experiments.frames(
        experiments.playground(folder)[experiment], folder, settings, answer
    )
    return json.loads(bytes(experiments.as_json(list(frames))))


def test_training_steps_through_the_bold_rows_of_the_lesson(built):
    lesson = (find("perceptron").path / "lesson.md").read_text(encoding="utf-8")
    bold = [list(ast.literal_eval(part)) for part in lesson.split("**")[1::2] if part[0] == "("]
    _, *corrections, last = run(built, "perceptron", "training")
    assert [frame["values"]["w"] for frame in corrections] == bold
    assert last["caption"] == "Epoch 3 needs no corrections: the cards are learnt."


def test_only_a_bias_learns_nor_and_nothing_learns_xor(built):
    nor, xor = (
        [[x // 2, x % 2, t] for x, t in enumerate(ts)] for ts in ([1, 0, 0, 0], [0, 1, 1, 0])
    )
    assert "are learnt" in run(built, "perceptron", "boundary", cards=nor)[-1]["caption"]
    assert "Not learnt" in run(built, "perceptron", "training", cards=nor)[-1]["caption"]
    assert "Not learnt" in run(built, "perceptron", "boundary", cards=xor)[-1]["caption"]


def test_a_run_that_is_cut_off_says_so(built):
    frames = run(
        built,
        "perceptron",
        "training",
        cards=[[0.1, 0, 1], [0.1, 0, 0], [0.2, 0, 1], [0.05, 0, 0]],
        rate=0,
    )
    assert len(frames) == experiments.MOST_FRAMES
    assert "only its first 500 steps" in frames[-1]["caption"]


def test_weights_grow_as_the_outputs_saturate(built):
    frames = run(built, "hebb", "growth")
    assert np.diff([frame["values"]["w"] for frame in frames], axis=0).min() > 0
    assert max(frames[0]["values"]["y"]) < 0.5 < 0.99 < min(frames[-1]["values"]["y"])


def test_no_setting_of_growth_makes_right_code_overflow(built):
    for activation in range(3):
        last = run(built, "hebb", "stable", rate=-1, activation=activation)[-1]
        assert None not in last["values"]["w"]


@pytest.mark.parametrize(
    ("name", "experiment", "step", "id"),
    [
        ("perceptron", "neuron", "activate", "branches-swapped"),
        ("perceptron", "cases", "update_weights", "rate-missing"),
        ("perceptron", "training", "activate", "strict-threshold"),
        ("perceptron", "training", "learn_card", "one-correction-per-card"),
        ("perceptron", "boundary", "run_epoch", "batch-update"),
        ("perceptron", "rates", "correction", "error-reversed"),
        ("hebb", "dog", "signal_hebb_update", "rate-missing"),
        ("hebb", "growth", "signal_hebb_update", "anti-hebb"),
        ("hebb", "stable", "is_stable", "any-for-all"),
        ("hebb", "oja", "signal_hebb_update", "rate-twice"),
    ],
)
def test_wrong_code_is_shown_doing_the_wrong_thing(built, name, experiment, step, id):
    folder = find(name)
    mistake = next(m for m in Programs(folder).mistakes if (m.step, m.id) == (step, id))
    setattr(code := folder.load(folder.reference), step, mistake.function)
    assert run(built, name, experiment, code) != run(built, name, experiment)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("nonsense", [0, -3, 1e18])
def test_no_experiment_chokes_on_nonsense_of_the_right_form(built, name, nonsense):
    folder = find(name)
    right = folder.load(folder.reference)

    def spoilt(value):
        return list(map(spoilt, value)) if isinstance(value, list) else type(value)(nonsense)

    def step(function):
        return lambda *arguments: spoilt(plain(function(*arguments)))

    code = SimpleNamespace(**{name: step(getattr(right, name)) for name in folder.assignment.steps})
    few = {"cards": [[0, 1, 1], [1, 0, 0]]}
    for experiment in experiments.playground(folder):
        with np.errstate(all="ignore"):
            assert run(built, name, experiment, code, **few)


def test_a_course_takes_away_what_needs_a_dropped_step(tmp_path):
    (path := tmp_path / "course.toml").write_text("[weights]\nadd_bias = 0\ncompare_rates = 0\n")
    folder = find("perceptron")
    made = panels_of(folder.under(read_course(path, folder.assignment)))
    names = [experiment["name"] for experiment in made["playground"].data["experiments"]]
    assert names == ["neuron", "cases", "training", "rates"]
    assert "two_rates" not in [question["id"] for question in made["by_hand"].data["questions"]]
    assert b"two_rates" not in made["by_hand"].files[by_hand.VARIANTS_FILE]


def test_an_assignment_that_declares_neither_has_neither_tab():
    assert not panels_of(AssignmentFolder(TINY))
    assert not panels_of(AssignmentFolder(ROOT / "tests" / "fixtures" / "released" / "scaling"))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('("double",)', '("triple",)', "checks.py has no step `triple`"),
        ("code.double", "code.total", "line 5: AttributeError"),
        ("[1, 3], 3", "[1, 3], 2", "line 8: ValueError: the slider starts at 2"),
        ('{"start":', '{"begin":', "in `doubling`, .*begin"),
        ('Slider("v", [1, 3], 3)', "3", "must be a Slider"),
        ("yield Frame", "yield 1, Frame", "must yield only a `Frame`"),
        ("[Bars([(1, values[0])])]", "Bars([(1, 2)])", "a list of marks"),
        ("[(1, values[0])]", "values", "pairs of x and y"),
        ("\ndef", "from . import reference\ndef", "line 3: the page has no `.reference`"),
        ("\ndef", "import click\ndef", "the page has no `click`"),
    ],
)
def test_an_authors_fault_is_named_when_the_page_is_built(tmp_path, old, new, cause):
    path = shutil.copytree(TINY, tmp_path / "tiny") / "playground.py"
    path.write_text(OWN.replace(old, new))
    with pytest.raises(InputError, match=rf"playground\.py.*{cause}"):
        panels_of(AssignmentFolder(path.parent))


@pytest.fixture(scope="module")
def practice(built, tmp_path_factory):
    """The perceptron's variants, and a function that marks entries as the page does."""
    data = built["perceptron"]["by_hand"].files[by_hand.VARIANTS_FILE]
    (folder := tmp_path_factory.mktemp("practice")).joinpath(by_hand.VARIANTS_FILE).write_bytes(
        data
    )
    lab = SimpleNamespace(bank=SimpleNamespace(folder=AssignmentFolder(folder)))
    return json.loads(data), lambda key, entries: by_hand.mark(lab, key, list(map(str, entries)))


def test_every_variant_takes_its_answers_as_people_type_them(practice):
    variants, mark = practice
    for key, variant in variants.items():
        typed = [f" {blank['answer']},0".replace("-", "−") for blank in variant["blanks"]]
        assert mark(key, typed)["score"].startswith("Every box is right.")
        for slip in variant["slips"]:
            assert slip["message"] in [one["text"] for one in mark(key, slip["entries"])["remarks"]]


def test_each_kind_of_entry_gets_its_own_remark(practice):
    variants, mark = practice
    key, variant = next(iter(variants.items()))
    *products, total, _ = (blank["answer"] for blank in variant["blanks"])
    marked = mark(key, [products[0] + 100, *products[1:], total + 100, "2+2"])
    assert [(one["blanks"], one["text"][:14]) for one in marked["remarks"]] == [
        (["w₁x₁"], "Not right. Go "),
        (["s"], "Worked rightly"),
        (["out"], "This cannot be"),
    ]
    assert marked["score"] == "Score: 4.5 of 8"


def test_practice_holds_nothing_of_a_test(built, practice):
    ids = [Candidate(str(number)) for number in range(10)]  # practice has the same ids and seed
    test = compose([find("perceptron")], ids, seed=0, language="en")
    asked = [msgspec.to_builtins(q) for variant in test.variants for q in variant.questions]
    practised = [variant["arguments"] for variant in practice[0].values()]
    everything = msgspec.json.encode([built["perceptron"]["by_hand"].data, practice[0]]).decode()
    assert not [q for q in asked if q["kind"] == "by_hand" and q["arguments"] in practised]
    assert not [q for q in asked if q["kind"] == "idea" and q["text"] in everything]
