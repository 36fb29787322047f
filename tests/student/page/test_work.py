"""Files into the editor and out again, and what the command refuses. None of it needs a browser."""

import json
from zipfile import ZipFile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.core.assignments import find
from grader.core.errors import InputError
from grader.core.submission.read import with_helpers
from grader.student.page.work import Work, opened
from tests.command import TINY, neurograde
from tests.handouts import hand_out

ASSIGNMENT = find("perceptron").assignment
LINES = [
    "x = 1",
    "def f(:",
    "    return 2",
    "",
    "# a note",
    "%time y = 2",
    "!ls",
    "Крок 1",
    "  - b",
]
CELLS = st.tuples(st.sampled_from(["code", "markdown"]), st.lists(st.sampled_from(LINES)))


def notebook(*cells):
    listed = [{"cell_type": kind, "source": "\n".join(lines)} for kind, lines in cells]
    return json.dumps({"cells": listed}).encode()


@given(st.lists(CELLS))
def test_a_notebook_is_the_same_submission_in_the_editor(cells):
    files = {"lab.ipynb": notebook(*cells, ("code", ["z = 3"]))}
    work = opened(files, ASSIGNMENT)
    [shown], [original] = work.submission().files, with_helpers("lab.ipynb", files).files
    assert (shown.text, shown.cell_starts) == (original.text, original.cell_starts)
    assert [text.rstrip() for text in shown.text_cells] == [t.rstrip() for t in original.text_cells]
    for number, line in enumerate(shown.text.split("\n"), start=1):
        if line in ("x = 1", "def f(:", "z = 3"):
            in_editor = work.line_of(work.submission().locate((0, number)))
            assert work.text.split("\n")[in_editor - 1] == line


def test_code_that_is_typed_outside_a_code_cell_still_runs():
    work = Work("lab.ipynb", "a = 1\n# %% [markdown]\n#  Words\n\nb = 2\n# %%\nc = 3")
    submission = work.submission()
    assert submission.files[0].text == "a = 1\nb = 2\nc = 3\n"
    assert [work.line_of(submission.locate((0, line))) for line in (1, 2, 3)] == [1, 5, 7]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1251"])
def test_a_script_from_windows_is_read_as_check_reads_it(encoding):
    files = {"робота.py.txt": "# Ваги\r\nx = 1\r\n".encode(encoding)}
    assert opened(files, ASSIGNMENT) == Work("робота.py", "# Ваги\nx = 1\n")


def test_of_several_files_the_one_with_the_steps_is_edited():
    files = {
        "tools.py": b"ONE = 1\n",
        "lab.py": b"from tools import ONE\ndef activate(n, t): ...\n",
    }
    work = opened(files, ASSIGNMENT)
    assert (work.name, work.helpers) == ("lab.py", {"tools.py": "ONE = 1\n"})
    assert work.line_of(work.submission().locate((1, 1))) is None


@pytest.mark.parametrize("data", [b"", b"%PDF-1.7", b'{"cells": ['])
def test_a_file_with_no_code_is_refused_by_name(data):
    with pytest.raises(InputError, match=r"lab\.ipynb"):
        opened({"lab.ipynb": data}, ASSIGNMENT)


@pytest.mark.parametrize(
    ("name", "cause"), [("index.html", "is there already"), ("lab.py", "must end in .html")]
)
def test_the_command_writes_over_no_other_file(tmp_path, name, cause):
    (path := tmp_path / name).write_text("mine")
    result = neurograde("page", TINY, path)
    assert (result.returncode, cause in result.stderr, path.read_text()) == (2, True, "mine")


def test_a_handout_carries_nothing_of_the_page(tmp_path):
    [checker] = hand_out(TINY, tmp_path / "out").glob("checker/neurograde_checker-*.whl")
    with ZipFile(checker) as wheel:
        names = wheel.namelist()
    assert any("/student/" in name for name in names)
    assert not [name for name in names if "/page/" in name]
