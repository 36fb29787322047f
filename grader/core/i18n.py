"""The language that text is produced in."""

import gettext
import io
import locale
import os
import sys
from functools import cache
from pathlib import Path

LANGUAGES = ("en", "uk", "ru")
_OWN_CATALOGUES = Path(__file__).parent / "locale"

_language = "en"
_folders = [_OWN_CATALOGUES]


def use(language: str, assignment_folder: Path | None = None) -> None:
    """Speak `language` from now on, with an assignment's own translations if it has any."""
    global _language
    _language = language
    _folders[1:] = [assignment_folder / "locale"] if assignment_folder else []


def language() -> str:
    return _language


def system_language() -> str:
    names = [os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")]
    if sys.platform == "win32":
        import ctypes

        names.append(locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage()))
    chosen = locale.normalize(next(filter(None, names), "en"))[:2]
    return chosen if chosen in LANGUAGES else "en"


def _(message: str) -> str:
    for folder in _folders:
        if message and (translated := _catalogue(folder, _language).gettext(message)) != message:
            return translated
    return message


def N_(message: str) -> str:
    """Mark a message that is translated later."""
    return message


@cache
def _catalogue(folder: Path, language: str) -> gettext.NullTranslations:
    path = folder / f"{language}.po"
    if not path.is_file():
        return gettext.NullTranslations()
    import polib

    return gettext.GNUTranslations(io.BytesIO(polib.pofile(str(path)).to_binary()))
