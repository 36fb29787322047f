import click


@click.command()
@click.argument("assignment", required=False)
def catalogues(assignment: str | None) -> None:
    """Bring the .po files up to date: an assignment's, or all the kit's."""
    from grader import exercise as exercises
    from grader.cli.messages import kit_messages
    from grader.publish.catalogues import assignment_messages, update

    if assignment:
        exercise = exercises.find(assignment)
        wanted = {exercise.folder: assignment_messages(exercise)}
    else:
        wanted = kit_messages()
    for folder, messages in wanted.items():
        for path, left in update(folder, messages):
            click.echo(f"{path}: {left} of {len(messages)} left to translate")
