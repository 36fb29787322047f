from functools import cache

import pytest

from tests.student.page.using import Page, build, start_browser


@pytest.fixture(scope="session")
def page_of(tmp_path_factory):
    """The page of an assignment, built once."""
    folder = tmp_path_factory.mktemp("сторінки з пробілом")
    return cache(lambda assignment: build(assignment, folder / f"{assignment}.html"))


@pytest.fixture
def page(request, tmp_path):
    """A browser that has stored nothing yet. It is Chromium, unless the test names another."""
    (downloads := tmp_path / "downloads").mkdir()
    with start_browser(getattr(request, "param", "chromium"), downloads) as browser:
        browser.set_script_timeout(120)
        yield Page(browser, downloads)
