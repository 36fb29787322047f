import json

import click


@click.command()
def schema() -> None:
    """Print the JSON Schema of a report."""
    from grader.core.report import storage

    click.echo(json.dumps(storage.schema(), indent=2))
