"""The `neurograde` command. Each subcommand imports its machinery only when it runs."""

import gc
import importlib
import os
import sys
import traceback
from importlib.util import find_spec
from typing import Any

import click

import grader
from grader.core import streams
from grader.core.errors import InputError

WRONG_CALL, GRADER_FAULT = 2, 3
# Under each heading of --help, the commands' modules in this package.
_SECTIONS = {
    "For students": (
        "student.check",
        "student.hint",
        "student.plot",
    ),
    "For instructors": (
        "teacher.demo",
        "teacher.handout",
        "teacher.page",
        "teacher.grade",
        "teacher.quiz",
        "teacher.package",
        "teacher.defence",
        "student.doctor",
    ),
    "For authors": ("teacher.new", "teacher.audit"),
    "For maintainers": ("student.schema", "teacher.catalogues", "teacher.banks"),
}


def has_teachers_commands() -> bool:
    """A hand-out's checker has only the student's."""
    return find_spec(f"{__name__}.teacher") is not None


def _modules(*sections: str) -> dict[str, str]:
    """The commands that this installation has, by name."""
    return {
        module.partition(".")[2]: module
        for section in sections
        for module in _SECTIONS[section]
        if module.startswith("student.") or has_teachers_commands()
    }


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_modules(*_SECTIONS))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if not (module := _modules(*_SECTIONS).get(cmd_name)):
            return None
        command: click.Command = getattr(importlib.import_module(f"{__name__}.{module}"), cmd_name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        longest = max(map(len, self.list_commands(ctx)))
        for section in _SECTIONS:
            rows = [
                (name.ljust(longest), command.get_short_help_str(formatter.width - longest - 4))
                for name in _modules(section)
                if (command := self.get_command(ctx, name))
            ]
            if rows:
                with formatter.section(section):
                    formatter.write_dl(rows)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise
        except KeyboardInterrupt:
            ctx.exit(130)
        except InputError as error:
            complain(error)
            ctx.exit(WRONG_CALL)
        except Exception:
            complain(
                f"{traceback.format_exc()}This is a fault of the grader, not of the submission."
            )
            ctx.exit(GRADER_FAULT)


def complain(problem: object) -> None:
    from grader.core.text import printable

    click.echo(printable(f"neurograde: {problem}"), err=True)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(grader.__version__, prog_name="neurograde")
def neurograde() -> None:
    """Auto-graded exercises on the perceptron and Hebbian learning."""


def main() -> None:
    if sys.flags.optimize:  # which would switch off the assertions that checks are made of
        import subprocess

        os.environ.pop("PYTHONOPTIMIZE", None)
        sys.exit(subprocess.call([sys.executable, "-P", "-m", "grader", *sys.argv[1:]]))
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # starts faster, and is safe to fork
    streams.write_any_text()
    streams.obey_escape_codes()
    if sys.platform == "win32":
        from grader.cli.powershell import garbled_path

        if problem := garbled_path(sys.argv[1:]):
            complain(problem)
            sys.exit(WRONG_CALL)
    try:
        neurograde(prog_name="neurograde")
    finally:
        gc.freeze()  # nothing is left that needs collecting on the way out
