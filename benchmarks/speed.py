"""Times the product beside plain pytest + Hypothesis. Run it as `python -m benchmarks.speed`."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from statistics import median

import click
import psutil

from benchmarks.synthetic import submissions

NEUROGRADE = Path(sys.executable).with_name("neurograde")
BASELINE = Path(__file__).with_name("baseline.py")
CORES = os.cpu_count() or 1
LARGEST_DEFENCE = 300
CORRECT, SLIP, NO_SLIP = "a correct file", "a slip whose line is found", "another mistake"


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


def row(work: str, ours: float, plain: float | None, *released: float) -> None:
    others = [
        f"{_rounded(time)} s | {_rounded(time / ours)}×" if time else " | "
        for time in (plain, *released)
    ]
    click.echo(f"| {work} | {_rounded(ours)} s | {' | '.join(others)} |")


def _rounded(number: float) -> str:
    return f"{number:,.{2 if number < 10 else 0}f}"


def write(folder: Path, sources: Iterator[str]) -> list[Path]:
    folder.mkdir()
    paths = []
    for number, source in enumerate(sources):
        paths.append(folder / f"sample{number:04}.py")
        paths[-1].write_text(source, encoding="utf-8")
    return paths


def time_checks(assignment: str, folder: Path, kits: list[Path], samples: int, seed: int) -> None:
    """Each file is timed with each kit in turn, so that a busy moment slows them all."""
    sources = submissions(assignment, 2 * samples, seed)
    paths = write(folder / "checks", (source for source, _ in sources))
    times: dict[str, list[list[float]]] = {CORRECT: [], SLIP: [], NO_SLIP: []}
    first_runs = [
        [
            seconds(kit, "check", path, cwd=folder, NEUROGRADE_CACHE=f"{path}.{n}")
            for n, kit in enumerate(kits)
        ]
        for path in paths[0:6:2]
    ]
    for kit in kits:
        seconds(kit, "check", paths[0], cwd=folder)  # fills the cache
    for path in paths:
        ours, *released = (
            median(seconds(kit, "check", path, cwd=folder) for _ in range(3)) for kit in kits
        )
        times[_kind_of(path)].append([ours, baseline(assignment, path), *released])
    for kind, rows in times.items():
        if rows:
            row(f"`check`, {kind} ({len(rows)})", *map(median, zip(*rows, strict=True)))
    ours, *released = map(median, zip(*first_runs, strict=True))
    row("`check`, the first after installing", ours, None, *released)


def _kind_of(path: Path) -> str:
    done = subprocess.run([NEUROGRADE, "check", path, "--json", "-"], capture_output=True)
    steps = json.loads(done.stdout)["steps"]
    if all(step["status"] == "passed" for step in steps):
        return CORRECT
    return SLIP if any(step["slip"] for step in steps) else NO_SLIP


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


def time_class(
    assignment: str, folder: Path, kits: list[Path], size: int, sampled: int, seed: int
) -> None:
    paths = write(folder / f"class{size}", (s for s, _ in submissions(assignment, size, seed)))
    out, runs = folder / "out", []
    for kit in kits:
        command = (kit, "grade", paths[0].parent, "-a", assignment, "--out", out)
        runs.append((*grade_with_peak(command), seconds(*command, cwd=folder)))
        if kit == NEUROGRADE and size <= LARGEST_DEFENCE:
            defence = seconds(kit, "defence", out, "--out", out / "defence", cwd=folder)
            row(f"`defence`, {size} sheets", defence, None, *[0.0] * len(kits[1:]))
        shutil.rmtree(out)
    first, memory, again = zip(*runs, strict=True)
    sample, started = paths[:sampled], time.perf_counter()
    with ThreadPoolExecutor(CORES) as pool:
        list(pool.map(baseline, [assignment] * len(sample), sample))
    plain = (time.perf_counter() - started) * size / len(sample) if sample else None
    row(f"`grade`, {size} submissions", first[0], plain, *first[1:])
    row("`grade` again, nothing changed", again[0], None, *again[1:])
    peaks = [f"{peak:.0f} MB" for peak in memory]
    click.echo(f"| Peak memory of all processes | {' | | | '.join(peaks)} | |")


@click.command()
@click.argument("assignments", nargs=-1)
@click.option("--samples", default=10, help="Correct files to `check`, and as many wrong ones.")
@click.option("--size", "sizes", type=int, multiple=True, default=[300], help="A class size, or 0.")
@click.option("--sampled", default=20, help="How many of a class the baseline is timed on.")
@click.option("--seed", default=0, help="Chooses the submissions.")
@click.option("--release", type=Path, help="An earlier release's `neurograde`, to time as well.")
def main(
    assignments: list[str],
    samples: int,
    sizes: list[int],
    sampled: int,
    seed: int,
    release: Path | None,
) -> None:
    kits = [NEUROGRADE, release.absolute()] if release else [NEUROGRADE]
    columns = ["Time", "Baseline", "Speed-up", *["Release", "Speed-up"] * bool(release)]
    for assignment in assignments or ("perceptron", "hebb"):
        click.echo(f"\n| {assignment} | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
        with tempfile.TemporaryDirectory() as name:
            os.environ["NEUROGRADE_CACHE"] = str(Path(name, "cache"))
            if samples:
                time_checks(assignment, Path(name), kits, samples, seed)
            for size in filter(None, sizes):
                time_class(assignment, Path(name), kits, size, sampled, seed)


if __name__ == "__main__":
    main()
