"""Vectors from Gemini or an OpenAI-compatible server.

These are the providers' own clients, since LangChain's has no timeout that reaches Gemini.
"""

from collections.abc import Callable
from functools import cached_property

from tutorgraph.context.tokens import clip
from tutorgraph.models.catalog import Account, find_account, parse_choice
from tutorgraph.models.contract import ModelError
from tutorgraph.models.failures import BrokenStreamError, diagnose
from tutorgraph.settings import Settings

SETTING = "TUTOR_EMBEDDING_MODEL"
TIMEOUT_SECONDS = 15
"""Gemini refuses less than 10."""
_LONGEST_TOKENS = 2000

_Ask = Callable[[list[str], bool], list[list[float]]]
"""Takes the texts, and whether they are queries."""


class HostedEmbedding:
    """A wrong setting shows on first use, so that search can go on by keywords."""

    def __init__(self, chosen: str, settings: Settings) -> None:
        self._chosen, self._settings = chosen, settings

    def vectors(self, texts: list[str], *, query: bool) -> list[list[float]]:
        name, account, ask = self._provider
        try:
            vectors = ask([clip(text, _LONGEST_TOKENS) for text in texts], query)
            if len(vectors) != len(texts) or not all(vectors):
                raise BrokenStreamError("it left texts without a vector")
        except Exception as error:  # each provider's client has errors of its own
            raise ModelError(diagnose(error, name, SETTING, account).line) from None
        return vectors

    @cached_property
    def _provider(self) -> tuple[str, Account, _Ask]:
        choice = parse_choice(self._chosen, SETTING)
        if (connect := {"gemini": _gemini, "openai": _openai}.get(choice.provider)) is None:
            raise ModelError(f"{SETTING} is gemini:NAME, openai:NAME, embedded or off")
        account = find_account(choice, self._settings)
        return choice.name, account, connect(choice.name, account)


def _gemini(name: str, account: Account) -> _Ask:
    from google.genai import Client, types

    options = types.HttpOptions(
        base_url=account.url,
        api_version="v1beta",
        timeout=1000 * TIMEOUT_SECONDS,
        retry_options=types.HttpRetryOptions(attempts=1),
    )
    client = Client(api_key=account.key, vertexai=False, http_options=options)

    def ask(texts: list[str], query: bool) -> list[list[float]]:
        # Bare strings would be the parts of one content, and get one vector between them.
        contents: list[types.ContentUnion] = [types.UserContent(text) for text in texts]
        task = "RETRIEVAL_QUERY" if query else "RETRIEVAL_DOCUMENT"
        reply = client.models.embed_content(
            model=name, contents=contents, config={"task_type": task}
        )
        return [one.values or [] for one in reply.embeddings or []]

    return ask


def _openai(name: str, account: Account) -> _Ask:
    from openai import DefaultHttpxClient, OpenAI

    client = OpenAI(
        api_key=account.key,
        base_url=account.url,
        timeout=TIMEOUT_SECONDS,
        max_retries=1,
        http_client=DefaultHttpxClient(trust_env=not account.is_local),
    )

    def ask(texts: list[str], query: bool) -> list[list[float]]:
        return [one.embedding for one in client.embeddings.create(model=name, input=texts).data]

    return ask
