import html
import json
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest

from grader.assignment.values import leaves
from grader.teacher.defence.cases import is_plain_to_see
from tests.command import ROOT, neurograde, solution
from tests.sandbox.test_confinement import without
from tests.teacher.defence.pasting import check_answers, paste, source_of
from tests.teacher.defence.works import SHORT, WORKS, write_class

RELEASED = ROOT / "tests" / "fixtures" / "released_results"
STYLES = ["chatty", "exact", "functional", "loops", "objects", "vectorised"]
WITHOUT_A_SHEET = ["no-code", "stub"]


def graded(folder, assignment, works, *options):
    write_class(folder / "class", works)
    options = "-a", assignment, "--seed", 1, *options
    done = neurograde("grade", folder / "class", *options, "--out", folder / "results")
    assert done.returncode == 0, done.stderr
    return folder / "results"


def defended(results, out, *options):
    done = neurograde("defence", results, "--out", out, *options)
    assert done.returncode == 0, done.stderr
    students = json.loads((out / "defence.json").read_bytes())["students"]
    return {student["id"]: student for student in students}


def page_of(path, id):
    """One student's part of the sheets or of the key, as text."""
    section = re.search(rf"<h1>{id}</h1>.*?</section>", path.read_text("utf-8"), re.S)[0]
    return html.unescape(re.sub("<[^>]+>", "", section))


def of_kind(sheet, kind):
    return [question for question in sheet["questions"] if question["kind"] == kind]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("defence")


@pytest.fixture(scope="module")
def sheets(folder):
    return defended(graded(folder, "perceptron", WORKS), folder / "out")


def test_answers_hold_in_plain_python(folder, sheets):
    for id in WORKS.keys() - {*WITHOUT_A_SHEET, "one-step"}:
        main = folder / "class" / id / next(iter(WORKS[id]))
        assert check_answers(sheets[id]["questions"], main), id
        # One has no step that works, and the other's own asserts rule out most edits.
        assert of_kind(sheets[id], "suppose") or id in ("all-wrong", "self-tests"), id


def test_every_sheet_has_three_or_four_questions_with_small_whole_answers(sheets):
    for id, sheet in sheets.items():
        assert len(sheet["questions"]) in ([0] if id in WITHOUT_A_SHEET else [3, 4]), id
        numbers = leaves([question.get("answer") for question in sheet["questions"]])
        assert all(number is None or number in range(-30, 31) for number in numbers), id


def test_a_network_with_a_layer_of_zeros_is_too_easy():
    x, first, answer = np.array([2.0]), np.array([[3.0]]), [[2], [6], [0]]
    assert is_plain_to_see(answer, [[first, np.array([[0.0]])], x])
    assert not is_plain_to_see(answer, [[first, np.array([[-1.0]])], x])


def test_students_with_the_same_code_get_other_calls(sheets):
    calls = [of_kind(sheets[id], "suppose")[0]["call"] for id in ("windows", "notebook", "helper")]
    assert len(set(calls)) == 3


def test_no_answer_is_given_where_there_is_no_sure_one(sheets):
    for id in ("state", "chance", "left-over", "hidden", "bad-print", "crashes", "hangs"):
        assert not [q for q in sheets[id]["questions"] if q["step"] == "net_input" and "call" in q]
    assert "IndexError" in of_kind(sheets["crashes"], "fault")[0]["notes"][0]["code"]
    assert "had to be stopped" in of_kind(sheets["hangs"], "fault")[0]["notes"][0]["text"]
    assert [q["kind"] for q in sheets["all-wrong"]["questions"]] == ["call", "call", "fault"]
    assert of_kind(sheets["no-return"], "fault")[0]["answer"] is None
    assert [q["kind"] for q in sheets["one-step"]["questions"]] == ["fault", "explain", "plan"]


def test_the_line_that_is_asked_for_makes_that_mistake(folder, sheets):
    gives = {
        "strict-threshold": [[0, 0, 1]],
        "bipolar-output": [[-1, 1, 1]],
        "branches-swapped": [[1, 0, 0], [1, 1, 0]],
        "threshold-added": [[1, 1, 1]],
    }
    found = [q for sheet in sheets.values() for q in of_kind(sheet, "which-line")]
    found = [q for q in found if q["mistake"] in gives and "if net" in q["notes"][0]["code"]]
    assert found
    for question in found:
        source = f"def activate(net, threshold):\n    {question['notes'][0]['code']}"
        _, answers = paste(source, [f"activate({net}, 2)" for net in (1, 2, 3)], folder)
        assert answers in gives[question["mistake"]]


def test_only_the_key_has_answers_and_corrections(folder, sheets):
    sheet, key = (page_of(folder / "out" / page, "slip") for page in ("sheets.html", "key.html"))
    [fault] = of_kind(sheets["slip"], "fault")
    assert (fault["step"], fault["answer"], fault["mistake"]) == ("activate", 0, "strict-threshold")
    assert "  6     return 1 if net > threshold else 0" in sheet
    assert fault["call"] in sheet
    for secret in ("net >= threshold", "It returns", "exactly at the threshold", "no copying"):
        assert secret in key
        assert secret not in sheet


def test_a_sheet_shows_the_code_that_its_questions_need(folder, sheets):
    for id in ("learner", "helper", "notebook", "one-step"):
        page = page_of(folder / "out" / "sheets.html", id)
        assert all(f"def {q['step']}(" in page for q in sheets[id]["questions"] if "call" in q)
    assert "def summa(self, x):" in page_of(folder / "out" / "sheets.html", "learner")
    assert "Enter" not in page_of(folder / "out" / "sheets.html", "learner")
    assert "weights / / x" in page_of(folder / "out" / "sheets.html", "one-step")
    [supposed] = of_kind(sheets["notebook"], "suppose")
    assert "of code cell {cell}".format(**supposed["location"]) in supposed["prompt"]
    lines = source_of(folder / "class" / "notebook" / "lab.ipynb").split("\n")
    assert lines[supposed["line"] - 1].strip() == supposed["location"]["text"]


def test_the_key_says_who_has_no_sheet_and_what_stops_a_file(folder, sheets):
    key = html.unescape((folder / "out" / "key.html").read_text("utf-8"))
    assert "no-code: no Python file" in key
    assert "stub: none of the assignment's functions is written" in key
    assert "perceptron.py, line 15." in page_of(folder / "out" / "key.html", "bad-demo")
    assert [place["line"] for place in sheets["one-step"]["obstacles"]] == [1]


def test_code_stays_text(folder, sheets):
    page = (folder / "out" / "sheets.html").read_text("utf-8")
    assert "# правило &lt;b&gt;" in page
    assert "<b>" not in page


def test_a_sheet_depends_on_the_seed_but_not_on_the_language_or_the_class(folder, sheets):
    def calls(sheet):
        return [(q["step"], q.get("call"), q.get("text")) for q in sheet["questions"]]

    out, only = folder / "again", ("--student", "slip")
    [again] = defended(folder / "results", out, *only, "--lang", "uk").values()
    assert calls(again) == calls(sheets["slip"])
    assert "Нейрон мовчить" in page_of(out / "key.html", "slip")
    assert calls(defended(folder / "results", out, *only, "--seed", 2)["slip"]) != calls(again)


def test_sheets_that_would_be_lost_are_kept(folder, sheets, tmp_path):
    results, first, second = folder / "results", ("--student", "slip"), ("--student", "stub")
    defended(results, tmp_path, *first)
    defended(results, tmp_path, *first, *second)
    old = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    assert "are kept in" in neurograde("defence", results, "--out", tmp_path, *second).stdout
    assert {path.name: path.read_bytes() for path in (tmp_path / "replaced" / "1").iterdir()} == old


def test_a_supposed_line_is_a_known_mistake_or_changes_only_signs_and_numbers(sheets):
    supposed = [q for sheet in sheets.values() for q in of_kind(sheet, "suppose")]
    others = [(q["location"]["text"], q["text"]) for q in supposed if "mistake" not in q]
    assert others
    for old, new in others:
        assert re.sub(r"[\W\d]", "", old) == re.sub(r"[\W\d]", "", new)


def test_a_step_that_the_course_drops_is_not_asked_about(tmp_path):
    (course := tmp_path / "course.toml").write_text("[weights]\nactivate = 0\ninitial_weights = 0")
    wrong = "def activate(net, threshold):\n    return 0\n"
    work = f"import numpy\n{wrong}def net_input(weights, x):\n    return weights @ x\n"
    results = graded(tmp_path, "perceptron", {"a": {"perceptron.py": work}}, "--course", course)
    questions = defended(results, tmp_path / "out")["a"]["questions"]
    assert {question["step"] for question in questions} == {"net_input"}
    assert questions[0]["call"].startswith("net_input(numpy.array(")


def test_bad_input_is_refused_and_nothing_is_lost(folder, sheets, tmp_path):
    (tmp_path / "key.html").write_text("The key of a quiz")
    for arguments, cause in [
        ((folder / "results", "--out", tmp_path), "was not written by `defence`"),
        ((folder / "results", "--out", tmp_path / "key.html"), "key.html"),
        ((folder / "class", "--out", tmp_path / "new"), "is not a results folder"),
        ((folder / "results", "--out", tmp_path / "new", "--student", "x"), "has no student x"),
    ]:
        done = neurograde("defence", *arguments)
        assert (done.returncode, cause in done.stderr) == (2, True), done.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["The key of a quiz"]


@pytest.mark.skipif(sys.platform != "linux", reason="system calls are taken away with seccomp")
def test_without_confinement_nothing_runs_unless_asked(tmp_path):
    arguments = ("defence", RELEASED, "--out", tmp_path / "out", "--student", "1")
    refused = neurograde(*arguments, command=without("seccomp prctl"))
    assert (refused.returncode, list(tmp_path.iterdir())) == (2, [])
    assert "--unconfined" in refused.stderr
    assert neurograde(*arguments, "--unconfined", command=without("seccomp prctl")).returncode == 0


def test_a_released_results_folder_is_read_and_left_as_it_is(tmp_path):
    results = shutil.copytree(RELEASED, tmp_path / "results")
    (results / "reports" / "3.json").unlink()

    def contents():
        return {path: path.read_bytes() for path in results.rglob("*") if path.is_file()}

    before, sheets = contents(), defended(results, tmp_path / "out")
    assert contents() == before
    assert [id for id in sorted(sheets) if sheets[id]["questions"]] == ["1", "2"]
    assert "report is lost" in sheets["3"]["problem"]
    assert [question["step"] for question in of_kind(sheets["2"], "fault")] == ["double"]
    for question in of_kind(sheets["1"], "call"):
        right = {
            "total": sum,
            "mean": lambda v: sum(v) / len(v),
            "double": lambda v: [2 * n for n in v],
        }
        assert eval(question["call"], right | {"np": np}) == question["answer"]


@pytest.mark.system
@pytest.mark.parametrize("assignment", ["perceptron", "hebb"])
def test_every_style_gets_right_answers_on_one_page(tmp_path, assignment):
    works = {style: {f"{assignment}.py": solution(assignment, style)} for style in STYLES}
    results = graded(tmp_path, assignment, works)
    for seed, language in enumerate(("en", "uk", "ru")):
        out = tmp_path / language
        for id, sheet in defended(results, out, "--seed", seed, "--lang", language).items():
            assert check_answers(sheet["questions"], tmp_path / "class" / id / f"{assignment}.py")
            assert of_kind(sheet, "suppose")
        for name, pages in (("sheets", len(STYLES)), ("key", len(STYLES) + 1)):
            assert printed_pages(out / f"{name}.html") == pages


def printed_pages(page):
    pdf, profile = page.with_suffix(".pdf"), page.with_name("profile")
    options = ["--headless", "--no-sandbox", f"--user-data-dir={profile}", f"--print-to-pdf={pdf}"]
    subprocess.run(["chromium", *options, page], check=True, capture_output=True, timeout=120)
    return len(re.findall(rb"/Type /Page\b", pdf.read_bytes()))


@pytest.mark.system
def test_a_demo_that_never_ends_is_passed_over(tmp_path):
    asks = "while True:\n    try:\n        input()\n    except:\n        pass\n"
    works = {
        "asks": {"perceptron.py": SHORT + asks},
        "computes": {"perceptron.py": SHORT + "huge = 9**9**9\n"},
    }
    for sheet in defended(graded(tmp_path, "perceptron", works), tmp_path / "out").values():
        assert [place["line"] for place in sheet["obstacles"]] == [SHORT.count("\n") + 1]
        (tmp_path / "without.py").write_text(SHORT, "utf-8")
        assert check_answers(sheet["questions"], tmp_path / "without.py")
