"""Who gets which variant, and what happens to the folder."""

import io
import re
import shutil
import subprocess
import zipfile

import pytest

from tests.command import ROOT, neurograde
from tests.teacher.classroom.downloads import Learner, canvas_gradebook, worksheet
from tests.teacher.defence.works import SHORT, write_class
from tests.teacher.quiz.conftest import make_quiz
from tests.teacher.quiz.sites import visible

ADALINE = ROOT / "examples" / "adaline"
FILES = ["canvas.zip", "key.html", "moodle.xml", "papers.html", "questions.json"]
HOSTILE = "<script>alert(1)</script> }~#& {{7*7}} {1:MC:=a~b}"
CLASS = [Learner(12, "Student A"), Learner(7, "Student A"), Learner(30, HOSTILE)]
FEW_CASES = {"(-9, 9, 3)": "(1, 2, 3)", "(-4, 4, 3)": "(2, 3, 3)", "-12, 12": "2, 4"}


def by_id(test):
    return {variant["id"]: variant for variant in test["variants"]}


def for_class(folder, content, *more, assignment=ADALINE):
    (path := folder.with_suffix(".csv")).write_bytes(content)
    return by_id(make_quiz(folder, assignment, "--students", path, *more))


def test_a_seed_gives_the_same_files_and_the_default_is_secret_but_kept(tmp_path):
    first, second = (make_quiz(tmp_path / name, ADALINE, "--variants", 3) for name in "ab")
    assert first["variants"] != second["variants"]
    make_quiz(tmp_path / "c", ADALINE, "--variants", 3, "--seed", first["seed"])
    for name in FILES:
        content = (tmp_path / "a" / name).read_bytes()
        assert content == (tmp_path / "c" / name).read_bytes()
        assert (str(first["seed"]).encode() in content) == (name == "questions.json")
    assert make_quiz(tmp_path / "a", ADALINE, "--variants", 5)["variants"][:3] == first["variants"]
    assert sorted(path.name for path in (tmp_path / "a").iterdir()) == FILES


def test_a_variant_follows_the_student_whoever_else_is_listed(tmp_path):
    before = for_class(tmp_path / "a", worksheet(CLASS, "uk"), "--seed", 1)
    larger = [Learner(1, "A newcomer"), *reversed(CLASS)]
    after = for_class(tmp_path / "b", canvas_gradebook(larger), "--seed", 1)
    assert after.keys() == {"1", "7", "12", "30"} and before.items() <= after.items()
    assert before["7"]["questions"] != before["12"]["questions"]
    for page in ("papers.html", "key.html"):
        markup = (tmp_path / "b" / page).read_text(encoding="utf-8")
        assert HOSTILE in visible(markup) and "<script" not in markup


def test_with_few_cases_nobody_s_variant_changes_and_sharing_is_reported(tmp_path, adaline):
    folder = adaline(FEW_CASES)
    learners = [Learner(number, f"Student {number}") for number in range(1, 140)]
    few, everybody = (
        for_class(tmp_path / name, worksheet(listed), "--seed", 1, assignment=folder)
        for name, listed in (("a", learners[2::3]), ("b", learners))
    )
    assert few.items() <= everybody.items()
    result = neurograde("quiz", folder, "--students", tmp_path / "b.csv", "--out", tmp_path / "b")
    pair = re.search(r"the question delta_rule: Student (\d+), Student (\d+)", result.stdout)
    first, second = (everybody[id]["questions"][0] for id in pair.groups())
    assert first == second


def test_numbered_variants_differ_even_among_few_cases(tmp_path, adaline):
    test = make_quiz(tmp_path / "quiz", adaline(FEW_CASES), "--variants", 40, "--seed", 1)
    assert len({str(variant["questions"][0]) for variant in test["variants"]}) == 40


def test_papers_are_in_the_order_of_the_ukrainian_alphabet(tmp_path):
    names = [f"Студент {letter}" for letter in "ГҐЕЄИІЇЯ"]
    for_class(tmp_path / "quiz", worksheet([Learner(9 - i, name) for i, name in enumerate(names)]))
    papers = (tmp_path / "quiz" / "papers.html").read_text(encoding="utf-8")
    assert re.findall(r"Студент \w", papers) == names


@pytest.mark.parametrize(
    ("table", "people"),
    [
        (
            "First name,Last name,ID number,Email address\nA,Student,k1,a@x\nB,Student,,b@x",
            {"k1": "Student A", "b@x": "Student B"},
        ),
        (
            "ПІБ;Група\nСтудент А;1\nСтудент А;2",
            {"Студент А": "Студент А", "Студент А~2": "Студент А"},
        ),
        ("id,name\n5.0,Student A\n6,", {"5": "Student A", "6": "6"}),
    ],
)
def test_other_lists_of_students(tmp_path, table, people):
    variants = for_class(tmp_path / "quiz", table.encode("cp1251"))
    assert {id: variant["name"] for id, variant in variants.items()} == people


def test_a_results_folder_of_the_first_release_gives_what_its_table_gives(tmp_path):
    results = shutil.copytree(
        ROOT / "tests" / "fixtures" / "released_results", tmp_path / "results"
    )
    first, second = (
        make_quiz(tmp_path / name, ADALINE, "--students", source, "--seed", 2)
        for name, source in (("a", results), ("b", results / "grades.csv"))
    )
    assert first == second and len(first["variants"]) == 6


def test_a_course_drops_a_step_s_questions_and_the_others_stay_as_they_were(tmp_path):
    (course := tmp_path / "course.toml").write_text("[weights]\ncompare_rates = 0\nis_stable = 0")
    both = "perceptron", "hebb", "--variants", 1, "--seed", 1
    whole, kept, chosen = (
        make_quiz(tmp_path / str(len(more)), *both, *more)["variants"][0]["questions"]
        for more in ((), ("--course", course), ("--only", "xor, epoch", "--only", "growth"))
    )
    assert kept == [q for q in whole if q["id"] not in ("two_rates", "small_rate", "stability")]
    assert chosen == [q for q in whole if q["id"] in ("epoch", "xor", "growth")]


def test_a_results_folder_gives_its_language_and_its_own_assignment_s_course(tmp_path):
    (course := tmp_path / "course.toml").write_text("[weights]\ntrain = 0")
    write_class(tmp_path / "class", {"a": {"perceptron.py": SHORT}})
    options = "-a", "perceptron", "--course", course, "--lang", "uk", "--seed", 1
    assert (
        neurograde("grade", tmp_path / "class", *options, "--out", tmp_path / "r").returncode == 0
    )

    def made(name, *more):
        test = make_quiz(tmp_path / name, "perceptron", "hebb", "--students", tmp_path / "r", *more)
        return test["language"], {question["id"] for question in test["variants"][0]["questions"]}

    course.write_text("")
    (language, kept), (given, whole) = made("a"), made("b", "--course", course, "--lang", "ru")
    assert (language, given, whole - kept) == ("uk", "ru", {"spoiling"})


def test_papers_that_would_change_are_kept(tmp_path):
    make_quiz(tmp_path, ADALINE, "--seed", 1)
    old = {name: (tmp_path / name).read_bytes() for name in FILES}
    assert "are kept in" in neurograde("quiz", ADALINE, "--seed", 2, "--out", tmp_path).stdout
    assert {path.name: path.read_bytes() for path in (tmp_path / "replaced" / "1").iterdir()} == old


@pytest.mark.parametrize(
    ("files", "arguments", "cause"),
    [
        ({"out/key.html": "mine"}, [], "not known to be a quiz's"),
        ({"out/questions.json": "[]"}, [], "not known to be a quiz's"),
        ({"out": "mine"}, [], "is a file"),
        ({}, ["--variants", 2001], "2001 is not in the range"),
        ({}, ["--variants", 2, "--students", "."], "not both"),
        ({}, ["--students", "."], "not a results folder"),
        ({}, ["--students", "none.csv"], "cannot be read"),
        ({"a.csv": "id,name\n"}, ["--students", "a.csv"], "lists no students"),
        ({"a.csv": "id,name\n1,A\n1,B"}, ["--students", "a.csv"], "it is also in a.csv, row 2"),
        ({}, ["--only", "xor"], "There are: delta_rule, linear_error"),
        ({}, [ADALINE], "given twice"),
        ({}, [ROOT / "tests" / "fixtures" / "tiny"], "tiny has no questions"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(tmp_path, files, arguments, cause):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    result = neurograde("quiz", ADALINE, *arguments, "--out", "out", cwd=tmp_path)
    assert result.returncode == 2 and cause in result.stderr
    found = (path for path in tmp_path.rglob("*") if path.is_file())
    assert {path.relative_to(tmp_path).as_posix(): path.read_text() for path in found} == files


@pytest.mark.system
def test_a_hand_out_holds_no_question(tmp_path, adaline):
    folder = adaline()
    assert neurograde("catalogues", folder).returncode == 0
    assert b"weighted sum itself" in (folder / "quiz" / "locale" / "uk.po").read_bytes()
    assert neurograde("handout", folder, tmp_path / "handout").returncode == 0
    for path in (path for path in (tmp_path / "handout").rglob("*") if path.is_file()):
        contents = [path.read_bytes()]
        if path.suffix == ".whl":
            wheel = zipfile.ZipFile(io.BytesIO(contents[0]))
            contents = map(wheel.read, wheel.namelist())
        assert not any(b"weighted sum itself" in content for content in contents)


@pytest.mark.system
@pytest.mark.parametrize("language", ["en", "uk", "ru"])
def test_each_student_s_paper_and_key_print_on_a_page_for_each_assignment(tmp_path, language):
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium")
    learners = [Learner(number, "Student " * number, group="Group 1") for number in range(1, 21, 4)]
    (tmp_path / "class.csv").write_bytes(worksheet(learners))
    options = "--students", tmp_path / "class.csv", "--seed", 3, "--lang", language
    make_quiz(tmp_path, "perceptron", "hebb", *options)
    for name, pages in (("papers", 10), ("key", 11)):
        flags = "--headless", "--no-sandbox", f"--user-data-dir={tmp_path / 'profile'}"
        command = [chromium, *flags, f"--print-to-pdf={name}.pdf", f"{name}.html"]
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=120)
        assert len(re.findall(rb"/Type /Page\b", (tmp_path / f"{name}.pdf").read_bytes())) == pages
