"""Answers the page's questions. Each names a function, which gets a Lab and gives plain data."""

import base64
import gc
import pkgutil
import tempfile
import traceback
from pathlib import Path
from typing import Any

import msgspec

from grader.core import i18n
from grader.core.assignments import AssignmentFolder
from grader.core.bank.store import open_stored
from grader.core.errors import InputError
from grader.core.execution.messages import FailureKind
from grader.core.text import printable
from grader.student.page.executor import PageExecutor, Superseded
from grader.student.page.host import Host
from grader.student.page.lab import Lab
from grader.student.page.work import Work, opened


class _Question(msgspec.Struct):
    function: str  # as "module:name"
    arguments: dict[str, Any]
    work: Work
    lost: dict[str, FailureKind] | None


class Service:
    def __init__(self, host: Host, assignment_folder: Path, language: str) -> None:
        folder = AssignmentFolder(assignment_folder)
        i18n.use(language, folder.path)
        self._host, self._bank = host, open_stored(folder)
        self._executor = PageExecutor(host, Path(tempfile.mkdtemp()))
        gc.freeze()  # so that collecting a student's garbage takes no time

    def answer(self, text: str) -> str:
        """JSON with one key: `value`, the `problem` with the student's input, or our `fault`."""
        try:
            question = msgspec.json.decode(text, type=_Question)
            self._executor.begin(question.lost)
            lab = Lab(self._bank, self._executor, question.work, self._show_draft)
            value = pkgutil.resolve_name(question.function)(lab, **question.arguments)
            return _json({"value": value})
        except Superseded:
            return _json({"superseded": True})
        except InputError as error:
            return _json({"problem": printable(str(error))})
        except Exception:
            return _json({"fault": printable(traceback.format_exc())})

    def _show_draft(self, value: object) -> None:
        self._host.draft(_json(value))


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def open_files(lab: Lab, files: dict[str, str]) -> Work:
    """`files` holds each one's bytes, in base64."""
    contents = {name: base64.b64decode(data) for name, data in files.items()}
    return opened(contents, lab.bank.assignment)


def saved_file(lab: Lab) -> str:
    return lab.work.saved()
