"""What is done differently on macOS and Windows, with those systems' answers imitated."""

import sys
from types import SimpleNamespace

import psutil
import pytest

from grader import sandbox
from grader.core.execution import limits
from grader.sandbox import watchdog
from grader.sandbox.confine import macos
from tests.command import neurograde


def test_the_macos_profile_denies_no_reading_that_it_must_then_allow(tmp_path):
    numpy = tmp_path / "site-packages" / "numpy"
    rules = macos.profile([numpy], tmp_path / "scratch").splitlines()
    assert not [rule for rule in rules if "(deny file-read" in rule]
    (ours,) = [rule for rule in rules if f'(subpath "{numpy}")' in rule]
    (pythons,) = [
        rule for rule in rules if f'(subpath "{macos.STANDARD_LIBRARY.resolve()}")' in rule
    ]
    assert "require-not" not in ours
    assert '(require-not (regex #"/(site-packages|dist-packages)/"))' in pythons


@pytest.fixture
def mac_whose_sandbox_cannot_load_numpy(tmp_path, monkeypatch):
    program = tmp_path / "sandbox-exec"
    program.write_text('#!/bin/sh\ncase "$*" in *grader.sandbox.start*) exit 1;; esac\n')
    program.chmod(0o755)
    monkeypatch.setattr(macos, "SANDBOX_EXEC", str(program))
    monkeypatch.setattr(sandbox, "sys", SimpleNamespace(platform="darwin"))


@pytest.mark.skipif(sys.platform == "win32", reason="needs a shell")
def test_ones_own_check_then_runs_without_it(mac_whose_sandbox_cannot_load_numpy):
    with sandbox.sandboxed() as executor:
        assert "process" in executor.confinement.layers
        assert "sandbox-exec" not in executor.confinement.layers


@pytest.mark.system
@pytest.mark.skipif(sys.platform == "win32", reason="needs a shell")
def test_other_peoples_code_then_runs_in_webassembly(mac_whose_sandbox_cannot_load_numpy):
    with sandbox.confined() as executor:
        assert executor.confinement.layers == ("wasm",)


def test_a_misspelt_sandbox_is_refused():
    result = neurograde("doctor", env={"NEUROGRADE_SANDBOX": "wsam"})
    assert result.returncode == 2
    assert "NEUROGRADE_SANDBOX is 'wsam'" in result.stderr


@pytest.mark.parametrize(
    ("load", "seconds_between_turns", "ended_after"),
    [(50, None, 4), (100, None, 19), (100, 10, None)],
    ids=["asleep", "asleep-on-a-busy-machine", "starved"],
)
def test_idleness_is_judged_by_cpu_time(monkeypatch, load, seconds_between_turns, ended_after):
    monkeypatch.setattr(psutil, "LINUX", False)
    monkeypatch.setattr(psutil, "cpu_count", lambda: 2)
    monkeypatch.setattr(psutil, "cpu_percent", lambda: load)
    dog, ended = watchdog.Watchdog(0, None), None
    dog.allowance = limits.CALL_SECONDS
    for tick in range(4000):
        now = tick * 0.05
        turns = now // seconds_between_turns if seconds_between_turns else 0
        if verdict := dog._overtime(turns * 0.01, None):
            assert verdict == "stuck"
            ended = round(now)
            break
    assert ended == ended_after
