"""The learner behind a request: a route reaches the records only as them."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import tzinfo
from hashlib import file_digest, sha256
from io import BufferedIOBase
from typing import Annotated, cast

from anyio import to_thread
from fastapi import Depends, Header, Request
from pydantic_core import to_jsonable_python
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection

from tutorgraph.server.service import Service
from tutorgraph.server.shapes import Id
from tutorgraph.services import Services
from tutorgraph.store import receipts, sessions
from tutorgraph.store.database import Records
from tutorgraph.store.erasures import REDACTED_REQUEST
from tutorgraph.store.receipts import Receipt

_FORMS = ("multipart/form-data", "application/x-www-form-urlencoded")
_CLIENT_PARAMETERS = ("language", "sign_in")
"""Query parameters that describe the client, and may differ in a repeat of a request."""


@dataclass(frozen=True)
class Caller:
    learner: str
    service: Service

    @property
    def services(self) -> Services:
        return self.service.services

    def read(self) -> AbstractContextManager[Records]:
        return self.services.store.read(self.learner)

    def zone(self, records: Records) -> tzinfo:
        return self.services.zone(sessions.profile(records))

    async def with_files[T](self, work: Callable[[], T]) -> T:
        return await to_thread.run_sync(work, limiter=self.service.file_work[self.learner])


@dataclass(frozen=True)
class Changer(Caller):
    """A caller whose request changes something, and does so once for each idempotency key."""

    key: str | None
    request: str

    def write[T](self, change: Callable[[Records], T]) -> T:
        """The change and its receipt are one transaction, so no crash or race can part them."""
        with self.services.store.write(self.learner) as records:
            if receipt := self._receipt(records):
                return cast(T, receipt.response)  # JSON, which the route's own model reads back
            response = change(records)
            if self.key:
                receipts.add(records, self.key, Receipt(self.request, to_jsonable_python(response)))
            return response

    def once[T](self, change: Callable[[], T]) -> T:
        """For a change with transactions of its own. Run twice at one time, it must do no harm."""
        if receipt := self._earlier():
            return cast(T, receipt.response)
        response = change()
        return self.write(lambda _: response) if self.key else response

    async def erase(self, erasing: Callable[[], None], session: str | None = None) -> None:
        """Once the turns under way have been cut off: the session's, or all of the learner's."""
        if not await to_thread.run_sync(self._earlier):  # a repeat must not cut off later turns
            await self.service.runs.cut_off(self.learner, session)
            await to_thread.run_sync(self.once, erasing)

    def _earlier(self) -> Receipt | None:
        if not self.key:
            return None
        with self.read() as records:
            return self._receipt(records)

    def _receipt(self, records: Records) -> Receipt | None:
        receipt = receipts.find(records, self.key) if self.key else None
        if receipt and receipt.request == REDACTED_REQUEST:
            raise HTTPException(410, "That request was carried out, and its result since deleted.")
        if receipt and receipt.request != self.request:
            raise HTTPException(409, "That Idempotency-Key was used for another request.")
        return receipt


async def _service(connection: HTTPConnection) -> Service:
    return cast(Service, connection.app.state.service)


Serving = Annotated[Service, Depends(_service)]
Key = Annotated[Id | None, Header(alias="Idempotency-Key")]


async def _caller(connection: HTTPConnection) -> Caller:
    return Caller(connection.state.credential.learner, connection.app.state.service)


async def _changer(request: Request, service: Serving, key: Key = None) -> Changer:
    digest = await _hash_request(request) if key else ""
    return Changer(request.state.credential.learner, service, key, digest)


async def _hash_request(request: Request) -> str:
    """A form is hashed by its fields, since its multipart boundary differs in each request."""
    content: object
    if request.headers.get("content-type", "").lower().startswith(_FORMS):
        content = [
            (name, await to_thread.run_sync(_hash_upload, value))
            if isinstance(value, UploadFile)
            else (name, value)
            for name, value in (await request.form()).multi_items()
        ]
    else:
        content = await request.body()
    query = [
        item for item in request.query_params.multi_items() if item[0] not in _CLIENT_PARAMETERS
    ]
    parts = [request.method, request.scope["path"], content, *sorted(query)]
    return sha256(ascii(parts).encode()).hexdigest()


def _hash_upload(upload: UploadFile) -> tuple[str | None, str]:
    digest = file_digest(cast(BufferedIOBase, upload.file), "sha256").hexdigest()
    upload.file.seek(0)
    return upload.filename, digest


Reading = Annotated[Caller, Depends(_caller)]
Changing = Annotated[Changer, Depends(_changer)]
