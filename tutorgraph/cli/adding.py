"""Putting files into the library, from a command or from the chat."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from tutorgraph.cli.desk import Desk
from tutorgraph.cli.display.bars import Bar
from tutorgraph.cli.output import printable_line, tell, write
from tutorgraph.errors import InputError
from tutorgraph.library import documents
from tutorgraph.library.folders import LeftOut
from tutorgraph.models.contract import ModelError
from tutorgraph.prompts.errors import translated
from tutorgraph.store.database import OWNER


def add(
    desk: Desk, paths: Sequence[Path], collection: str | None = None, password: str | None = None
) -> set[str]:
    """Says what became of each file, and returns the statuses that there were."""
    statuses: set[str] = set()
    for path, outcome in _read(desk, paths, collection, password):
        statuses.add(outcome.status)
        if isinstance(outcome, documents.Added):
            unread = "; ".join(documents.details(outcome.document)["unread"])
            line = desk.say(outcome.status, name=path)
            write(printable_line(line + desk.say("unread", parts=unread) * bool(unread)))
        else:
            cause = translated(desk.language, outcome.cause)
            tell(printable_line(desk.say(outcome.status, cause=cause)))
    return statuses


def attach(desk: Desk, paths: Sequence[Path]) -> list[str]:
    """The ids of the documents. A message is not sent without a file that was meant for it."""
    ids = []
    for _, outcome in _read(desk, paths):
        if isinstance(outcome, documents.Added):
            ids.append(outcome.document.id)
        elif outcome.status == "failed":
            raise InputError(outcome.cause)
    if not ids:
        raise InputError(f"{paths[0]} holds no file that can be read.")
    return ids


def embed(desk: Desk) -> None:
    try:
        with Bar(desk.language) as bar:
            bar.show(desk.say("embedding"))
            desk.services.search.embed_pending(OWNER, bar.show)
    except ModelError as error:
        desk.page.aside(desk.say("no_embedding", reason=translated(desk.language, str(error))))


def _read(
    desk: Desk, paths: Sequence[Path], collection: str | None = None, password: str | None = None
) -> Iterator[tuple[Path, documents.Added | LeftOut]]:
    outcomes = documents.add_paths(
        desk.services.store,
        OWNER,
        paths,
        collection=documents.DEFAULT_COLLECTION if collection is None else collection,
        password=password,
        see=desk.services.see,
    )
    with Bar(desk.language) as bar:
        bar.show(desk.say("reading"))
        for outcome in outcomes:
            bar.clear()
            yield outcome
            bar.show(desk.say("reading"))
