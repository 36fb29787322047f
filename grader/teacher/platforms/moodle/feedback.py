"""Moodle's zip of feedback files."""

import io
from collections.abc import Mapping
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from grader.teacher.platforms.moodle.download import in_file_names


def page_name(name: str, number: str) -> str:
    """Where in the zip the page of a participant or a group goes. Only the number counts."""
    label = in_file_names(name).lstrip(".~ ") or "Participant"
    return f"{label}_{number}_assignsubmission_file_/feedback.html"


def feedback_zip(pages: Mapping[str, bytes]) -> bytes:
    """The same pages always give the same bytes."""
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, page in pages.items():
            archive.writestr(ZipInfo(name), page, ZIP_DEFLATED)
    return buffer.getvalue()
