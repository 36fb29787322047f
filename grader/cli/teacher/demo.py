from pathlib import Path

import click

from grader.cli import options
from grader.cli.teacher.grade import run


@click.command()
@click.argument("folder", type=options.PATH, default="neurograde-demo", metavar="[DIR]")
@options.assignment
@options.language
def demo(folder: Path, assignment: str | None, lang: str | None) -> None:
    """Grade a small synthetic class, to see what you get."""
    from tempfile import TemporaryDirectory

    from grader.core.assignments import find
    from grader.teacher.classroom.demo import write_class
    from grader.teacher.classroom.run.request import Request

    assignment = assignment or "perceptron"
    with TemporaryDirectory() as download:
        write_class(find(assignment), Path(download))
        request = Request(
            out=folder,
            sources=[Path(download)],
            assignment=assignment,
            groups=True,
            options={"language": lang} if lang else {},
            synthetic=True,
        )
        run(request)
    click.echo(f"\nOpen {(folder / 'index.html').resolve().as_uri()}")
