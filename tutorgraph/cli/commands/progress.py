from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def progress(
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Show mastery, what is due, and what was never practised."""
    from tutorgraph.cli.desk import Desk
    from tutorgraph.cli.output import write_json
    from tutorgraph.material import now
    from tutorgraph.practice import wording
    from tutorgraph.practice.progress import report
    from tutorgraph.store.database import OWNER

    with Desk() as desk:
        desk.services.search.index_pending(OWNER)  # a document's parts are those of its passages
        with desk.read() as records:
            so_far = report(records, now(), desk.zone)
        if as_json:
            write_json(so_far)
        else:
            desk.page.markdown(wording.progress(so_far, desk.zone, desk.language))
