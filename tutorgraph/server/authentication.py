"""Which learner a request belongs to, and cancelling it when its credential stops being valid."""

import asyncio
from collections.abc import AsyncIterator, Callable, Collection
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

from starlette.exceptions import HTTPException

from tutorgraph.store import accounts
from tutorgraph.store.database import OWNER, Store
from tutorgraph.store.failures import StorageError
from tutorgraph.text import fingerprint

POLL_INTERVAL_SECONDS = 0.5
"""How long a request can outlive a revocation that another process made."""


class UnauthorizedError(HTTPException):
    def __init__(self) -> None:
        super().__init__(
            401,
            "Sign in with a valid token: `tutor user add NAME` prints one, "
            "and the owner's NAME is `owner`.",
            {"WWW-Authenticate": "Bearer"},
        )


@dataclass(frozen=True)
class Credential:
    learner: str
    secret_hash: str | None
    """Of a token or a sign-in cookie. None while tokens are not required."""


class Authenticator:
    def __init__(self, get_store: Callable[[], Store], *, require_tokens: bool) -> None:
        self._get_store = get_store
        self.tokens_required = require_tokens
        """Set once an account exists, and never reset: removing the last account must not turn
        that learner's open clients into the owner."""
        self._cancel_scopes: dict[asyncio.Timeout, Credential] = {}

    async def authenticate(self, token: str | None, cookie: str | None = None) -> Credential | None:
        """Return None if the request must be refused. `token` takes precedence over `cookie`."""
        return await asyncio.to_thread(self._find_credential, token, cookie)

    async def verify(self, credential: Credential) -> None:
        if await asyncio.to_thread(self._find_revoked, {credential}):
            raise UnauthorizedError

    @asynccontextmanager
    async def cancel_on_revocation(self, credential: Credential) -> AsyncIterator[None]:
        """Cancel the block and raise UnauthorizedError once `credential` is no longer valid."""
        try:
            async with asyncio.timeout(None) as scope:
                self._cancel_scopes[scope] = credential
                try:
                    yield
                finally:
                    del self._cancel_scopes[scope]
        except TimeoutError:
            if scope.expired():
                raise UnauthorizedError from None
            raise

    async def cancel_revoked(self) -> None:
        if credentials := set(self._cancel_scopes.values()):
            revoked = await asyncio.to_thread(self._find_revoked, credentials)
            for scope, credential in self._cancel_scopes.items():
                if credential in revoked and not scope.expired():
                    scope.reschedule(0)

    async def poll_revocations(self) -> None:
        while True:
            await asyncio.sleep(POLL_INTERVAL_SECONDS)
            with suppress(StorageError):  # the next poll retries
                await self.cancel_revoked()

    def _find_credential(self, token: str | None, cookie: str | None) -> Credential | None:
        store = self._get_store()
        # Studio and proxies send bearer tokens of their own, which say nothing about a learner.
        has_our_token = bool(token and token.startswith(accounts.TOKEN_PREFIX))
        if not has_our_token and not self._check_tokens_required():
            return Credential(OWNER, None)
        if not (secret := token or cookie):
            return None
        find_learner = accounts.learner_with if token else accounts.find_signed_in_learner
        learner = find_learner(store, secret)
        if learner is None:
            return None
        self.tokens_required = True
        return Credential(learner, fingerprint(secret))

    def _find_revoked(self, credentials: Collection[Credential]) -> set[Credential]:
        hashes = {one.secret_hash for one in credentials if one.secret_hash}
        valid: set[str | None] = {*accounts.filter_valid_hashes(self._get_store(), hashes)}
        if not self._check_tokens_required():
            valid.add(None)
        return {one for one in credentials if one.secret_hash not in valid}

    def _check_tokens_required(self) -> bool:
        if not self.tokens_required and accounts.has_accounts(self._get_store()):
            self.tokens_required = True
        return self.tokens_required
