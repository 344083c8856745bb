from pathlib import Path
from typing import Annotated

import typer

from tutorgraph.cli.grammar import TakesWords, joined

app = typer.Typer()


@app.command(cls=TakesWords)
def ask(
    text: Annotated[
        list[str] | None, typer.Argument(help="The message, or - to read it from stdin.")
    ] = None,
    session: Annotated[
        str | None, typer.Option(metavar="ID", help="Continue or begin this session.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    deep: Annotated[bool, typer.Option("--deep", help="Think hard, on the main model.")] = False,
    web: Annotated[bool, typer.Option("--web", help="Allow a search of the web.")] = False,
    attach: Annotated[
        list[Path] | None, typer.Option(metavar="PATH", help="A file or photo. May be repeated.")
    ] = None,
) -> None:
    """Send one message and print the reply."""
    from tutorgraph.cli.asking import ask_once

    ask_once(joined(text), session, as_json=as_json, deep=deep, web=web, attach=attach or [])
