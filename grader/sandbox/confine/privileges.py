"""Giving up root, and tying a worker's life to its parent's. Linux only."""

import ctypes
import os
import signal
from pathlib import Path

NOBODY = 65534
_SET_PDEATHSIG, _SET_KEEPCAPS, _SET_NO_NEW_PRIVS = 1, 8, 38
_DAC_OVERRIDE, _DAC_READ_SEARCH = 1 << 1, 1 << 2
_CAPABILITY_VERSION = 0x20080522

_libc = ctypes.CDLL(None, use_errno=True)


def _prctl(option: int, value: int) -> None:
    _libc.prctl(option, *(ctypes.c_ulong(argument) for argument in (value, 0, 0, 0)))


def gain_nothing() -> None:
    _prctl(_SET_NO_NEW_PRIVS, 1)


def die_with_parent() -> None:
    _prctl(_SET_PDEATHSIG, signal.SIGKILL)


def leave_root(scratch: Path) -> bool:
    """Become `nobody`, if this system has such a user."""
    _prctl(_SET_KEEPCAPS, 1)
    try:
        os.chown(scratch, NOBODY, NOBODY)
        os.setgroups([])
        os.setgid(NOBODY)
        os.setuid(NOBODY)
    except OSError:
        os.chown(scratch, 0, 0)
    return os.getuid() == NOBODY


def drop_capabilities(*, keep_reading: bool) -> None:
    """Give up the powers of root, or those that came with a new user namespace.

    Python is often installed under root's home, where `nobody` cannot look. `keep_reading` keeps
    the one power that gets past file modes; Landlock still decides what may be read.
    """
    header = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION, 0)
    powers = (ctypes.c_uint32 * 6)()
    _libc.capget(header, powers)
    kept = (powers[1] & _DAC_READ_SEARCH or powers[1] & _DAC_OVERRIDE) if keep_reading else 0
    if _libc.capset(header, (ctypes.c_uint32 * 6)(kept, kept)):
        raise OSError(ctypes.get_errno(), "could not give up root's capabilities")
