"""What the lessons, stubs and figures tell a student is true of the reference."""

import doctest
import re
from fractions import Fraction
from functools import cache
from importlib import import_module
from io import BytesIO
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pytest
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from matplotlib.figure import Figure
from mdit_py_plugins.dollarmath import dollarmath_plugin

import exercises
from grader.assignment import Code
from reference import hebb, perceptron

NAMES = ["perceptron", "hebb"]
NUMBER = r"-?\d+(?:[./]\d+)?"
CORNERS = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])
AND, NOR, XOR = np.array([[0, 0, 0, 1], [1, 0, 0, 0], [0, 1, 1, 0]])


def lesson(name):
    return (Path(exercises.__file__).parent / name / "lesson.md").read_text(encoding="utf-8")


def section(name, heading):
    return lesson(name).split(f"\n## {heading}\n")[1].split("\n## ")[0]


def table(text):
    """The cells of the one table in `text`, header first."""
    header, _, *body = re.findall(r"^\|(.*)\|$", text, re.MULTILINE)
    return [[cell.strip() for cell in row.split("|")] for row in (header, *body)]


def numbers(text):
    return [float(Fraction(number)) for number in re.findall(NUMBER, text.replace("−", "-"))]


def quoted(text, lead):
    """The number, or the bracketed numbers, that follow `lead`."""
    found = re.search(re.escape(lead) + rf"(\(.*?\)|{NUMBER})", text)[1]
    return np.array(numbers(found)) if found.startswith("(") else numbers(found)[0]


def quoted_lists(text):
    return [numbers(found) for found in re.findall(r"`\[(.*?)\]`", text)]


def figures(name):
    plots = import_module(f"exercises.{name}.plots")
    return plots.PLOTS + plots.DIAGRAMS


def drawn(name, plot, spoil=lambda result: result):
    def step(function):
        return lambda *args: spoil(
            function(*(eval(a.source, {"np": np}) if isinstance(a, Code) else a for a in args))
        )

    reference = import_module(f"reference.{name}")
    code = SimpleNamespace(**{need: step(getattr(reference, need)) for need in plot.needs})
    figure = Figure()
    plot.draw(figure, code, str)
    return figure


def pixels(figure):
    figure.savefig(data := BytesIO(), format="rgba", dpi=30)
    return data.getvalue()


@cache
def right_pixels(name, plot):
    return pixels(drawn(name, plot))


def reference_figure(name, plot_name):
    return drawn(name, next(plot for plot in figures(name) if plot.name == plot_name))


def test_the_four_cases():
    _, *rows = table(section("perceptron", "Learning with a teacher"))
    cases = {(int(target), int(out)): numbers(error)[0] for target, out, _, error, _ in rows}
    assert cases == {(t, y): perceptron.correction(t, y) for t in (0, 1) for y in (0, 1)}


def test_perceptron_worked_example():
    text = section("perceptron", "A worked example")
    threshold, rate, start = (quoted(text, lead) for lead in ("$p = ", r"\gamma = ", "$w = "))
    final, history = perceptron.train(start, CORNERS, AND, threshold, rate, 100, 100)
    assert [history] == quoted_lists(text)

    weights, looks = start, []
    for epoch in range(1, len(history)):
        for x, target in zip(CORNERS, AND, strict=True):
            out = None
            while out != target:
                net = perceptron.net_input(weights, x)
                out = perceptron.activate(net, threshold)
                weights = perceptron.update_weights(weights, x, target, out, rate)
                looks.append(([epoch, *x, target, net, out, *weights], out != target))
    assert [(numbers(" ".join(row)), "**" in row[-1]) for row in table(text)[1:]] == looks
    assert weights.tolist() == final.tolist()


def test_the_table_and_figure_of_rates():
    text = section("perceptron", "Choosing the rate")
    (_, *rates), (_, *cells) = table(text)
    totals = [int(cell) if cell.isdigit() else None for cell in cells]
    start, values = quoted(text, "$w = "), numbers(" ".join(rates))
    assert perceptron.compare_rates(start, CORNERS, AND, 0.5, values, 1000, 200) == totals
    titles = [axes.get_title() for axes in reference_figure("perceptron", "rates").axes]
    assert [numbers(title) for title in titles] == [
        [rate] if total is None else [rate, total]
        for rate, total in zip(values, totals, strict=True)
    ]


@pytest.mark.parametrize(("targets", "with_bias"), [(AND, True), (NOR, True), (XOR, False)])
def test_what_the_bias_cures_at_rate_one(targets, with_bias):
    def converges(inputs):
        start = np.arange(1, inputs.shape[1] + 1) / 64
        return perceptron.train(start, inputs, targets, 0.5, 1, 20, 100)[1][-1] == 0

    assert not converges(CORNERS)
    assert converges(perceptron.add_bias(CORNERS)) == with_bias


def test_the_boundary_figure_ends_at_the_first_clean_epoch():
    panels = reference_figure("perceptron", "boundary").axes[1:]
    *earlier, last = (numbers(axes.get_title())[1] for axes in panels)
    assert all(earlier)
    assert last == 0


def test_each_neuron_of_the_letters_figure_fires_for_its_own_letter():
    labels = " ".join(axes.get_xlabel() for axes in reference_figure("perceptron", "letters").axes)
    letters = import_module("exercises.perceptron.plots").LETTERS
    assert re.findall(r"Fires for: (\S+)", labels) == list(letters)


@pytest.fixture
def dog():
    text = section("hebb", "A worked example")
    rows = [numbers(" ".join(row)) for row in table(text)[1:]]
    threshold = quoted(text, r"s \ge ")
    return SimpleNamespace(
        text=text,
        rows=rows,
        start=quoted(text, "$w = ")[:, np.newaxis],
        patterns=np.array([row[1:3] for row in rows if row[0] == 1]),
        rate=quoted(text, r"\alpha = "),
        activation=lambda s: (s >= threshold).astype(float),
        tolerance=quoted(text, "tolerance of "),
    )


def train_dog(dog):
    return hebb.train([dog.start], dog.patterns, dog.rate, dog.activation, dog.tolerance, 100)


def test_hebb_worked_example(dog):
    final, epochs, stable = train_dog(dog)
    assert (epochs, stable) == (quoted(dog.text, "stable after "), True)

    layers, rows = [dog.start], []
    readings = [hebb.read_outputs(layers, dog.patterns, dog.activation)]
    for epoch in range(1, epochs + 1):
        for x in dog.patterns:
            net, out = x @ layers[0], hebb.layer_output(layers[0], x, dog.activation)
            layers = hebb.present(layers, x, dog.rate, dog.activation)
            rows.append([epoch, *x, *net, *out, *layers[0].ravel()])
        readings.append(hebb.read_outputs(layers, dog.patterns, dog.activation))
    assert dog.rows == rows
    assert quoted_lists(dog.text) == [reading.ravel().tolist() for reading in readings]
    assert np.array_equal(final, layers)


def test_a_weaker_bell_stops_training_too_early(dog):
    text = section("hebb", "Stable does not mean learnt")
    dog.start[1] = quoted(text, "weight at ")
    (weights,), epochs, stable = train_dog(dog)
    assert (weights[1, 0], epochs, stable) == (quoted(text, "only to "), 1, True)


def test_the_growth_figure_shows_rising_weights_and_saturated_outputs():
    weights, outputs = reference_figure("hebb", "growth").axes
    assert all(np.diff(line.get_ydata()).min() > 0 for line in weights.lines)
    assert all(line.get_ydata()[-1] > 0.99 for line in outputs.lines)


def test_the_oja_figure_shows_only_oja_settling():
    _, signal, oja = reference_figure("hebb", "oja").axes[1].lines
    assert signal.get_ydata()[-1] > 10
    assert oja.get_ydata()[-1] == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize("name", NAMES)
def test_formulas_convert_to_mathml(name):
    tokens = MarkdownIt().enable("table").use(dollarmath_plugin).parse(lesson(name))
    tokens += [child for token in tokens for child in token.children or ()]
    formulas = [token.content for token in tokens if token.type.startswith("math")]
    assert formulas
    assert not any("$" in token.content for token in tokens if token.type == "text")
    for formula in formulas:
        # An unknown command is passed through as text rather than refused.
        assert "\\" not in "".join(ElementTree.fromstring(convert(formula)).itertext())


@pytest.mark.parametrize("name", NAMES)
def test_the_lesson_shows_every_figure(name):
    shown = re.findall(r"\n\n!\[.+\]\((\w+)\.png\)\n(?=\n)", lesson(name))
    assert sorted(shown) == sorted(plot.name for plot in figures(name))


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("weight", [0.0, np.nan])
def test_figures_show_what_wrong_code_does(name, weight):
    def spoil(result):
        if isinstance(result, tuple):
            return tuple(map(spoil, result))
        if isinstance(result, np.ndarray):
            return np.full_like(result, weight)
        return [] if isinstance(result, list) else result

    for plot in figures(name):
        if plot.needs:
            assert pixels(drawn(name, plot, spoil)) != right_pixels(name, plot), plot.name


@pytest.mark.parametrize("name", NAMES)
def test_stub_examples_hold_for_the_reference(name):
    stub, reference = import_module(f"exercises.{name}.stub"), import_module(f"reference.{name}")
    runner = doctest.DocTestRunner(verbose=False)
    results = [
        runner.run(test) for test in doctest.DocTestFinder().find(stub, globs=vars(reference))
    ]
    assert any(result.attempted for result in results)
    assert not any(result.failed for result in results)
