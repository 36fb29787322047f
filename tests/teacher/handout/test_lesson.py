"""The lesson's page: on a phone, under a course, and inside another page."""

import re
import shutil

import pytest

from grader.core.i18n import LANGUAGES
from grader.student.workspace import open_workspace
from grader.teacher.handout.lesson import lesson
from tests.command import TINY
from tests.handouts import hand_out
from tests.teacher.classroom.conftest import browser  # noqa: F401

TOO_WIDE = """return [...document.querySelectorAll('.lesson *')]
    .filter(e => e.getBoundingClientRect().right > 360 || e.matches('table, .math.block') && e.scrollWidth > e.clientWidth)
    .map(e => e.textContent)"""
BROKEN_VECTORS = """const broken = [], texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) for (const found of texts.currentNode.data.matchAll(/[([][\\d.]+, [\\d., ]+[)\\]]/g)) {
        const range = new Range();
        range.setStart(texts.currentNode, found.index);
        range.setEnd(texts.currentNode, found.index + found[0].length);
        if (range.getClientRects().length > 1) broken.push(found[0]);
    }
    return broken"""
SHOWN = "return [...document.images].filter(image => image.checkVisibility()).map(image => [image.className, getComputedStyle(image).filter != 'none'])"


def page_of(folder):
    return (folder / "lesson.html").read_text(encoding="utf-8")


@pytest.fixture
def body_of(tmp_path):
    def body_of(markdown, **options):
        author = shutil.copytree(TINY, tmp_path / "tiny", dirs_exist_ok=True)
        (author / "lesson.md").write_text(markdown, encoding="utf-8")
        folder = open_workspace(tmp_path, str(author), "en").assignment_folder
        return lesson(folder, **options).body

    return body_of


def test_the_lesson_stands_alone_and_lists_only_the_courses_steps(tmp_path):
    (course := tmp_path / "course.toml").write_text("[weights]\ncompare_rates = 0\n")
    page = page_of(hand_out("perceptron", tmp_path / "out", "--course", course))
    assert page.count("<img") == page.count('src="data:image/png') == 10
    assert "$" not in page
    assert "<script" not in page
    assert re.findall(r"<td>(\d+)\.\s<code>", page) == [str(number) for number in range(1, 11)]


@pytest.mark.parametrize(
    ("latex", "formulas"),
    [
        (r"a < b, \qquad b < c", 2),
        (r"\frac{a \qquad b}{c}", 1),
        (r"\left( a \qquad b \right)", 1),
        (r"a \leftarrow b \qquad c", 2),
        (r"\qquad a", 1),
    ],
)
def test_only_whole_formulas_are_set_apart(body_of, latex, formulas):
    assert body_of(f"$${latex}$$\n").count("<math") == formulas


def test_a_lesson_saved_on_windows_keeps_its_heading(body_of):
    assert "<h1>Sums</h1>" in body_of("\ufeff# Sums\r\n\r\nText.\r\n")


def test_text_stays_text_and_commands_can_be_left_out(body_of):
    markdown = "If 1 < 2, take (0, −1.5).\n\nRun `neurograde check`.\n"
    assert "neurograde check" in body_of(markdown)
    assert body_of(markdown, with_commands=False) == (
        '<article class="lesson">\n<p>If 1 &lt; 2, take <span class="vector">(0, −1.5)</span>.</p>\n</article>\n'
    )


@pytest.mark.system
@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(("name", "figures"), [("perceptron", 5), ("hebb", 3)])
def test_on_a_phone_in_the_dark_and_then_in_print(browser, tmp_path, name, figures, language):  # noqa: F811
    folder = hand_out(name, tmp_path / name, "--lang", language)
    phone = dict(width=360, height=740, deviceScaleFactor=1, mobile=True)
    dark = dict(features=[dict(name="prefers-color-scheme", value="dark")])
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", dark)
    browser.get((folder / "lesson.html").as_uri())
    assert browser.execute_script(TOO_WIDE) == []
    assert browser.execute_script(BROKEN_VECTORS) == []
    assert browser.execute_script(SHOWN) == [["plot narrow", True]] * figures
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", dark | dict(media="print"))
    assert browser.execute_script(SHOWN) == [["plot wide", False]] * figures
