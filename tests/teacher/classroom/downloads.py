"""Synthetic downloads and gradebooks.

A layout is a dict of path to content; `write_zip` or `write_folder` puts it on disk.
"""

import csv
import io
import zipfile
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

import yaml
from babel.dates import format_datetime


@dataclass
class Learner:
    number: int
    name: str
    files: dict = field(default_factory=dict)  # empty for one who handed in nothing
    time: datetime = datetime(2027, 1, 11, 9, 30)
    late: bool = False
    group: str = ""
    grade: str = ""
    comment: str = ""
    status: str = ""


def folders(learners, inside=""):
    return {f"{inside}{x.name}/{name}": text for x in learners for name, text in x.files.items()}


def single_files(learners):
    return {f"{x.name}.py": text for x in learners for text in x.files.values()}


def moodle(learners, separator="/"):
    """`separator` is "/" since Moodle 4.1, "_/" before it, and "_" without folders."""
    return {
        f"{x.name}_{x.number}_assignsubmission_file{separator}{name}": text
        for x in learners
        for name, text in x.files.items()
    }


def canvas(learners):
    return {
        f"{''.join(filter(str.isalnum, x.name.lower()))}{'_LATE' * x.late}"
        f"_{x.number}_{90000 + 10 * x.number + index}_{name}": text
        for x in learners
        for index, (name, text) in enumerate(x.files.items())
    }


def blackboard(learners):
    layout = {}
    for x in learners:
        attempt = f"Lab_1_s_{x.number}_attempt_{x.time:%Y-%m-%d-%H-%M-%S}"
        layout[f"{attempt}.txt"] = f"Name: {x.name} (s_{x.number})\nAssignment: Lab_1\n"
        layout |= {f"{attempt}_{name}": text for name, text in x.files.items()}
    return layout


def gradescope(learners, first_submission=500):
    layout, metadata = {}, {}
    for number, x in enumerate(learners, first_submission):
        layout |= {f"submission_{number}/{name}": text for name, text in x.files.items()}
        metadata[f"submission_{number}"] = {
            ":submitters": [
                {":name": x.name, ":sid": str(x.number), ":email": f"s{x.number}@example.edu"}
            ],
            ":created_at": f"{x.time}.000000000 Z",
            ":results": {"score": 0, "output": "two\nlines"},
            ":history": [],
        }
    layout["submission_metadata.yml"] = yaml.safe_dump(metadata, allow_unicode=True)
    return {f"assignment_7_export/{name}": text for name, text in layout.items()}


def teams(learners, submitted="Submitted files", working="Working files"):
    return {
        f"Student Work/{side}/{x.name}/Lab/{version}{name}": content
        for x in learners
        for name, text in x.files.items()
        for side, version, content in [
            (submitted, "Version 9/", "older"),
            (submitted, "Version 10/", text),
            (working, "", "unfinished"),
        ]
    }


_WORKSHEETS = {
    "en": (
        "Identifier|Full name|Status|Group|Grade|Maximum Grade|Grade can be changed|"
        "Last modified (submission)|Last modified (grade)|Feedback comments",
        ("Participant ", "Yes", ".", "EEEE, d MMMM y, h:mm a"),
    ),
    "uk": (
        "Ідентифікатор|Повна назва|Статус|Група|Оцінка|Максимальна оцінка|Оцінка може бути змінена|"
        "Востаннє змінювалося (здача)|Востаннє змінювалося (оцінка)|Відгук - коментарем",
        ("Учасник", "Так", ",", "EEEE d MMMM y HH:mm a"),
    ),
    "ru": (
        "Идентификатор|Полное имя|Статус|Группы|Оценка|Максимальная оценка|"
        "Оценка может быть изменена|Последнее изменение (ответ)|Последнее изменение (оценка)|"
        "Отзыв в виде комментария",
        ("Участник", "Да", ",", "EEEE, d MMMM y, HH:mm"),
    ),
}


def worksheet(learners, language="en", maximum=10):
    header, (participant, yes, mark, pattern) = _WORKSHEETS[language]
    rows = [header.split("|")]
    for x in learners:
        date = format_datetime(x.time, pattern, locale=language) if x.files else "-"
        who = [f"{participant}{x.number}", x.name, x.status, x.group]
        rows.append([*who, x.grade, f"{maximum:.2f}".replace(".", mark), yes, date, "-", x.comment])
    return _csv(rows)


def canvas_gradebook(learners, title="Perceptron", maximum=10):
    identity = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    rows = [
        [*identity, "Essay (3306)", f"{title} (3307)", "Current Score"],
        ["    Points Possible", "", "", "", "", "5.00", f"{maximum:.2f}", "(read only)"],
    ]
    for x in [*learners, Learner(99999, "Student, Test")]:
        rows.append([x.name, x.number, f"00{x.number}", f"s{x.number}", x.group, 4, x.grade, 80])
    return _csv(rows)


def zipped(layout, encoding=None, time=datetime(2027, 1, 1)):
    """With `encoding`, names are written in it and not flagged, as by Windows or macOS."""

    class Unflagged(zipfile.ZipInfo):
        def _encodeFilenameFlags(self):
            return self.filename.encode(encoding), self.flag_bits

    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in layout.items():
            member = (Unflagged if encoding else zipfile.ZipInfo)(name, time.timetuple()[:6])
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def write_zip(path, layout, *arguments, **options):
    path = Path(path)
    path = path.with_name(f"{path.name.removesuffix('.zip')}.zip")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(zipped(layout, *arguments, **options))
    return path


def write_folder(path, layout):
    path = Path(path)
    for name, content in layout.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def read_csv(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def _csv(rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode("utf-8-sig")
