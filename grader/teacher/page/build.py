"""One HTML file with the lesson, an editor, and the checker on Pyodide. It holds no reference."""

import base64
import gzip
import io
import json
from importlib import metadata
from pathlib import Path
from zipfile import ZipFile, ZipInfo

import jinja2
import msgspec
from markupsafe import Markup

import grader.student.page
from grader.core import i18n
from grader.core.assignments import AssignmentFolder
from grader.core.bank.model import Bank
from grader.core.errors import InputError
from grader.core.execution import limits
from grader.core.files import write_atomically
from grader.core.i18n import _
from grader.core.submission.read import MAX_FILE_SIZE
from grader.sandbox.wasm import fetch, runtime
from grader.teacher.authoring.audit import static
from grader.teacher.authoring.bank.cache import cached_bank
from grader.teacher.handout.lesson import lesson
from grader.teacher.handout.paragraphs import translate_stub, without_commands
from grader.teacher.handout.stub import for_course, read_stub
from grader.teacher.handout.wheels import practice_files
from grader.teacher.page.bytecode import compiled
from grader.teacher.page.panels import Panel, panels

_STATIC = Path(grader.student.page.__file__).with_name("static")
_PINS = Path(__file__).with_name("pins")
_MODULES = (
    "grader.assignment",
    "grader.core",
    "grader.plotting",
    "grader.sandbox.wasm.threads",
    "grader.student.experiments",
    "grader.student.hints",
    "grader.student.progress",
)
_LIBRARIES = ("charset-normalizer", "platformdirs", "polib")  # the core's, in plain Python
_ASSIGNMENT_FOLDER = "practice"
_SIGNATURE = b'<meta name="generator" content="neurograde page">'


def write_page(assignment_folder: AssignmentFolder, destination: Path, seed: int | None) -> int:
    """Write the page in the current language, and give its size. Only a page is written over."""
    try:
        _require_free(destination)
        static.require_sound(assignment_folder)
        page = _page(cached_bank(assignment_folder, seed)).encode()
        write_atomically(destination, page)
    except OSError as error:
        raise InputError(f"{destination} cannot be written: {error.strerror}") from None
    return len(page)


def _require_free(destination: Path) -> None:
    if destination.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{destination}: the name must end in .html, or no browser will open it.")
    if destination.exists():
        with destination.open("rb") as file:
            if _SIGNATURE not in file.read(500):
                raise InputError(
                    f"{destination} is there already, and is not a page that this command wrote. "
                    "Nothing was written; give a new name."
                )


def _page(bank: Bank) -> str:
    folder = bank.folder
    stub = for_course(translate_stub(read_stub(folder), _without_commands), folder.course)
    reading, others = lesson(folder, with_commands=False), panels(bank)
    tabs = [Panel("lesson", _("Lesson"), html=reading.body), *others] if reading else others
    styles = [path.read_text(encoding="utf-8") for path in sorted(_STATIC.glob("*.css"))]
    packages = _npm_packages()
    parts = _parts(bank, others)
    worker = runtime.BOOT.read_bytes() + (_STATIC / "worker.js").read_bytes()
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    return environment.from_string((_STATIC / "page.html").read_text(encoding="utf-8")).render(
        _=_,
        language=i18n.language(),
        signature=Markup(_SIGNATURE.decode()),
        title=reading.title if reading else folder.name,
        styles=Markup("\n".join([*styles, reading.stylesheet if reading else ""])),
        panels=tabs,
        steps=list(folder.scale.worth),
        licences=runtime.licences(packages.values()) | _library_licences(),
        data={
            "assignment": folder.name,
            "stub": {"name": f"{folder.name}.py", "text": stub, "helpers": {}},
            "maxFileSize": MAX_FILE_SIZE,
            "worker": f"data:text/javascript;base64,{base64.b64encode(worker).decode()}",
            "python": {
                "folder": _ASSIGNMENT_FOLDER,
                "language": i18n.language(),
                "memory": limits.MEMORY,
                "fileSize": limits.FILE_SIZE,
            },
            "panels": {panel.name: msgspec.to_builtins(panel.data) for panel in others},
        },
        modules=_packed(msgspec.json.encode(_scripts(packages))),
        parts={name: _packed(data) for name, data in parts.items()},
    )


def _without_commands(paragraph: str) -> str:
    """A paragraph of the stub, translated, for a student who has no terminal."""
    if without_commands(paragraph):
        return _(paragraph)
    return _(
        "Work from the top. In each function, replace `raise NotImplementedError` with your own "
        "code. It is checked as you type. If you are stuck, press Hint."
    )


def _npm_packages() -> dict[str, Path]:
    root = fetch.npm_packages(_PINS, "CodeMirror (1 MB)")
    manifests = sorted([*root.glob("[!.]*/package.json"), *root.glob("@*/*/package.json")])
    return {path.parent.relative_to(root).as_posix(): path.parent for path in manifests}


def _scripts(packages: dict[str, Path]) -> dict[str, str]:
    """By the names that they are imported under. Each package is one file, so none is bundled."""
    theirs = {
        name: folder / json.loads((folder / "package.json").read_bytes())["exports"]["import"]
        for name, folder in packages.items()
    }
    ours = (path for path in sorted(_STATIC.glob("*.js")) if path.name != "worker.js")
    paths = theirs | {f"page/{path.name}": path for path in ours}
    return {name: path.read_text(encoding="utf-8") for name, path in paths.items()}


def _parts(bank: Bank, tabs: list[Panel]) -> dict[str, bytes]:
    """What the worker starts Python from."""
    parts = runtime.parts()
    zips = {name: data for name, data in parts.items() if name.endswith(".zip")}
    parts |= compiled(zips, parts, "Python and NumPy")
    kit = io.BytesIO(compiled({"kit.zip": _checker()}, parts, "the checker")["kit.zip"])
    assignment = practice_files(bank) | {n: data for tab in tabs for n, data in tab.files.items()}
    with ZipFile(kit, "a") as archive:
        for name, data in assignment.items():
            archive.writestr(ZipInfo(f"{_ASSIGNMENT_FOLDER}/{name}"), data)
    return parts | {"kit.zip": kit.getvalue()}


def _checker() -> bytes:
    libraries = {
        str(path): path.read_binary()
        for library in _LIBRARIES
        for path in metadata.files(library) or ()
        if path.suffix == ".py" and ".." not in path.parts
    }
    own = (f"grader.student.page.{path.stem}" for path in _STATIC.parent.glob("[!_]*.py"))
    return runtime.pack(*_MODULES, *own, extra=libraries)


def _library_licences() -> dict[str, str]:
    return {
        f"{library} {metadata.version(library)}": path.read_text()
        for library in _LIBRARIES
        for path in metadata.files(library) or ()
        if path.name == "LICENSE"
    }


def _packed(data: bytes) -> Markup:
    return Markup(base64.b64encode(gzip.compress(data, 6, mtime=0)).decode())
