"""Writing zip files: hand-outs, wheels, autograders and feedback."""

import io
import stat
from collections.abc import Collection, Mapping
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

_UNIX = 3


def zipped(
    files: Mapping[str, bytes], *, mode: int = 0o644, executable: Collection[str] = ()
) -> bytes:
    """A zip of `files`, by their paths in it. It has no dates, so equal files give an equal zip.

    Each file gets the permissions `mode`, apart from those named in `executable`.
    """
    with ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            member = ZipInfo(name)
            member.create_system = _UNIX  # or a zip made on Windows would lose its permissions
            member.external_attr = (stat.S_IFREG | (0o755 if name in executable else mode)) << 16
            archive.writestr(member, content, ZIP_DEFLATED)
    return data.getvalue()
