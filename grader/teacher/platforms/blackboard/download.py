"""Blackboard's "Assignment File Download": each attempt's files, and a receipt beside them."""

import os
import re
from collections import defaultdict
from datetime import datetime

from grader.core.errors import InputError
from grader.core.text import decode
from grader.teacher.platforms.common.download import Download, HandIn
from grader.teacher.platforms.common.tree import READ_ERRORS, File, Node, Tree, without

# `label` is the assignment's title, then the username. `word` is "attempt", or its translation.
_NAME = re.compile(
    r"(?P<label>.+?_.+?)_(?P<word>[^\W\d_]+)"
    r"_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)",
    re.I,
)
_RECEIPT = re.compile(r"[^:\n]{1,20}: *(?P<name>.{1,200}) \((?P<username>[^()\n]{1,100})\)")
_LONGEST_NAME = 500
_LARGEST_RECEIPT = 2**20


def read_download(tree: Tree) -> Download | None:
    names = (name for name in tree if len(name) < _LONGEST_NAME)
    matches = {name: match for name in names if (match := _NAME.fullmatch(name))}
    attempts: dict[tuple[str, str], Tree] = defaultdict(dict)
    receipts: dict[str, Node] = {}
    for name, match in matches.items():
        files = attempts[match["label"], match["time"]]
        if match["file"]:
            files[match["file"]] = tree[name]
        else:
            receipts[match["label"]] = tree[name]
    if not receipts and all(match["word"].lower() != "attempt" for match in matches.values()):
        return None
    # Titles and usernames both have underscores. Without a receipt, the title is what all share.
    shared = os.path.commonprefix([label for label, _ in attempts])  # noqa: RUF071  Not paths.
    title = shared[: shared.rfind("_") + 1]
    hand_ins = []
    for (label, time), files in attempts.items():
        name, username = _person(label, receipts.get(label)) or (label.removeprefix(title),) * 2
        hand_ins.append(
            HandIn(
                lms="blackboard",
                key=username,
                id=username,
                name=name,
                files=files,
                aliases=(username,),
                submitted=_time(label, time),
            )
        )
    return Download("Blackboard", hand_ins, without(tree, matches))


def _person(label: str, receipt: object) -> tuple[str, str] | None:
    """The name and username from a receipt's first line, like `Name: Ann Lee (alee)`."""
    if not isinstance(receipt, File) or receipt.size > _LARGEST_RECEIPT:
        return None
    try:
        match = _RECEIPT.match(decode(receipt.read()) or "")
    except READ_ERRORS:
        return None
    if match and label.endswith(f"_{match['username']}"):
        return match["name"], match["username"]
    return None


def _time(label: str, text: str) -> datetime:
    try:
        return datetime.strptime(text, "%Y-%m-%d-%H-%M-%S")
    except ValueError:
        raise InputError(f"The files of {label} are dated {text}, which is no time.") from None
