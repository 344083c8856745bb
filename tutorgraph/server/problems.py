"""Every failure as a status and one sentence, and in the log without anybody's words."""

import logging
import traceback
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, cast, get_args

from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection

from tutorgraph.errors import ConflictError, InputError, NotFoundError, TutorError
from tutorgraph.prompts.errors import translated
from tutorgraph.text import Language, storable

_LONGEST_FIELD = 80

log = logging.getLogger(__name__)


class Problem(BaseModel):
    detail: str


class Refusal(NamedTuple):
    status: int
    detail: str
    headers: Mapping[str, str] | None


def diagnose(error: Exception) -> HTTPException:
    match error:
        case HTTPException():
            return error
        case RequestValidationError():
            return HTTPException(400, _invalid(error.errors()))
        case NotFoundError():
            return HTTPException(404, str(error))
        case ConflictError():
            return HTTPException(409, str(error))
        case InputError():
            return HTTPException(400, str(error))
    log.error("%s", trace(error))
    if isinstance(error, TutorError):
        return HTTPException(500, str(error))
    if isinstance(error, OSError):
        return HTTPException(500, "The server's disk is full or failing: try again shortly.")
    return HTTPException(500, "The server failed at this request: its log says where.")


def refusal(error: Exception, connection: HTTPConnection) -> Refusal:
    """In the `language` that the address asks for, as any route's may."""
    problem, asked = diagnose(error), connection.query_params.get("language")
    language = cast(Language, asked if asked in get_args(Language) else "en")
    detail = translated(language, storable(problem.detail))
    return Refusal(problem.status_code, detail, problem.headers)


async def respond(connection: HTTPConnection, error: Exception) -> JSONResponse:
    status, detail, headers = refusal(error, connection)
    return JSONResponse({"detail": detail}, status, headers)


def bad_frame(error: ValidationError) -> InputError:
    return InputError(_invalid(error.errors()))


def trace(error: BaseException) -> str:
    """Its type and where it was raised. Its message may quote a key or a learner."""
    frames = traceback.walk_tb(error.__traceback__)
    places = (f"{'/'.join(Path(f.f_code.co_filename).parts[-2:])}:{line}" for f, line in frames)
    return f"{type(error).__name__} at {' > '.join(places)}"


def _invalid(errors: Sequence[Mapping[str, Any]]) -> str:
    first = errors[0]
    if first["type"] == "json_invalid":
        return "The request is not valid JSON."
    field = ".".join(map(str, first["loc"][1:]))[:_LONGEST_FIELD]
    if not field and first["loc"]:
        return "The body must be a JSON object, sent as application/json."
    reason = first["msg"].removeprefix("Value error, ").rstrip(".")
    return f"{field or 'The request'} is not valid: {reason}."
