import click


@click.command()
def doctor() -> None:
    """Say how student code is confined on this machine."""
    from grader.sandbox import safety
    from grader.sandbox.launcher import launch
    from grader.sandbox.session import probe

    with launch() as launcher:
        confinement = probe(launcher)
    click.echo(safety.describe(confinement))
    raise SystemExit(0 if safety.is_safe(confinement) else 1)
