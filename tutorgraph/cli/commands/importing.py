from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command("import")
def import_cards(
    paths: Annotated[
        list[Path], typer.Argument(readable=False, help="Anki packages, or CSV or TSV files.")
    ],
) -> None:
    """Import cards from Anki, Quizlet or a spreadsheet."""
    from tutorgraph.cli.desk import Desk
    from tutorgraph.cli.failures import FAILED
    from tutorgraph.cli.output import printable_line
    from tutorgraph.errors import InputError
    from tutorgraph.library.folders import content_of
    from tutorgraph.practice import wording
    from tutorgraph.practice.anki.importing import import_file
    from tutorgraph.store.database import OWNER
    from tutorgraph.text import storable

    failed = False
    with Desk() as desk:
        for path in paths:
            try:
                name, content = storable(path.name), content_of(path)
                imported = import_file(desk.services.store, OWNER, name, content, desk.zone)
            except InputError as error:
                failed = True
                desk.complain(str(error))
            else:
                desk.page.label(printable_line(str(path)))
                desk.page.markdown(wording.imported(imported, desk.language))
    raise typer.Exit(FAILED if failed else 0)
