from pathlib import Path

import click

from grader.cli import options
from grader.cli.teacher.grade import run


@click.command()
@click.argument("folder", type=options.PATH, default="neurograde-demo", metavar="[DIR]")
@options.assignment
@options.language
def demo(folder: Path, assignment: str | None, lang: str | None) -> None:
    """See it all on a synthetic class: grades, a quiz and defence sheets."""
    from tempfile import TemporaryDirectory

    from grader.core.assignments import find
    from grader.core.errors import InputError
    from grader.core.i18n import _, language
    from grader.sandbox import require_confinement
    from grader.teacher.classroom.demo import write_class
    from grader.teacher.classroom.run.request import Request
    from grader.teacher.defence.write import SHEETS, write_defence
    from grader.teacher.quiz.compose import compose
    from grader.teacher.quiz.folder import PAPERS, QuizFolder
    from grader.teacher.quiz.students import read_students

    assignment = assignment or "perceptron"
    assignment_folder = find(assignment)
    unconfined = False
    try:
        require_confinement()
    except InputError:  # offline, say; but the code is the kit's own
        unconfined = True
    with TemporaryDirectory() as download:
        write_class(assignment_folder, Path(download))
        request = Request(
            out=folder,
            sources=[Path(download)],
            assignment=assignment,
            groups=True,
            options={"language": lang} if lang else {},
            unconfined=unconfined,
            synthetic=True,
        )
        run(request, say=lambda line: None)
    pages = {_("The class:"): folder / "index.html"}
    write_defence(folder, folder / "defence", unconfined=unconfined)
    if assignment_folder.questions:
        quiz, students = QuizFolder(folder / "quiz"), read_students(folder).candidates
        seed = quiz.default_seed()
        quiz.write(compose([assignment_folder], students, seed=seed, language=language()))
        pages[_("Quiz papers:")] = quiz.path / PAPERS
    pages[_("Defence sheets:")] = folder / "defence" / SHEETS
    click.echo()
    for title, page in pages.items():
        click.echo(f"{title:<{max(map(len, pages))}} {page.resolve().as_uri()}")
