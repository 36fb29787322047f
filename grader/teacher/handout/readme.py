"""A hand-out's README."""

from collections.abc import Iterator

from grader.core import i18n
from grader.core.i18n import _

# Each command names its program's folder. PowerShell, as it comes, refuses to activate a venv.
_WINDOWS, _OTHERS = ".venv\\Scripts\\", ".venv/bin/"


def readme(name: str, *, with_lesson: bool, with_plots: bool) -> str:
    parts = [f"# {name}", *_set_up(), *_work(name, with_lesson, with_plots), *_hand_in()]
    if i18n.language() != "en":
        parts.append(
            _(
                "The checker's messages were translated from English by a model. To see the "
                "original, add `--lang en` to a command."
            )
        )
    return "\n\n".join(parts) + "\n"


def _set_up() -> Iterator[str]:
    yield "## " + _("Set up")
    yield _(
        "You need Python 3.11 or newer. If this folder is in a zip, unpack it. Then open a "
        "terminal in the folder, and run two commands."
    )
    yield _("On Windows (if `py` is not found, write `python` instead):")
    yield _installation("py", _WINDOWS)
    yield _("On macOS and Linux:")
    yield _installation("python3", _OTHERS)
    yield _("If you move or rename the folder later, delete `.venv` and run them again.")


def _installation(python: str, programs: str) -> str:
    lines = [f"{python} -m venv .venv", f"{programs}python -m pip install -r requirements.txt"]
    return "\n".join(["```text", *lines, "```"])


def _work(name: str, with_lesson: bool, with_plots: bool) -> Iterator[str]:
    yield "## " + _("Work")
    if with_lesson:
        yield _("Read the lesson first: open `lesson.html` in a browser.")
    yield _(
        "Write the functions in `{name}.py`, one at a time, from the top. The text under each "
        "function's name says what it must do."
    ).format(name=name)
    commands = {
        "neurograde check": _("Shows your score, and what to fix first."),
        "neurograde check --watch": _("Checks again each time you save."),
        "neurograde check --step NAME": _("Lists every check of one step."),
        "neurograde hint": _("Gives one more hint each time."),
        **({"neurograde plot": _("Draws what your code does.")} if with_plots else {}),
        "pytest": _("Runs the same checks as tests, for your editor's test panel."),
    }
    yield _table(commands)
    yield _("Wherever you are told to run `neurograde`, begin it as in this table.")
    yield _(
        "If you prefer a notebook, work in `{name}.ipynb` instead. Work in only one of the two "
        "files."
    ).format(name=name)
    yield _table(
        {
            "python -m pip install notebook": _("Installs Jupyter. Run it once."),
            f"jupyter-notebook {name}.ipynb": _("Opens the notebook."),
        }
    )


def _table(purposes: dict[str, str]) -> str:
    heading = "| Windows | macOS, Linux | " + _("What it does") + " |"
    rows = (f"| `{_WINDOWS}{c}` | `{_OTHERS}{c}` | {purpose} |" for c, purpose in purposes.items())
    return "\n".join([heading, "|---|---|---|", *rows])


def _hand_in() -> Iterator[str]:
    yield "## " + _("Hand in")
    yield _("Hand in the file that you worked in, with any files of your own that it imports.")
    yield _(
        "Your score here comes from practice cases. **The official cases differ**, though the "
        "checks are the same, so your code must work for any input that its description allows."
    )
    yield _(
        "If the check cannot find the slip in a failed step, a step that calls it is *waiting*, "
        "and scores 0 here. In the official grade it is tried with the right version of the failed "
        "step, so a mistake costs you points only once."
    )
