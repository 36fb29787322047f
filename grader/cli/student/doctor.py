import click


@click.command()
def doctor() -> None:
    """Say how student code is confined on this machine."""
    from grader.sandbox import safety, sandboxed

    with sandboxed() as executor:
        confinement = executor.confinement
    click.echo(safety.describe(confinement))
    raise SystemExit(0 if safety.is_safe(confinement) else 1)
