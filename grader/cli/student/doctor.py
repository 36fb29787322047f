import click


@click.command()
def doctor() -> None:
    """Say how other people's code is confined on this machine."""
    from grader.sandbox import safest, safety

    with safest() as executor:
        confinement = executor.confinement
    click.echo(safety.describe(confinement))
    raise SystemExit(0 if safety.is_safe(confinement) else 1)
