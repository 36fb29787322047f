"""What the generators of edits give.

A distance of 0 corrects a name that does not exist, 1 changes one word or sign, 2 adds or removes
a little, and 3 or more is a longer shot.
"""

import ast
from typing import NamedTuple

# Built-in names for edits to use, whatever the student has imported or overwritten.
NUMPY, COPY = "_np_", "_deepcopy_"
CHOICE = "_choice_"  # says which of several variants to run, where all were compiled together
MISSING = "missing"  # starts the kind of an edit that adds a statement, and so changes no line


class Variant(NamedTuple):
    """One thing that a node could be changed to."""

    kind: str  # with no `new`, also the new code, in which `__` stands for the old
    distance: int | None  # from the old code; None if the types that were seen rule it out
    new: ast.AST | list[ast.stmt] | None = None
    cause: str = ""  # the diagnosis, should this turn out to be the mend
    line: int | None = None  # to show, if not the node's own
    span: int = 1  # how many statements, from this one on, are replaced
    audited: bool = False  # an audit expects the checks to notice this change of a reference


def if_possible(possible: object, distance: int) -> int | None:
    """A variant that the observed types rule out is still listed, so that numbers stay the same."""
    return distance if possible else None
