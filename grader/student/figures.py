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
from grader.plotting import NARROW, Plot

Answer = Callable[[Step, bytes], Plain]
_DPI, _NARROW_DPI = 144, 216  # phones have finer screens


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


def draw(
    plot: Plot, assignment_folder: AssignmentFolder, answer: Answer, *, narrow: bool = False
) -> bytes:
    """The figure as a PNG; `narrow` asks for its layout for a phone, if it has one."""

    def call(step: Step, *arguments: Any) -> Any:
        packed = pack_call(arguments)
        return coerce(answer(step, packed), step.form(packed))

    steps = assignment_folder.assignment.steps
    code = SimpleNamespace(**{name: partial(call, steps[name]) for name in plot.needs})
    figure, png = Figure(layout="constrained"), io.BytesIO()
    if narrow:
        figure.set_figwidth(NARROW)
    with warnings.catch_warnings(action="ignore"):  # wrong answers make for odd axes
        plot.draw(figure, code, _)
        dpi = _NARROW_DPI if figure.get_figwidth() <= NARROW else _DPI
        figure.savefig(png, format="png", dpi=dpi, metadata={"Software": None})
    return png.getvalue()
