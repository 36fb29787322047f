"""What version 0.1.0 wrote still opens. The fixtures are its own output: never write them again."""

import json
import shutil

import msgspec

from grader.core.assignments import find_stored
from grader.core.bank.store import open_stored
from grader.core.report import storage
from tests.command import ROOT, neurograde, report_of, step_of
from tests.handouts import hand_out

RELEASED = ROOT / "tests" / "fixtures" / "released"
REPORT = json.loads((RELEASED / "report.json").read_bytes())
RIGHT = RELEASED / "scaling" / "reference.py"


def shaped_like(old, new):
    """`new` without the keys that have been added since `old`."""
    if isinstance(old, dict):
        return {key: shaped_like(value, new[key]) for key, value in old.items()}
    if isinstance(old, list):
        return [shaped_like(*pair) for pair in zip(old, new, strict=True)]
    return new


def test_a_report_opens_whole():
    opened = json.loads(msgspec.json.encode(storage.read(RELEASED / "report.json")))
    assert shaped_like(REPORT, opened) == REPORT


def test_a_bank_opens_whole():
    bank = open_stored(find_stored(RELEASED / "bank"))
    assert (bank.contents.seed, bank.contents.official) == (7, True)
    for step, mistake in {"spread": "largest-only", "rescale": "not-moved"}.items():
        examples = list(bank.examples(step))
        assert len(examples) == 100
        assert {id for example in examples for id, _ in example.wrong} == {mistake}


def test_a_bank_grades_and_diagnoses(tmp_path):
    options = ("--bank", RELEASED / "bank", "--unconfined")
    report = report_of(RIGHT, *options)
    assert (report["score"], report["bank"]["digest"]) == (100, REPORT["bank"]["digest"])
    (wrong := tmp_path / "work.py").write_text(
        RIGHT.read_text().replace(" - np.min(values))\n", ")\n")
    )
    assert step_of(report_of(wrong, *options), "spread")["diagnosis"]["id"] == "largest-only"


def test_an_authored_assignment_passes_its_audit_grades_and_hands_out(tmp_path):
    folder = shutil.copytree(RELEASED / "scaling", tmp_path / "scaling")
    audit = neurograde("audit", folder, "--seeds", 1)
    assert audit.returncode == 0, audit.stdout + audit.stderr
    assert report_of(RIGHT, "-a", folder)["score"] == 100
    page = (hand_out(folder, tmp_path / "out", "--lang", "uk") / "lesson.html").read_text("utf-8")
    assert "<h1>Масштабування" in page
    assert 'src="data:image/png' in page
