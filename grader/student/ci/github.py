"""A report for GitHub Actions: annotations, a step summary and outputs."""

import io
import os
import re
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TextIO

from grader.core.errors import InputError
from grader.core.i18n import _
from grader.core.report.excerpt import explanation, place_of
from grader.core.report.feedback import points_text, remark, score_text
from grader.core.report.record import Report, StepReport
from grader.core.report.wording import status_text
from grader.core.text import printable
from grader.student.ci.escaping import defused

_ANNOTATIONS_PER_LEVEL = 10
_MESSAGE_LENGTH = 4000
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


class _DefusedStream(io.TextIOWrapper):
    def write(self, text: str, /) -> int:
        super().write(defused(text))
        return len(text)


def defuse_streams() -> None:
    """From now on no text that is printed is a command, be it feedback, an error or a traceback."""
    sys.stdout, sys.stderr = (
        _DefusedStream(stream.buffer, "utf-8", "replace", line_buffering=True)
        for stream in (sys.stdout, sys.stderr)
    )


def announce(report: Report, folder: Path, log: TextIO, *, passed: bool) -> None:
    """Tell the runner about `report`, whose files are in `folder`."""
    log.buffer.write("".join(_annotations(report, folder)).encode())  # the buffer is not defused
    log.buffer.flush()
    _append("GITHUB_STEP_SUMMARY", summary(report))
    scores = {name: getattr(report, name) for name in ("score", "max_score", "bonus", "max_bonus")}
    set_outputs(scores | {"passed": str(passed).lower()})


def set_outputs(values: Mapping[str, object]) -> None:
    """Give the step outputs. No value may hold a student's text, or a line break."""
    _append("GITHUB_OUTPUT", "".join(f"{name}={value}\n" for name, value in values.items()))


def summary(report: Report) -> str:
    """The report as Markdown, in which a student's text appears only in code blocks."""
    lines = [f"## {report.assignment}", "", f"**{score_text(report)}**", ""]
    lines += ["| {} | {} | {} |".format(_("Step"), _("Points"), _("Result")), "|---|--:|---|"]
    for step in report.steps:
        result = remark(step) or status_text(step.status)
        lines.append(f"| `{step.name}` | {points_text(step)} | {result} |")
    for step in _root_causes(report)[:_ANNOTATIONS_PER_LEVEL]:
        if step.status == "failed":
            lines += ["", f"### `{step.name}`", "", code_block(_message(step))]
    return "\n".join(lines) + "\n"


def code_block(text: str) -> str:
    fence = "```" + max(re.findall("`+", text), key=len, default="")
    return f"{fence}text\n{text}\n{fence}"


def _root_causes(report: Report) -> list[StepReport]:
    """The failed steps, the one to fix first leading. Those broken by one line count once."""
    causes: dict[object, StepReport] = {}
    for step in sorted(report.steps, key=lambda step: step is not report.next_step):
        if step.has_own_fault or step is report.next_step:
            line = step.faulty_line
            causes.setdefault((line.file, line.cell, line.line) if line else step.name, step)
    return list(causes.values())


def _annotations(report: Report, folder: Path) -> Iterator[str]:
    causes = _root_causes(report)
    for level, bonus in (("error", False), ("warning", True)):
        for step in [step for step in causes if step.bonus == bonus][:_ANNOTATIONS_PER_LEVEL]:
            place = place_of(step)
            properties = {"file": _in_repository(folder / (place or report.submission).file)}
            if place and not place.cell:  # a cell's line is not a line of the notebook's JSON
                properties["line"] = str(place.line)
            properties["title"] = f"{step.name} ({points_text(step)})"
            listed = ",".join(
                f"{name}={defused(value).translate(_IN_PROPERTY)}"
                for name, value in properties.items()
            )
            yield f"::{level} {listed}::{defused(_message(step)).translate(_IN_MESSAGE)}\n"


def _message(step: StepReport) -> str:
    return explanation(step)[:_MESSAGE_LENGTH]


def _in_repository(file: Path) -> str:
    root = Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()
    file = file.parent.resolve() / file.name
    return printable((file.relative_to(root) if file.is_relative_to(root) else file).as_posix())


def _append(variable: str, text: str) -> None:
    if path := os.environ.get(variable):
        try:
            with Path(path).open("ab") as file:
                file.write(text.encode())
        except OSError as error:
            raise InputError(f"{variable} ({path}) cannot be written: {error.strerror}") from None
