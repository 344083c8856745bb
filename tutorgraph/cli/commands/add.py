from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def add(
    paths: Annotated[list[Path], typer.Argument(readable=False, help="Files or folders.")],
    collection: Annotated[
        str | None, typer.Option(metavar="NAME", help="The collection to put them in.")
    ] = None,
    password: Annotated[str | None, typer.Option(metavar="TEXT", help="For a locked PDF.")] = None,
) -> None:
    """Add files and folders to the library."""
    from tutorgraph.cli import adding
    from tutorgraph.cli.desk import Desk
    from tutorgraph.cli.failures import FAILED

    with Desk() as desk:
        statuses = adding.add(desk, paths, collection, password)
        if stored := statuses - {"failed", "skipped"}:
            adding.embed(desk)
    raise typer.Exit(FAILED if "failed" in statuses or not stored else 0)
