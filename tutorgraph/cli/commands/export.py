from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

if TYPE_CHECKING:
    from tutorgraph.study.messages.errands import Format

app = typer.Typer()


@app.command()
def export(
    path: Annotated[
        str | None,
        typer.Argument(help="A file, a folder, or - for stdout. Default: here."),
    ] = None,
    form: Annotated[
        Literal["apkg", "csv", "ics", "markdown", "mermaid", "opml", "archive"] | None,
        typer.Option("--format", case_sensitive=False, help="Default: by the suffix, or apkg."),
    ] = None,
    artifact: Annotated[str | None, typer.Option(metavar="ID", help="This artifact.")] = None,
    session: Annotated[str | None, typer.Option(metavar="ID", help="This session.")] = None,
    topic: Annotated[str | None, typer.Option(help="Only cards of this topic or tag.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace any file at PATH.")] = False,
) -> None:
    """Export cards, an artifact, a session, the plan or everything."""
    import os
    import sys

    from tutorgraph.cli.desk import Desk
    from tutorgraph.cli.output import write
    from tutorgraph.cli.saving import save
    from tutorgraph.practice.exporting import Exporter

    piped, place = path == "-", Path(path or ".")
    folder = place.is_dir() or (path or "").endswith(("/", os.sep))
    usual: Format = "markdown" if session or artifact else "apkg"
    form = _format(form, "" if folder else place.suffix.lower(), usual)
    _check_filters(form, artifact=artifact, session=session, topic=topic)
    with Desk() as desk:
        with desk.read() as records:
            exporter = Exporter(records, desk.zone, desk.language)
            file = exporter.export(form, artifact=artifact, session=session, topic=topic)
        if piped and sys.stdout.isatty():
            write(file.content.decode(errors="replace"))
        elif piped:
            sys.stdout.buffer.write(file.content)
            sys.stdout.buffer.flush()
        else:
            target = place / file.name if folder else place
            target = target.with_suffix(target.suffix or Path(file.name).suffix)
            save(target, file.content, desk.services.settings.home, force=force)
            write(desk.say("saved", path=target))


def _format(asked: Format | None, suffix: str, usual: Format) -> Format:
    from tutorgraph.errors import InputError
    from tutorgraph.practice.exporting import SUFFIXES

    by_suffix = next((form for form, own in SUFFIXES.items() if own == suffix), None)
    if suffix and not (asked or by_suffix):
        known = ", ".join(SUFFIXES.values())
        raise InputError(
            f"No format has the suffix {suffix}: use one of {known}, or pass --format."
        )
    return asked or by_suffix or usual


def _check_filters(form: Format, **given: str | None) -> None:
    """One that was passed over in silence would put more in the file than was meant."""
    from tutorgraph.errors import InputError

    cards, texts = ("artifact", "topic"), ("artifact", "session")
    heeded = {"apkg": cards, "csv": cards, "ics": (), "archive": ()}.get(form, texts)
    for name, value in given.items():
        if value is not None and name not in heeded:
            raise InputError(f"--{name} does not go with the format {form}.")
        if value is not None and not value.strip():
            raise InputError(f"--{name} is empty.")
