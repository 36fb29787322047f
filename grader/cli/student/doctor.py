import click


@click.command()
def doctor() -> None:
    """Say how other people's code is confined on this machine."""
    from grader.core.errors import GraderError
    from grader.sandbox import safest, safety

    with safest() as executor:
        try:
            confinement = executor.confinement
        except GraderError as error:
            click.echo(f"Other people's code is NOT confined, because {error}")
            raise SystemExit(1) from None
    click.echo(safety.describe(confinement))
    raise SystemExit(0 if safety.is_safe(confinement) else 1)
