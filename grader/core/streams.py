"""Making the standard streams fit for Cyrillic text and colour, on every system."""

import io
import os
import sys


def _shows_symbols() -> bool:
    if sys.platform == "win32" and sys.stdout and sys.stdout.isatty():
        # The fonts of the classic console have no tick or cross. Newer terminals name themselves.
        return "WT_SESSION" in os.environ or "TERM_PROGRAM" in os.environ
    return (getattr(sys.stdout, "encoding", None) or "").lower().startswith("utf")


# Judged before `write_any_text`, so that English stays ASCII for a reader who expects a code page.
SHOWS_SYMBOLS = _shows_symbols()


def write_any_text() -> None:
    """Give pipes and files UTF-8. Windows gives them a code page, which may have no Cyrillic."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            has_cyrillic = bool("я".encode(stream.encoding, "ignore"))
            stays = stream.isatty() or (has_cyrillic and "PYTHONIOENCODING" in os.environ)
            stream.reconfigure(encoding=stream.encoding if stays else "utf-8", errors="replace")


def obey_escape_codes() -> None:
    """Windows's classic console prints them, until it is told otherwise."""
    if sys.platform == "win32":
        import colorama

        colorama.just_fix_windows_console()
