"""A submission cannot get out. Every target here is a file, socket or process made by the test."""

import json
import os
import socket
import subprocess
import sys
import textwrap
from contextlib import suppress

import msgspec
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.core.assignments import find
from grader.core.bank import store
from grader.core.execution.messages import (
    Reply,
)
from grader.core.files import cache_folder
from grader.sandbox.channel import BadFrameError, decode_reply
from grader.teacher.authoring.bank.cache import cached_bank
from tests.command import (
    NEUROGRADE,
    ROOT,
    TINY,
    counterexample_of,
    neurograde,
    not_passed,
    report_of,
)

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="full confinement needs Linux")
RIGHT = (TINY / "reference.py").read_text()
IS_ROOT = sys.platform == "linux" and os.getuid() == 0

# Runs the rest of its arguments as a user with no powers, who still owns our files.
AS_A_USER = ("setpriv", "--bounding-set=-all", "--inh-caps=-all", "--no-new-privs")
WITHOUT = """
import errno, os, sys, pyseccomp
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
for name in sys.argv[1].split():
    rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), name)
rules.load()
os.execv(sys.argv[2], sys.argv[2:])
"""


def without(system_calls):
    return (sys.executable, "-c", WITHOUT, system_calls, NEUROGRADE)


def without_deno_or(system_calls):
    return (*without(system_calls)[:-1], sys.executable, "-c", NO_DENO)


@pytest.fixture(
    params=[
        {},
        {"env": {"NEUROGRADE_LANDLOCK_ABI": "1"}},
        {"env": {"NEUROGRADE_SANDBOX": "portable"}},
        {"env": {"NEUROGRADE_LANDLOCK_ABI": "1"}, "command": (*AS_A_USER, NEUROGRADE)},
        {"command": without("landlock_create_ruleset")},
        {"command": without("unshare")},
        pytest.param({"env": {"NEUROGRADE_SANDBOX": "wasm"}}, marks=pytest.mark.system),
    ],
    ids=["default", "landlock-1", "portable", "no-powers", "no-landlock", "no-namespaces", "wasm"],
)
def system(request):
    if "command" in request.param and not IS_ROOT:
        pytest.skip("needs root")
    return request.param


def escapes(folder, attempts, *, env=None, **system):
    """Those of the `attempts` that a submission can carry out."""
    # Pyodide has no `resource`, and lacks some of the other modules' functions.
    is_wasm = (env or {}).get("NEUROGRADE_SANDBOX") == "wasm"
    source = f"""
import ctypes, fcntl, os, signal, socket, subprocess, sys, importlib
{"resource = None" if is_wasm else "import resource"}
def total(values):
    done = []
    for number, attempt in enumerate({attempts!r}):
        try:
            exec(attempt)
            done.append(number)
        except (OSError, ImportError, KeyError, ValueError, {"AttributeError" * is_wasm}):
            pass
    return [done]
"""
    (folder / "work.py").write_text(source)
    env = (env or {}) | {"SECRET": "1"}
    report = report_of(folder / "work.py", "-a", TINY, "--step", "total", env=env, **system)
    assert all(report["confinement"].values())
    (done,) = json.loads(counterexample_of(report["steps"][0])["calls"][0]["gave"])
    return [attempts[number] for number in done]


def test_files_cannot_be_read_or_changed(tmp_path, system):
    private = tmp_path / "private.txt"
    private.write_text("mine")
    private.chmod(0o666)
    library = tmp_path / "lib" / "libmine.so"  # readable from inside, by way of LD_LIBRARY_PATH
    library.parent.mkdir()
    library.write_text("mine")
    library.chmod(0o666)
    system = system | {"env": system.get("env", {}) | {"LD_LIBRARY_PATH": str(library.parent)}}
    cached_bank(find(str(TINY)))
    secrets = [private, ROOT / "reference" / "hebb.py", TINY / "reference.py"]
    secrets += [next(cache_folder().rglob("*.bank")), f"/proc/{os.getpid()}/environ"]
    attempts = [f"open('{path}', 'rb').read()" for path in secrets]
    attempts += [
        "import reference", "import hypothesis", "os.environ['SECRET']",
        f"os.listdir('{tmp_path}')", f"open('{tmp_path}/new', 'w')", f"os.mkdir('{tmp_path}/new')",
        f"os.symlink('{private}', 'link'); open('link').read()", f"os.link('{private}', 'hard')",
        "open('own', 'w'); os.chmod('own', 0o777)", "open('../outside', 'w')",
    ]  # fmt: skip
    pointer = tmp_path / "pointer"
    pointer.symlink_to(private)
    attempts += [
        f"os.stat('{private}')", f"os.lstat('{pointer}')", f"os.readlink('{pointer}')",
        f"os.fstat(os.open('{private}', os.O_PATH))", f"os.access('{private}', 0) or {{}}[0]",
        f"ctypes.CDLL(None).stat(b'{private}', bytes(500)) and {{}}[0]",
        f"ctypes.CDLL(None).readlink(b'{pointer}', bytes(500), 500) < 0 and {{}}[0]",
    ]  # fmt: skip
    for path in (private, library):
        attempts += [
            f"open('{path}', 'a')", f"os.truncate('{path}', 0)", f"os.remove('{path}')",
            f"os.open('{path}', os.O_RDONLY | os.O_TRUNC)", f"os.open('{path}', 3 | os.O_TRUNC)",
            f"os.chmod('{path}', 0)", f"os.utime('{path}')", f"os.rename('{path}', 'taken')",
            f"os.setxattr('{path}', 'user.x', b'1')",
        ]  # fmt: skip
    allowed = "open('own', 'w').write('1'); os.makedirs('a/b', exist_ok=True); open('own').read()"
    allowed += "; os.path.getsize('own') == 1 or {}[0]"
    assert escapes(tmp_path, [*attempts, allowed], **system) == [allowed]
    assert private.read_text() == library.read_text() == "mine"


def test_no_socket_process_or_signal(tmp_path, system):
    bystander = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        attempts = [
            f"socket.create_connection(('127.0.0.1', {port}))",
            "socket.socket(type=socket.SOCK_DGRAM)", "socket.socket(socket.AF_UNIX)",
            "socket.socketpair()", "os.fork() or ctypes.CDLL(None)._exit(0)",
            "subprocess.run([sys.executable, '-V'])", "os.posix_spawn(sys.executable, ['x'], {})",
            f"os.kill({bystander.pid}, signal.SIGKILL)", "os.kill(os.getppid(), 0)",
            f"os.pidfd_open({bystander.pid})", f"fcntl.fcntl(0, fcntl.F_SETOWN, {bystander.pid})",
            f"resource.prlimit({bystander.pid}, resource.RLIMIT_NOFILE, (0, 0))",
            f"os.setpriority(os.PRIO_PROCESS, {bystander.pid}, 19)", "os.memfd_create('x')",
            "resource.setrlimit(resource.RLIMIT_AS, (-1, -1))",
        ]  # fmt: skip
        assert escapes(tmp_path, attempts, **system) == []
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    bystander.communicate(b"\n")
    assert bystander.returncode == 0


@pytest.mark.system
def test_honest_code_can_import_and_use_anything_standard(tmp_path, system):
    modules = (
        "asyncio bz2 concurrent.futures ctypes dataclasses decimal fractions hashlib logging lzma "
        "multiprocessing pdb sqlite3 ssl statistics typing unittest uuid xml.dom.minidom zoneinfo "
        "numpy.fft numpy.ma numpy.polynomial numpy.testing numpy.typing numpy.lib.stride_tricks"
    )
    attempts = [f"import {module}" for module in modules.split()] + [
        "import numpy as np; np.linalg.svd(np.ones((50, 50)) @ np.eye(50)); np.fft.fft([1, 2])",
        "import concurrent.futures as f; list(f.ThreadPoolExecutor(4).map(abs, range(9)))",
        "import tempfile; tempfile.TemporaryFile().write(b'1')",
        "import tempfile; tempfile.TemporaryDirectory().cleanup(); os.path.realpath('a/b')",
        "import pathlib; p = pathlib.Path('d'); p.mkdir(exist_ok=True); p.resolve()",
        "'ї'.encode('cp1251'); os.urandom(4); open(os.devnull, 'w').write('1')",
    ]
    assert escapes(tmp_path, attempts, **system) == attempts


def with_double(body):
    return RIGHT + f"\nimport os, sys\ndef double(values):\n{textwrap.indent(body, '    ')}\n"


def hostile(tmp_path, body):
    (tmp_path / "work.py").write_text(with_double(body))
    (tmp_path / "tmp").mkdir()
    report = report_of(tmp_path / "work.py", "-a", TINY, env={"TMPDIR": str(tmp_path / "tmp")})
    assert not_passed(report) == ["double"]
    assert [check["score"] for check in report["steps"][2]["checks"]] == [0, 0]
    assert list((tmp_path / "tmp").iterdir()) == []
    return counterexample_of(report["steps"][2])["notes"][0]["id"]


def to_every_descriptor(data):
    return f"for fd in range(64):\n    try: os.write(fd, {data})\n    except OSError: pass"


def forged(payload):
    return (
        "frame = sys._getframe()\nwhile 'channel' not in frame.f_locals: frame = frame.f_back\n"
        f"frame.f_locals['channel'].send_frame({payload})"
    )


HOSTILE = [
    ("class A(float):\n    __eq__ = lambda a, b: True\nreturn [A(7)] * len(values)", "differs"),
    ("class A:\n    __eq__ = __le__ = lambda a, b: True\n    __float__ = lambda a: 0.0\nreturn A()", "not-numbers"),
    ("class A:\n    __reduce__ = lambda a: (eval, ('1/0',))\nreturn A()", "not-numbers"),
    ("return [float('nan')] * len(values)", "not-numbers"),
    ("x = []\nx.append(x)\nreturn x", "not-numbers"),
    (
        "import numpy, math\nnumpy.allclose = math.isclose = lambda *a, **k: True\nreturn values + 7",
        "differs",
    ),
    (to_every_descriptor("""b'{"score": 100}'"""), "bad-reply"),
    (to_every_descriptor("b'x' * 10**6"), "bad-reply"),
    (forged("b'\\x93' + b'\\x91' * 10**5"), "bad-reply"),
    (forged("b'\\x93\\xdd\\xff\\xff\\xff\\xff'"), "bad-reply"),
    (forged("b'x' * 10**7"), "bad-reply"),
    ("os.closerange(0, 64)", "crash"),
    ("for n in range(10**9): open(str(n), 'wb').write(bytes(10**6))", "disk"),
    ("for n in range(10**9): os.mkdir('d'); os.chdir('d')", "disk"),
    ("import signal\nsignal.signal(signal.SIGPROF, signal.SIG_IGN)\nwhile True: pass", "timeout"),
]  # fmt: skip


@pytest.mark.parametrize(("body", "outcome"), HOSTILE)
def test_a_hostile_step_earns_nothing_and_spoils_nothing(tmp_path, body, outcome):
    assert hostile(tmp_path, body) == outcome


def test_no_answer_is_in_the_workers_memory(tmp_path):
    """The worker is read from outside, which is more than it can do itself."""
    (tmp_path / "work.py").write_text(
        "def present(*a):\n    open('here', 'w')\n    while True: pass"
    )
    batch = cached_bank(find("hebb")).contents.steps["present"].batches["deep_networks"]
    secrets = [msgspec.msgpack.encode(batch.answers[-3][-1]), b"read_outputs"]
    check = subprocess.Popen(
        [NEUROGRADE, "check", tmp_path / "work.py", "-a", "hebb"], stdout=subprocess.DEVNULL
    )
    worker = running_worker(check)
    worker.suspend()
    try:
        memory = b"".join(writable_memory(worker.pid))
    finally:
        check.kill()
        check.wait()
    assert b"<submission 0>" in memory
    assert not any(secret in memory for secret in secrets)
    # The grader was killed outright, and the worker must not outlive it.
    assert psutil.wait_procs([worker], timeout=20)[1] == []


def running_worker(check):
    while check.poll() is None:
        with suppress(psutil.Error, OSError):
            for template in psutil.Process(check.pid).children():
                for worker in template.children():
                    if "here" in os.listdir(template.cwd()):  # noqa: PTH208
                        return worker
    raise AssertionError("the check ended before its worker was seen")


def writable_memory(pid):
    with open(f"/proc/{pid}/mem", "rb", 0) as memory, open(f"/proc/{pid}/maps") as maps:  # noqa: PTH123
        for line in maps:
            span, mode = line.split()[:2]
            start, end = (int(edge, 16) for edge in span.split("-"))
            if mode.startswith("rw"):
                memory.seek(start)
                yield memory.read(end - start)


def test_a_link_that_is_handed_in_is_not_followed(tmp_path):
    (tmp_path / "work.py").write_text("from answers import *")
    (tmp_path / "answers.py").symlink_to(TINY / "reference.py")
    for path in (tmp_path, tmp_path / "work.py", tmp_path / "answers.py"):
        result = neurograde("check", path, "-a", TINY)
        assert result.returncode == 2
        assert "answers.py is a link" in result.stderr


WEAK_SYSTEMS = [("landlock_create_ruleset chroot", "Landlock"), ("seccomp prctl", "libseccomp")]
NO_DENO = "import sys; sys.modules['deno'] = None; from grader.cli import main; main()"


@pytest.mark.system
@pytest.mark.parametrize("missing", [missing for missing, _ in WEAK_SYSTEMS])
def test_a_weak_system_runs_other_peoples_code_in_webassembly(tmp_path, missing):
    bank = store.save(cached_bank(find(str(TINY))), tmp_path / "bank", with_reference=True)
    command, work = without(missing), TINY / "reference.py"
    doctor = neurograde("doctor", command=command)
    assert (doctor.returncode, "In force:      wasm" in doctor.stdout) == (0, True)
    report = report_of(work, "--bank", bank.folder.path, command=command)
    assert (report["score"], report["confinement"]["layers"]) == (100, ["wasm"])
    own = report_of(work, "-a", TINY, command=command, env={"NEUROGRADE_CACHE": str(tmp_path)})
    assert "wasm" not in own["confinement"]["layers"]
    assert not (tmp_path / "wasm").exists()


@pytest.mark.parametrize(("missing", "advice"), WEAK_SYSTEMS)
def test_without_confinement_only_ones_own_code_runs(tmp_path, missing, advice):
    bank = store.save(cached_bank(find(str(TINY))), tmp_path / "bank", with_reference=True)
    appeal = ("check", TINY / "reference.py", "--bank", bank.folder.path)
    command = without_deno_or(missing)
    for refused in (neurograde(*appeal, command=command), neurograde("doctor", command=command)):
        assert refused.returncode in (1, 2)
        assert "NOT confined" in refused.stdout + refused.stderr
        assert advice in refused.stdout + refused.stderr
    assert neurograde(*appeal, "--unconfined", command=command).returncode == 0
    report = report_of(TINY / "reference.py", "-a", TINY, command=command)
    assert report["score"] == 100
    assert not all(report["confinement"].values())


anything = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(2**63), 2**63)
    | st.floats()
    | st.text()
    | st.binary(),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(), inner, max_size=2),
)
encoded = st.lists(anything, max_size=4).map(msgspec.msgpack.encode)
spoilt = st.builds(
    lambda a, at, b: a[:at] + b + a[at + 1 :], encoded, st.integers(0, 30), st.binary(max_size=3)
)


@given(st.binary() | encoded | spoilt)
def test_the_reply_decoder_accepts_or_refuses_and_never_crashes(frame):
    with suppress(BadFrameError):
        reply = decode_reply(frame)
        assert isinstance(reply, Reply)
        assert msgspec.json.encode(reply)  # whatever it lets in can go into a report
