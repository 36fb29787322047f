"""An assignment's figures, drawn from anyone's answers."""

import io
import warnings

from matplotlib.figure import Figure

from grader.core.assignments import AssignmentFolder
from grader.core.i18n import _
from grader.plotting import NARROW, Plot
from grader.student import experiments
from grader.student.experiments import Answer

_DPI, _NARROW_DPI = 144, 216  # phones have finer screens


def declared(assignment_folder: AssignmentFolder, *lists: str) -> dict[str, Plot]:
    """The figures in the named lists of `plots.py`, which an assignment need not have."""
    return experiments.declared(assignment_folder, "plots.py", *lists)


def for_students(assignment_folder: AssignmentFolder) -> dict[str, Plot]:
    """The plots of their own code, but for those that need a step which the course drops."""
    return experiments.in_course(declared(assignment_folder, "PLOTS"), assignment_folder)


def draw(
    plot: Plot, assignment_folder: AssignmentFolder, answer: Answer, *, narrow: bool = False
) -> bytes:
    """The figure as a PNG; `narrow` asks for its layout for a phone, if it has one."""
    code = experiments.code_for(plot.needs, assignment_folder, answer)
    figure, png = Figure(layout="constrained"), io.BytesIO()
    if narrow:
        figure.set_figwidth(NARROW)
    with warnings.catch_warnings(action="ignore"):  # wrong answers make for odd axes
        plot.draw(figure, code, _)
        dpi = _NARROW_DPI if figure.get_figwidth() <= NARROW else _DPI
        figure.savefig(png, format="png", dpi=dpi, metadata={"Software": None})
    return png.getvalue()
