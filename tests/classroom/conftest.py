import shutil

import pytest

from grader.bank import store
from grader.classroom.intake.sources import read_sources
from grader.classroom.vault import Vault
from grader.exercise import Exercise
from tests.command import TINY


@pytest.fixture
def vault(tmp_path_factory):
    return Vault(tmp_path_factory.mktemp("vault"))


@pytest.fixture
def read(vault):
    return lambda *paths: read_sources(paths, "perceptron", vault).students


@pytest.fixture(scope="session")
def banked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("banked")
    bank = store.build_official(Exercise(TINY), 7)
    store.save(bank, folder / "bank", with_reference=True)
    (folder / ".neurograde").mkdir()
    return folder


@pytest.fixture
def out(banked, tmp_path):
    """A results folder as a first run leaves it after building the bank, which saves time."""
    return shutil.copytree(banked, tmp_path / "out")
