import shutil

import pytest

from grader.core.assignments import AssignmentFolder
from grader.core.bank import store
from grader.teacher.authoring.bank.cache import build_official
from grader.teacher.classroom.intake.sources import read_sources
from grader.teacher.classroom.store import ContentStore
from tests.command import TINY


@pytest.fixture
def vault(tmp_path_factory):
    return ContentStore(tmp_path_factory.mktemp("vault"))


@pytest.fixture
def read(vault):
    return lambda *paths: read_sources(paths, "perceptron", vault).students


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
