"""Fetching the WebAssembly runtime. The registries here are a closed port and a folder."""

import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from grader.core.errors import InputError
from grader.sandbox.wasm import fetch, runtime
from grader.teacher.archives import zipped
from tests.command import neurograde


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("NEUROGRADE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_an_interrupted_fetch_leaves_nothing_in_the_next():
    def interrupted(folder):
        (folder / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fetch.cached("kind", [b"pins"], interrupted)
    folder = fetch.cached("kind", [b"pins"], lambda folder: (folder / "whole").touch())
    assert [path.name for path in folder.iterdir()] == ["whole"]
    assert fetch.cached("kind", [b"other pins"], lambda folder: None) != folder


def test_fetches_at_the_same_time_make_one():
    made, together = [], threading.Barrier(4)

    def ask(_):
        together.wait()
        return fetch.cached("kind", [b"pins"], made.append)

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(ask, range(4)))) == len(made) == 1


def test_a_cache_that_cannot_be_written_is_named(cache):
    cache.touch()
    with pytest.raises(InputError, match="NEUROGRADE_CACHE"):
        fetch.cached("kind", [], lambda folder: None)


@pytest.mark.system
def test_offline_the_cause_and_the_remedy_are_given():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        registry = f"http://127.0.0.1:{closed.getsockname()[1]}/"
        result = neurograde(
            "doctor", env={"NEUROGRADE_SANDBOX": "wasm", "NPM_CONFIG_REGISTRY": registry}
        )
    assert result.returncode == 2
    assert "This needs the internet, once" in result.stderr
    assert "Traceback" not in result.stderr


@pytest.mark.system
def test_a_wheel_with_another_hash_is_refused(tmp_path, monkeypatch):
    impostor = tmp_path / "msgspec-0.23.0-cp314-cp314-pyemscripten_2026_0_wasm32.whl"
    impostor.write_bytes(zipped({"msgspec/__init__.py": b""}))
    (tmp_path / "wheels.txt").write_text((runtime.PINS / "wheels.txt").read_text().splitlines()[0])
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    with pytest.raises(InputError, match="Expected sha256"):
        fetch.wheels(tmp_path / "wheels.txt", "msgspec")
