"""What figures and the playground share: an author's experiments, run on anyone's answers."""

from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial
from types import SimpleNamespace
from typing import Any, TypeVar

import msgspec
import numpy as np

from grader.assignment import Step
from grader.assignment.results import coerce
from grader.assignment.values import Plain, pack_call, plain
from grader.core.assignments import AssignmentFolder
from grader.core.errors import InputError
from grader.core.i18n import _
from grader.core.report.record import Report
from grader.plotting import Choice, Control, Experiment, Frame, Plot, Points, Slider

Answer = Callable[[Step, bytes], Plain]
_Declared = TypeVar("_Declared", Plot, Experiment)

PLAYGROUND_FILE = "playground.py"
MOST_FRAMES = 500
_OWN_FAULT = ("failed", "not_attempted")


def declared(folder: AssignmentFolder, file: str, *lists: str) -> dict[str, Any]:
    """What is in the named lists of a file, which an assignment need not have."""
    path = folder.path / file
    names = vars(folder.load(path)) if path.is_file() else {}
    found = {one.name: one for name in lists for one in names.get(name, ())}
    for one in found.values():
        if unknown := {*one.needs} - folder.assignment.steps.keys():
            raise InputError(f"{path}: checks.py has no step `{min(unknown)}`.")
    return found


def in_course(found: Mapping[str, _Declared], folder: AssignmentFolder) -> dict[str, _Declared]:
    """All but those that need a step which the course drops."""
    return {name: one for name, one in found.items() if folder.course.dropped.isdisjoint(one.needs)}


def playground(folder: AssignmentFolder) -> dict[str, Experiment]:
    return in_course(declared(folder, PLAYGROUND_FILE, "EXPERIMENTS"), folder)


def code_for(needs: Collection[str], folder: AssignmentFolder, answer: Answer) -> SimpleNamespace:
    """The steps, as functions that ask `answer`."""

    def call(step: Step, *arguments: Any) -> Any:
        packed = pack_call(arguments)
        return coerce(answer(step, packed), step.form(packed))

    return SimpleNamespace(**{name: partial(call, folder.assignment.steps[name]) for name in needs})


def to_fix(needs: Collection[str], report: Report) -> list[str]:
    """The steps that these depend on and that do not pass, in the order of the work."""
    needed = {*needs}.union(*(step.blocked_by for step in report.steps if step.name in needs))
    return [s.name for s in report.steps if s.name in needed and s.status in _OWN_FAULT]


def frames(
    experiment: Experiment, folder: AssignmentFolder, settings: Mapping[str, Any], answer: Answer
) -> Iterator[Frame]:
    """`settings` are as the page keeps them: an option's index, or rows of x, y and kind."""
    values = {name: _value(one, settings[name]) for name, one in experiment.controls.items()}
    code = code_for(experiment.needs, folder, answer)
    for count, frame in enumerate(experiment.run(code, _, **values), 1):
        if not isinstance(frame, Frame):
            raise InputError(f"{PLAYGROUND_FILE}: `{experiment.name}` must yield only a `Frame`.")
        if count == MOST_FRAMES:
            text = _("The run goes on, but only its first {count} steps are shown.")
            yield msgspec.structs.replace(frame, caption=text.format(count=count))
            return
        yield frame


def as_json(frames: list[Frame]) -> msgspec.Raw:
    """A number that is not finite becomes null, which the page leaves out."""
    return msgspec.Raw(msgspec.json.encode(frames, enc_hook=plain))


def _value(control: Control, setting: Any) -> Any:
    match control:
        case Slider():
            return control.values[setting]
        case Choice():
            return list(control.options.values())[setting]
        case Points():
            return np.array(setting, dtype=float).reshape(-1, 3)
