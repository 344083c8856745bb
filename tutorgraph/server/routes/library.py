"""The learner's documents."""

from datetime import datetime
from typing import Annotated, Literal

from fastapi import APIRouter, File, Form, Query, UploadFile

from tutorgraph.errors import TutorError
from tutorgraph.library import documents
from tutorgraph.library.readers import PasswordError
from tutorgraph.library.search import Filter
from tutorgraph.material import Material
from tutorgraph.prompts.errors import translated
from tutorgraph.server.caller import Caller, Changing, Reading
from tutorgraph.server.shapes import Id, Limit, Line, Offset, Page, View, page_of
from tutorgraph.store import browsing, deletion, materials
from tutorgraph.store.browsing import Collection
from tutorgraph.text import Language, storable

router = APIRouter(prefix="/api", tags=["library"])


class DocumentView(View):
    id: str
    name: str
    title: str
    """What the document calls itself."""
    format: str
    collection: str
    digest: str
    tokens: int
    unread: list[str]
    """The pages or pictures that could not be read, each with its cause."""
    created: datetime


class Upload(View):
    name: str
    status: Literal["added", "replaced", "unchanged", "failed"]
    document: DocumentView | None = None
    error: str | None = None
    locked: bool = False
    """It would open with the right `password`."""


class PassageView(View):
    number: int
    place: str
    headings: list[str]
    text: str


class PassagePage(Page[PassageView]):
    total: int


class SearchHit(PassageView):
    document_id: str
    document: str
    relevant: bool


class Embedding(View):
    pending: int
    """Passages that are found by their words, but not yet by their meaning."""
    keywords_only: str | None
    """Why no search matches meaning, if none does."""


@router.post("/documents")
async def upload_documents(
    caller: Changing,
    files: Annotated[list[UploadFile], File()],
    collection: Annotated[Line, Form()] = documents.DEFAULT_COLLECTION,
    password: Annotated[Line | None, Form()] = None,
    language: Language = "en",
) -> list[Upload]:
    """One result for each file, in order. A file that fails does not stop the rest."""

    def add_all() -> list[Upload]:
        results = [_add(file, collection, password, language, caller) for file in files]
        caller.services.upkeep.anticipate(caller.learner)
        return results

    return await caller.with_files(lambda: caller.once(add_all))


@router.get("/documents")
def list_documents(
    caller: Reading, collection: Id | None = None, limit: Limit = 50, offset: Offset = 0
) -> Page[DocumentView]:
    """Newest first."""
    with caller.read() as records:
        found = materials.newest(
            records, "document", collection=collection, limit=limit + 1, offset=offset
        )
    return page_of([_view(one) for one in found], limit, offset)


@router.get("/documents/{document}")
def get_document(document: str, caller: Reading) -> DocumentView:
    with caller.read() as records:
        return _view(materials.get(records, document, "document"))


@router.delete("/documents/{document}", status_code=204)
def delete_document(document: str, caller: Changing) -> None:
    def delete() -> None:
        changed_sessions = deletion.delete_document(caller.services.store, caller.learner, document)
        caller.services.drop_checkpoints(caller.learner, changed_sessions)

    caller.once(delete)


@router.get("/documents/{document}/passages")
def list_passages(
    document: str, caller: Reading, limit: Limit = 50, offset: Offset = 0
) -> PassagePage:
    """In reading order. A passage's number, as a citation gives it, is its offset."""
    with caller.read() as records:
        materials.get(records, document, "document")
    every = caller.services.search.passages(caller.learner, document)
    page = page_of(every[offset:], limit, offset)
    return PassagePage.model_validate({**dict(page), "total": len(every)})


@router.get("/collections")
def list_collections(caller: Reading) -> list[Collection]:
    with caller.read() as records:
        return browsing.collections(records)


@router.get("/search")
def search_library(
    caller: Reading,
    q: Annotated[str, Query(min_length=1, max_length=2000)],
    collection: Id | None = None,
    document: Id | None = None,
    limit: Limit = 10,
) -> list[SearchHit]:
    """The best passages first."""
    where = Filter(
        kinds=["document"],
        collections=[collection] if collection else [],
        materials=[document] if document else [],
    )
    return [
        SearchHit(
            **vars(hit.passage),
            document_id=hit.passage.material,
            document=hit.passage.title,
            relevant=hit.relevant,
        )
        for hit in caller.services.search.find(caller.learner, [q], where, limit)
    ]


@router.get("/embedding")
def embedding_status(caller: Reading) -> Embedding:
    search = caller.services.search
    if pending := search.pending(caller.learner):
        caller.services.upkeep.anticipate(caller.learner)  # a restart may have cut the work short
    return Embedding(pending=pending, keywords_only=search.keywords_only(caller.learner))


def _add(
    file: UploadFile, collection: str, password: str | None, language: Language, caller: Caller
) -> Upload:
    services, name = caller.services, storable(file.filename or "")
    try:
        added = documents.add_file(
            services.store,
            caller.learner,
            name,
            file.file.read(),
            collection=collection,
            password=password,
            see=services.see,
        )
    except TutorError as error:
        line, locked = translated(language, str(error)), isinstance(error, PasswordError)
        return Upload(name=name, status="failed", error=line, locked=locked)
    return Upload(name=name, status=added.status, document=_view(added.document))


def _view(document: Material) -> DocumentView:
    named = {"name": document.title, "format": document.type}
    return DocumentView.model_validate({**vars(document), **documents.details(document), **named})
