"""Notebooks and their exports become Python, line for line."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.core.submission.notebook import from_cells, from_script, python_in
from grader.core.submission.read import with_helpers

COLAB = "# Commented out IPython magic to ensure Python compatibility.\n"
PYTHON = [
    "a = (7\n%b)",
    "a = [7\n    % b,\n    1\n    != 2]",
    "a = 7 \\\n%b",
    "a = 7 \\\n    != b",
    "a = f(7  # it's )\n%b)",
    "a = (')'\n%b)",
    'a = """\n%time b\n!ls\n%run b\n%pylab\nc = !ls\nsum?\n>>> 1\n"""',
    "a = '''\\'''\n!ls\n'''",
    "a = 'b\\\n!ls'",
    "a = b %c",
    "a %=b",
    "a = b != c  # why?",
]


@pytest.mark.parametrize("code", PYTHON)
def test_python_is_left_alone_and_the_magics_around_it_are_not(code):
    compile(code, "", "exec")
    assert python_in(f"!echo it's (\n{code}\n%ls") == f"pass\n{code}\npass"
    assert from_script(f"if a:\n  !ls\n{code}") == f"if a:\n  pass\n{code}"


@pytest.mark.parametrize(
    ("cell", "python"),
    [
        ("%matplotlib inline\n% matplotlib inline\n! pip list", "pass\npass\npass"),
        ("if a:\n\t!ls \\\n  -l\nb = 1", "if a:\n\tpass\n\nb = 1"),
        ("a = !ls\nb.c = %timeit -o f()", "a = None\nb.c = None"),
        ("%time w = f(1,\n%b)\na, b = %time g()\n%time", "w = f(1,\n%b)\na, b = g()\npass"),
        ("np.dot?\n??f", "pass\npass"),
        ("%run -i ./sums.py", "from sums import *"),
        ("%run 'lib\\sums.py'  # mine", "from lib.sums import *"),
        ("%run /content/sums.py\n%run 1.py", "pass\npass"),
        ("%pylab inline", "from numpy import *; import numpy, numpy as np"),
        ("\n# note\n%%capture out\n%%time\na = 1", "\n\n\n\na = 1"),
        ("%%bash\na=1\nb=2", "\n\n"),
        ("  if a:\n    b = '''\n  c'''\n  !ls", "if a:\n  b = '''\n  c'''\npass"),
        (">>> def f():\n...     return 1\n...", "def f():\n    return 1\n"),
        ("In [1]: def f():\n   ...:     !ls", "def f():\n    pass"),
        ("a = 'open\n!ls", "a = 'open\npass"),
        ("a = f(\ndef g():\n  !ls", "a = f(\ndef g():\n  pass"),
    ],
)
def test_ipythons_syntax_is_replaced(cell, python):
    assert python_in(cell) == python


@pytest.mark.parametrize("line", ["???", "a = b?", "% b", "!= b"])
def test_a_slip_stays_for_python_to_report(line):
    assert python_in(cell := f"def f():\n    {line}") == cell


PIECES = [*"%!?\\\n\n\"'()# =a", "%%time", "%%sh", "%time ", '"""', ">>> ", "...", COLAB]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_no_line_is_gained_or_lost(text):
    assert python_in(text).count("\n") == from_script(text).count("\n") == text.count("\n")


@pytest.mark.parametrize("piece", [" ", "\n", " \n", "a", "a ", "(", "'", "\\\n", "!echo\n", "#\n"])
def test_long_input_is_read_to_its_end(piece):
    """In quadratic time, this would run for hours."""
    filler = piece * (300_000 // len(piece))
    for start in ("", "%%writefile ", "if a:\n  %matplotlib inline\n", COLAB):
        text = f"{start}{filler}\n\ndef f():\n  !ls"
        assert from_cells("a.ipynb", "a", [text])[0].text.endswith("pass\n")
        assert from_script(text).endswith("pass")


def test_a_colab_export_gets_back_what_colab_commented_out():
    export = f"{COLAB}# %%time\n# def f():\n#   return 1\n\n{COLAB}a = (7\n#      % 2)\n"
    assert from_script(export) == f"\n\ndef f():\n  return 1\n\n{COLAB}a = (7\n     % 2)\n"


def test_cells_are_sorted_into_code_text_and_written_files():
    cells = [
        {"cell_type": "markdown", "source": ["def f():\r\n", "  pass"]},
        {"cell_type": "code", "source": "a = 1\n\nb = 2"},
        {"cell_type": "raw", "source": "half \ud800"},
        {"cell_type": "code", "source": "%%writefile lib/sums.py\nc = 3"},
    ]
    data = json.dumps({"cells": cells}).encode()
    main, written = with_helpers("a.ipynb", {"a.ipynb": data}).files
    assert (main.text, main.cell_starts) == ("a = 1\n\nb = 2\n\nc = 3\n", (1, 4))
    assert main.text_cells == ("def f():\n  pass", "half ?")
    assert (written.module, written.text) == ("sums", "\nc = 3\n")
