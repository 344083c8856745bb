from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def serve(
    host: Annotated[
        str, typer.Option(help="Any address but loopback requires learner tokens.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 8000,
) -> None:
    """Serve the web app and the HTTP API."""
    from tutorgraph.cli.output import write
    from tutorgraph.server import serving

    serving.serve(host, port, write)
