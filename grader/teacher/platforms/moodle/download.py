"""Moodle's "Download all submissions"."""

import re

from grader.core.submission.filenames import is_junk
from grader.teacher.platforms.common.download import Download, HandIn
from grader.teacher.platforms.common.tree import Tree, add, without

_NAME = re.compile(
    r"(?P<name>.*?)(?:_(?P<number>\d+))?_assignsubmission_[a-z0-9]+(?:_(?P<file>.*))?", re.S
)
_TEAM_NAME = re.compile(
    r"(team|group|pair|бригада|команда|(під|под)?групп?а|пара) ?№?\w{1,3}", re.I
)


def read_download(tree: Tree) -> Download | None:
    matches = {name: match for name in tree if (match := _NAME.fullmatch(name))}
    found: dict[str, HandIn] = {}
    for name, match in matches.items():
        key = match["number"] or match["name"]  # the default group has no number
        own = found.setdefault(key, HandIn(lms="moodle", key=key, id=key, name=match["name"]))
        node = tree[name]
        for child in (node if isinstance(node, dict) else {match["file"] or name: node}).items():
            if not is_junk(child[0]):
                add(own.files, *child)
    hand_ins = list(found.values())
    # A team's folder looks like a person's. Where this misses one, its worksheet still tells.
    if not all(map(str.isdecimal, found)) or all(_TEAM_NAME.fullmatch(h.name) for h in hand_ins):
        mark_as_teams(hand_ins)
    return Download("Moodle", hand_ins, without(tree, matches)) if found else None


def mark_as_teams(hand_ins: list[HandIn]) -> None:
    """Groups and participants are numbered apart, so a group's id must not be the bare number."""
    for team in hand_ins:
        team.id, team.team = f"group-{team.key}" if team.key.isdecimal() else team.key, True


def in_file_names(name: str) -> str:
    """A person's or a group's name as Moodle writes it in a download."""
    return " ".join(re.sub(r"""[\x00-\x1f&<>"`|':\\/]""", "", name).replace("_", " ").split())
