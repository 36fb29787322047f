"""A report as JUnit XML, with a test case for each step."""

from collections import Counter
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from grader.core.report.excerpt import explanation, place_of
from grader.core.report.feedback import points_text, remark, score_text
from grader.core.report.record import Report, StepReport
from grader.core.text import printable
from grader.student.ci.escaping import defused_xml


def render(report: Report, folder: Path) -> bytes:
    """The XML document. `folder` is where the report's files are."""
    root = Element("testsuites", name=score_text(report))
    outcomes = Counter(map(_outcome, report.steps))
    suite = SubElement(
        root,
        "testsuite",
        name=report.assignment,
        tests=str(len(report.steps)),
        failures=str(outcomes["failure"]),
        errors="0",
        skipped=str(outcomes["skipped"]),
        time=str(report.seconds),
    )
    for step in report.steps:
        file = printable((folder / (place_of(step) or report.submission).file).as_posix())
        # GitLab follows a test from push to push by its name, so the points go in the body.
        case = SubElement(suite, "testcase", classname=report.assignment, name=step.name, file=file)
        body = SubElement(case, _outcome(step))
        body.text = f"{step.name}: {points_text(step)}\n{explanation(step)}".strip()
        if step.status != "passed":
            body.set(
                "message", printable(step.diagnosis.message) if step.diagnosis else remark(step)
            )
    ElementTree.indent(root)
    xml: bytes = ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)
    return defused_xml(xml) + b"\n"


def _outcome(step: StepReport) -> str:
    if step.status == "passed":
        return "system-out"
    optional = step.bonus and step.status == "not_attempted"
    return "skipped" if optional or step.is_goal_ahead or step.status == "waiting" else "failure"
