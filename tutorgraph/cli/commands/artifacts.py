from typing import Annotated

import typer

from tutorgraph.cli.grammar import by_default

app = typer.Typer(name="artifacts", help="List or show quizzes, notes and the like.")


@app.command("list")
def list_artifacts(
    session: Annotated[str | None, typer.Option(metavar="ID", help="Only this session.")] = None,
    skill: Annotated[
        str | None, typer.Option("--type", metavar="SKILL", help="Only this type, such as quiz.")
    ] = None,
) -> None:
    """List the artifacts, newest first."""
    from tutorgraph.cli.desk import Desk
    from tutorgraph.store import materials

    with Desk() as desk, desk.read() as records:
        types = [skill.lower()] if skill else []
        found = materials.newest(records, "artifact", session=session, types=types)
        rows = [(one.id, one.type, desk.when(one.created), one.title) for one in found]
        desk.listing("artifacts", rows)


@app.command()
def show(artifact: Annotated[str, typer.Argument(metavar="ID")]) -> None:
    """Show an artifact whole. A quiz comes with its keys."""
    from tutorgraph.cli.desk import Desk
    from tutorgraph.practice.exporting import Exporter

    with Desk() as desk, desk.read() as records:
        file = Exporter(records, desk.zone, desk.language).export("markdown", artifact=artifact)
        desk.page.markdown(file.content.decode().rstrip())


by_default(app, list_artifacts)
