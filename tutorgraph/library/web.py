"""Web search, through Tavily or SearXNG. The pages that it finds are never fetched."""

import asyncio
import re
from contextlib import aclosing
from dataclasses import dataclass

import httpx
from pydantic import BaseModel, ValidationError

from tutorgraph.errors import InputError, TutorError
from tutorgraph.settings import Settings

TIMEOUT_SECONDS = 15.0
MAX_REPLY_BYTES = 2_000_000
_LONGEST_QUERY = 400  # Tavily refuses more
_MOST_RESULTS = 20  # likewise
_LONGEST_TITLE = 200
_LONGEST_URL = 2000
_LONGEST_TEXT = 2000
_WEB_ADDRESS = re.compile(r"https?://[^\s/<>][^\s<>]*", re.IGNORECASE)


@dataclass(frozen=True)
class WebResult:
    title: str
    url: str
    text: str


@dataclass(frozen=True)
class _Service:
    name: str
    address_setting: str
    refusals: dict[int, str]


_TAVILY = _Service(
    "Tavily",
    "TAVILY_BASE_URL",
    {
        400: "refused the query: try more words, or other ones",
        401: "refused the key: check TAVILY_API_KEY",
        429: "has had too many requests with this TAVILY_API_KEY: try again in a minute",
        432: "has reached the plan limit of this TAVILY_API_KEY: raise it, or wait for it to renew",
        433: "has reached the spending limit of this TAVILY_API_KEY: raise it",
    },
)
_SEARXNG = _Service(
    "SearXNG",
    "TUTOR_SEARXNG_URL",
    {
        400: "refused the query: try more words, or other ones",
        403: "at TUTOR_SEARXNG_URL refuses JSON: add json to search.formats in its settings.yml",
        429: "at TUTOR_SEARXNG_URL limits requests: turn off its limiter, or try again later",
    },
)


class _Found(BaseModel):
    title: str | None = None
    url: str | None = None
    content: str | None = None


class _Reply(BaseModel):
    results: list[_Found]
    unresponsive_engines: list[object] = []


def web_search_configured(settings: Settings) -> bool:
    return bool(settings.tavily_api_key or settings.searxng_url)


async def search_web(settings: Settings, query: str, limit: int = 5) -> list[WebResult]:
    """The best results first. With both services set, SearXNG is used: it is the owner's own."""
    query = _one_line(query, _LONGEST_QUERY)
    limit = max(1, min(limit, _MOST_RESULTS))
    if not query:
        raise InputError("There is nothing to search the web for: give a few words")
    service = _SEARXNG if settings.searxng_url else _TAVILY
    try:
        async with asyncio.timeout(TIMEOUT_SECONDS):
            body = await _fetch(service, _request(settings, query, limit))
        reply = _Reply.model_validate_json(body)
    except TimeoutError:
        raise _failure(service, f"did not answer in {TIMEOUT_SECONDS:g} seconds") from None
    except httpx.HTTPError, httpx.InvalidURL:  # their messages can hold the key or a password
        raise _failure(service, "cannot be reached") from None
    except ValidationError:
        raise _failure(service, "did not answer with search results") from None
    if not reply.results and reply.unresponsive_engines:
        raise _failure(service, "got no answer from its search engines")
    return _usable(reply.results)[:limit]


def _request(settings: Settings, query: str, limit: int) -> httpx.Request:
    headers = {
        "Accept-Encoding": "identity",  # so that the size limit holds before unpacking
        "User-Agent": "tutorgraph",  # a bare request has none, and firewalls turn that away
    }
    if settings.searxng_url:
        address = settings.searxng_url.strip().rstrip("/").removesuffix("/search")
        # "!engine", ":language" and "<timeout" are commands to SearXNG, and "!!" redirects.
        words = " ".join(filter(None, (word.lstrip("!:<") for word in query.split())))
        parameters = {"q": words, "format": "json"}
        return httpx.Request("GET", f"{address}/search", params=parameters, headers=headers)
    if not settings.tavily_api_key:
        raise InputError("Web search is off: set TAVILY_API_KEY or TUTOR_SEARXNG_URL")
    key = settings.tavily_api_key.get_secret_value().strip()
    if not (key.isascii() and key.isprintable()):
        raise InputError("TAVILY_API_KEY holds characters that no key has: copy it again")
    return httpx.Request(
        "POST",
        f"{settings.tavily_base_url.rstrip('/')}/search",
        json={"query": query, "max_results": limit, "search_depth": "basic"},
        headers=headers | {"Authorization": f"Bearer {key}"},
    )


async def _fetch(service: _Service, request: httpx.Request) -> bytes:
    client = await asyncio.to_thread(httpx.AsyncClient, timeout=None)  # it reads certificates
    async with client, aclosing(await client.send(request, stream=True)) as response:
        if refusal := service.refusals.get(response.status_code):
            raise TutorError(f"{service.name} {refusal}")
        if not response.is_success:
            raise _failure(service, f"answered with HTTP {response.status_code}")
        body = bytearray()
        async for chunk in response.aiter_raw():
            body += chunk
            if len(body) > MAX_REPLY_BYTES:
                raise _failure(service, f"sent more than {MAX_REPLY_BYTES:,} bytes")
        return bytes(body)


def _failure(service: _Service, what: str) -> TutorError:
    return TutorError(f"{service.name} {what}: check {service.address_setting}, or try again later")


def _usable(found: list[_Found]) -> list[WebResult]:
    results: dict[str, WebResult] = {}
    for each in found:
        if each.url and _is_web_address(each.url):
            title = _one_line(each.title or each.url, _LONGEST_TITLE)
            text = _one_line(each.content or "", _LONGEST_TEXT)
            results.setdefault(each.url, WebResult(title, each.url, text))
    return list(results.values())


def _is_web_address(url: str) -> bool:
    return len(url) <= _LONGEST_URL and url.isprintable() and bool(_WEB_ADDRESS.fullmatch(url))


def _one_line(text: str, longest: int) -> str:
    return "".join(filter(str.isprintable, " ".join(text.split())[:longest])).strip()
