"""Using the lab's page as a student would."""

import json
import os
import shutil
import time

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains

from tests.command import neurograde

PATIENCE = 120  # seconds; it only has to outlast a very busy machine


def build(assignment, path, *options):
    result = neurograde("page", assignment, path, *options)
    assert result.returncode == 0, result.stderr
    return path


def start_browser(name, downloads, *, with_storage=True):
    programs = {"chromium": ("chromium", "chromedriver"), "firefox": ("firefox-esr", "geckodriver")}
    program, driver = map(shutil.which, programs[name])
    if not (program and driver):
        pytest.skip(f"needs {' and '.join(programs[name])}")
    if name == "firefox":
        options = webdriver.FirefoxOptions()
        options.binary_location = program
        options.add_argument("-headless")
        options.set_preference("browser.download.folderList", 2)
        options.set_preference("browser.download.dir", str(downloads))
        return webdriver.Firefox(options, webdriver.FirefoxService(driver))
    options = webdriver.ChromeOptions()
    options.binary_location = program
    arguments = ["--headless", "--disable-background-networking", "--window-size=1366,900"]
    for argument in arguments + ["--no-sandbox"] * (os.name == "posix" and os.geteuid() == 0):
        options.add_argument(argument)
    storage = {"profile.default_content_setting_values.cookies": 1 if with_storage else 2}
    options.add_experimental_option("prefs", storage)
    browser = webdriver.Chrome(options, webdriver.ChromeService(driver))
    keep = {"behavior": "allow", "downloadPath": str(downloads)}
    browser.execute_cdp_cmd("Browser.setDownloadBehavior", keep)
    return browser


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


class Page:
    def __init__(self, browser, downloads):
        self.browser, self.downloads = browser, downloads

    def visit(self, path):
        self.browser.get(path.as_uri())
        until(lambda: self.all(".cm-content"))
        return self

    def all(self, selector):
        return self.browser.find_elements("css selector", selector)

    def one(self, selector):
        return self.browser.find_element("css selector", selector)

    def text(self, selector):
        return self.one(selector).text

    def click(self, selector):
        self.one(selector).click()

    def press(self, *keys):
        """A pair is a key that is held down, and one that is struck."""
        actions = ActionChains(self.browser)
        for key in keys:
            if isinstance(key, tuple):
                actions.key_down(key[0]).send_keys(key[1]).key_up(key[0])
            else:
                actions.send_keys(key)
        actions.perform()

    def settle(self):
        until(lambda: self.one("#feedback").get_attribute("aria-busy") == "false")
        return self

    def score(self):
        return self.settle().text("#score")

    def report(self):
        """As `check --json` would give it."""
        self.settle()
        return json.loads(self._evaluate("JSON.stringify(lab.check.report)"))

    def code(self):
        return self._evaluate("lab.editor.text")

    def paste(self, text):
        """In place of all that is in the editor."""
        everything = f"from: 0, to: lab.editor.text.length, insert: {json.dumps(text)}"
        self._evaluate(f"lab.editor.view.dispatch({{changes: {{{everything}}}}})")
        return self

    def open(self, *paths):
        self.one("input[type=file]").send_keys("\n".join(map(str, paths)))
        return self

    def save(self):
        before = set(self.downloads.iterdir())
        self.click("#save")

        def saved():
            new = set(self.downloads.iterdir()) - before
            whole = (p for p in new if p.suffix in (".py", ".ipynb") and p.stat().st_size)
            return len(new) == 1 and next(whole, None)

        return until(saved)

    def run(self, call):
        self.one("#call").clear()
        self.one("#call").send_keys(call, "\n")
        until(lambda: self.one("#output").get_attribute("aria-busy") == "false")
        return self.text("#output")

    def _evaluate(self, expression):
        """From a script of the page's own, since Firefox's driver cannot import its modules."""
        script = f"import('page/main.js').then(({{lab}}) => window.done({expression}))"
        return self.browser.execute_async_script(
            """window.done = arguments[1];
            const script = Object.assign(document.createElement("script"), {text: arguments[0]});
            document.head.append(script);""",
            script,
        )
