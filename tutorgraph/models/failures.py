"""Why a call failed, in one line, and whether asking again could help."""

import re
from dataclasses import dataclass
from typing import Literal

from tutorgraph.models.catalog import Account

_BAD_KEY = re.compile(r"api.?key.{0,20}(not valid|invalid|expired)", re.IGNORECASE)
_TOO_LONG = re.compile(
    r"context.(length|size|window)|token (count|limit)|too (long|many tokens)", re.IGNORECASE
)
_DENIED = re.compile(
    r"insufficient.(balance|quota)|exceeded_current_quota|location is not supported"
    r"|unsupported_country|credits are depleted",
    re.IGNORECASE,
)
_DETAIL_LENGTH = 200

Cause = Literal["setting", "request", "filter", "overflow", "denied", "outage", "silence"]
"""After the last three, another provider may answer. After an outage, so may the same one."""


class BrokenStreamError(Exception):
    """The answer stopped short, or made no sense."""


@dataclass(frozen=True)
class Failure:
    cause: Cause
    line: str
    detail: str = ""
    """The server's own words."""


def diagnose(error: Exception, name: str, setting: str, account: Account | None) -> Failure:
    """The first sign that holds decides."""
    chain = _chain(error)
    status = next(filter(None, map(_status, chain)), None)
    detail = _detail(chain, account)
    kinds = " ".join(f"{body.get('type')} {body.get('code')}" for body in _bodies(chain))
    key_setting = account.key_setting if account else "its API key"
    address = account.url_setting if account else setting
    and_address = f" and {address}" if account else ""
    classes = " ".join(type(link).__name__ for link in chain)
    refused = status in (400, 413, 422)
    signs: list[tuple[object, Cause, str]] = [
        (
            "Timeout" in classes,
            "silence",
            f"{name} did not answer in time: try again, or raise TUTOR_MODEL_TIMEOUT",
        ),
        (
            status == 402 or _DENIED.search(f"{kinds} {detail}"),
            "denied",
            f"{name} will not serve this account ({detail}): see its provider, or set {setting}",
        ),
        # A key is for one address, and Moonshot has a second address for China.
        (status == 401, "setting", f"{name} refused the key: check {key_setting}{and_address}"),
        (
            status == 403 or _BAD_KEY.search(detail),
            "setting",
            f"{name} refused the key: check {key_setting}",
        ),
        (
            status == 404,
            "setting",
            f"There is no model {name} at that address: check {setting}{and_address}",
        ),
        (
            "content_filter" in kinds,
            "filter",
            f"The content filter of {name} stopped this: try other words",
        ),
        (
            (refused or not status) and _TOO_LONG.search(detail),  # in a stream, it has no status
            "overflow",
            f"The prompt is too long for {name}: set TUTOR_WINDOW to the tokens it can take",
        ),
        (refused, "request", f"{name} refused the request ({detail}): check {setting}"),
        (status, "outage", f"{name} is not available ({status}, {detail}): try again"),
        (
            "ConnectError" in classes or "ProxyError" in classes,
            "outage",
            f"{name} cannot be reached: check the network and {address}",
        ),
    ]
    found = (Failure(cause, line, detail) for sign, cause, line in signs if sign)
    return next(found, Failure("outage", f"{name} broke off ({detail}): try again", detail))


def _chain(error: BaseException) -> list[BaseException]:
    chain = [error]
    while (cause := chain[-1].__cause__) and cause not in chain:
        chain.append(cause)
    return chain


def _status(error: BaseException) -> int | None:
    status = getattr(error, "status_code", None) or getattr(error, "code", None)
    return status if isinstance(status, int) else None


def _bodies(chain: list[BaseException]) -> list[dict[str, object]]:
    return [body for link in chain if isinstance(body := getattr(link, "body", None), dict)]


def _detail(chain: list[BaseException], account: Account | None) -> str:
    # OpenAI's client keeps the server's message in `body`, and Google's in `message`.
    said = [body.get("message") for body in _bodies(chain)]
    said += [getattr(link, "message", "") for link in chain]
    detail = str(next(filter(None, said), None) or chain[0]) or type(chain[0]).__name__
    if account:
        detail = re.sub(rf"(?<!\w){re.escape(account.key)}(?!\w)", "…", detail)
    printable = "".join(c if c.isprintable() else " " for c in detail[: 5 * _DETAIL_LENGTH])
    return " ".join(printable.split())[:_DETAIL_LENGTH].rstrip(".")
