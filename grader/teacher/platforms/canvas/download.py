"""Canvas's "Download submissions"."""

import re
from collections import Counter, defaultdict

from grader.core.submission.filenames import is_code
from grader.teacher.platforms.common.download import Download, HandIn
from grader.teacher.platforms.common.tree import Tree, without

_NAME = re.compile(
    r"""(?: (?P<late_anonymous>LATE_)? (?P<anonymous>anon_[A-Za-z0-9]{5})
          | (?P<name>.*? (?:_\d\d?(?=_\d{3,}_\d{3,}_))? )  # a team may be called team_1
            (?P<late>_LATE|_late)? _(?P<number>[1-9]\d{0,19}) )
        _ (?: (?P<attachment>[1-9]\d{0,19})_(?P<file>.+) | (?P<page>text\.html|link\.html) )""",
    re.X,
)
_COPY_SUFFIX = re.compile(
    r"(?<=.)-(\d{1,3}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=(\.\w+)*$)"
)


def read_download(tree: Tree) -> Download | None:
    files = (name for name, node in tree.items() if not isinstance(node, dict))
    matches = {name: match for name in files if (match := _NAME.fullmatch(name))}
    uploads: dict[str, list[re.Match[str]]] = defaultdict(list)
    for match in matches.values():
        uploads[match["anonymous"] or match["number"]].append(match)
    rest = without(tree, matches)
    # People write ivanov_31_2_lab.py too, but then the numbers are not one person's own.
    if not uploads or any(len({match["name"] for match in own}) > 1 for own in uploads.values()):
        return None
    if len(uploads) == 1 and any(is_code(n) or isinstance(rest[n], dict) for n in rest):
        return None  # one such name among others is chance
    return Download("Canvas", [_hand_in(key, own, tree) for key, own in uploads.items()], rest)


def _hand_in(key: str, uploads: list[re.Match[str]], tree: Tree) -> HandIn:
    names = [_COPY_SUFFIX.sub("", upload["file"] or upload["page"]) for upload in uploads]
    uses = Counter(names)
    files: Tree = {}
    for upload, name in zip(uploads, names, strict=True):
        file: Tree = {name: tree[upload.string]}
        files |= {upload["attachment"] or upload.string: file} if uses[name] > 1 else file
    return HandIn(
        lms="canvas",
        key=key,
        id=key,
        name=uploads[0]["name"] or key,
        files=files,
        attachment=max(int(upload["attachment"] or 0) for upload in uploads),
        marked_late=any(upload["late"] or upload["late_anonymous"] for upload in uploads),
    )
