"""The built-in questions are right, varied and fair, and the audit finds those that are not."""

import json
import re
from collections import Counter

import jsonschema
import msgspec
import numpy as np
import pytest

from grader.core import i18n
from grader.core.assignments import find
from grader.core.quiz import model
from grader.core.quiz.marking import mark
from grader.teacher.authoring.audit.questions import guessing, prove_questions
from grader.teacher.quiz.generate import Dealer, identity, practice
from tests.command import neurograde
from tests.teacher.quiz.conftest import make_quiz
from tests.teacher.quiz.solver import SOLVERS


def columns(test, kind):
    found = zip(*(variant["questions"] for variant in test["variants"]), strict=True)
    return [column for column in found if column[0]["kind"] == kind]


def test_answers_and_wrong_answers_agree_with_a_solution_written_apart(large):
    by_hand = columns(large[1], "by_hand")
    assert len(by_hand) >= 10
    for question in (question for column in by_hand for question in column):
        solver, given = SOLVERS[question["assignment"]], question["arguments"]
        answer = getattr(solver(), question["step"])(**given)
        assert question["answer"] == answer
        asked = [blank["answer"] for blank in question["blanks"]]
        assert asked == solver().blanks(question["id"], given, answer)
        listed = [answer]
        for wrong in question["wrong"]:
            assert wrong["answer"] == getattr(solver(wrong["id"]), question["step"])(**given)
            assert wrong["answer"] not in listed
            listed.append(wrong["answer"])
        assert len(listed) > 1
        if "activation" in given:
            assert eval(given["activation"], {"np": np})(np.array([-2, 3])).tolist() == [0, 3]


def test_variants_differ_are_equally_hard_and_cannot_be_guessed(large):
    for column in columns(large[1], "by_hand"):
        assert len({json.dumps(question["arguments"]) for question in column}) == 200
        if column[0]["step"] in ("learn_card", "run_epoch"):
            assert len({question["answer"][1] for question in column}) == 1
        assert max(guessing(msgspec.convert(column, list[model.HandQuestion]))) < 0.22


def test_the_place_of_the_right_option_tells_nothing(large):
    ideas = columns(large[1], "idea")
    assert len(ideas) >= 12
    for column in ideas:
        assert len({q["options"][q["answer"]]["text"] for q in column}) == 1
        assert max(Counter(q["answer"] for q in column).values()) < 75
        assert "step" not in column[0]


def test_the_file_fits_its_published_schema(large):
    validator = jsonschema.Draft202012Validator(json.loads(neurograde("quiz", "--schema").stdout))
    assert validator.is_valid(large[1] | {"variants": large[1]["variants"][:2]})
    assert not validator.is_valid(large[1] | {"variants": [{"id": "1", "questions": [{}]}]})


def test_papers_hold_no_answer(large):
    """Apart from the given numbers and the options' order, all the papers are the same."""
    folder, test = large
    page = (folder / "papers.html").read_text(encoding="utf-8")
    parts = page.removesuffix("</body>\n</html>").split('<table class="part"')[1:]
    skeletons = {"".join(sorted(re.sub(r"−?\d[\d.]*", "", part).strip())) for part in parts}
    assert (len(parts), len(skeletons)) == (400, 2)
    blanks = sum(len(q.get("blanks", ())) for v in test["variants"] for q in v["questions"])
    assert page.count('<td class="blank"></td>') == page.count('class="blank"') == blanks
    for question in test["variants"][0]["questions"]:
        causes = [s["message"] for s in question.get("slips", ())]
        causes += [option["feedback"] for option in question.get("options", ())]
        assert not any(cause in page for cause in causes)


@pytest.mark.parametrize("language", ["uk", "ru"])
def test_a_language_changes_the_words_and_not_the_numbers(large, tmp_path, language):
    arguments = "perceptron", "hebb", "--variants", 1, "--seed", 5, "--lang", language
    [variant] = make_quiz(tmp_path, *arguments)["variants"]
    longest = 0
    for ours, english in zip(
        variant["questions"], large[1]["variants"][0]["questions"], strict=True
    ):
        assert (ours.get("arguments"), ours["answer"]) == (
            english.get("arguments"),
            english["answer"],
        )
        labels = [
            [b["label"] for b in q.get("blanks", ()) if b["label"] != "stable"]
            for q in (ours, english)
        ]
        assert labels[0][: len(labels[1])] == labels[1]
        lengths = [len(option["text"]) for option in ours.get("options", ())]
        longest += bool(lengths) and lengths[ours["answer"]] == max(lengths)
    assert longest < 5
    for name in ("papers.html", "key.html"):
        text = re.sub(
            r"<style>.*</style>|<[^>]*>", " ", (tmp_path / name).read_text("utf-8"), flags=re.S
        )
        assert set(re.findall(r"\b[A-Za-z]{3,}\b", text)) <= {"out", "max", "XOR", "AND"}


@pytest.fixture
def english():
    yield
    i18n.use("en")


def test_practice_never_meets_a_test_even_among_few_cases(adaline, english):
    folder = find(
        str(adaline({"(-9, 9, 3)": "(1, 2, 3)", "(-4, 4, 3)": "(2, 3, 3)", "-12, 12": "2, 4"}))
    )
    [exercises] = practice(folder, "en", 40)
    dealer = Dealer(folder, "en")
    tested = dealer.deal(dealer.questions[0], 0, [str(id) for id in range(300)])
    first, second = ({identity(one.arguments) for one in both} for both in (exercises, tested))
    assert len(first) > 5 and len(second) > 50 and first.isdisjoint(second)


@pytest.fixture(scope="module")
def delta_rule():
    """y = 2·3 = 6, and then w = 2 + (10 − y)·3 = 14."""
    new_weight = ["+", 2, ["*", ["-", 10, ["blank", 0]], 3]]
    blanks = [model.Blank("y", 6, 2, ["*", 2, 3]), model.Blank("w", 14, 4, new_weight)]
    slips = [model.Slip("added", "", [5, 17]), model.Slip("reversed", "", [6, -10])]
    rest = dict.fromkeys(model.HandQuestion.__struct_fields__)
    return model.HandQuestion(**rest | dict(blanks=blanks, slips=slips))


@pytest.mark.parametrize(
    ("entries", "verdicts", "points"),
    [
        ([" +6,0", "14."], "right right", 6),
        ([5, 17], "slip:added followed:added", 2),
        (["6", "−10"], "right slip:reversed", 2),
        ([7, 11], "wrong followed", 2),
        ([14, -10], "wrong followed", 2),
        ([7, 14], "wrong right", 4),
        ([7, 12], "wrong wrong", 0),
        ([0, 32], "wrong wrong", 0),
        (["", "14"], "empty right", 4),
        (["nan", "1e999"], "wrong wrong", 0),
        (["9" * 5000, "6/1"], "wrong wrong", 0),
    ],
)
def test_marking_names_a_slip_and_carries_an_error_forward(delta_rule, entries, verdicts, points):
    marked = mark(delta_rule, entries)
    found = [f"{b.verdict}:{b.slip.id}" if b.slip else b.verdict for b in marked.blanks]
    assert (" ".join(found), marked.points) == (verdicts, points)


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"(case.target - y)": "(y - case.target)"}, "where the reference gives"),
        ({"T = {target} and": "and"}, "the page does not give `target`"),
        ({"{target}": "{goal}"}, "the text may show only {weights}"),
        ({'"sign-of-error"': '"no-such"'}, '`@mistake("delta_update", "no-such")`'),
        ({'"delta_update",\n    "The': '"update",\n    "The'}, "no step `update`"),
        ({", rate=0.5": ""}, "`cases` must give a dict of weights, x, target, rate"),
        (
            {"(-9, 9, 3)": "(1, 2, 3)", "(-4, 4, 3)": "(2, 3, 3)", "-12, 12": "2, 4"},
            "variants differ",
        ),
        ({"int(weights @ x) + dice.number(-12, 12)": "int(weights @ x)"}, "the best guesses 100%"),
        ({"dice.number(-12, 12)": "__import__('random').randrange(2, 99)"}, "from `dice`"),
        ({"    y = sheet": "    sheet.require(False)\n    y = sheet"}, "`require` refuses them"),
        ({"case.rate)\n": "case.speed)\n"}, "questions.py, line 25: AttributeError"),
    ],
)
def test_the_audit_names_a_question_s_fault(adaline, english, changes, fault):
    if "best guesses" in fault:  # with no error, no slip in the update can show
        changes |= {"cases=cards,": "cases=cards, fewest_slips=0,"}
    assert fault in "\n".join(prove_questions(find(str(adaline(changes))))[0])


def test_a_copy_of_an_assignment_has_its_questions_and_their_translations(tmp_path):
    assert neurograde("new", "lab", "--from", "hebb", cwd=tmp_path).returncode == 0
    test = make_quiz(tmp_path / "quiz", tmp_path / "lab", "--variants", 1, "--lang", "uk")
    questions = test["variants"][0]["questions"]
    assert {question["assignment"] for question in questions} == {"lab"}
    assert len(questions) == 12 and all(re.search("[а-я]", q["text"]) for q in questions)
