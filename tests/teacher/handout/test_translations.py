"""Every message has a current translation that keeps what must not be translated."""

import re
from collections import Counter

import polib
import pytest

from grader.cli.teacher.catalogues import kit_messages
from grader.core.i18n import LANGUAGES
from tests.command import ROOT, neurograde

MESSAGES = kit_messages()
KEPT = re.compile(
    r"`[^`]+`|\$\$[^$]+\$\$|\$[^$]+\$|\{\w*\}"  # code, formulas and fields
    r"|\]\([^)]*\)|^#+ |^\d+\. |\|",  # links, headings, lists and tables
    re.MULTILINE,
)


@pytest.fixture(
    params=[folder / "locale" / f"{name}.po" for folder in MESSAGES for name in LANGUAGES[1:]],
    ids=lambda path: path.relative_to(ROOT).as_posix(),
)
def path(request):
    assert request.param.is_file(), "run `neurograde catalogues`, and translate what it adds"
    return request.param


def test_the_catalogue_is_complete_and_current(path):
    catalogue, wanted = polib.pofile(path), MESSAGES[path.parent.parent].keys()
    done = {entry.msgid for entry in catalogue.translated_entries()}
    assert sorted(wanted - done) == [], "missing or fuzzy"
    assert [e.msgid for e in catalogue if e.obsolete or e.msgid not in wanted] == [], "stale"


def test_fields_code_formulas_and_layout_are_kept(path):
    for entry in polib.pofile(path).translated_entries():
        english, translated = (Counter(KEPT.findall(text)) for text in (entry.msgid, entry.msgstr))
        assert translated == english, entry.msgid


@pytest.mark.parametrize("language", LANGUAGES[1:])
@pytest.mark.parametrize("command", ["check", "hint", "plot"])
def test_help_is_translated(command, language):
    assert re.search("[а-я]", neurograde(command, "--help", "--lang", language).stdout)
