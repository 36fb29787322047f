"""Both pages on a phone, by keyboard and in print."""

import re
import shutil
from datetime import datetime

import pytest

from tests.teacher.classroom import downloads
from tests.teacher.classroom.browsing import cells, click, find_all
from tests.teacher.classroom.grading import POLICY, RIGHT, WRONG, adjust, grade, learner, page_text

pytestmark = pytest.mark.system
ENTER = "\ue007"
LATE = datetime(2027, 1, 13)
RAISING = (
    f"not Python at all\n{RIGHT}\ndef double(values):\n    raise ValueError('no `x` or `y 👩‍💻')\n"
)


@pytest.fixture(scope="module")
def results(banked, tmp_path_factory):
    """A class of 112, most of whom are only in the worksheet, since those take no time."""
    folder = tmp_path_factory.mktemp("in_use")
    people = [
        learner(1, "Лук’яненко Олена", WRONG, group="A"),
        learner(2, "Семёнов Иван", RAISING, group="B"),
        *(learner(n, f"Late {n}", time=LATE, group="A") for n in (3, 4, 5)),
        *(learner(n, f"Absent {n}", None, group="B") for n in range(6, 113)),
    ]
    (folder / "sheet.csv").write_bytes(downloads.worksheet(people))
    download = downloads.write_zip(folder / "lab", downloads.moodle(people))
    out = shutil.copytree(banked, folder / "en")
    adjust(out, "4,90,,", "5,,yes,", "6,0,,")
    grade(out, download, "--gradebook", folder / "sheet.csv", *POLICY, "--lang", "en")
    said = grade(shutil.copytree(out, folder / "uk"), "--lang", "uk")
    return folder, said


@pytest.fixture
def visit(browser, results):
    def visit(page, width=1280, media=""):
        size = dict(width=width, height=640, deviceScaleFactor=1, mobile=False)
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": media})
        browser.get("about:blank")
        browser.get((results[0] / page).as_uri())

    yield visit
    visit("en/index.html")
    assert not browser.get_log("browser")


def overflows(browser):
    return browser.execute_script(
        """return [...document.querySelectorAll('body *')].filter(
            (e) => e.getBoundingClientRect().right > document.documentElement.clientWidth).length"""
    )


def test_the_class_page_is_as_it_was_left(browser, visit):
    def view():
        opened = [entry.get_attribute("id") for entry in find_all(browser, "details[open]")]
        focus = browser.switch_to.active_element.get_attribute("id")
        return cells(browser, "Name"), opened, focus, browser.execute_script("return scrollY")

    visit("en/index.html")
    for id in ("concern missing title", "concern late title", "sort mark", "sort mark", "more"):
        browser.find_element("id", id).send_keys(ENTER)
    browser.find_element("id", "row 1").send_keys("")
    left = view()
    assert len(left[0]) == 112 and left[0][0] == "Late 5" and left[2] == "row 1" and left[3]
    assert "concern missing" in left[1] and "concern late" not in left[1]
    browser.switch_to.active_element.send_keys(ENTER)
    assert "Олена" in browser.title
    for go in (browser.back, browser.refresh):
        go()
        assert view() == left


def test_attention_lists_what_is_open_and_says_what_to_do(browser, visit):
    visit("en/index.html")
    assert all(summary.text for summary in find_all(browser, "#attention summary small"))
    assert [a.text for a in find_all(browser, "[id='concern late'] a")] == ["Late 3"]
    browser.find_element("id", "concern missing title").click()
    [absent] = find_all(browser, "[id='concern missing'] ul")
    assert absent.text.count("Absent") == 106 and absent.size["height"] > 1000
    find_all(browser, "#search")[0].send_keys("late")
    overridden, extended = cells(browser, "Notes")[1:]
    assert "override" in overridden and "late by 1 d" in overridden and "extension" in extended


@pytest.mark.parametrize("words", ["Лук'яненко", "лукʼяненко", "total", "value is left out"])
def test_search_is_forgiving(browser, visit, words):
    visit("en/index.html")
    find_all(browser, "#search")[0].send_keys(words)
    assert cells(browser, "Name") == ["Лук’яненко Олена"]


def test_the_class_page_on_a_phone(browser, visit):
    visit("uk/index.html", 360)
    assert not overflows(browser)
    search, group = find_all(browser, "#search, #group")
    assert abs(search.rect["y"] - group.rect["y"]) < 20
    search.send_keys("Семенов")
    name, score = find_all(browser, "td")[:2]
    assert name.text == "Семёнов Иван" and name.rect["y"] == score.rect["y"] < 640
    group.send_keys("A")
    assert "В інших групах: 1" in find_all(browser, "#matches")[0].text


def test_the_class_page_in_print(browser, visit):
    visit("en/index.html", 700, "print")
    browser.execute_script("dispatchEvent(new Event('beforeprint'))")
    assert len(find_all(browser, "td.mark")) == 112 and not overflows(browser)
    bar = find_all(browser, ".stack i")[0]
    assert bar.value_of_css_property("print-color-adjust") == "exact"


def test_the_instructors_side_is_translated(browser, visit, results):
    visit("uk/index.html")
    english = re.compile(r"\b(the|students|graded|late by|nothing|Score|Notes)\b")
    summary = re.sub(r'"[^"]*"', "", results[1])  # Moodle's labels are quoted in English
    assert not english.search(summary + find_all(browser, "body")[0].text)


def test_the_feedback_page_on_a_phone_and_in_print(browser, visit):
    visit("uk/feedback/1.html", 360)
    assert not overflows(browser) and find_all(browser, ".diagnosis")[0].rect["y"] < 400
    find_all(browser, "h2 a")[0].send_keys(ENTER)
    assert "values[:-1]" in find_all(browser, "mark:target")[0].text
    visit("uk/feedback/1.html", media="print")
    assert find_all(browser, "mark")[0].value_of_css_property("outline-style") == "solid"


def test_the_feedback_page_quotes_faithfully(results):
    text = page_text(results[0] / "en", "2")
    assert "ValueError: no `x` or `y 👩‍💻" in text and "line 1. That line was skipped" in text


def test_only_the_instructor_sees_the_mend(browser, visit, results):
    visit("en/index.html")
    find_all(browser, "#search")[0].send_keys("Олена")
    click(browser, "slips: 1")
    assert find_all(browser, "mark + ins")[0].text.strip() == "return sum(values)"
    assert "sum(values)" not in page_text(results[0] / "en", "1")
