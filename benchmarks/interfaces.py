"""Times the other interfaces, in a hand-out. Run it as `python -m benchmarks.interfaces`."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import click
import nbformat.v4
from nbclient import NotebookClient

from benchmarks.speed import NEUROGRADE, seconds
from benchmarks.synthetic import edits, submissions

RUNS = 5
SAVES = 20
_TIME_A_CHECK = """
import contextlib, io, time
started = time.perf_counter()
with contextlib.redirect_stdout(io.StringIO()):
    neurograde.check()
print(time.perf_counter() - started)
"""
_TIME_CONFINEMENT = """
import os, time
import grader.sandbox.start
from grader.sandbox import scratch
from grader.sandbox.confine.layers import Confiner
folder, started = scratch.make(), time.perf_counter()
confiner = Confiner(folder, 99)
built = time.perf_counter()
if os.fork():
    os.wait()
    scratch.remove(folder)
else:
    confiner.enter()
    print(built - started, time.perf_counter() - built)
"""


def row(work: str, times: list[float]) -> None:
    click.echo(f"| {work} | {median(times):.3f} s | {max(times):.3f} s |")


def saves(script: Path, sources: list[str]) -> Iterator[float]:
    """From each save to the last line of the screen that follows it."""
    command = [str(NEUROGRADE), "check", "--watch"]
    with subprocess.Popen(command, cwd=script.parent, stdout=subprocess.PIPE) as watcher:
        assert watcher.stdout
        screens = (line for line in watcher.stdout if b"Ctrl-C" in line)
        next(screens)
        for source in sources:
            time.sleep(0.5)
            started = time.perf_counter()
            script.write_text(source, encoding="utf-8")
            next(screens)
            yield time.perf_counter() - started
        watcher.terminate()


def notebook_checks(assignment: str, source: str) -> list[float]:
    start = f"from grader.student.notebook import Notebook\nneurograde = Notebook({assignment!r})"
    cells = map(nbformat.v4.new_code_cell, [start, source, *[_TIME_A_CHECK] * RUNS])
    notebook = nbformat.v4.new_notebook(cells=list(cells))  # type: ignore[no-untyped-call]
    NotebookClient(notebook).execute()
    return [float(cell.outputs[0].text) for cell in notebook.cells[2:]]


@click.command()
@click.argument("assignment", default="perceptron")
@click.option("--seed", default=0, help="Chooses the submissions.")
def main(assignment: str, seed: int) -> None:
    sources = [source for source, _ in submissions(assignment, SAVES, seed)]
    click.echo(f"| {assignment} | Median | Slowest |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        root, folder = Path(name), Path(name, "first")
        os.environ |= {"NEUROGRADE_CACHE": str(root / "cache"), "LANGUAGE": "en"}
        os.environ["PATH"] = f"{NEUROGRADE.parent}{os.pathsep}{os.environ['PATH']}"
        row("`handout`, first run", [seconds(NEUROGRADE, "handout", assignment, folder, cwd=root)])
        again = [seconds(NEUROGRADE, "handout", assignment, n, cwd=root) for n in range(RUNS)]
        row("`handout`", again)
        script = folder / f"{assignment}.py"
        edited = [list(edits(assignment, SAVES, seed + n)) for n in range(RUNS)]
        row(
            "`check --watch`, after an edit",
            [t for e in edited for t in list(saves(script, e))[1:]],
        )
        row("`check --watch`, after a whole new file", list(saves(script, sources)))
        script.write_text(sources[0], encoding="utf-8")
        for word in ("--help", "hint", "plot"):
            row(f"`{word}`", [seconds(NEUROGRADE, word, cwd=folder) for _ in range(RUNS)])
        row("`pytest`", [seconds("pytest", cwd=folder) for _ in range(RUNS)])
        row("`check()` in a notebook", notebook_checks(assignment, sources[0]))
        row("`audit`, first run", [seconds(NEUROGRADE, "audit", assignment, cwd=root)])
        row("`demo`", [seconds(NEUROGRADE, "demo", cwd=root)])
        if sys.platform == "linux":
            probe = [sys.executable, "-c", _TIME_CONFINEMENT]
            times = [subprocess.check_output(probe).split() for _ in range(RUNS)]
            row("Building the confinement, once a command", [float(t) for t, _ in times])
            row("Forking a worker and confining it", [float(t) for _, t in times])


if __name__ == "__main__":
    main()
