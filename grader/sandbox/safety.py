"""Whether this machine may run other people's code, and what to do if not."""

import sys

from grader.core.errors import InputError
from grader.core.execution.executor import Executor
from grader.core.execution.messages import Confinement

_WINDOWS = """\
Windows cannot confine it. Grade inside WSL2:
  1. In PowerShell, as administrator:  wsl --install -d Ubuntu-24.04
  2. Restart, open Ubuntu from the Start menu, and choose a user name.
  3. sudo apt update && sudo apt install -y python3-venv
  4. python3 -m venv ~/neurograde && . ~/neurograde/bin/activate
  5. pip install /mnt/c/PATH/TO/THE/KIT    (your C: drive is /mnt/c)
  6. Run `neurograde doctor` there, and then your command."""
_MACOS = (
    "`sandbox-exec` did not work. Run this from a plain Terminal, or in a Linux virtual machine."
)
_FILES = "Files: use Linux 5.13 or later with Landlock enabled, or run as root in a container."
_NETWORK = "Network: install libseccomp (the package is libseccomp2 on Debian and Ubuntu)."


def is_safe(confinement: Confinement) -> bool:
    return confinement.files and confinement.network


def require_safety(executor: Executor) -> None:
    if not is_safe(confinement := executor.confinement):
        raise InputError(
            f"other people's code is not confined on this machine.\n{describe(confinement)}\n"
            "Or pass --unconfined, if you trust every submission as you would your own code."
        )


def describe(confinement: Confinement) -> str:
    shut = {
        "Your files": confinement.files,
        "The network": confinement.network,
        "New processes": confinement.processes,
    }
    lines = [
        f"{name + ':':15}{'confined' if yes else 'NOT confined'}" for name, yes in shut.items()
    ]
    lines.append(f"{'In force:':15}{', '.join(confinement.layers)}")
    if is_safe(confinement):
        lines.append("This machine can grade other people's code.")
    elif sys.platform == "linux":
        lines += [_FILES] * (not confinement.files) + [_NETWORK] * (not confinement.network)
    else:
        lines.append(_WINDOWS if sys.platform == "win32" else _MACOS)
    return "\n".join(lines)
