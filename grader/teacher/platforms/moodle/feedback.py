"""Moodle's zip of feedback files."""

from grader.teacher.platforms.moodle.download import in_file_names


def page_name(name: str, number: str) -> str:
    """Where in the zip the page of a participant or a group goes. Only the number counts."""
    label = in_file_names(name).lstrip(".~ ") or "Participant"
    return f"{label}_{number}_assignsubmission_file_/feedback.html"
