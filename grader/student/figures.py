"""An assignment's figures, drawn from anyone's answers."""

import io
import warnings
from collections.abc import Callable
from functools import partial
from types import SimpleNamespace
from typing import Any

from matplotlib.figure import Figure

from grader.assignment import Step
from grader.assignment.results import coerce
from grader.assignment.values import Plain, pack_call
from grader.core.assignments import AssignmentFolder
from grader.core.errors import InputError
from grader.core.i18n import _
from grader.plotting import Plot

Answer = Callable[[Step, bytes], Plain]
_DPI = 144


def declared(assignment_folder: AssignmentFolder, *lists: str) -> dict[str, Plot]:
    """The figures in the named lists of `plots.py`, which an assignment need not have."""
    path = assignment_folder.path / "plots.py"
    names = vars(assignment_folder.load(path)) if path.is_file() else {}
    plots = {plot.name: plot for name in lists for plot in names.get(name, ())}
    for plot in plots.values():
        if unknown := {*plot.needs} - assignment_folder.assignment.steps.keys():
            raise InputError(f"{path}: checks.py has no step `{min(unknown)}`.")
    return plots


def for_students(assignment_folder: AssignmentFolder) -> dict[str, Plot]:
    """The plots of their own code, but for those that need a step which the course drops."""
    plots, dropped = declared(assignment_folder, "PLOTS"), assignment_folder.course.dropped
    return {name: plot for name, plot in plots.items() if dropped.isdisjoint(plot.needs)}


def draw(plot: Plot, assignment_folder: AssignmentFolder, answer: Answer) -> bytes:
    """The figure as a PNG."""

    def call(step: Step, *arguments: Any) -> Any:
        packed = pack_call(arguments)
        return coerce(answer(step, packed), step.form(packed))

    steps = assignment_folder.assignment.steps
    code = SimpleNamespace(**{name: partial(call, steps[name]) for name in plot.needs})
    figure, png = Figure(layout="constrained"), io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # wrong answers make for odd axes
        plot.draw(figure, code, _)
        figure.savefig(png, format="png", dpi=_DPI, metadata={"Software": None})
    return png.getvalue()
