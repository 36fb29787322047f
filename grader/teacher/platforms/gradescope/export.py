"""Students in a Gradescope export, named by its metadata file."""

import re
from collections.abc import Iterator
from datetime import UTC
from typing import Any

import msgspec
import yaml

from grader.core.errors import InputError
from grader.teacher.platforms.common.dates import parse_time
from grader.teacher.platforms.common.download import Download, HandIn
from grader.teacher.platforms.common.tree import READ_ERRORS, File, Node, Tree

METADATA = "submission_metadata.yml"
MAX_METADATA_BYTES = 300 * 2**20

_SUBMISSION = re.compile(r"submission_\d+")
_SUBMITTER_DEPTH = 4
# The base loader leaves 00417 a string, where the others would read an octal number.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class _Submitter(msgspec.Struct, rename=":{}".format):
    name: str = ""
    sid: str = ""
    email: str = ""


class _Submission(msgspec.Struct, rename=":{}".format):
    submitters: list[_Submitter] = []
    created_at: str = ""


def read_download(tree: Tree) -> Download | None:
    unlisted = {name: _Submission() for name in tree if _SUBMISSION.fullmatch(name)}
    if METADATA not in tree or not unlisted:
        return None
    rest = dict(tree)
    try:
        submissions = unlisted | _read_metadata(rest.pop(METADATA))
        hand_ins = [
            _hand_in(name, about, rest.pop(name, {})) for name, about in submissions.items()
        ]
    except (*READ_ERRORS, yaml.YAMLError, msgspec.ValidationError) as error:
        raise InputError(f"{METADATA} cannot be read: {error}") from error
    return Download("Gradescope", hand_ins, rest)


def _hand_in(folder_name: str, submission: _Submission, files: Node) -> HandIn:
    number = folder_name.removeprefix("submission_")
    people = submission.submitters
    time = parse_time(submission.created_at) if submission.created_at else None
    return HandIn(
        id=f"group-{number}" if len(people) > 1 else next((p.sid for p in people), "") or number,
        name=", ".join(person.name for person in people) or folder_name,
        lms="gradescope",
        files=files if isinstance(files, dict) else {folder_name: files},
        team=len(people) > 1,
        # Handing in again changes the submission's number, so that is the last resort.
        key=" ".join(sorted(p.email.lower() or p.sid or folder_name for p in people)) or number,
        aliases=tuple(alias for person in people for alias in (person.sid, person.email) if alias),
        submitted=time and time.replace(tzinfo=time.tzinfo or UTC),
    )


def _read_metadata(file: object) -> dict[str, _Submission]:
    if not isinstance(file, File) or file.size > MAX_METADATA_BYTES:
        raise ValueError(f"it must be an ordinary file of at most {MAX_METADATA_BYTES >> 20} MB")
    events = yaml.parse(file.read(), _LOADER)
    root = next((event for event in events if isinstance(event, yaml.NodeEvent)), None)
    return msgspec.convert(_outline(root, events, {}, _SUBMITTER_DEPTH), dict[str, _Submission])


def _outline(start: object, events: Iterator[object], anchors: dict[Any, Any], depth: int) -> Any:
    """A value down to `depth` levels: every attempt's test output would take gigabytes."""
    if isinstance(start, yaml.AliasEvent):
        return anchors.get(start.anchor, "")
    if not isinstance(start, yaml.ScalarEvent | yaml.CollectionStartEvent):
        return None
    value: Any
    if isinstance(start, yaml.ScalarEvent):
        value = "" if not start.style and start.value in ("~", "null") else start.value
    else:
        items = []
        while not isinstance(event := next(events), yaml.CollectionEndEvent):
            items.append(_outline(event, events, anchors, depth - 1))
        value = items if depth > 0 else []
        if isinstance(start, yaml.MappingStartEvent):
            pairs = zip(value[::2], value[1::2], strict=True)
            value = {str(key): item for key, item in pairs if item != "" and key != ":history"}
    anchors[start.anchor] = value
    return value
