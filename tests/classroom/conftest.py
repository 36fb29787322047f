import pytest

from grader.classroom.intake.sources import read_sources
from grader.classroom.vault import Vault


@pytest.fixture
def vault(tmp_path_factory):
    return Vault(tmp_path_factory.mktemp("vault"))


@pytest.fixture
def read(vault):
    return lambda *paths: read_sources(paths, "perceptron", vault).students
