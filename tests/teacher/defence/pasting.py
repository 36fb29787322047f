"""Checks a sheet as an examiner would: in plain Python, with nothing of the grader's."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np

# As in an interactive session, an error in the file leaves what it has defined so far.
SCRIPT = """
import json, sys
import numpy
source, calls, out = json.load(sys.stdin)
names, error = vars(sys.modules.setdefault("pasted", type(sys)("__main__"))), ""
sys.modules["__main__"], keep = sys.modules["pasted"], sys.modules["__main__"]
try:
    exec(source, names)
except BaseException as raised:
    error = type(raised).__name__
def as_data(value):
    return value.tolist() if hasattr(value, "tolist") else float(value)
answers = [json.loads(json.dumps(eval(call, names), default=as_data)) for call in calls]
with open(out, "w") as file:
    json.dump([error, answers], file)
"""


def source_of(path):
    content = path.read_bytes()
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = content.decode("cp1251")
    if path.suffix == ".ipynb":
        cells = [cell for cell in json.loads(text)["cells"] if cell["cell_type"] == "code"]
        return "".join("".join(cell["source"]).rstrip("\n") + "\n" for cell in cells)
    return text.replace("\r\n", "\n")


def paste(source, calls, folder):
    out = Path(folder) / "pasted.json"
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT],
        input=json.dumps([source, calls, str(out)]).encode(),
        cwd=folder,
        env=os.environ | {"PYTHONIOENCODING": "utf-8", "OPENBLAS_NUM_THREADS": "1"},
        capture_output=True,
        timeout=60,
    )
    assert done.returncode == 0, done.stderr.decode()
    return json.loads(out.read_text())


def same(first, second):
    if isinstance(first, list) and isinstance(second, list):
        return len(first) == len(second) and all(map(same, first, second))
    if isinstance(first, int | float) and isinstance(second, int | float):
        return bool(np.isclose(first, second))
    return first is second is None


def check_answers(questions, path):
    """Every answer is right, and every supposed line changes it. Gives how many there were."""
    source, asked = source_of(path), [question for question in questions if "call" in question]
    error, answers = paste(source, [question["call"] for question in asked], path.parent)
    for question, answer in zip(asked, answers, strict=True):
        if "line" in question:
            assert not same(answer, question["answer"]), question
            lines = source.split("\n")
            lines[question["line"] - 1] = question["text"]
            new_error, [answer] = paste("\n".join(lines), [question["call"]], path.parent)
            assert new_error in ("", error), question
        assert same(answer, question["answer"]), (question, answer)
    return len(asked)
