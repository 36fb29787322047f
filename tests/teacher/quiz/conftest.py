import json
import shutil

import pytest

from tests.command import ROOT, neurograde


def make_quiz(folder, *arguments):
    result = neurograde("quiz", *arguments, "--out", folder)
    assert result.returncode == 0, result.stderr
    return json.loads((folder / "questions.json").read_bytes())


@pytest.fixture(scope="session")
def large(tmp_path_factory):
    """A folder with 200 variants of every built-in question, and its questions.json."""
    folder = tmp_path_factory.mktemp("quiz")
    return folder, make_quiz(folder, "perceptron", "hebb", "--variants", 200, "--seed", 5)


@pytest.fixture
def adaline(tmp_path):
    """Copies the example, with these replacements in its questions."""

    def copy(changes=None):
        folder = shutil.copytree(ROOT / "examples" / "adaline", tmp_path / "adaline")
        text = (folder / "questions.py").read_text(encoding="utf-8")
        for old, new in (changes or {}).items():
            assert old in text
            text = text.replace(old, new)
        (folder / "questions.py").write_text(text, encoding="utf-8")
        return folder

    return copy
