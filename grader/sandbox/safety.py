"""Whether this machine may run other people's code, and what to do if not."""

import sys

from grader.core.execution.messages import Confinement

NO_DENO = "Confinement by WebAssembly needs Deno, which comes with the full kit and not a hand-out."
_FILES = "Files: use Linux 5.13 or later with Landlock enabled, or run as root in a container."
_NETWORK = "Network: install libseccomp (the package is libseccomp2 on Debian and Ubuntu)."


def is_safe(confinement: Confinement) -> bool:
    return confinement.files and confinement.network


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
        return "\n".join(lines)
    if sys.platform == "linux":
        lines += [_FILES] * (not confinement.files) + [_NETWORK] * (not confinement.network)
    return "\n".join([*lines, NO_DENO])
