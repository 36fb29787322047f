"""What the grader and a sandboxed process say to each other."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from grader.core.execution import limits
from grader.core.execution.source.compiled import SourceLine

# Nesting is spelt out so that the decoder itself refuses anything deeper.
_Scalar = None | bool | int | float | Annotated[str, Meta(max_length=1000)]
_Value = _Scalar | list[_Scalar | list[_Scalar | list[_Scalar | list[_Scalar | list[_Scalar]]]]]

FailureKind = Literal[
    "raised", "syntax", "signature", "missing-package", "unloaded", "input", "exit", "forbidden",
    "unfinished", "stub", "undefined", "recursion",
    "timeout", "stuck", "memory", "crash", "disk", "bad-reply", "too-big", "uncompilable",
]  # fmt: skip
# These end a batch, and the process with it.
FATAL = {"recursion", "timeout", "stuck", "memory", "crash", "disk", "bad-reply", "too-big"}
CarryStyle = Literal["fresh", "in-place", "lists"]


class Confinement(Struct, frozen=True):
    """The protections in force. The three flags come from trying to get out."""

    layers: tuple[str, ...]
    files: bool
    network: bool
    processes: bool


class Compile(Struct, tag=True):
    modules: list[tuple[str, str]]
    steps: list[str]


class Substitutes(Struct, frozen=True):
    """Reference functions that stand in for the submission's own."""

    source: str
    names: tuple[str, ...]
    style: CarryStyle


class Program(Struct, frozen=True):
    """A compiled submission, and the changes with which to load it."""

    image: bytes
    left_out: tuple[int, ...] = ()  # top-level statements that are not run
    substitutes: Substitutes | None = None


class Load(Struct, tag=True):
    program: Program
    skip: dict[int, "Failure"]  # statements that an earlier process did not survive


class Calls(Struct, tag=True):
    step: str
    calls: list[bytes]
    seconds: float = limits.CALL_SECONDS
    keep_printed: bool = False
    reseed: bool = False  # random generators start afresh for each call


class Failure(Struct, array_like=True, frozen=True, forbid_unknown_fields=True):
    kind: FailureKind
    detail: Annotated[str, Meta(max_length=limits.DETAIL_LENGTH)] = ""
    place: SourceLine | None = None


class Reply(Struct, array_like=True, gc=False, forbid_unknown_fields=True):
    value: _Value = None
    failure: Failure | None = None
    printed: Annotated[str, Meta(max_length=limits.PRINTED_BYTES)] = ""

    @property
    def fatal(self) -> bool:
        return self.failure is not None and self.failure.kind in FATAL
