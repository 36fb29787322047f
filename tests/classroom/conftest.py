import pytest

from grader.classroom.intake import read_sources


@pytest.fixture
def read(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("scratch")
    return lambda *paths: read_sources(paths, "perceptron", scratch).entries
