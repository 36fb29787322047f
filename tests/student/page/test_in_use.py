"""The page in a browser, from disk."""

import ast
import base64
import gzip
import io
import json
import re
from zipfile import ZipFile

import pytest
from selenium.webdriver import Keys

from grader.core.assignments import find
from tests.command import TINY, report_of, solution
from tests.student.page.using import Page, build, start_browser, until

pytestmark = pytest.mark.system
in_both = pytest.mark.parametrize("page", ["chromium", "firefox"], indirect=True)

RIGHT = solution("perceptron")
STRICT = RIGHT.replace("net < threshold", "net <= threshold")


def type_lines(page, statements, indent):
    """The editor indents a new line by itself, so that is selected and typed over."""
    for line in "\n".join(map(ast.unparse, statements)).split("\n"):
        page.press(Keys.ENTER, (Keys.SHIFT, Keys.HOME), indent + line or Keys.DELETE)


@pytest.mark.parametrize(
    ("page", "assignment"), [("chromium", "perceptron"), ("firefox", "hebb")], indirect=["page"]
)
def test_a_new_student_solves_the_lab_and_hands_it_in(page, page_of, assignment):
    steps = find(assignment).assignment.steps
    nodes = ast.parse(solution(assignment)).body[1:]
    page.visit(page_of(assignment))
    assert page.text(".lesson h1") == page.browser.title
    assert page.score() == "Score: 0 of 100"
    assert "neurograde " not in page.code() + page.text(".lesson")
    page.click(".cm-line")
    page.press((Keys.CONTROL, Keys.END))
    type_lines(page, [node for node in nodes if getattr(node, "name", "") not in steps], "")
    for name in (name for name, step in steps.items() if not step.bonus):
        assert page.settle().text("#heading").startswith(f"Next step: {name}")
        page.click("#go")
        page.press(Keys.DELETE)
        type_lines(page, next(n.body for n in nodes if getattr(n, "name", "") == name), "    ")
    assert page.score() == "Score: 100 of 100"
    saved = page.save()
    assert (saved.name, report_of(saved)["score"]) == (f"{assignment}.py", 100)


def test_a_slip_is_named_marked_hinted_at_and_tried(page, page_of, tmp_path):
    (path := tmp_path / "робота.py").write_bytes(f"# Ваги <b>\n{STRICT}".encode("cp1251"))
    assert page.visit(page_of("perceptron")).open(path).score() == "Score: 98 of 100"
    assert "What should a tie do?" in page.text("#lines")
    assert until(lambda: page.all(".cm-line.faulty-line"))[0].text.strip() == "if net <= threshold:"
    page.click("#hint")
    assert page.text("#hints").startswith(
        f"1/{len(find('perceptron').assignment.steps['activate'].hints)}"
    )
    page.click("#try")
    assert until(lambda: page.all("#output .result"))[0].text == "0"
    assert page.run("print('<i>', 1); activate(1, 0) + 1") == "<i> 1\n2"
    assert "робота.py, line 19: def" not in (failed := page.run("activate(1, None)"))
    assert "TypeError" in failed
    assert "робота.py, line 20: if net <= threshold:" in failed
    page.paste(f"{RIGHT}\nif __name__ == '__main__':\n    print('a demo')\n")
    assert page.run("") == "a demo"
    assert not page.settle().all(".faulty-line")


def test_a_notebook_is_opened_marked_and_saved_as_one(page, page_of, tmp_path):
    cells = [{"cell_type": "markdown", "source": "# Lab"}]
    cells += [
        {"cell_type": "code", "source": part} for part in ["%pip list", *STRICT.split("\n\n\n")]
    ]
    (path := tmp_path / "lab.ipynb").write_text(json.dumps({"cells": cells}))
    assert page.visit(page_of("perceptron")).open(path).score() == "Score: 98 of 100"
    assert "lab.ipynb, code cell 5, line 2" in page.text("#lines")
    assert until(lambda: page.all(".cm-line.faulty-line"))[0].text.strip() == "if net <= threshold:"
    page.paste(page.code().replace("net <= threshold", "net < threshold"))
    saved = page.save()
    assert (saved.name, report_of(saved)["score"]) == ("lab.ipynb", 100)


@in_both
def test_work_is_never_lost(page, page_of, tmp_path):
    browser, lab = page.browser, page_of("perceptron")
    page.visit(lab).click(".cm-line")
    page.press((Keys.CONTROL, Keys.END), "# typed at once")
    assert page.visit(lab).code().endswith("# typed at once")
    assert "typed at once" not in page.visit(page_of("hebb")).code()

    first = page.visit(lab).browser.current_window_handle
    browser.switch_to.new_window("tab")
    assert page.visit(lab).code().endswith("# typed at once")
    page.paste(STRICT)
    browser.close()
    browser.switch_to.window(first)
    until(lambda: page.code() == STRICT)

    (path := tmp_path / "report.pdf").write_bytes(b"%PDF-1.7")
    assert page.open(path).score() == "Score: 98 of 100"
    assert page.text("#not-opened").startswith("report.pdf is not Python code or a notebook.")
    (path := tmp_path / "other.py").write_text(RIGHT)
    assert page.open(path).score() == "Score: 100 of 100"
    page.click("#versions-button")
    page.click("#restart")
    assert page.score() == "Score: 0 of 100"
    page.visit(lab).click("#versions-button")
    kept = [text.get_attribute("textContent") for text in page.all("#versions pre")]
    assert kept[:2] == [RIGHT, STRICT]
    assert kept[2].endswith("# typed at once")
    page.all("#versions button")[1].click()
    assert page.code() == STRICT


def test_a_browser_that_stores_nothing_says_so_and_still_checks(page_of, tmp_path):
    with start_browser("chromium", tmp_path, with_storage=False) as browser:
        page = Page(browser, tmp_path).visit(page_of("perceptron"))
        assert "will not store your work" in page.text("#not-stored")
        assert page.paste(RIGHT).score() == "Score: 100 of 100"
        assert page.save().read_text(encoding="utf-8") == RIGHT


@in_both
def test_the_keyboard_is_not_trapped_in_the_editor(page, page_of):
    def focused():
        return page.browser.switch_to.active_element

    stub = page.visit(page_of("perceptron")).settle().code()
    editor, call = page.one(".cm-content"), page.one("#call")
    page.one("#versions-button").send_keys(Keys.TAB)
    assert focused() == editor
    page.press(Keys.TAB)
    assert (focused(), page.code()) == (call, stub)
    page.press((Keys.SHIFT, Keys.TAB))
    page.press((Keys.CONTROL, Keys.END), "#", Keys.TAB, "a", Keys.ESCAPE, Keys.TAB)
    assert (focused(), page.code()) == (call, f"{stub}#   a")


def test_language_and_course_are_followed_and_fit_a_phone(page, tmp_path):
    (course := tmp_path / "course.toml").write_text("out_of = 12\n[weights]\ncompare_rates = 0\n")
    lab = build("perceptron", tmp_path / "lab.html", "--lang", "uk", "--course", course)
    size = {"width": 360, "height": 640, "deviceScaleFactor": 1, "mobile": False}
    page.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
    assert "def compare_rates" not in page.visit(lab).code()
    assert re.search(r"12 з 12", page.paste(RIGHT).score())
    assert re.search("[іє]", page.paste(STRICT).settle().text("#lines .diagnosis"))
    assert "compare_rates" not in page.text("#steps")
    root = page.one("html")
    assert root.get_property("scrollWidth") == root.get_property("clientWidth")


def test_an_authors_own_assignment_needs_no_lesson(page, tmp_path):
    lab = build(TINY, tmp_path / "lab.html")
    build(TINY, lab)  # its own page may be written again
    assert page.visit(lab).open(TINY / "reference.py").report()["first_to_fix"] is None


@pytest.mark.parametrize("assignment", ["perceptron", "hebb"])
def test_the_page_is_small_and_holds_no_answers(page_of, assignment):
    text = page_of(assignment).read_text(encoding="utf-8")
    assert len(text.encode()) < 20_000_000
    packed = re.search('data-part="kit.zip">([^<]+)', text)[1]
    with ZipFile(io.BytesIO(gzip.decompress(base64.b64decode(packed)))) as kit:
        names = kit.namelist()
    assert "practice/cases.bank" in names
    assert not [n for n in names if re.search(r"teacher|reference|mistake|strateg|cases\.py", n)]
