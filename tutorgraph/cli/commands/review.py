from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def review(
    topic: Annotated[str | None, typer.Option(help="Only cards of this topic or tag.")] = None,
) -> None:
    """Review the cards that are due."""
    import sys

    from tutorgraph.cli.desk import Desk
    from tutorgraph.cli.keys import Keyboard, Piped
    from tutorgraph.cli.reviewing import Review

    with Desk() as desk:
        Review(desk, Keyboard() if sys.stdin.isatty() else Piped(sys.stdin), topic).run()
