from typing import Annotated

import typer

from tutorgraph.cli.grammar import by_default

app = typer.Typer(name="documents", help="List or remove documents.")

Collection = Annotated[str | None, typer.Option(metavar="NAME", help="Only this collection.")]


@app.command("list")
def list_documents(collection: Collection = None) -> None:
    """List the documents, newest first."""
    from tutorgraph.cli.desk import Desk
    from tutorgraph.library import documents

    with Desk() as desk, desk.read() as records:
        rows = [
            (one.id, one.title, one.collection, one.tokens, desk.when(one.created))
            for one in documents.listed(records, collection)
        ]
        desk.listing("documents", rows)


@app.command()
def remove(
    names: Annotated[list[str], typer.Argument(help="Ids, file names or paths.")],
    collection: Collection = None,
) -> None:
    """Remove documents from the library. Their files stay."""
    from tutorgraph.cli.desk import Desk
    from tutorgraph.cli.output import write
    from tutorgraph.library import documents
    from tutorgraph.store.database import OWNER
    from tutorgraph.store.deletion import delete_document

    with Desk() as desk:
        with desk.read() as records:
            named = [documents.resolve(records, name, collection) for name in names]
        for one in {one.id: one for one in named}.values():
            if changed_sessions := delete_document(desk.services.store, OWNER, one.id):
                from tutorgraph.checkpoints.savers import open_saver

                open_saver(desk.services.settings).forget(OWNER, changed_sessions)
            write(desk.say("removed", name=one.title))


by_default(app, list_documents)
