"""Times the other interfaces, in a hand-out. Run it as `python -m benchmarks.interfaces`."""

import math
import os
import subprocess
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
HEADING = "| Median | 95th percentile | Runs |\n|---|--:|--:|--:|"
_TIME_A_CHECK = """
import contextlib, io, time
started = time.perf_counter()
with contextlib.redirect_stdout(io.StringIO()):
    neurograde.check()
print(time.perf_counter() - started)
"""


def row(work: str, times: list[float]) -> None:
    high = sorted(times)[math.ceil(0.95 * len(times)) - 1]
    click.echo(f"| {work} | {median(times):.2f} s | {high:.2f} s | {len(times)} |")


def saves(script: Path, sources: list[str]) -> Iterator[float]:
    """From each save to the last line of the screen that follows it."""
    command = [str(NEUROGRADE), "check", "--watch"]
    with subprocess.Popen(command, cwd=script.parent, stdout=subprocess.PIPE) as watcher:
        assert watcher.stdout
        screens = (line for line in watcher.stdout if b"Ctrl-C" in line)
        next(screens)
        for source in sources:
            time.sleep(0.2)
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
    click.echo(f"| {assignment} {HEADING}")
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
        for count in (30, 300):
            quiz = ("quiz", "perceptron", "hebb", "--variants", count, "--out", f"quiz{count}")
            row(f"`quiz`, {count} variants of both", [seconds(NEUROGRADE, *quiz, cwd=root)])
        pages = [seconds(NEUROGRADE, "page", assignment, "lab.html", cwd=root) for _ in range(3)]
        row("`page`, first run, with the fetch", pages[:1])
        row("`page`", pages[1:])
        checks = [
            seconds(NEUROGRADE, "check", cwd=folder, NEUROGRADE_SANDBOX="wasm") for _ in range(4)
        ]
        row("`check` in WebAssembly", checks[1:])


if __name__ == "__main__":
    main()
