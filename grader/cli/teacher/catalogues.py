import click


@click.command()
@click.argument("assignment", required=False)
def catalogues(assignment: str | None) -> None:
    """Bring the .po files up to date: an assignment's, or all the kit's."""
    from grader.cli.teacher.messages import kit_messages
    from grader.core import assignments
    from grader.teacher.handout.catalogues import assignment_messages, update

    if assignment:
        assignment_folder = assignments.find(assignment)
        wanted = {assignment_folder.path: assignment_messages(assignment_folder)}
    else:
        wanted = kit_messages()
    for folder, messages in wanted.items():
        for path, left in update(folder, messages):
            click.echo(f"{path}: {left} of {len(messages)} left to translate")
