"""Signing in, the profile, and deleting everything."""

import asyncio
import secrets
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Annotated, Literal
from zoneinfo import available_timezones

from fastapi import APIRouter, Request, Response
from pydantic import AfterValidator, Field, SecretStr

from tutorgraph.errors import InputError
from tutorgraph.library.memories.retraction import replace_profile
from tutorgraph.server import access
from tutorgraph.server.authentication import UnauthorizedError
from tutorgraph.server.caller import Changing, Reading, Serving
from tutorgraph.server.erasing import erase_learner
from tutorgraph.server.service import Service
from tutorgraph.server.shapes import Asked, Line, View
from tutorgraph.store import accounts, sessions
from tutorgraph.store.database import OWNER, Store
from tutorgraph.study.messages.profile import MOST_GOALS, MOST_PREFERENCES, Profile
from tutorgraph.study.messages.reply_language import parse_language

router = APIRouter(prefix="/api", tags=["account"])


class Me(View):
    learner: str
    owner: bool
    """Whether they may change the model."""
    signed_in: bool
    """False where the server needs no token, and there is nothing to sign out of."""


class SignIn(Asked):
    token: SecretStr


class ProfileChange(Asked):
    """What is left out stays as it is. Null, or an empty list, forgets it."""

    language: Annotated[Line, AfterValidator(parse_language)] | None = None
    """The name or tag of any language, such as Spanish or es. It is stored as the tag."""
    level: Line | None = None
    goals: Annotated[list[Line], Field(max_length=MOST_GOALS)] | None = None
    preferences: Annotated[list[Line], Field(max_length=MOST_PREFERENCES)] | None = None
    timezone: Line | None = None
    """An IANA name, such as Asia/Shanghai."""


@router.get("/me")
async def who_am_i(caller: Reading) -> Me:
    signed_in = caller.service.authenticator.tokens_required
    return Me(learner=caller.learner, owner=caller.learner == OWNER, signed_in=signed_in)


@router.delete("/me", status_code=204)
async def delete_everything(confirm: Literal["everything"], caller: Changing) -> None:
    """All the learner's data, for good. Their tokens still work."""
    await caller.erase(lambda: erase_learner(caller.service.runs.conversations, caller.learner))


@router.post("/sign-in")
async def sign_in(asked: SignIn, request: Request, response: Response, service: Serving) -> Me:
    """Sets a cookie that scripts cannot read, which serves the WebSocket and downloads too."""
    token = asked.token.get_secret_value().strip()
    learner, secret = await asyncio.to_thread(_create_sign_in, service.services.store, token)
    await _end_sign_in(request, service)
    set_cookie = partial(
        response.set_cookie,
        max_age=int(accounts.SIGN_IN_LIFETIME.total_seconds()),
        secure=request.headers.get("origin", request.scope["scheme"]).startswith("https"),
        samesite="strict",
    )
    set_cookie(access.COOKIE, secret, httponly=True)
    set_cookie(access.SIGN_IN_ID_COOKIE, secrets.token_hex(8))
    return Me(learner=learner, owner=learner == OWNER, signed_in=True)


@router.delete("/sign-in", status_code=204)
async def sign_out(request: Request, response: Response, service: Serving) -> None:
    """Ends this browser's requests, sockets and calls. The token stays valid."""
    await _end_sign_in(request, service)
    response.delete_cookie(access.COOKIE, httponly=True, samesite="strict")
    response.delete_cookie(access.SIGN_IN_ID_COOKIE, samesite="strict")


def _create_sign_in(store: Store, token: str) -> tuple[str, str]:
    if not (learner := token.isascii() and accounts.learner_with(store, token)):
        raise UnauthorizedError
    with store.write(learner) as records:
        return learner, accounts.create_sign_in(records, token)


async def _end_sign_in(request: Request, service: Service) -> None:
    if secret := request.cookies.get(access.COOKIE):
        await asyncio.to_thread(accounts.delete_sign_in, service.services.store, secret)
        await service.authenticator.cancel_revoked()


@router.get("/profile")
def get_profile(caller: Reading) -> Profile:
    with caller.read() as records:
        return sessions.profile(records)


@router.patch("/profile")
def correct_profile(asked: ProfileChange, caller: Changing) -> Profile:
    if asked.timezone and asked.timezone not in available_timezones():  # it reads the disk
        raise InputError("A time zone is an IANA name, such as Asia/Shanghai.")
    given, blank = asked.model_dump(exclude_unset=True), Profile()
    changes = {name: value or getattr(blank, name) for name, value in given.items()}
    return _change_profile(caller, lambda old: replace(old, **changes))


@router.delete("/profile")
def forget_profile(caller: Changing) -> Profile:
    """The time zone stays, since the days of reviews are counted in it."""
    return _change_profile(caller, lambda old: Profile(timezone=old.timezone))


def _change_profile(caller: Changing, change: Callable[[Profile], Profile]) -> Profile:
    profile = caller.write(lambda r: replace_profile(r, change(sessions.profile(r))))
    caller.services.finish_retractions(caller.learner)
    return profile
