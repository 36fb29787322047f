"""The kinds of thing that an instructor is told about a student."""

from typing import NamedTuple

from grader.core.i18n import N_


class Concern(NamedTuple):
    kind: str  # a key of KINDS
    text: str


class Kind(NamedTuple):
    title: str
    advice: str
    settles: bool = False  # once the instructor has set the score, it needs no more attention
    bears_on_grade: bool = True  # so the terminal names these students, and not only the page


# Most urgent first.
KINDS = {
    "fault": Kind(N_("The grader failed"), N_("Run the command again, which tries these afresh.")),
    "unusable": Kind(
        N_("Handed in, but could not be graded"),
        N_("Ask for the work again, or enter an override in adjustments.csv."),
        settles=True,
    ),
    "missing": Kind(
        N_("Nothing handed in"),
        N_("Nothing is uploaded for them. To give a zero, enter the override 0."),
        settles=True,
    ),
    "due": Kind(
        N_("Waiting for a person's mark"),
        N_(
            "Their upload is held back. Fill in adjustments.csv or a file in marks/, and run again."
        ),
    ),
    "adjustment": Kind(
        N_("Look again at adjustments.csv"), N_("Correct the row, and run the command again.")
    ),
    "late": Kind(
        N_("Handed in late"),
        N_("To excuse it, enter an extension in adjustments.csv."),
        settles=True,
        bears_on_grade=False,
    ),
    "note": Kind(N_("Worth checking"), N_("See that the right work was graded before you upload.")),
    "unreachable": Kind(
        N_("Code that the checks could not use"),
        N_("Read the code. If it deserves more, enter an override."),
        settles=True,
    ),
    "attempts": Kind(
        N_("Handed in more than once"),
        N_("Nothing to do, unless another attempt should count: see --keep."),
        settles=True,
    ),
    "incident": Kind(
        N_("Did not run to the end"),
        N_("Read the code. If it deserves more, enter an override."),
        settles=True,
        bears_on_grade=False,
    ),
    "identical": Kind(
        N_("The same code"),
        N_("A fact about the files, which changes no score. You may ask about it at the defence."),
        bears_on_grade=False,
    ),
    "pasted": Kind(
        N_("Text pasted among the code"),
        N_("A fact about the files, which changes no score. You may ask about it at the defence."),
        bears_on_grade=False,
    ),
}
