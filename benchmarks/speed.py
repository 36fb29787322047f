"""Times the product beside plain pytest + Hypothesis. Run it as `python -m benchmarks.speed`."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import islice
from pathlib import Path
from statistics import median

import click
import psutil

from benchmarks.synthetic import submissions

NEUROGRADE = Path(sys.executable).with_name("neurograde")
BASELINE = Path(__file__).with_name("baseline.py")
CORES = os.cpu_count() or 1


def seconds(*command: object, cwd: Path, **environment: str) -> float:
    started = time.perf_counter()
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, env=os.environ | environment, capture_output=True
    )
    if done.returncode > 1:
        raise click.ClickException((done.stdout + done.stderr).decode(errors="replace"))
    return time.perf_counter() - started


def baseline(assignment: str, path: Path) -> float:
    options = ("-q", "--tb=short", "-p", "no:cacheprovider", "-p", "no:xdist")
    return seconds(
        sys.executable, "-m", "pytest", *options, BASELINE, cwd=path.parent,
        ASSIGNMENT=assignment, SUBMISSION=str(path), OPENBLAS_NUM_THREADS="1",
    )  # fmt: skip


def row(work: str, ours: float, theirs: float) -> None:
    click.echo(f"| {work} | {ours:.2f} s | {theirs:.1f} s | {theirs / ours:.1f}× |")


def write(folder: Path, sources: Iterator[str]) -> list[Path]:
    folder.mkdir()
    paths = []
    for number, source in enumerate(sources):
        paths.append(folder / f"sample{number:04}.py")
        paths[-1].write_text(source, encoding="utf-8")
    return paths


def time_checks(assignment: str, folder: Path, samples: int, seed: int) -> None:
    def kind(planted: str | None) -> str:
        if planted is None:
            return "correct file"
        return "unknown mistake" if "__unlisted__" in planted else "known mistake"

    for wanted in ("correct file", "known mistake", "unknown mistake"):
        pool = submissions(assignment, 1000, seed)
        chosen = (source for source, planted in pool if kind(planted) == wanted)
        paths = write(folder / wanted, islice(chosen, samples))
        seconds(NEUROGRADE, "check", paths[0], cwd=folder)  # builds the bank
        pairs = [
            (seconds(NEUROGRADE, "check", p, cwd=folder), baseline(assignment, p)) for p in paths
        ]
        ours, theirs = map(median, zip(*pairs, strict=True))
        row(f"`check`, {wanted}", ours, theirs)
        if wanted == "correct file":
            cold = [
                seconds(NEUROGRADE, "check", p, cwd=folder, NEUROGRADE_CACHE=f"{p}.cache")
                for p in paths[:3]
            ]
            row("`check`, first run", median(cold), theirs)


def grade_with_peak(command: Sequence[object]) -> tuple[float, float]:
    """Seconds, and the most memory in MB that all its processes held at once."""
    started, peak = time.perf_counter(), 0
    process = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
    while True:
        with suppress(psutil.TimeoutExpired):
            if process.wait(0.5):
                raise click.ClickException("`grade` failed")
            return time.perf_counter() - started, peak / 2**20
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))


def time_class(assignment: str, folder: Path, size: int, sampled: int, seed: int) -> None:
    paths = write(folder / f"class{size}", (s for s, _ in submissions(assignment, size, seed)))
    out = folder / f"out{size}"
    command = (NEUROGRADE, "grade", paths[0].parent, "-a", assignment, "--out", out)
    ours, memory = grade_with_peak(command)
    again = seconds(*command, cwd=folder)
    sample = paths[:sampled]
    started = time.perf_counter()
    with ThreadPoolExecutor(CORES) as pool:
        list(pool.map(baseline, [assignment] * len(sample), sample))
    theirs = (time.perf_counter() - started) * size / len(sample)
    row(f"`grade`, {size} ({memory:.0f} MB; baseline from {len(sample)})", ours, theirs)
    click.echo(f"| `grade`, {size} again | {again:.2f} s | | 1/{ours / again:.0f} of the first |")
    shutil.rmtree(out)


@click.command()
@click.argument("assignments", nargs=-1)
@click.option("--samples", default=7, help="Files for each kind of `check`; 0 leaves these out.")
@click.option("--size", "sizes", type=int, multiple=True, default=[300], help="A class size, or 0.")
@click.option("--sampled", default=20, help="How many of a class the baseline is timed on.")
@click.option("--seed", default=0, help="Chooses the submissions.")
def main(assignments: list[str], samples: int, sizes: list[int], sampled: int, seed: int) -> None:
    for assignment in assignments or ("perceptron", "hebb"):
        click.echo(
            f"\n| {assignment} | neurograde | pytest + Hypothesis | Speed-up |\n" + "|---" * 4 + "|"
        )
        with tempfile.TemporaryDirectory() as name:
            os.environ["NEUROGRADE_CACHE"] = str(Path(name, "cache"))
            if samples:
                time_checks(assignment, Path(name), samples, seed)
            for size in filter(None, sizes):
                time_class(assignment, Path(name), size, sampled, seed)


if __name__ == "__main__":
    main()
