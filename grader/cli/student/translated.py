"""A command whose `--help` is in the student's language."""

import inspect
from pathlib import Path

import click

from grader.core import i18n


class TranslatedCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        given, _, used = self.make_parser(ctx).parse_args(list(args))
        if self.get_help_option(ctx) in used:
            from grader.student.workspace import handout_settings

            asked = given.get("lang") if given.get("lang") in i18n.LANGUAGES else None
            i18n.use(i18n.system_language())  # for a complaint about the settings
            i18n.use(asked or handout_settings(Path()).language or i18n.language())
            for part in self.documented():
                part.help = i18n._(help_text(part))
        return super().parse_args(ctx, args)

    def documented(self) -> list[click.Command | click.Option]:
        """The command itself, and those of its options that have a help text."""
        return [self, *(p for p in self.params if isinstance(p, click.Option) and p.help)]


def help_text(part: click.Command | click.Option) -> str:
    return inspect.cleandoc(part.help or "")
