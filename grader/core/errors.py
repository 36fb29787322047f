"""The two ways in which a command can fail without it being a student's score."""


class InputError(Exception):
    """The command was given something that it cannot use. The text names the cause."""


class GraderError(Exception):
    """The grader itself went wrong."""
