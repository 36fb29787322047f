"""The playground and the practice by hand, in a browser."""

import re
import shutil

import pytest
from selenium.webdriver import ActionChains, Keys

from benchmarks.synthetic import CORPUS
from grader.core.assignments import find
from grader.teacher.quiz.generate import practice
from tests.command import TINY, solution
from tests.student.page.test_panels import OWN
from tests.student.page.using import build, until

pytestmark = pytest.mark.system
in_both = pytest.mark.parametrize("page", ["chromium", "firefox"], indirect=True)

RIGHT = solution("perceptron")
UPDATE = "weights[j] += rate * direction * x[j]"
LEARNT = "Epoch 3 needs no corrections: the cards are learnt.\nw = (0.25, 0.25)"


def shown(page, selector):
    """Its text, once the panel has its answer."""
    until(lambda: not page.all('#panels [aria-busy="true"]'))
    return page.text(selector)


def choose(page, panel, index):
    page.click(f"#tab-{panel}")
    until(lambda: page.all(f"#panel-{panel} > .chips label"))[index].click()


def ending(page):
    shown(page, ".moment")
    page.click('[data-does="last"]')
    return shown(page, ".moment")


def points(page):
    return [button.get_attribute("aria-label") for button in page.all(".board button")]


@in_both
def test_the_playground_follows_each_edit_and_says_what_stops_it(page, page_of):
    def after(source):
        page.paste(source).settle()
        return shown(page, ".lines")

    choose(page.visit(page_of("perceptron")), "playground", 2)
    assert shown(page, ".lines") == "To run this, first write: predict, learn_card, run_epoch"
    assert after(RIGHT) == ""
    page.click('[data-does="next"]')
    assert page.text(".moment") == "Epoch 1, card 2: correction 1.\nw = (0, 0.5)"
    assert ending(page) == LEARNT

    assert after(RIGHT.replace("net < threshold", "net <= threshold")).endswith("pass: activate")
    assert "w = (0.25, 0.5)" in page.text(".moment")
    line = RIGHT.split("\n").index(f"        {UPDATE}") + 1
    for spoilt, cause in [
        ("weights[j] += 1 / 0", "ZeroDivisionError"),
        ("weights[j] += float('nan')", "not an ordinary, finite number"),
        ("while True: pass", "a loop that never ends"),
        ("rate = sum(range(10**12))", "did not finish in time"),
    ]:
        said = after(RIGHT.replace(UPDATE, spoilt))
        assert re.search(f"stopped at a call of run_epoch.*{cause}", said, re.S)
        assert "Before training" in page.text(".moment")
        assert "Fix first: update_weights" in said
        assert ("gave: [[nan" if "nan" in spoilt else f"line {line - ('sum' in spoilt)}:") in said
    only_here = RIGHT.replace(
        "    total = 0\n    for k", "    total = 0 if max_corrections != 50 else 1 / 0\n    for k"
    )
    assert re.search(
        r"ZeroDivisionError.*line \d+: total = 0.*run_epoch\(np", after(only_here), re.S
    )
    assert "perceptron.py" in after("")
    assert after(RIGHT) == ""
    assert page.text(".moment") == LEARNT


def test_code_that_passes_runs_whatever_else_is_in_the_file(page, page_of):
    choose(page.visit(page_of("perceptron")), "playground", 2)
    late = RIGHT.replace("return 0\n", "return SILENT\n", 1) + "\nexec('SILENT = 0')\n"
    with_plots = f"import matplotlib.pyplot as plt\nplt.ion()\n{RIGHT}"
    for source in [solution("perceptron", "chatty"), late, with_plots]:
        assert page.paste(source).score() == "Score: 100 of 100"
        assert (shown(page, ".lines"), ending(page)) == ("", LEARNT)
    page.open(CORPUS / "learners" / "perceptron.py").settle()
    assert "stopped" not in shown(page, ".lines")


@in_both
def test_cards_are_placed_by_mouse_and_by_keyboard_and_kept(page, page_of):
    choose(page.visit(page_of("perceptron")).paste(RIGHT).settle(), "playground", 0)
    assert shown(page, ".moment") == "Wrong cards: 1."
    ActionChains(page.browser).click(page.one(".board .ground")).perform()
    assert points(page)[4] == "5: (0.5, 0.5), Target 1"
    first, *_, fifth = page.all(".board button")
    ActionChains(page.browser).click_and_hold(fifth).move_to_element(first).release().perform()
    assert points(page)[4] == "5: (0, 0), Target 1"
    assert shown(page, ".moment") == "Wrong cards: 2."
    fifth.send_keys(Keys.ARROW_RIGHT, Keys.ARROW_UP, Keys.ENTER)
    assert points(page)[4] == "5: (0.05, 0.05), Target 0"
    page.all(".board button")[1].send_keys(Keys.DELETE)
    assert shown(page, ".moment") == "Every card is right."

    placed = points(page)
    page.visit(page_of("perceptron")).settle().click("#tab-playground")
    assert until(lambda: points(page)) == placed
    page.click(".reset")
    assert (len(points(page)), shown(page, ".moment")) == (4, "Wrong cards: 1.")


def test_a_finger_works_both_panels_on_a_phone(page, page_of):
    def touch(*selectors):
        page.browser.execute_script(
            "arguments[0].scrollIntoView({block: 'center'})", page.one(selectors[0])
        )
        middle = "const r = arguments[0].getBoundingClientRect(); return {x: r.x + r.width / 2, y: r.y + r.height / 2}"
        first, *others = (page.browser.execute_script(middle, page.one(s)) for s in selectors)
        moves = [("touchMove", [place]) for place in others]
        for kind, places in [("touchStart", [first]), *moves, ("touchEnd", [])]:
            page.browser.execute_cdp_cmd(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": places}
            )

    size = {"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": True}
    page.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
    page.browser.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": True})
    page.visit(page_of("perceptron")).settle().click("#tab-playground")
    until(lambda: points(page) and shown(page, ".lines"))
    touch(".board button", ".board .ground")
    until(lambda: points(page)[0] == "1: (0.5, 0.5), Target 0")
    touch(".board button")
    until(lambda: points(page)[0] == "1: (0.5, 0.5), Target 1")
    for panel in ("playground", "by_hand"):
        for index in range(5):
            page.browser.execute_script("scrollTo(0, 0)")
            choose(page, panel, index)
            for box in page.all(f"#panel-{panel}, .table"):
                assert box.get_property("scrollWidth") == box.get_property("clientWidth")
    page.one(".blank input").send_keys("7")
    touch(".sign")
    until(lambda: page.one(".blank input").get_property("value") == "−7")


def test_an_authors_own_experiment_is_drawn(page, tmp_path):
    (shutil.copytree(TINY, tmp_path / "tiny") / "playground.py").write_text(OWN)
    page.visit(build(tmp_path / "tiny", tmp_path / "lab.html")).open(TINY / "reference.py").settle()
    assert [tab.text for tab in page.all("#tabs button")] == ["Playground"]
    assert shown(page, ".moment") == "Doubled\nv = (6)"
    page.one(".controls input").send_keys(Keys.ARROW_LEFT)
    assert shown(page, ".moment") == "Doubled\nv = (2)"
    assert page.one('[data-mark="bars"] path').rect["height"] > 100


@in_both
def test_a_table_is_filled_in_marked_kept_and_solved(page, page_of):
    def entries():
        return [box.get_property("value") for box in page.all(".blank input")]

    def fill(values):
        page.click(".actions .link")
        for value in values:
            page.press(str(value).replace("-", "−") + ",0", Keys.ENTER)
        return shown(page, ".result")

    question = practice(find("hebb"), "en", 1)[2][0]
    choose(page.visit(page_of("hebb")), "by_hand", 2)
    page.click(".actions .main")
    assert "Fill in a box first" in page.text(".result")
    assert not page.one("#panel-by_hand details").is_displayed()

    slip = question.slips[0]
    assert slip.message in fill(slip.entries)
    typed = entries()
    page.visit(page_of("hebb")).click("#tab-by_hand")
    assert until(entries) == typed
    assert slip.message in shown(page, ".result")
    page.click("#panel-by_hand summary")
    assert page.text(".solution").startswith(question.blanks[0].label)

    assert fill(blank.answer for blank in question.blanks).startswith("Every box is right.")
    assert "✓" in page.all("#panel-by_hand > .chips label")[2].text
    page.click(".another")
    assert ("Variant 2 of 10" in page.text("#panel-by_hand h2"), any(entries())) == (True, False)
