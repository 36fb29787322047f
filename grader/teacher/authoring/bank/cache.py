"""Banks built on first use, and kept in the user's cache folder."""

import hashlib
import secrets
import sys
from collections.abc import Iterator
from pathlib import Path

from grader.core.assignments import KIT, AssignmentFolder
from grader.core.bank import store
from grader.core.bank.model import Bank, Contents
from grader.core.errors import InputError
from grader.core.files import cache_folder, write_atomically
from grader.sandbox.confine.readable import location

PRACTICE_SEED = 0
# Past every seed that a command takes, so that no hand-out has the cases of an official bank.
_OFFICIAL_OFFSET = 2**64
_CACHED_BANKS = 64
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
                bank = _build(assignment_folder, seed)
                write_atomically(path, store.encode(bank.contents))
        by_age = sorted(path.parent.glob("*.bank"), key=lambda old: old.stat().st_mtime)
        for old in by_age[:-_CACHED_BANKS]:
            old.unlink()
            old.with_suffix(".lock").unlink()
    except OSError:  # a cache that cannot be written costs time, and nothing else
        pass
    return bank or _build(assignment_folder, seed)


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
    key = hashlib.sha256(f"{seed} {sys.version_info[:2]} {list(_library_versions())}".encode())
    builders = (path for name in _BUILDERS for path in (KIT / "grader").glob(f"{name}.py"))
    own = {
        *assignment_folder.path.glob("*.py"),
        assignment_folder.reference,
        assignment_folder.mistakes,
    }
    for digest in sorted(hashlib.sha256(p.read_bytes()).digest() for p in (*builders, *own) if p):
        key.update(digest)
    return key.hexdigest()[:20]


def _library_versions() -> Iterator[str]:
    """Read off folder names: importing Hypothesis, or `importlib.metadata`, would slow a check."""
    for name in ("hypothesis", "numpy"):
        if folder := location(name):
            yield from sorted(path.name for path in folder.parent.glob(f"{name}-*-info"))
