"""Nested sessions. A turn of the parent enters one (/geek, /evolve), adds to it, or /exits it."""

import asyncio
from collections.abc import Iterator
from datetime import datetime
from typing import Annotated, BinaryIO, Literal
from urllib.parse import quote

from fastapi import APIRouter, Query
from fastapi.responses import StreamingResponse
from pydantic import StrictBool
from starlette.exceptions import HTTPException

from tutorgraph.nodes.subsession import subsessions_of
from tutorgraph.server.caller import Reading
from tutorgraph.server.downloads import BYTES, saved_as
from tutorgraph.server.shapes import Asked, Id, View
from tutorgraph.store import subsession_inputs, subsessions
from tutorgraph.store.subsession_inputs import Status
from tutorgraph.store.subsessions import Mode, Subsession
from tutorgraph.subsessions.feed import Piece

_POLL_SECONDS = 3.0
"""Less than a shutdown's grace."""
_CHUNK = 2**16

router = APIRouter(prefix="/api/subsessions", tags=["subsessions"])


class ChildView(View):
    id: str
    parent: str
    title: str
    mode: Mode
    state: Literal["active", "idle", "closed"]
    entered: datetime
    active: datetime


class PermissionView(View):
    id: str
    title: str
    detail: str
    """What the agent means to run or write, as plain text."""
    deadline: datetime
    """With no answer by then, it is refused."""


class InputView(View):
    number: int
    text: str
    status: Status
    answer: str
    """Markdown. Of inputs that went in together, only the last has one."""


class FileView(View):
    path: str
    size: int
    url: str


class SubsessionView(ChildView):
    revision: int
    inputs: list[InputView]
    permission: PermissionView | None
    files: list[FileView]
    digest: str | None
    """What the parent was told, once it has closed."""


class Subsessions(View):
    modes: list[Mode]
    """Those that this learner may enter."""
    items: list[ChildView]
    """Oldest first. Only the last can be open."""


class Live(View):
    revision: int
    """When it differs from the one you have, get the nested session again."""
    pieces: list[Piece]
    """To add to the answer under way. A finished input's saved answer replaces its pieces."""
    cursor: int


class Decision(Asked):
    allowed: StrictBool


@router.get("")
def list_subsessions(caller: Reading, session: Id) -> Subsessions:
    """The children of a session, which need not exist yet."""
    with caller.read() as records:
        found = subsessions.children(records, [session]).get(session, [])
    agent = caller.services.settings.agent
    modes = subsessions_of(caller.services).settings.modes(caller.learner) if agent else []
    return Subsessions(modes=modes, items=[ChildView.model_validate(one) for one in found])


@router.get("/{child}")
def get_subsession(child: str, caller: Reading) -> SubsessionView:
    with caller.read() as records:
        row = subsessions.get(records, child)
        inputs = subsession_inputs.listed(records, child, include_withheld=True)
    files = subsessions_of(caller.services).workspace(caller.learner, row).files()
    return SubsessionView.model_validate(
        {
            **vars(row),
            "inputs": inputs,
            "permission": row.question,
            "files": [vars(file) | {"url": _url(row, file.path)} for file in files],
            "digest": row.result and row.result.digest,
        }
    )


@router.get("/{child}/live")
async def follow_subsession(
    child: str, caller: Reading, revision: int = -1, cursor: Annotated[int, Query(ge=0)] = 0
) -> Live:
    """A long poll: it answers at the first change since `revision` and `cursor`, or after 3 s."""
    children = await asyncio.to_thread(subsessions_of, caller.services)
    news = await children.news(caller.learner, child, revision, cursor, _POLL_SECONDS)
    return Live(revision=news.row.revision, pieces=news.pieces, cursor=news.cursor)


@router.put("/{child}/permissions/{permission}", status_code=204)
def decide_permission(child: str, permission: str, asked: Decision, caller: Reading) -> None:
    children = subsessions_of(caller.services)
    if not children.decide(caller.learner, child, permission, allowed=asked.allowed):
        raise HTTPException(409, "That request has been answered, or has lapsed.")


@router.post("/{child}/cancel", status_code=204)
def cancel_subsession(child: str, caller: Reading) -> None:
    """Stop the answer under way. What is queued goes in next."""
    subsessions_of(caller.services).cancel(caller.learner, child)


@router.get(
    "/{child}/file", response_class=StreamingResponse, responses={200: {"content": {BYTES: {}}}}
)
def download_subsession_file(child: str, path: str, caller: Reading) -> StreamingResponse:
    """Always as bytes to save, since a page that the agent wrote must not run on this origin."""
    children = subsessions_of(caller.services)
    file = children.workspace(caller.learner, children.get(caller.learner, child)).open(path)
    headers = saved_as(path.rpartition("/")[2])
    return StreamingResponse(_chunks(file), headers=headers, media_type=BYTES)


def _url(row: Subsession, path: str) -> str:
    return f"{router.prefix}/{row.id}/file?path={quote(path)}"


def _chunks(file: BinaryIO) -> Iterator[bytes]:
    with file:
        while chunk := file.read(_CHUNK):
            yield chunk
