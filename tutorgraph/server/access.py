"""Who is asking, and whether the page that they ask from may."""

import re
from collections.abc import Mapping
from ipaddress import ip_address

from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection

from tutorgraph.server.authentication import Authenticator, Credential
from tutorgraph.server.settings import ServerSettings

COOKIE = "tutor_token"
"""Holds the secret of one sign-in, not the token that created it."""
SIGN_IN_ID_COOKIE = "tutor_sign_in"
"""Not a secret. A page reads it when it loads, and sends it back as the `sign_in` parameter."""
_HOST = re.compile(r"(?:\[(?P<v6>[^]]+)\]|(?P<name>[^:]+))(?::\d+)?")


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def check_host(connection: HTTPConnection) -> None:
    """Without tokens, being on this machine is all the proof there is.

    A page elsewhere can point its own name at 127.0.0.1, but cannot then hide that name.
    """
    host = _HOST.fullmatch(connection.headers.get("host", ""))
    local = host and is_loopback(host["v6"] or host["name"])
    if not local or _is_remote(connection):
        raise HTTPException(
            403, "This server answers only on localhost: set TUTOR_REQUIRE_TOKENS to share it."
        )


def check_origin(connection: HTTPConnection, settings: ServerSettings) -> None:
    """A browser names the page behind a request, except for a plain link or picture."""
    headers = connection.headers
    if origin := headers.get("origin"):
        allowed = origin in settings.origins or origin.partition("://")[2] == headers.get("host")
    else:
        allowed = headers.get("sec-fetch-site") not in ("cross-site", "same-site")
    if not allowed:
        raise HTTPException(403, "Another site's page may not call this API: see TUTOR_ORIGINS.")


async def authenticate(
    connection: HTTPConnection, authenticator: Authenticator
) -> Credential | None:
    """By the bearer token or the sign-in cookie. None if the request must be refused."""
    cookies, page_sign_in_id = connection.cookies, connection.query_params.get("sign_in")
    # Tabs share cookies, so a page that one learner loaded can hold the next learner's.
    if page_sign_in_id not in (None, cookies.get(SIGN_IN_ID_COOKIE, "")):
        return None
    return await authenticator.authenticate(bearer(connection.headers), cookies.get(COOKIE))


def bearer(headers: Mapping[str, str]) -> str | None:
    scheme, _, token = headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def _is_remote(connection: HTTPConnection) -> bool:
    try:
        return not ip_address(connection.client.host if connection.client else "").is_loopback
    except ValueError:  # a Unix socket, or a caller in this process
        return False
