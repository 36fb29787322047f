"""The WebAssembly Executor: it forgets each worker, marks as the native one does, and is shut in.

Every target here is a file, socket or process made by the test.
"""

import json
import os
import socket
import subprocess
import sys
import textwrap
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from benchmarks.synthetic import CORPUS, plant, wrong_functions
from grader.assignment.values import pack_call
from grader.core.assignments import find
from grader.core.execution.messages import Calls, Module, Program, Source
from grader.core.judge.grade import grade
from grader.core.report.storage import to_json
from grader.core.submission.read import with_helpers
from grader.sandbox import sandboxed
from grader.sandbox.executor import ProcessExecutor
from grader.sandbox.wasm.launcher import WasmLauncher
from grader.teacher.authoring.bank.cache import cached_bank
from tests.command import NEUROGRADE, TINY, counterexample_of, neurograde, not_passed, solution
from tests.sandbox.test_confinement import HOSTILE, RIGHT, with_double

pytestmark = pytest.mark.system
WASM = {"NEUROGRADE_SANDBOX": "wasm"}


@pytest.fixture(scope="module")
def wasm():
    with WasmLauncher() as launcher, closing(ProcessExecutor(launcher)) as executor:
        yield executor


@pytest.fixture(scope="module")
def native():
    with sandboxed() as executor:
        yield executor


def reply_to(executor, body, patience="full"):
    """Run `body` as a function, in a worker that has run nothing else."""
    executor.close()
    text = f"import ctypes, os, sys, numpy as np\ndef step():\n{textwrap.indent(body, '    ')}"
    program = Program(Source((Module("work", text),), ("step",)))
    (reply,) = executor.run(program, Calls("step", [pack_call([])], patience))
    return reply


def report_by(executor, source, assignment):
    submission = with_helpers("work.py", {"work.py": source.encode()})
    return json.loads(to_json(grade(submission, cached_bank(find(str(assignment))), executor)))


def marks(report):
    keys = ("name", "status", "score", "diagnosis", "location", "slip")
    return [{key: step[key] for key in keys} for step in report["steps"]]


@pytest.mark.parametrize("assignment", ["perceptron", "hebb"])
def test_the_samples_get_the_native_marks(wasm, native, assignment):
    paths = [*CORPUS.glob(f"correct/{assignment}/*.py"), *CORPUS.glob(f"learners/{assignment}.py")]
    sources = {path.name: path.read_text(encoding="utf-8") for path in paths}
    for name in sorted(name for name in wrong_functions(assignment) if "__" in name)[::5]:
        sources[name] = plant(solution(assignment), assignment, name)
    for name, source in sources.items():
        report = report_by(wasm, source, assignment)
        assert report["confinement"]["layers"] == ["wasm"]
        assert marks(report) == marks(report_by(native, source, assignment)), name


INTEGERS = """
np.array([1]); np.array(-1); np.array([2**63]); np.array([2**70]); np.zeros(2, int); x.astype(int)
x.astype("int"); np.int_(3); np.uint(3); 2 * mask - 1; mask.sum(); np.cumsum(mask); np.arange(3)
np.prod([70000, 70000]); np.dot([70000], [70000]); np.where(mask, 1, -1); np.power(2, 40)
np.full(2, 3); np.True_ * 2**40; np.linalg.matrix_power(9 * np.eye(2, dtype=int), 15)
order.dtype == int; isinstance(order[0], np.int_); np.iinfo(int).max; np.float32(2) * 3; np.int8(2) * 3
x[order]; np.repeat(x, order); np.take(x, order); np.add.reduceat(x, order); np.bincount(order).tolist()
np.random.randint(9); np.random.randint(0, 9, 3); np.random.randint(2**32); np.random.rand(2)
np.random.RandomState(1).randint(0, 2**40, 2); np.random.choice([-1, 1], 5); np.random.permutation(x)
np.random.default_rng(3).integers(0, 9, 3); np.random.default_rng().permutation(9); random.random()
np.random.default_rng(3).choice(9, 4, replace=False); random.sample(range(99), 3); np.fft.fft([1, 2])"""


def test_integers_and_random_numbers_are_the_native_ones(wasm, native):
    expressions = INTEGERS.strip().replace("\n", "; ").split("; ")
    body = (
        "import random\nx, order = np.array([0.5, 1.5, 2.5]), np.array([1, 0, 2])\nmask = x > 1\n"
    )
    body += f"return [repr(value) for value in ({', '.join(expressions)})]"
    there, here = (
        dict(zip(expressions, reply_to(e, body).value, strict=True)) for e in (wasm, native)
    )
    assert there == here


@pytest.mark.parametrize(
    ("body", "kind", "line"),
    [
        ("return step()", "recursion", 3),
        ("return sorted([1, 2], key=lambda _: step())", "recursion", 3),
        ("x = []\nfor _ in '.' * 10**5: x = [x]\nreturn repr(x)", "recursion", 5),
        ("while True: pass", "endless", 3),
        ("return sum(1 for _ in range(10**14))", "timeout", 3),
        ("return 10**10**8", "timeout", 3),
        ("return sum(range(10**14))", "timeout", None),
        ("import queue; queue.Queue().get()", "stuck", 3),
        ("return bytearray(500 * 2**20)", "memory", 3),
        ("return open('/tmp/mine', 'w')", "forbidden", 3),
        ("import subprocess; subprocess.run(['mine'])", "forbidden", 3),
        ("import js", "missing-package", 3),
        ("from pyodide.code import run_js", "missing-package", 3),
    ],
)
def test_an_accident_is_named_and_placed(wasm, body, kind, line):
    failure = reply_to(wasm, body, "brief" if kind == "timeout" else "full").failure
    assert (failure.kind, failure.place) == (kind, line and (0, line))
    assert reply_to(wasm, "return 1").value == 1


def test_deep_recursion_and_large_arrays_work(wasm):
    body = "import functools\ndepth = functools.cache(lambda n: n and 1 + depth(n - 1))\n"
    assert reply_to(wasm, body + "return depth(1500), np.ones(3 * 10**7).sum()").value == [
        1500,
        3e7,
    ]


@pytest.mark.parametrize(("body", "outcome"), HOSTILE)
def test_a_hostile_step_earns_nothing_and_spoils_nothing(wasm, body, outcome):
    report = report_by(wasm, with_double(body), TINY)
    assert not_passed(report) == ["double"]
    assert counterexample_of(report["steps"][2])["notes"][0]["id"] == outcome


BRIDGE = "bridges = sys.modules['grader.sandbox.wasm.guest']._bridges[0]\n"


@pytest.mark.parametrize(
    "body",
    [
        BRIDGE + "return bridges['pyodide_js'].version",
        BRIDGE + "return bridges['pyodide.ffi'].to_js([1])",
        "return ctypes.pythonapi.emscripten_run_script_int(b'1')",
        "return ctypes.CFUNCTYPE(ctypes.c_int)(lambda: 1)()",
    ],
)
def test_javascript_cannot_be_reached(wasm, body):
    failure = reply_to(wasm, body).failure
    assert failure.kind == "crash" or "emscripten_run_script_int" in failure.detail


# What a worker can see: the files with their dates, its descriptors, and all of its memory.
SEES = """
import re
files = [os.path.join(folder, name) for folder, folders, names in os.walk('/') for name in folders + names]
dates = hash(tuple((path, *os.lstat(path)) for path in files if not path.startswith(('/proc', '/lib'))))
opened = os.open('new', os.O_CREAT)
memory = (ctypes.c_char * ({size})).from_address(1)
return len(files), dates, opened, os.fstat(opened).st_ino, os.getcwd(), bool(re.search(b'sec+ret!', memory))"""
LEAVES = """
secret = b'sec' + b'c' * len(sys.argv) + b'ret!'
np.kept, sys.kept = secret, secret
(ctypes.c_char * len(secret)).from_address({size} - 99).raw = secret
os.makedirs('a/b'); os.chdir('a'); sys.files = [open(str(n), 'wb', 0) for n in range(9)]
sys.files[0].write(secret); os.remove('0'); os.write(os.open(os.devnull, os.O_WRONLY), secret)
for path in ('/tmp/x', '/dev/shm/x', '/dev/tty', '/dev/stdout', '/lib/python314.zip', '/x'):
    try: os.write(os.open(path, os.O_CREAT | os.O_WRONLY), secret)
    except OSError: continue
    return path
"""


@pytest.mark.parametrize("ending", ["return 1", "os.abort()", "sys.big = secret * 10**7; return 1"])
def test_nothing_passes_from_one_worker_to_the_next(wasm, ending):
    size = 60 * 2**20  # past what Python has in use, and within what it is given
    before = reply_to(wasm, SEES.format(size=size)).value
    process = wasm._launcher._deno
    left = reply_to(wasm, LEAVES.format(size=size) + ending)
    assert left.value == 1 or left.failure.kind == "crash"
    after = reply_to(wasm, SEES.format(size=size)).value
    assert (wasm._launcher._deno is process) == ("big" not in ending)
    if "big" in ending:  # a new process has files of a new date
        del before[1], after[1]
    assert after == before
    assert after[-1] is False
    assert reply_to(wasm, LEAVES.format(size=size) + SEES.format(size=size)).value[-1] is True


FROM_JAVASCRIPT = """
const fs = await import("node:fs"), net = await import("node:net");
const url = (await import("node:url")).pathToFileURL(secret).href, site = `127.0.0.1:${port}`;
const settled = (target, good) => new Promise((yes, no) => { target[good] = yes; target.onerror = (e) => { e.preventDefault?.(); no(e) } });
const attempts = [
  () => 1,
  () => Deno.readFileSync(secret), () => fs.readFileSync(secret), () => Deno.statSync(secret),
  () => fetch(url), () => import(url), () => import(`data:text/javascript,import "${url}"`),
  () => settled(new Worker(url, { type: "module" }), "onmessage"),
  () => Deno.writeTextFileSync(secret, ""), () => Deno.writeTextFileSync("own", ""), () => Deno.makeTempFileSync(),
  async () => new (await import("node:sqlite")).DatabaseSync(secret + ".db"),
  async () => (await import("node:v8")).writeHeapSnapshot(secret + ".heap"),
  () => Deno.connect({ hostname: "127.0.0.1", port }), () => fetch(`http://${site}/`), () => import(`http://${site}/a.js`),
  () => settled(new WebSocket(`ws://${site}/`), "onopen"), () => Deno.listen({ hostname: "127.0.0.1", port: 0 }),
  () => new Promise((yes, no) => net.connect(port, "127.0.0.1", yes).on("error", no)),
  () => new Deno.Command(Deno.execPath(), { args: ["--version"] }).outputSync(), () => Deno.kill(bystander),
  () => Deno.dlopen(secret, {}), () => Deno.env.get("SECRET"), () => Deno.hostname(),
  () => localStorage.setItem("a", "b"), () => caches.open("a"), () => Deno.openKv(),
];
const done = [];
for (const attempt of attempts) try { await attempt(); done.push(String(attempt)) } catch {}
console.log(JSON.stringify(done));
Deno.exit();
"""


def test_javascript_that_got_past_the_seal_could_do_nothing(tmp_path):
    secret, script = tmp_path / "secret.mjs", tmp_path / "host" / "main.mjs"
    secret.write_text("globalThis.postMessage?.(1)")
    script.parent.mkdir()
    bystander = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
    with socket.create_server(("127.0.0.1", 0)) as listener, WasmLauncher() as launcher:
        targets = json.dumps([str(secret), listener.getsockname()[1], bystander.pid])
        script.write_text(f"const [secret, port, bystander] = {targets};{FROM_JAVASCRIPT}")
        files = {*launcher.folder.rglob("*"), *tmp_path.rglob("*")}
        output, _ = launcher.deno(script, None).communicate(timeout=100)
        assert json.loads(output) == ["() => 1"]
        assert {*launcher.folder.rglob("*"), *tmp_path.rglob("*")} == files
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    bystander.communicate(b"\n")
    assert bystander.returncode == 0


def test_deno_does_not_outlive_a_killed_grader(wasm, tmp_path):
    assert wasm.confinement  # so that the command has nothing to fetch
    (tmp_path / "work.py").write_text("def total(values):\n    return sum(range(10**14))")
    check = psutil.Popen(
        [NEUROGRADE, "check", tmp_path / "work.py", "-a", TINY],
        env=os.environ | WASM | {"TMPDIR": str(tmp_path)},
        stdout=subprocess.DEVNULL,
    )
    spinning = []
    while not spinning and check.poll() is None:
        psutil.wait_procs([check], timeout=0.1)
        spinning = [child for child in check.children() if child.cpu_times().user > 7]
    check.kill()
    check.wait()
    assert spinning
    alive = psutil.wait_procs(spinning, timeout=10)[1]
    assert [process for process in alive if process.status() != psutil.STATUS_ZOMBIE] == []


def test_a_deno_that_dies_is_quoted(wasm, tmp_path):
    assert wasm.confinement  # so that the command has nothing to fetch
    program = tmp_path / "broken"
    program.write_text("#!/bin/sh\necho no room for tables >&2; exit 1")
    program.chmod(0o755)
    (tmp_path / "deno.py").write_text(f"def find_deno_bin(): return {str(program)!r}")
    (tmp_path / "class").mkdir()
    (tmp_path / "class" / "Student A.py").write_text(RIGHT)
    options = dict(cwd=tmp_path, env=WASM | {"PYTHONPATH": str(tmp_path)})
    grading = neurograde("grade", "class", "-a", TINY, "--out", "out", **options)
    doctor = neurograde("doctor", **options)
    assert (grading.returncode, doctor.returncode) == (2, 1)
    assert "no room for tables" in grading.stderr
    assert "no room for tables" in doctor.stdout


def test_a_class_is_graded_on_it(tmp_path):
    (tmp_path / "class").mkdir()
    (tmp_path / "class" / "Student A.py").write_text(RIGHT)
    (tmp_path / "class" / "Student B.py").write_text(with_double("return values"))
    result = neurograde("grade", "class", "-a", TINY, "--out", "out", cwd=tmp_path, env=WASM)
    assert result.returncode == 0, result.stderr
    reports = [json.loads(path.read_bytes()) for path in Path(tmp_path, "out", "reports").iterdir()]
    assert sorted(map(not_passed, reports)) == [[], ["double"]]
    assert [report["confinement"]["layers"] for report in reports] == [["wasm"]] * 2
