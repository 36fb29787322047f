"""Classroom 50 starts this in a student's checkout, so nothing is imported or run from there."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

BUNDLE = Path(__file__).resolve().parent
OUTPUTS = ("result.json", "release-body.md")
GRADER_FAULT = 3


def main() -> None:
    checkout = Path.cwd()
    clear_outputs(checkout)  # or a fault would leave the student's own result standing
    with tempfile.TemporaryDirectory() as folder:
        wheels = BUNDLE.glob("*.whl")
        python(folder, "-I", "-m", "pip", "install", "--quiet", "--target", folder, *wheels)
        python(
            folder,
            "-Es",
            "-m",
            "grader.teacher.platforms.classroom50.autograder",
            BUNDLE,
            checkout,
            folder,
        )
        clear_outputs(checkout)
        for name in OUTPUTS:
            shutil.move(Path(folder, name), checkout / name)


def python(folder: str, *arguments: str | Path) -> None:
    if subprocess.call([sys.executable, *arguments], cwd=folder):
        print("This is a fault of the grader, not of the submission.", file=sys.stderr)
        sys.exit(GRADER_FAULT)


def clear_outputs(checkout: Path) -> None:
    for path in (checkout / name for name in OUTPUTS):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


if __name__ == "__main__":
    main()
