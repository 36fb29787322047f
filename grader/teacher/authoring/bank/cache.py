"""Banks built on first use, and kept in the user's cache folder.

The practice banks of the built-in assignments come ready-made, so that a first check is quick.
"""

import hashlib
import secrets
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from grader.core.assignments import BUILT_IN, KIT, AssignmentFolder
from grader.core.bank import store
from grader.core.bank.model import Bank, Contents
from grader.core.errors import InputError
from grader.core.files import cache_folder, write_atomically
from grader.sandbox.confine.readable import location

PRACTICE_SEED = 0
# Past every seed that a command takes, so that no hand-out has the cases of an official bank.
_OFFICIAL_OFFSET = 2**64
_CACHED_BANKS = 64
_READY_MADE = Path(__file__).with_name("practice")
# A change to any of these files of the grader may change what a bank holds.
_BUILDERS = (
    "mistake", "strategies", "assignment/*", "core/bank/*", "core/judge/properties",
    "teacher/authoring/programs", "teacher/authoring/bank/*",
)  # fmt: skip


def cached_bank(assignment_folder: AssignmentFolder, seed: int | None = None) -> Bank:
    """The folder's stored bank if it has one; otherwise a cached one, built on first use."""
    if assignment_folder.stored_bank:
        return store.open_stored(assignment_folder, seed)
    seed = PRACTICE_SEED if seed is None else seed
    path = (
        cache_folder()
        / "banks"
        / f"{assignment_folder.path.name}-{_key(assignment_folder, seed)}.bank"
    )
    return _cached(path, assignment_folder) or _build_into_cache(path, assignment_folder, seed)


def _cached(path: Path, assignment_folder: AssignmentFolder) -> Bank | None:
    try:
        return store.read(path, assignment_folder)
    except (OSError, InputError):
        return None


def _build_into_cache(path: Path, assignment_folder: AssignmentFolder, seed: int) -> Bank:
    from filelock import FileLock

    bank = None
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if not (
                bank := _cached(path, assignment_folder)
            ):  # another process may have built it by now
                bank = _unpack_or_build(assignment_folder, seed)
                write_atomically(path, store.encode(bank.contents))
        by_age = sorted(path.parent.glob("*.bank"), key=lambda old: old.stat().st_mtime)
        for old in by_age[:-_CACHED_BANKS]:
            old.unlink()
            old.with_suffix(".lock").unlink()
    except OSError:  # a cache that cannot be written costs time, and nothing else
        pass
    return bank or _unpack_or_build(assignment_folder, seed)


def ready_made_path(assignment_folder: AssignmentFolder) -> Path:
    """Named by the files that it was built from, so that an outdated bank is never found."""
    folder = assignment_folder.path
    sources = [folder / "checks.py", *folder.glob("*cases.py"), KIT / "grader" / "strategies.py"]
    key = _digest([*sources, assignment_folder.reference, assignment_folder.mistakes])
    return _READY_MADE / f"{folder.name}-{key}.bank.gz"


def _unpack_or_build(assignment_folder: AssignmentFolder, seed: int) -> Bank:
    import gzip

    if seed == PRACTICE_SEED and assignment_folder.path.parent == BUILT_IN:
        path = ready_made_path(assignment_folder)
        if path.is_file():
            return store.decode(gzip.decompress(path.read_bytes()), assignment_folder, path)
    return _build(assignment_folder, seed)


def make_ready(assignment_folder: AssignmentFolder) -> Path:
    """Replace a built-in assignment's ready-made bank, if it is outdated."""
    import gzip

    if not (path := ready_made_path(assignment_folder)).is_file():
        data = store.encode(_build(assignment_folder, PRACTICE_SEED).contents)
        for outdated in _READY_MADE.glob(f"{assignment_folder.path.name}-*"):
            outdated.unlink()
        write_atomically(path, gzip.compress(data, mtime=0))
    return path


def _build(assignment_folder: AssignmentFolder, seed: int, *, official: bool = False) -> Bank:
    from grader.teacher.authoring.bank.build import build_steps

    steps = build_steps(assignment_folder, seed + _OFFICIAL_OFFSET * official)
    data = store.encode(Contents(seed, official, store.checks_digest(assignment_folder), steps))
    return store.decode(data, assignment_folder, assignment_folder.path)


def build_official(assignment_folder: AssignmentFolder, seed: int | None) -> Bank:
    """With no `seed`, one that cannot be guessed, yet that JSON readers keep exact."""
    return _build(
        assignment_folder, 1 + secrets.randbits(52) if seed is None else seed, official=True
    )


def _key(assignment_folder: AssignmentFolder, seed: int) -> str:
    builders = (path for name in _BUILDERS for path in (KIT / "grader").glob(f"{name}.py"))
    own = assignment_folder.path.glob("*.py")
    return _digest(
        [*builders, *own, assignment_folder.reference, assignment_folder.mistakes],
        f"{seed} {sys.version_info[:2]} {list(_library_versions())}",
    )


def _digest(files: Iterable[Path | None], text: str = "") -> str:
    digests = sorted(hashlib.sha256(path.read_bytes()).digest() for path in {*files} if path)
    return hashlib.sha256(text.encode() + b"".join(digests)).hexdigest()[:20]


def _library_versions() -> Iterator[str]:
    """Read off folder names: importing Hypothesis, or `importlib.metadata`, would slow a check."""
    for name in ("hypothesis", "numpy"):
        if folder := location(name):
            yield from sorted(path.name for path in folder.parent.glob(f"{name}-*-info"))
