"""What an owner can set about the server."""

from typing import Annotated

from pydantic import BeforeValidator, Field
from pydantic_settings import NoDecode

from tutorgraph.settings import Settings


def _split(value: object) -> object:
    return list(filter(None, map(str.strip, value.split(",")))) if isinstance(value, str) else value


Names = Annotated[list[str], NoDecode, BeforeValidator(_split)]
"""Written with commas between them."""


class ServerSettings(Settings):
    require_tokens: bool = False
    """Implied by an account, and by any address but loopback. Set it behind a reverse proxy."""
    origins: Names = Field(default_factory=list)
    """Other sites whose pages may call the API, such as https://school.example."""
    requests_per_minute: int = Field(12_000, ge=1)
    at_once: int = Field(256, ge=1)
    """The most turns, and the most sockets, that one learner has open in a process."""
    recall_index_names: Names = Field(default_factory=list)
    recall_doc_ids: Names = Field(default_factory=list)
