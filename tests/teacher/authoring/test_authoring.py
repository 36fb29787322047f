"""A new assignment works as it stands, and its author's mistakes are named with their fix."""

import re
import shutil

import pytest

from grader.core.assignments import find
from grader.student import figures
from grader.teacher.authoring.audit import static
from grader.teacher.authoring.programs import Programs
from tests.command import ROOT, neurograde, not_passed, report_of


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    folder = tmp_path_factory.mktemp("author") / "scaling"
    assert neurograde("new", folder).returncode == 0
    return folder


def test_a_new_assignment_passes_its_audit_and_grades(fresh):
    assert neurograde("audit", fresh.name, "--seeds", 1, cwd=fresh.parent).returncode == 0
    report = report_of(fresh / "reference.py", "-a", fresh)
    assert (report["assignment"], report["score"]) == ("scaling", 100)


def test_a_goal_that_doing_nothing_reaches_gets_advice_that_can_be_followed(fresh, tmp_path):
    folder = shutil.copytree(fresh, tmp_path / "scaling")
    with (folder / "checks.py").open("a", encoding="utf-8") as checks:
        checks.write(
            '@assignment.end_to_end(rescale, "samples", points=20)\n'
            "def answers(rescale, case):\n"
            '    """There is a result."""\n'
            "    assert rescale(case) is not None\n"
        )
    result = neurograde("audit", folder, "--seeds", 1)
    assert result.returncode == 1
    assert "make one of end_to_end stricter" in result.stdout


def test_the_example_passes_its_audit():
    result = neurograde("audit", ROOT / "examples" / "adaline", "--seeds", 1)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize("original", ["perceptron", "hebb"])
def test_a_copy_of_a_built_in_has_everything_and_imports_nothing_of_the_original(
    tmp_path, original
):
    assert neurograde("new", "lab", "--from", original, cwd=tmp_path).returncode == 0
    copy = find(str(tmp_path / "lab"))
    assert copy.name == "lab"
    assert list(static.faults(copy)) == []
    assert len(Programs(copy).mistakes) == len(Programs(find(original)).mistakes)
    assert (
        figures.declared(copy, "PLOTS").keys() == figures.declared(find(original), "PLOTS").keys()
    )
    for file in ("cases.py", "mistakes.py"):
        assert copy.load(copy.path / file).right.__file__ == str(copy.reference)
    assert "`lab.py`" in (copy.path / "lesson.md").read_text(encoding="utf-8")
    assert neurograde("catalogues", copy.path).stdout.count(": 0 of") == 4


def test_a_copy_is_graded_by_its_own_reference(fresh, tmp_path):
    copy = tmp_path / "lab"
    assert neurograde("new", copy, "--from", fresh).returncode == 0
    reference = copy / "reference.py"
    reference.write_text(reference.read_text().replace("(values - np.min(values))", "(np.max(values) - values)"))  # fmt: skip
    assert report_of(reference, "-a", copy)["score"] == 100
    assert not_passed(report_of(fresh / "reference.py", "-a", copy))[0] == "rescale"


def test_a_name_that_could_mean_a_folder_too_is_not_guessed_at(tmp_path):
    (tmp_path / "hebb").mkdir()
    (tmp_path / "hebb" / "checks.py").write_text("open('ran', 'w')")
    work = ROOT / "reference" / "hebb.py"
    result = neurograde("check", work, "-a", "hebb", cwd=tmp_path)
    assert (result.returncode, "./hebb" in result.stderr) == (2, True)
    built_in = re.search("Give (.*) for the installed one", result.stderr)[1]
    assert report_of(work, "-a", built_in, cwd=tmp_path)["score"] == 100
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("name", ["scaling", "hebb", "random", "lab 3"])
def test_a_name_that_cannot_be_used_is_refused(fresh, name):
    assert neurograde("new", name, cwd=fresh.parent).returncode == 2


@pytest.mark.parametrize(
    ("file", "old", "new", "advice"),
    [
        ("checks.py", "points=20", "points=20.5", "checks.py, line"),
        ("checks.py", "points=20", "pionts=20", "checks.py, line"),
        ("checks.py", "returns=float", "returns=float,,", "checks.py, line"),
        ("checks.py", "returns=float", "returns=Array(2)", "does not fit the step's `returns`"),
        ("checks.py", '"samples", points', '"sampels", points', "cases.py: checks.py names the cases `sampels`"),
        ("checks.py", "[0, 1])", "[0, 2])", "checks.py: the reference fails `runs_from_0_to_1`"),
        ("checks.py", "results.min()", "case.lowest", "checks.py, line"),
        ("checks.py", "from grader.", "from . import reference\nfrom grader.", "checks.py: students get this file"),
        ("checks.py", '"not-moved"', '"unmoved"', "give `not-moved` its message in checks.py"),
        ("checks.py", "rescale.agrees", "rescale.agrees('samples', 'Again.', points=0)\nrescale.agrees", "checks.py, line"),
        ("checks.py", "rescale.agrees(", "print(", "checks.py"),
        ("checks.py", "assert close(", "close(", "`runs_from_0_to_1` can never fail"),
        ("checks.py", "assert close(", "assert len(results)\n    return close(", "Use `assert` instead"),
        ("checks.py", "rescale(case)", "rescale(case, value=1)", "rescale has no parameter `value`"),
        ("checks.py", "rescale(case)", "rescale(case.values)", "call it as rescale(case)"),
        ("checks.py", "rescale(case)", "rescale(case); 1 / int(results.max() > 0.5)", "on a wrong program's result"),
        ("checks.py", '["Which two of the values matter?", ', '"Which?" or [', "hints as a list"),
        ("checks.py", '"values",  #', '["values"],  #', "as one string"),
        ("cases.py", "@st.composite", "", "put `@st.composite` above `samples`"),
        ("cases.py", "@st.composite", "ALWAYS = {'sample': []}\n@st.composite", "ALWAYS has `sample`"),
        ("mistakes.py", "right.spread", "right.sprad", "mistakes.py, line 17: AttributeError"),
        ("stub.py", "raise NotImplementedError\n", "pass\n", "end `spread` with `raise"),
        ("stub.py", "raise NotImplementedError\n", "return 4\n    raise NotImplementedError\n", "end `spread` with `raise"),
        ("mistakes.py", "from . import reference as", "from reference import hebb as unused\nfrom . import reference as", "reads the kit's files"),
        ("cases.py", "dict(values=", "dict(numbers=", "cases.py: `samples` needs the field `values`"),
        ("cases.py", "values=values", "values=values, f=abs", "pass it as Code"),
        ("cases.py", "assume(values.min() < values.max())", "pass", "not finite"),
        ("cases.py", "assume(values.min()", "assume(values.max()", "cases.py: `samples` gives no cases"),
        ("mistakes.py", "values.max())", "np.ptp(values))", "no case catches `largest-only`"),
        ("reference.py", "def spread", "def width", "reference.py: checks.py has a step `spread`"),
        ("reference.py", "return np.asarray(", "return 1 * np.asarray(", "list it in EQUIVALENT"),
        ("stub.py", "    4.0", "    5.0", "stub.py: the reference disagrees"),
        ("stub.py", "spread(values:", "spread(data:", "stub.py: `spread` should take (values)"),
    ],
)  # fmt: skip
def test_an_authors_mistake_names_the_file_and_the_fix(fresh, tmp_path, file, old, new, advice):
    path = shutil.copytree(fresh, tmp_path / fresh.name) / file
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
    result = neurograde("audit", path.parent, "--seeds", 1)
    assert result.returncode in (1, 2)
    assert advice in result.stdout + result.stderr
    assert "Traceback" not in result.stderr
