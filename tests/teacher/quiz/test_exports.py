"""Moodle and Canvas would give the intended marks and feedback."""

import msgspec
import pytest

from grader.core.quiz import model
from grader.core.quiz.marking import mark
from tests.teacher.quiz.conftest import make_quiz
from tests.teacher.quiz.sites import read_canvas, read_moodle, visible

NONSENSE = ["", "abc", "987654", "-0.123"]


def pairs(test, pools):
    """Each question with its export, which for an idea is the same in every variant."""
    columns = zip(*(variant["questions"] for variant in test["variants"]), strict=True)
    for column, pool in zip(columns, pools, strict=True):
        questions = msgspec.convert(column, list[model.Question])
        is_idea = isinstance(questions[0], model.IdeaQuestion)
        yield from zip(questions[:1] if is_idea else questions, pool, strict=True)


def typed(question, entries):
    """In the order of the page."""
    cells = [cell for table in question.tables for row in table.rows for cell in row]
    return [str(entries[cell]) for cell in cells if isinstance(cell, int)]


def check_moodle(folder, test):
    followed = 0
    for question, cloze in pairs(test, read_moodle((folder / "moodle.xml").read_bytes()).values()):
        assert question.text in cloze.text and "NUMERICAL:=" not in cloze.text
        if isinstance(question, model.IdeaQuestion):
            for index, option in enumerate(question.options):
                points = question.points * (index == question.answer)
                assert cloze.mark([option.text]) == (points, [option.feedback])
            continue
        answers = [blank.answer for blank in question.blanks]
        assert cloze.mark(typed(question, answers))[0] == question.points
        assert all(f"= {answer}".replace("-", "−") in cloze.solution for answer in answers)
        for nonsense in NONSENSE:
            points, feedback = cloze.mark([nonsense] * len(answers))
            assert (points, set(feedback)) == (0, {"Not right. Work this number out again."})
        for slip in question.slips:
            points, feedback = cloze.mark(typed(question, slip.entries))
            wrong = [
                a != b
                for a, b in zip(
                    typed(question, slip.entries), typed(question, answers), strict=True
                )
            ]
            assert [slip.message in text for text in feedback] == wrong
            marked = mark(question, slip.entries)
            followed += any(blank.verdict == "followed" for blank in marked.blanks)
            # A number that two slips share has the better of their credits.
            is_shared = any(" Or: " in text for text in feedback)
            assert marked.points <= points < question.points
            assert is_shared or points == marked.points
    return followed


def check_canvas(folder, test):
    title, groups = read_canvas((folder / "canvas.zip").read_bytes())
    assert all(name in title for name in test["titles"].values())
    for question, item in pairs(test, groups):
        assert question.text in visible(item.html) and item.points == question.points
        if isinstance(question, model.IdeaQuestion):
            for index, option in enumerate(question.options):
                assert item.mark([option.text]) == (index == question.answer, option.feedback)
            continue
        right = typed(question, [blank.answer for blank in question.blanks])
        assert item.mark(right)[0] == 1
        assert item.mark([f" {text},0".replace("-", "−") for text in right])[0] == 1
        assert not any(item.mark([nonsense] * len(right))[0] for nonsense in NONSENSE)
        for slip in question.slips:
            entries = typed(question, slip.entries)
            share, feedback = item.mark(entries)
            assert share == sum(map(str.__eq__, entries, right)) / len(right) < 1
            assert slip.message in feedback


@pytest.fixture(scope="module")
def usual(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exports")
    return folder, make_quiz(folder, "perceptron", "hebb", "--seed", 6)


def test_moodle(usual):
    assert check_moodle(*usual) > 300


def test_canvas(usual):
    check_canvas(*usual)


@pytest.mark.parametrize(
    "text", [r"=a} ~b #c <i>d</i> &amp; {1:NUMERICAL:1} [b1] ]]> \} \#" + " \\", "%50% $& &"]
)
def test_an_author_s_text_stays_text(adaline, tmp_path, text):
    wordings = [
        "Adaline", "The delta rule", "The sum was turned into 0 or 1.", "The largest weight.",
        "A weight is not an output.", "What does Adaline compare with the target?",
    ]  # fmt: skip
    changes = {f'"{wording}"': repr(text) for wording in wordings}
    changes['sheet.ask("y"'] = f"sheet.ask({text!r}"
    test = make_quiz(folder := tmp_path / "quiz", adaline(changes), "--variants", 3, "--seed", 1)
    check_moodle(folder, test)
    check_canvas(folder, test)
    for page in ("papers.html", "key.html"):
        assert visible((folder / page).read_text(encoding="utf-8")).count(text) >= 12
