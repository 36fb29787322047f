"""What the instructor asks of one run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class Request:
    out: Path
    sources: Sequence[Path] = ()
    assignment: str | None = None
    seed: int | None = None
    jobs: int | None = None
    gradebooks: Sequence[Path] = ()
    column: str | None = None
    groups: bool | None = None
    course: Path | None = None
    compare: Sequence[Path] = ()
    same_people: bool = False
    current: bool = False
    regrade: bool = False
    options: Mapping[str, str | bool] = field(default_factory=dict)  # only those given
    unconfined: bool = False
    synthetic: bool = False
