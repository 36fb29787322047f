"""The tabs beside the lesson."""

import ast
import sys
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np

from grader.assignment import Step
from grader.assignment.values import Plain, fresh_arguments, plain
from grader.core import i18n
from grader.core.assignments import AssignmentFolder
from grader.core.bank.model import Bank
from grader.core.errors import InputError
from grader.core.execution.source.showing import DISPLAY_PACKAGES
from grader.core.i18n import _
from grader.core.quiz import markup
from grader.core.quiz.formula import number
from grader.core.quiz.model import HandQuestion
from grader.plotting import Board, Chart, Choice, Control, Experiment, Frame, Mark, Points, Slider
from grader.student import experiments
from grader.student.page.by_hand import VARIANTS_FILE
from grader.teacher.authoring.programs import Programs
from grader.teacher.quiz.generate import identity, practice

_VARIANTS = 10  # of each question
# There, Matplotlib and its like are stand-ins that draw nothing.
_IN_THE_PAGE = {
    "numpy",
    "grader.assignment",
    "grader.plotting",
    ".plots",
    *DISPLAY_PACKAGES,
    *sys.stdlib_module_names,
}


class Panel(NamedTuple):
    """A tab. Its script and styles are NAME.js and NAME.css, in grader/student/page/static."""

    name: str
    title: str
    data: object = None  # for its script; anything that msgspec can write as JSON
    files: Mapping[str, bytes] = {}  # to lie beside the bank, for its Python
    html: str = ""  # what it holds before its script starts


def panels(bank: Bank) -> list[Panel]:
    """Those that this assignment has, in the current language."""
    return [panel for make in (_playground, _by_hand) if (panel := make(bank.folder))]


def _playground(folder: AssignmentFolder) -> Panel | None:
    if not (declared := experiments.playground(folder)):
        return None
    path = folder.path / experiments.PLAYGROUND_FILE
    _require_importable(path)
    text = {
        "experiments": _("Experiments"),
        "needs": _("Your functions that it runs:"),
        "empty": _("Press on the plane to place a point."),
        "first": _("To the start"),
        "back": _("Back"),
        "play": _("Play"),
        "pause": _("Pause"),
        "next": _("Next"),
        "last": _("To the end"),
        "step": _("Step of the run"),
        "reset": _("Reset"),
        "own": _("Your own"),
        "preset": _("Ready-made points"),
        "tool": _("What a press does"),
        "erase": _("Erase"),
        "add": _("Add"),
        "clear": _("Clear"),
        "full": _("There is room for only {count} points."),
        "pointer": _("Press on the plane to add a point, and drag one to move it."),
        "keys": _("The arrow keys move this point, Enter changes it, and Delete removes it."),
    }
    data = {"experiments": [_experiment(one, folder) for one in declared.values()], "text": text}
    return Panel("playground", _("Playground"), data, {path.name: path.read_bytes()})


def _require_importable(path: Path) -> None:
    """The file runs here whatever it imports, but the page has few modules."""
    for line, name in _imports(path):
        if not any(f"{name}.".startswith(f"{known}.") for known in _IN_THE_PAGE):
            raise InputError(
                f"{path}, line {line}: the page has no `{name}`. A playground may import only "
                "plots.py, NumPy, the standard library, `grader.assignment` and `grader.plotting`."
            )
        if name.startswith(".plots") and path.stem != "plots":
            _require_importable(path.with_stem("plots"))


def _imports(path: Path) -> Iterator[tuple[int, str]]:
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from ((node.lineno, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            start = "." * node.level + (f"{node.module}." if node.module else "")
            yield from ((node.lineno, start + alias.name) for alias in node.names)


def _experiment(experiment: Experiment, folder: AssignmentFolder) -> dict[str, Any]:
    """It is first run on the reference, so that its author meets its errors before students do."""
    programs = Programs(folder)

    def answer(step: Step, call: bytes) -> Plain:
        return plain(programs.right(step.name)(*fresh_arguments(call)))

    try:
        controls = {name: _control(one) for name, one in experiment.controls.items()}
        settings = {name: control["start"] for name, control in controls.items()}
        with folder.author_errors():
            frames = list(experiments.frames(experiment, folder, settings, answer))
        for frame in frames:
            _require_drawable(frame)
    except (TypeError, ValueError) as error:  # in no line of the file: its parts do not match
        path = folder.path / experiments.PLAYGROUND_FILE
        raise InputError(f"{path}: in `{experiment.name}`, {error}.") from None
    return {
        "name": experiment.name,
        "title": _(experiment.title),
        "text": _(experiment.text),
        "needs": experiment.needs,
        "controls": list(controls.items()),  # the page's JSON sorts a dictionary
        "opensAtEnd": experiment.opens_at_end,
    }


def _require_drawable(frame: Frame) -> None:
    if not _is_list_of(frame.charts, Chart, Board):
        raise TypeError("a frame needs a list of charts")
    for chart in frame.charts:
        if not _is_list_of(chart.marks, Mark):
            raise TypeError("a chart needs a list of marks")
        for points in (getattr(mark, "points", ()) for mark in chart.marks):
            if np.size(points) and np.shape(points)[1:] != (2,):
                raise ValueError("a mark needs its points as pairs of x and y")


def _is_list_of(items: object, *kinds: type) -> bool:
    return isinstance(items, list | tuple) and all(isinstance(item, kinds) for item in items)


def _control(control: Control) -> dict[str, Any]:
    match control:
        case Slider(label, values, start):
            options, index = list(map(number, values)), list(values).index(start)
            return {"type": "slider", "label": _(label), "options": options, "start": index}
        case Choice(label, named):
            return {"type": "choice", "label": _(label), "options": [*map(_, named)], "start": 0}
        case Points(kinds=kinds):
            presets = [(_(name), _rows(rows, control)) for name, rows in control.presets.items()]
            own = {"kinds": [*map(_, kinds)], "presets": presets, "start": presets[0][1]}
            return asdict(control) | own | {"type": "points"}
    raise TypeError("a control must be a Slider, a Choice or Points")


def _rows(preset: Any, control: Points) -> Plain:
    rows = np.asarray(preset, dtype=float)
    if rows.shape[1:] != (3,) or not np.isin(rows[:, 2], range(len(control.kinds))).all():
        raise ValueError("a preset needs rows of x, y and the index of a kind")
    return rows.tolist()


def _by_hand(folder: AssignmentFolder) -> Panel | None:
    """The questions on ideas stay out: every test has the very same ones."""
    drawn = practice(folder, i18n.language(), _VARIANTS)
    questions = [{_key(variant): variant for variant in variants} for variants in drawn]
    if not questions:
        return None
    text = {
        "questions": _("Questions"),
        "variant": _("Variant {number} of {count}"),
        "check": _("Check"),
        "another": _("Another variant"),
        "clear": _("Clear"),
        "sign": _("Change the sign"),
        "solution": _("Worked solution"),
        "first": _("Fill in a box first. The worked solution opens after an attempt."),
        "solved": _("solved"),
        "note": _("This is practice. It is not handed in, and a test has other numbers."),
    }
    for_marking = {
        key: msgspec.structs.replace(variant, answer=None, wrong=[])
        for variants in questions
        for key, variant in variants.items()
    }
    data = {"questions": list(map(_question, questions)), "text": text}
    return Panel("by_hand", _("By hand"), data, {VARIANTS_FILE: msgspec.json.encode(for_marking)})


def _key(variant: HandQuestion) -> str:
    """What a student's entries are kept under, so that a new page never puts them elsewhere."""
    return identity({variant.id: [variant.arguments, len(variant.blanks)]}).hex()[:12]


def _question(variants: dict[str, HandQuestion]) -> dict[str, Any]:
    first = next(iter(variants.values()))
    return {
        "id": first.id,
        "title": first.title,
        "rules": first.rules,
        "drawing": markup.svg(first.drawing) if first.drawing else "",
        "variants": [
            {
                "key": key,
                "text": variant.text,
                "tables": [markup.table(table) for table in variant.tables],
                "labels": [blank.label for blank in variant.blanks],
            }
            for key, variant in variants.items()
        ],
    }
