"""Which model answers. Only the owner changes it, and a key is never sent back."""

import asyncio
import time
from typing import Annotated

from fastapi import APIRouter, Depends
from langchain_core.messages import HumanMessage
from pydantic import Field
from starlette.exceptions import HTTPException

from tutorgraph.errors import InputError, TutorError
from tutorgraph.models.catalog import Provider, choose_lineup, find_account
from tutorgraph.models.chat import Models
from tutorgraph.models.contract import Request
from tutorgraph.prompts.errors import translated
from tutorgraph.server import model_choice
from tutorgraph.server.caller import Caller, Reading
from tutorgraph.server.model_choice import HostedProvider, ModelChoice
from tutorgraph.server.shapes import View
from tutorgraph.settings import load_settings
from tutorgraph.store.database import OWNER
from tutorgraph.text import Language

router = APIRouter(prefix="/api", tags=["model"])


class ModelView(View):
    provider: Provider | None = None
    name: str | None = None
    fast: str | None = None
    fallback: str | None = None
    address: str | None = None
    """Told to the owner only."""
    key_addresses: dict[HostedProvider, str] = Field(default_factory=dict)
    """For each provider that has a key, the address that it is sent to. Told to the owner only."""
    small: bool = False
    """Too small to be trusted with keys and marks."""
    notice: str | None = None
    """What an embedded model cannot do."""
    problem: str | None = None
    """Why no model can answer."""
    saved: bool
    """Whether it was chosen here, and not by the environment."""
    editable: bool
    """False for all but the owner, and where TUTOR_MODEL is set."""


class ModelTest(View):
    ok: bool
    seconds: float
    error: str | None


async def _owner(caller: Reading) -> Caller:
    if caller.learner != OWNER:
        raise HTTPException(403, "Only the owner may change or test the model.")
    return caller


Owner = Annotated[Caller, Depends(_owner)]


@router.get("/model")
def get_model(caller: Reading, language: Language = "en") -> ModelView:
    caller.services.refresh_models()
    settings, models, owner = load_settings(), caller.services.models, caller.learner == OWNER
    view = ModelView(saved=model_choice.is_saved(), editable=owner and model_choice.is_open())
    try:
        view.key_addresses = model_choice.list_key_addresses(settings) if owner else {}
        lineup = choose_lineup(settings)
        view.provider = lineup.main.provider
        view.fallback = lineup.fallback.name if lineup.fallback else None
        if owner and view.provider != "embedded":
            view.address = model_choice.redact_url(find_account(lineup.main, settings).url)
        main = models.info("main")
        view.name, view.small, view.fast = main.name, main.small, models.info("fast").name
        view.notice = models.notice(language)
    except TutorError as error:
        view.problem = translated(language, str(error))
    return view


@router.put("/model")
async def set_model(asked: ModelChoice, caller: Owner) -> ModelView:
    """In effect from the next turn, in the terminal too. A replacement key is tested first."""
    candidate = await asyncio.to_thread(model_choice.create_candidate, asked)
    if candidate.replaces_key and (problem := await _probe_model(Models(candidate.settings))):
        raise InputError(problem)
    await asyncio.to_thread(model_choice.save, candidate)
    return await asyncio.to_thread(get_model, caller)


@router.delete("/model")
def forget_model(caller: Owner) -> ModelView:
    """Delete the saved choice and keys, and go back to what the environment says."""
    model_choice.forget()
    return get_model(caller)


@router.post("/model/test")
async def try_model(
    caller: Owner, choice: ModelChoice | None = None, language: Language = "en"
) -> ModelTest:
    """Ask the main model for one word. With a body, test that choice without saving it."""
    began = time.perf_counter()
    if choice:
        models = Models((await asyncio.to_thread(model_choice.create_candidate, choice)).settings)
    else:
        await asyncio.to_thread(caller.services.refresh_models)
        models = caller.services.models
    problem = await _probe_model(models)
    seconds = round(time.perf_counter() - began, 3)
    return ModelTest(
        ok=not problem, seconds=seconds, error=problem and translated(language, problem)
    )


async def _probe_model(models: Models) -> str | None:
    """Return why the main model did not answer, or None if it did."""
    request = Request(role="main", messages=[HumanMessage("Reply with: OK")], max_tokens=16)
    try:
        await asyncio.to_thread(models.prepare, lambda *_: None)
        main = (await asyncio.to_thread(models.info, "main")).name
        reply = await models.complete(request)
    except TutorError as error:
        return str(error)
    if reply.usage.model != main:
        return f"{main} did not answer, but the fallback {reply.usage.model} did."
    return None
