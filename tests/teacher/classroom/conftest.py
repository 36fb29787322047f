import os
import shutil

import pytest

from grader.core.assignments import AssignmentFolder
from grader.core.bank import store
from grader.teacher.authoring.bank.cache import build_official
from grader.teacher.classroom.intake.enrol import enrol
from grader.teacher.classroom.intake.sources import read_sources
from grader.teacher.classroom.store import ContentStore
from tests.command import TINY


@pytest.fixture
def stored(tmp_path_factory):
    return ContentStore(tmp_path_factory.mktemp("store"))


@pytest.fixture(scope="session")
def tiny():
    return AssignmentFolder(TINY).assignment


@pytest.fixture
def read(stored, tiny):
    """The roster that some sources give, with no grading."""

    def read(*paths, earlier=(), groups=None, update=False, books=()):
        deliveries = read_sources(paths, tiny, stored, groups)
        return enrol(earlier, deliveries, books, books, same_people=update, is_current=update)

    return read


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture(scope="session")
def banked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("banked")
    bank = build_official(AssignmentFolder(TINY), 7)
    store.save(bank, folder / "bank", with_reference=True)
    (folder / ".neurograde").mkdir()
    return folder


@pytest.fixture
def out(banked, tmp_path):
    """A results folder as a first run leaves it after building the bank, which saves time."""
    return shutil.copytree(banked, tmp_path / "out")


@pytest.fixture(scope="session")
def browser():
    chromium, driver = map(shutil.which, ("chromium", "chromedriver"))
    if not (chromium and driver):
        pytest.skip("needs Chromium and its driver")
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    arguments = ["--headless", "--disable-background-networking", "--window-size=1280,1000"]
    for argument in arguments + ["--no-sandbox"] * (os.name == "posix" and os.geteuid() == 0):
        options.add_argument(argument)
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        yield browser
