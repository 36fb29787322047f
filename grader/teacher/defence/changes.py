"""Small edits of a step that works: what each makes it do, and its line as the student has it."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import takewhile
from operator import eq
from random import Random
from typing import NamedTuple

from grader.assignment.values import Plain
from grader.core.execution.messages import Calls, Candidate, Edit
from grader.core.judge.runner import Runner
from grader.teacher.defence.cases import HandCase
from grader.teacher.defence.mistakes import KnownMistakes
from grader.teacher.defence.paste import NewLine
from grader.teacher.defence.sheet import LONGEST_LINE

_EDITS_TRIED = 36
_GLOBAL = re.compile(r"^(\w+) *[:=]", re.MULTILINE)
_NAME = re.compile(r"[^\W\d]\w*")
_TOKEN = re.compile(r"\d[\w.]*|\w+|[-+*/<>=!@%]+|\S")


class Effect(NamedTuple):
    step: str
    candidate: Candidate
    answers: list[Plain]  # to the hand cases
    mistake: str  # that the step seems to make now, if any


def effects(
    runner: Runner, step: str, cases: Sequence[HandCase], known: KnownMistakes, rng: Random
) -> list[Effect]:
    """Of the likeliest edits, those after which the step still answers every call."""
    executor, program = runner.executor, runner.program
    own = [case.call for case in cases]
    calls = own + [probe.call for probe in known.few]
    replies = runner.run(step, calls, patience="least")
    answers = [reply.value for reply in replies if not reply.failure]
    if len(answers) < len(calls) or not known.are_right(answers[len(own) :]):
        return []
    candidates = _likeliest(executor.propose(program, Calls(step, own, patience="least")), rng)
    edits = [candidate.edit for candidate in candidates]
    found = []
    tried = executor.try_edits(program, edits, Calls(step, calls, patience="least"))
    for candidate, replies in zip(candidates, tried, strict=False):
        if not replies[-1].failure:
            answers = [reply.value for reply in replies]
            found.append(
                Effect(step, candidate, answers[: len(own)], known.identify(answers[len(own) :]))
            )
    return found


def _likeliest(candidates: list[Candidate], rng: Random) -> list[Candidate]:
    """At each place, the commonest slips have the lowest numbers.

    Operations come before single names and numbers, whose edits are many and mostly senseless.
    """
    near = [c for c in candidates if c.distance in (1, 2) and c.edit.path]
    paths = {(c.edit.start, c.edit.path) for c in near}
    operations = {(start, path[:end]) for start, path in paths if path for end in range(len(path))}

    def rank(candidate: Candidate) -> float:
        edit = candidate.edit
        is_leaf = (edit.start, edit.path) not in operations
        return edit.number / 2 + 2 * candidate.distance + 2 * is_leaf + rng.random()

    return sorted(near, key=rank)[:_EDITS_TRIED]


def new_lines(runner: Runner, chosen: Sequence[Effect]) -> dict[Edit, NewLine]:
    """For each edit that replaces one line, the text that probably does the same."""
    # From the bottom up, so that no edit moves the place of another.
    candidates = sorted((effect.candidate for effect in chosen), key=lambda c: c.line, reverse=True)
    edits = list(dict.fromkeys(candidate.edit for candidate in candidates))
    source, found = runner.edited(*edits).program.source, {}
    outline = runner.executor.outline(source)
    for edit, change in zip(edits, outline.changes if outline else (), strict=False):
        file, number = change.line
        code = source.modules[file].text
        line = code.split("\n")[number - 1]
        text = _patched(line, change.before, change.after)
        # Any global that happens to have a fitting value would do, and would make no sense.
        strangers = {*_GLOBAL.findall(code)} - {*_TOKEN.findall(line)}
        if text and strangers.isdisjoint(_TOKEN.findall(text)):
            found[edit] = NewLine(change.line, text)
    return found


def has_the_same_names(old: str, new: str) -> bool:
    """Whether only signs and numbers have changed, as in a slip that a person might make.

    Other names read oddly, as `total += weights[j] * j` does, unless they make a known mistake.
    """
    return _NAME.findall(old) == _NAME.findall(new)


def _patched(line: str, before: str, after: str) -> str | None:
    """`line`, changed as `before` was to make `after`.

    Those two are a whole statement or header as Python would write it. The line has the student's
    own spaces, brackets and comment, and may hold only a part of the statement.
    """
    if not (before and after) or "\n" in before + after or len(line) > LONGEST_LINE:
        return None
    own, old, new = (list(_TOKEN.finditer(text)) for text in (line, before, after))
    own_words, old_words, new_words = ([token[0] for token in each] for each in (own, old, new))
    # One token more on each side, so that even an insertion has something to replace.
    head = max(_common(old_words, new_words) - 1, 0)
    tail = max(_common(old_words[:head:-1], new_words[:head:-1]) - 1, 0)
    last = len(old) - 1 - tail
    for at, own_at, size in SequenceMatcher(
        None, old_words, own_words, False
    ).get_matching_blocks():
        if at <= head and last < at + size:
            start, end = own[own_at + head - at].start(), own[own_at + last - at].end()
            return line[:start] + after[new[head].start() : new[-1 - tail].end()] + line[end:]
    return None


def _common(first: list[str], second: list[str]) -> int:
    return sum(1 for _ in takewhile(bool, map(eq, first, second)))
