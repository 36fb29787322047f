import json

import click


@click.command()
@click.option("--course", is_flag=True, help="That of a course file instead.")
def schema(course: bool) -> None:
    """Print the JSON Schema of a report."""
    from grader.core import course_file
    from grader.core.report import storage

    click.echo(json.dumps((course_file.schema if course else storage.schema)(), indent=2))
