"""Files in and out: decks from Anki, and every export."""

from pathlib import PurePath
from typing import Annotated, Any

from fastapi import APIRouter, File, Response, UploadFile

from tutorgraph.errors import InputError, NotFoundError
from tutorgraph.practice import exporting
from tutorgraph.practice.anki.arrivals import Imported
from tutorgraph.server.caller import Changing, Reading
from tutorgraph.server.downloads import BYTES, saved_as
from tutorgraph.server.shapes import Id, Line
from tutorgraph.store.blobs import learner_prefix
from tutorgraph.study.messages.errands import Format
from tutorgraph.text import Language, storable

_TYPES = {".csv": "text/csv", ".ics": "text/calendar", ".md": "text/markdown"}
_DOWNLOAD: dict[int | str, dict[str, Any]] = {200: {"content": {"*/*": {}}}}

router = APIRouter(prefix="/api", tags=["files"])


@router.post("/import")
async def import_cards(file: Annotated[UploadFile, File()], caller: Changing) -> Imported:
    """An Anki package, or a table of cards."""

    def take_in() -> Imported:
        from tutorgraph.practice.anki.importing import import_file

        with caller.read() as records:
            zone = caller.zone(records)
        name, content = storable(file.filename or ""), file.file.read()
        return import_file(caller.services.store, caller.learner, name, content, zone)

    return await caller.with_files(lambda: caller.once(take_in))


@router.get("/export/{form}", response_class=Response, responses=_DOWNLOAD)
async def export(
    form: Format,
    caller: Reading,
    artifact: Id | None = None,
    session: Id | None = None,
    topic: Line | None = None,
    language: Language = "en",
    keys: bool = False,
) -> Response:
    """Cards as `apkg` or `csv`, exam plans as `ics`, a session or an artifact as `markdown`, a
    mind map as `mermaid` or `opml`, or all the learner's data as an `archive`.

    A quiz comes with the keys that the learner has seen. `keys` asks for the rest too.
    """

    def pack() -> exporting.File:
        with caller.read() as records:
            exporter = exporting.Exporter(records, caller.zone(records), language)
            if form == "markdown" and not (artifact or session):
                raise InputError("Say which `artifact` or `session` to export.")
            return exporter.export(form, artifact=artifact, session=session, topic=topic, keys=keys)

    return _download(await caller.with_files(pack))


@router.get("/downloads/{download}", response_class=Response, responses=_DOWNLOAD)
def get_download(download: str, caller: Reading) -> Response:
    """A file that was exported in chat."""
    blobs, folder = caller.services.store.blobs, f"{learner_prefix(caller.learner)}exports/"
    if folder + download not in blobs.under(folder):  # so a name is never followed as a path
        raise NotFoundError(f"There is no download {download!r}: export it again.")
    return _download(exporting.File(download, blobs.get(folder + download)))


def _download(file: exporting.File) -> Response:
    kind = _TYPES.get(PurePath(file.name).suffix, BYTES)
    return Response(file.content, headers=saved_as(file.name), media_type=kind)
