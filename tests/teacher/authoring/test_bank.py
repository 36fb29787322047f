"""Banks: built once, the same every time, and never trusted when damaged."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from grader.core.assignments import find
from grader.core.bank import store
from grader.teacher.authoring.bank.cache import cached_bank, ready_made_path
from tests.command import ROOT, TINY, neurograde, report_of

RIGHT = TINY / "reference.py"


def digest(cache, *arguments, assignment=TINY, **env):
    env["NEUROGRADE_CACHE"] = str(cache)
    return report_of(RIGHT, "-a", assignment, *arguments, env=env)["bank"]["digest"]


def test_concurrent_first_runs_share_one_bank(tmp_path):
    with ThreadPoolExecutor() as pool:
        assert len(set(pool.map(digest, [tmp_path] * 3))) == 1
    assert len(list(tmp_path.rglob("*.bank"))) == 1


@pytest.mark.parametrize("name", ["perceptron", "hebb"])
def test_a_first_check_uses_the_ready_made_bank(tmp_path, name):
    path = ready_made_path(find(name))
    assert path.is_file(), "run `neurograde banks`"
    (tmp_path / "hypothesis.py").write_text("raise ImportError")
    env = {"NEUROGRADE_CACHE": str(tmp_path), "PYTHONPATH": str(tmp_path)}
    assert report_of(ROOT / "reference" / f"{name}.py", env=env)["score"] == 100


def test_a_damaged_bank_is_rebuilt(tmp_path):
    before = digest(tmp_path)
    (path,) = tmp_path.rglob("*.bank")
    whole = path.read_bytes()
    path.write_bytes(whole[:-9] + b"\1" * 9)
    assert digest(tmp_path) == before
    assert path.read_bytes() == whole


def test_a_cache_that_cannot_be_written_costs_nothing(tmp_path):
    (tmp_path / "file").touch()
    assert digest(tmp_path / "file" / "cache") == digest(tmp_path)


def test_a_bank_follows_its_seed_and_its_files_and_nothing_else(tmp_path):
    first = digest(tmp_path / "a")
    assert digest(tmp_path / "b", CI="true", PYTHONHASHSEED="5") == first
    assert digest(tmp_path / "a", "--seed", 1) != first

    folder = shutil.copytree(TINY, tmp_path / "copy")
    cases = (folder / "cases.py").read_text().replace("limit=9", "limit=900")
    (folder / "cases.py").write_text(cases)
    wider = digest(tmp_path / "a", assignment=folder)
    assert wider != first
    # Left alone, Hypothesis would draw the literals of any imported module, if they are over 100.
    (folder / "numbers.py").write_text("LUCKY = [1700, -2300, 3100, 333, 222]")
    (folder / "cases.py").write_text(f"from . import numbers\n{cases}")
    assert digest(tmp_path / "a", assignment=folder) == wider


def test_a_call_made_from_a_reply_is_not_recorded():
    batch = cached_bank(find(str(TINY))).contents.steps["double"].batches["lists"]
    assert batch.adaptive_checks == ["twice_is_four_times"]
    assert len(batch.calls) == len(batch.cases)


@pytest.fixture
def stored(tmp_path):
    store.save(cached_bank(find(str(TINY))), tmp_path / "bank", with_reference=False)
    return tmp_path / "bank"


def test_with_no_reference_dependent_steps_wait(stored, tmp_path):
    (tmp_path / "work.py").write_text(RIGHT.read_text().replace("sum(values)", "values[0]"))
    report = report_of(tmp_path / "work.py", "--bank", stored, "--unconfined")
    assert [step["status"] for step in report["steps"]] == ["failed", "waiting", "passed"]
    assert (report["score"], report["first_to_fix"]) == (40, "total")
    said = neurograde("check", tmp_path / "work.py", "--bank", stored, "--unconfined").stdout
    assert "Score: 40 of 100 (30 more are waiting)" in said


@pytest.mark.parametrize(
    ("name", "cause"), [("cases.bank", "damaged"), ("checks.py", "other checks")]
)
def test_a_stored_bank_that_was_changed_is_refused(stored, name, cause):
    with (stored / name).open("ab") as file:
        file.write(b"#")
    result = neurograde("check", RIGHT, "--bank", stored, "--unconfined")
    assert result.returncode == 2
    assert cause in result.stderr


@pytest.mark.parametrize("assignment", ["perceptron", "hebb"])
def test_every_check_has_its_hundred_examples(assignment):
    report = report_of(ROOT / "reference" / f"{assignment}.py")
    counts = {(s["name"], c["name"]): c["examples"] for s in report["steps"] for c in s["checks"]}
    assert counts.pop(("correction", "agrees_on_outcomes"), 8) == 8  # all that there are
    assert min(counts.values()) >= 100
    assert sum(counts.values()) >= 2000


def test_a_bank_gives_examples_with_each_mistakes_answer():
    examples = list(cached_bank(find(str(TINY))).examples("total"))
    assert len(examples) == 100
    for arguments, answer, wrong in examples:
        values = arguments.values
        assert answer == values.sum()
        assert wrong == [("last-left-out", values[:-1].sum())] * bool(values[-1])
