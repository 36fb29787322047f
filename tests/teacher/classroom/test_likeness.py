"""The same code, and text pasted among it, are stated as facts."""

import json
import shutil

from tests.teacher.classroom.downloads import write_folder
from tests.teacher.classroom.grading import RELEASED, RIGHT, STUB, column, grade, page_text

HELPER = (
    "def part{0}(items):\n    return [item * {0} + len(items) for item in items if item > {0}]\n"
)
LONG = RIGHT + "".join(map(HELPER.format, range(14)))


def notes(out, works, *options):
    files = {f"{n}/tiny.{'ipynb' if c[0] == '{' else 'py'}": c for n, c in works.items()}
    grade(out, write_folder(f"class-{out.name}", files), *options)
    return column(out, "notes")


def test_the_same_code_is_listed_whatever_it_scored(out, here):
    notebook = json.dumps({"cells": [{"cell_type": "code", "source": s} for s in (STUB, LONG)]})
    renamed = "# All mine.\n" + LONG.replace("item", "thing").replace("    ", "\t")
    other = LONG.replace("+ len", "- len")
    works = dict(A=LONG, B=notebook, C=renamed, D=other, E=RIGHT, F=RIGHT, G=STUB, H=STUB)
    found = notes(out, works)
    alike = "but for comments and names, the same as the work of "
    assert found.pop("A") == f"identical to the work of B; {alike}C"
    assert found.pop("B") == f"identical to the work of A; {alike}C"
    assert found.pop("C") == f"{alike}A; B"
    assert not any(found.values())
    assert column(out)["A"] == "100" and "identical" not in page_text(out, "A")


def test_an_earlier_year_is_remembered(out, here):
    old = shutil.copytree(out, here / "2026")
    notes(old, dict(Zoe=LONG))
    assert "is not" in grade(out, "class-2026", "--compare", "class-2026", status=2)
    notes(out, dict(Ann=RIGHT), "--compare", "2026", "--compare", RELEASED)
    shutil.rmtree(old)
    assert notes(out, dict(Ann=RIGHT, Bob=LONG))["Bob"] == "identical to the work of Zoe [2026]"


def test_pasted_text_is_noted_and_costs_nothing(out, here):
    works = dict(
        A=f"```python\n{RIGHT}```\n",
        B=f"Here's the complete solution you wanted:\n{RIGHT}",
        C=f'"""Here is my whole solution:\n```\n"""\n# one two three four five\n{RIGHT}',
    )
    found = notes(out, works)
    assert "fences" in found["A"] and "prose" in found["B"] and not found["C"]
    assert set(column(out).values()) == {"100"}
