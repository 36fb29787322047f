"""Banks on disk: the file's format, the per-user cache, and copies that stand alone."""

import hashlib
import secrets
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

import msgspec

from grader.bank.model import FORMAT, Bank, Contents
from grader.errors import InputError
from grader.exercise import BANK_FILE, KIT, Exercise
from grader.files import cache_folder, write_atomically
from grader.i18n import _
from grader.sandbox.confine.readable import location

PRACTICE_SEED = 0
_MAGIC = b"neurograde-bank"
_CACHED_BANKS = 64
_BUILDERS = ("assignment", "mistake", "properties", "results", "strategies", "values", "bank/*")


def bank_for(exercise: Exercise, seed: int | None = None) -> Bank:
    """The exercise's stored bank if it has one; otherwise a cached one, built on first use."""
    if exercise.stored_bank:
        bank = read(exercise.stored_bank, exercise)
        if seed not in (None, bank.contents.seed):
            raise InputError(_("This checker has one fixed bank, so it cannot use another seed."))
        return bank
    seed = PRACTICE_SEED if seed is None else seed
    path = cache_folder() / "banks" / f"{exercise.folder.name}-{_key(exercise, seed)}.bank"
    return _cached(path, exercise) or _build_into_cache(path, exercise, seed)


def _cached(path: Path, exercise: Exercise) -> Bank | None:
    try:
        return read(path, exercise)
    except (OSError, InputError):
        return None


def _build_into_cache(path: Path, exercise: Exercise, seed: int) -> Bank:
    from filelock import FileLock

    bank = None
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if not (bank := _cached(path, exercise)):  # another process may have built it by now
                bank = _build(exercise, seed)
                write_atomically(path, _encode(bank.contents))
        by_age = sorted(path.parent.glob("*.bank"), key=lambda old: old.stat().st_mtime)
        for old in by_age[:-_CACHED_BANKS]:
            old.unlink()
            old.with_suffix(".lock").unlink()
    except OSError:  # a cache that cannot be written costs time, and nothing else
        pass
    return bank or _build(exercise, seed)


def _build(exercise: Exercise, seed: int, *, official: bool = False) -> Bank:
    from grader.bank.build import build_steps

    steps = build_steps(exercise, seed)
    data = _encode(Contents(seed, official, _checks_digest(exercise), steps))
    return _decode(data, exercise, exercise.folder)


def build_official(exercise: Exercise, seed: int | None) -> Bank:
    """With no `seed`, one that cannot be guessed, yet that JSON readers keep exact."""
    return _build(exercise, 1 + secrets.randbits(52) if seed is None else seed, official=True)


def save(bank: Bank, folder: Path, *, with_reference: bool) -> Bank:
    """Store `bank` with all that is needed to grade by it again, after any upgrade."""
    source = bank.exercise
    folder.mkdir(mode=0o700 if with_reference else 0o777, parents=True, exist_ok=True)
    shutil.copyfile(source.folder / "checks.py", folder / "checks.py")
    if with_reference and source.reference:
        shutil.copyfile(source.reference, folder / "reference.py")
    if (source.folder / "locale").is_dir():
        shutil.copytree(source.folder / "locale", folder / "locale", dirs_exist_ok=True)
    write_atomically(folder / BANK_FILE, _encode(bank.contents))  # last: it marks the rest as whole
    return Bank(Exercise(folder.resolve()), bank.contents, bank.digest)


def read(path: Path, exercise: Exercise) -> Bank:
    return _decode(path.read_bytes(), exercise, path)


def _encode(contents: Contents) -> bytes:
    body = msgspec.msgpack.encode(contents)
    return b"%s %d %s\n%s" % (_MAGIC, FORMAT, hashlib.sha256(body).hexdigest().encode(), body)


def _decode(data: bytes, exercise: Exercise, origin: Path) -> Bank:
    header, __, body = data.partition(b"\n")
    digest = hashlib.sha256(body).hexdigest()
    match header.split():
        case [magic, version, stated] if magic == _MAGIC and stated == digest.encode():
            if version != b"%d" % FORMAT:
                raise InputError(_("{path} needs a newer neurograde.").format(path=origin))
        case _:
            raise InputError(_("The bank {path} is damaged.").format(path=origin))
    contents = msgspec.msgpack.decode(body, type=Contents)
    if contents.checks_digest != _checks_digest(exercise):
        raise InputError(_("The bank {path} was built for other checks.").format(path=origin))
    return Bank(exercise, contents, digest)


def _checks_digest(exercise: Exercise) -> str:
    text = (exercise.folder / "checks.py").read_text(encoding="utf-8")  # whatever the line ends
    return hashlib.sha256(text.encode()).hexdigest()


def _key(exercise: Exercise, seed: int) -> str:
    key = hashlib.sha256(f"{seed} {sys.version_info[:2]} {list(_library_versions())}".encode())
    builders = (path for name in _BUILDERS for path in (KIT / "grader").glob(f"{name}.py"))
    own = {*exercise.folder.glob("*.py"), exercise.reference, exercise.mistakes}
    for digest in sorted(hashlib.sha256(p.read_bytes()).digest() for p in (*builders, *own) if p):
        key.update(digest)
    return key.hexdigest()[:20]


def _library_versions() -> Iterator[str]:
    """Read off folder names: importing Hypothesis, or `importlib.metadata`, would slow a check."""
    for name in ("hypothesis", "numpy"):
        if folder := location(name):
            yield from sorted(path.name for path in folder.parent.glob(f"{name}-*-info"))
