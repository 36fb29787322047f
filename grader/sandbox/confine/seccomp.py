"""Sockets, processes, signals and file modes, through a list of the system calls allowed."""

import errno
import fcntl
import os
import re
import termios
from contextlib import suppress

import pyseccomp
from pyseccomp import ALLOW, EQ, MASKED_EQ, Arg

_ALWAYS = """
    read write readv writev pread64 pwrite64 lseek close dup dup2 dup3 pipe pipe2 flock
    fstat getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat
    rename renameat renameat2 ftruncate fsync fdatasync
    brk mmap munmap mremap mprotect madvise
    futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity exit exit_group
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack setitimer getitimer alarm restart_syscall
    poll ppoll select pselect6 nanosleep clock_nanosleep pause
    clock_gettime clock_getres gettimeofday time times getrusage getrlimit getrandom
    getpid getppid gettid getuid geteuid getgid getegid uname sysinfo
"""
_ABOUT_PATHS = "stat lstat newfstatat statx access faccessat faccessat2 readlink readlinkat"
_AT_EMPTY_PATH = 0x1000
_CLONE_THREAD = 0x10000
_FCNTL = (
    fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL,
    fcntl.F_SETFL, fcntl.F_GETLK, fcntl.F_SETLK,
)  # fmt: skip
_IOCTL = (termios.TCGETS, termios.TIOCGWINSZ, termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO)


class Seccomp:
    name = "seccomp"

    def __init__(self, *, hides_metadata: bool) -> None:
        """`hides_metadata` forbids asking about a path, for where all paths are still in view."""
        # ENOSYS, so that the C library falls back from a newer call to one on the list.
        self._filter = pyseccomp.SyscallFilter(pyseccomp.ERRNO(errno.ENOSYS))
        for name in _ALWAYS.split():
            self._allow(name)
        for name in [] if hides_metadata else _ABOUT_PATHS.split():
            self._allow(name)
        if hides_metadata and _fstat_is_fstatat():
            self._allow("newfstatat", Arg(3, EQ, _AT_EMPTY_PATH))
        self._allow("clone", Arg(0, MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
        self._allow("prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0))
        for name, commands in (("fcntl", _FCNTL), ("ioctl", _IOCTL)):
            for command in commands:
                self._allow(name, Arg(1, EQ, command))
        # Landlock lets anything be opened with O_PATH. Before version 3, it also misses a
        # truncation unless the file is opened for writing.
        for name, flags in (("open", 1), ("openat", 2)):
            self._allow(name, Arg(flags, MASKED_EQ, os.O_TRUNC | os.O_PATH, 0))
            for mode in (os.O_WRONLY, os.O_RDWR):
                self._allow(name, Arg(flags, MASKED_EQ, os.O_ACCMODE | os.O_PATH, mode))

    def _allow(self, name: str, *conditions: Arg) -> None:
        with suppress(OSError):  # a call that this libseccomp has not heard of stays forbidden
            self._filter.add_rule(ALLOW, name, *conditions)

    def enter(self) -> None:
        for name in ("kill", "tgkill"):
            self._allow(name, Arg(0, EQ, os.getpid()))
        self._filter.load()


def _fstat_is_fstatat() -> bool:
    """These versions of glibc ask about an open file with a call that can also take a path."""
    with suppress(ValueError, OSError):
        version = re.findall(r"\d+", os.confstr("CS_GNU_LIBC_VERSION") or "")
        return (2, 33) <= tuple(map(int, version[:2])) < (2, 39)
    return False
