"""Files, through Landlock."""

import os
from contextlib import suppress
from pathlib import Path

import py_landlock as landlock
from py_landlock import AccessFs, abi

from grader.sandbox.confine import readable

_READ = AccessFs.READ_FILE | AccessFs.READ_DIR
_WRITE = AccessFs.WRITE_FILE | AccessFs.TRUNCATE
_ARRANGE = (
    AccessFs.MAKE_REG | AccessFs.MAKE_DIR | AccessFs.REMOVE_FILE | AccessFs.REMOVE_DIR
) | AccessFs.REFER


class Landlock:
    """A rule set, made once and taken on by each worker."""

    def __init__(self, scratch: Path, version: int) -> None:
        self.name = f"landlock-{version}"
        known = landlock.ABIVersion(version)
        self._handled = abi.get_supported_fs(known)
        self._rules = landlock.create_ruleset(
            landlock.RulesetAttr(
                self._handled, abi.get_supported_net(known), abi.get_supported_scope(known)
            )
        )
        for path in (*readable.python_files(), *readable.shared_libraries(), Path("/dev/urandom")):
            self._grant(path, _READ if path.is_dir() else AccessFs.READ_FILE)
        self._grant(readable.STANDARD_LIBRARY, AccessFs.READ_DIR)
        self._grant(Path(os.devnull), AccessFs.READ_FILE | _WRITE)
        self._grant(scratch, _READ | _WRITE | _ARRANGE)

    def _grant(self, path: Path, access: AccessFs) -> None:
        with suppress(FileNotFoundError, PermissionError):
            descriptor = os.open(path, os.O_PATH)
            rule = landlock.PathBeneathAttr(int(access) & int(self._handled), descriptor)
            landlock.add_rule(self._rules, rule)
            os.close(descriptor)

    def enter(self) -> None:
        landlock.restrict_self(self._rules, None)
        os.close(self._rules)  # or the worker could add rules for those that follow


def prepare(scratch: Path, version_limit: int) -> Landlock | None:
    try:
        version = min(landlock.get_abi_version(), version_limit)
        return Landlock(scratch, version) if version else None
    except landlock.LandlockError:
        return None
