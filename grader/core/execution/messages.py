"""What the judge and an executor say to each other. All of it is plain data."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from grader.core.execution import limits

SourceLine = tuple[int, int]  # which of the submission's files, and the line in it

# Nesting is spelt out so that the decoder itself refuses anything deeper.
_Scalar = None | bool | int | float | Annotated[str, Meta(max_length=1000)]
_Value = _Scalar | list[_Scalar | list[_Scalar | list[_Scalar | list[_Scalar | list[_Scalar]]]]]
_Detail = Annotated[str, Meta(max_length=limits.DETAIL_LENGTH)]

FailureKind = Literal[
    "raised", "syntax", "signature", "missing-package", "unloaded", "input", "exit", "forbidden",
    "unfinished", "stub", "undefined", "recursion", "endless",
    "timeout", "stuck", "memory", "crash", "disk", "bad-reply", "too-big", "uncompilable",
]  # fmt: skip
ENDS_THE_WORKER = {"timeout", "stuck", "memory", "crash", "disk", "bad-reply", "too-big"}
FATAL = {"recursion", "endless", *ENDS_THE_WORKER}  # after these, no further call is made
CarryStyle = Literal["fresh", "in-place", "lists"]
# How soon a loop is taken for an endless one; see runtime/loops.py.
Patience = Literal["full", "brief", "least"]


class Confinement(Struct, frozen=True):
    """The protections in force. The three flags come from trying to get out."""

    layers: tuple[str, ...]
    files: bool
    network: bool
    processes: bool


class Module(Struct, frozen=True, array_like=True):
    name: str
    text: str
    cell_starts: tuple[int, ...] = ()  # in a notebook, the first line of each code cell


class Edit(Struct, frozen=True, array_like=True):
    """Names one of the small changes that are possible at one place in a submission.

    It holds no code, so a worker cannot pass off a program of its own as an edit.
    """

    start: SourceLine  # of the top-level statement, or of a line that cannot be parsed
    path: tuple[str | int, ...] | None  # the fields and indices down to a node; None for a line
    number: int  # among the changes that are possible there


class Source(Struct, frozen=True):
    """A submission's text, and how to compile it."""

    modules: tuple[Module, ...]  # the main file first
    steps: tuple[str, ...]
    edits: tuple[Edit, ...] = ()
    quiet: bool = False  # leave out the statements that only show or log something
    forbidden: tuple[str, ...] = ()  # calls for the outline to look for


class Substitutes(Struct, frozen=True):
    """Reference functions that stand in for the submission's own."""

    source: str
    names: tuple[str, ...]
    style: CarryStyle


class Loading(Struct, frozen=True):
    """How to run a submission's top-level statements."""

    last_line: int | None = None  # of the main file; None stops once the steps have their names
    patient: bool = False  # give each statement its full time, and not just a few loops
    substitutes: Substitutes | None = None


class Program(Struct, frozen=True):
    source: Source
    loading: Loading = Loading()
    # Part of a search, in which the choice of calls hints at the answers. Nothing that such a
    # program learns may reach one that is graded.
    tentative: bool = False


class Calls(Struct, tag=True):
    step: str
    calls: list[bytes]
    patience: Patience = "full"
    explain: bool = False  # keep what is printed, and suggest a name for a misspelt one
    reseed: bool = False  # random generators start afresh for each call
    trace: bool = False  # say which other steps are called

    @property
    def seconds(self) -> float:
        return limits.SECONDS_BY_PATIENCE[self.patience]


class Failure(Struct, array_like=True, frozen=True, forbid_unknown_fields=True):
    kind: FailureKind
    detail: _Detail = ""
    place: SourceLine | None = None

    @property
    def note_id(self) -> str:
        """A student need not hear whether it was a count or the clock that stopped a loop."""
        return "timeout" if self.kind == "endless" else self.kind


class Remark(Struct, array_like=True, frozen=True, forbid_unknown_fields=True):
    """Something that a student should know, but that costs nothing."""

    kind: Literal["showing-failed", "deprecated", "newer-python", "earlier-cell-counts"]
    detail: _Detail
    place: SourceLine


class Reply(Struct, array_like=True, gc=False, forbid_unknown_fields=True, omit_defaults=True):
    value: _Value = None
    failure: Failure | None = None
    printed: Annotated[str, Meta(max_length=limits.PRINTED_BYTES)] = ""
    remark: Remark | None = None
    called: tuple[_Detail, ...] = ()

    @property
    def fatal(self) -> bool:
        return self.failure is not None and self.failure.kind in FATAL


class Candidate(Struct, array_like=True, frozen=True):
    """An edit that might mend a failing call."""

    edit: Edit
    distance: int  # from what the student wrote; 0 is the nearest
    line: SourceLine
    helper: SourceLine | None = None  # a function whose fault the edit may only be making up for


class Change(Struct, frozen=True):
    """What an edit did. Only the instructor may see `before` and `after`."""

    line: SourceLine
    kind: str  # the same for the same slip, wherever it is made
    cause: str  # the id of a diagnosis, if the edit reveals one
    before: str
    after: str
    operations: int  # how much work the student's function had in it already


class Function(Struct):
    place: SourceLine
    last_line: int
    parameters: list[str]
    unused: list[str]
    hides_another: bool
    inside: str = ""  # the class or function that it is defined in, if any
    is_method: bool = False


class ForbiddenCall(Struct):
    step: str
    name: str  # as in `Source.forbidden`
    place: SourceLine | None


class Outline(Struct):
    """Facts about a source, worked out before any of it runs, so that the judge can trust them."""

    functions: dict[str, Function] = {}
    unreadable: list[SourceLine] = []
    remarks: list[Remark] = []
    # The values of `Loading.last_line` that are worth trying, from the last step down.
    endings: list[int] = []
    runs_code: bool = False  # at the top level, beyond definitions, imports and literals
    shows: bool = False  # a function has statements that only show or log something
    changes: list[Change] = []  # one for each edit
    forbidden: list[ForbiddenCall] = []

    def place_of(self, name: str) -> SourceLine | None:
        return self.functions[name].place if name in self.functions else None

    def is_inside(self, name: str, line: SourceLine) -> bool:
        function = self.functions.get(name)
        return bool(function and function.place <= line <= (function.place[0], function.last_line))


# The requests that a worker answers, besides Calls.


class Open(Struct, tag=True):
    source: Source
    describe: bool


class Load(Struct, tag=True):
    loading: Loading
    skip: list[tuple[SourceLine, Failure]]  # statements that an earlier worker did not survive


class Propose(Struct, tag=True):
    calls: Calls


class Try(Struct, tag=True):
    edits: list[Edit]
    calls: Calls
