"""The model that the owner chooses on the page, as settings that every door reads."""

import json
import threading
from dataclasses import dataclass
from typing import Any, Literal
from urllib.parse import urlsplit

from pydantic import HttpUrl, SecretStr

from tutorgraph.errors import InputError
from tutorgraph.models.catalog import Choice, choose_lineup, find_account
from tutorgraph.models.contract import ModelError
from tutorgraph.server.shapes import Asked, Line
from tutorgraph.settings import SAVED_MODELS, Settings, load_settings, read_saved_models
from tutorgraph.store.blobs import FolderBlobs

HostedProvider = Literal["gemini", "kimi", "openai"]

_FIELDS: dict[HostedProvider, tuple[str, str]] = {
    "gemini": ("google_api_key", "google_base_url"),
    "kimi": ("moonshot_api_key", "moonshot_base_url"),
    "openai": ("openai_api_key", "openai_base_url"),
}
_NO_KEY = SecretStr("none")
"""Saved for a server that needs no key, so that the environment's key is not sent there."""
_SAVE_LOCK = threading.Lock()


class ModelChoice(Asked):
    provider: HostedProvider
    """`openai` is any server that speaks its protocol."""
    name: Line | None = None
    """Gemini and Kimi have a default."""
    key: SecretStr | None = None
    """Left out, the present key is kept. A new address needs it again, or "" for no key."""
    address: HttpUrl | None = None
    """Left out, it stays as it is."""


@dataclass(frozen=True)
class Candidate:
    """A validated choice that has not been saved."""

    fields: dict[str, str]
    settings: Settings
    """With `fields` applied and no fallback, which would hide a failure of the chosen model."""
    replaces_key: bool


def is_open() -> bool:
    """TUTOR_MODEL wins over a saved choice."""
    return Settings().model is None


def is_saved() -> bool:
    return is_open() and (Settings().home / SAVED_MODELS).exists()


def create_candidate(choice: ModelChoice) -> Candidate:
    if not is_open():
        raise InputError("TUTOR_MODEL is set, and wins over a choice made here: unset it first.")
    present = load_settings()
    try:
        fields = _convert_to_fields(choice, present)
    except ModelError as error:
        raise InputError(str(error)) from None
    # Raises now, instead of after saving, if the new key makes `.env` need approval.
    saved: dict[str, Any] = read_saved_models(present.home) | fields
    settings = Settings(**saved)
    no_fallback = {"fallback_model": None} | {
        key_field: None for key_field, _ in _FIELDS.values() if key_field not in fields
    }
    key, key_field = _get_key(choice.provider, present), _FIELDS[choice.provider][0]
    replaces_key = key is not None and key.get_secret_value().strip() != fields[key_field]
    return Candidate(fields, settings.model_copy(update=no_fallback), replaces_key)


def save(candidate: Candidate) -> None:
    """Other providers' keys and addresses are kept: voice needs Gemini's whichever is chosen."""
    home = candidate.settings.home
    with _SAVE_LOCK:
        content = json.dumps(read_saved_models(home) | candidate.fields).encode()
        FolderBlobs(home).put(SAVED_MODELS, content)  # atomic, and with mode 600


def forget() -> None:
    FolderBlobs(Settings().home).delete(SAVED_MODELS)


def list_key_addresses(settings: Settings) -> dict[HostedProvider, str]:
    """Return the redacted address of each provider that has a key."""
    return {
        provider: redact_url(_get_address(provider, getattr(settings, address_field)))
        for provider, (_, address_field) in _FIELDS.items()
        if _get_key(provider, settings)
    }


def redact_url(address: str) -> str:
    parts = urlsplit(address)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], query="").geturl()


def _convert_to_fields(choice: ModelChoice, present: Settings) -> dict[str, str]:
    """A key is saved together with its address, so neither can meet another from elsewhere."""
    provider, name = choice.provider, (choice.name or "").strip()
    key_field, address_field = _FIELDS[provider]
    if provider == "openai" and not name:
        raise InputError("Give the name of the model, as the server lists it.")
    address = _get_address(provider, getattr(present, address_field))
    # The form sends back the redacted address that it was shown.
    known_addresses = {_normalize_url(address), _normalize_url(redact_url(address))}
    is_new_address = bool(choice.address) and _normalize_url(choice.address) not in known_addresses
    if is_new_address:
        address = _normalize_url(choice.address)
    key = _get_key(provider, present) if choice.key is None else choice.key
    needs_key = provider != "openai" or address == _get_address(provider, None)
    if (key and choice.key is None and is_new_address) or (needs_key and not key):
        raise InputError("This provider needs a key, and a new address needs it given again.")
    model = f"{provider}:{name}" if name else None
    settings = _build_settings(model=model, **{key_field: key or _NO_KEY, address_field: address})
    lineup = choose_lineup(settings)
    return {
        "model": f"{provider}:{lineup.main.name}",
        "fast_model": f"{provider}:{lineup.fast.name}",
        key_field: find_account(lineup.main, settings).key,
        address_field: address,
    }


def _get_key(provider: HostedProvider, settings: Settings) -> SecretStr | None:
    key: SecretStr | None = getattr(settings, _FIELDS[provider][0])
    return None if key == _NO_KEY else key


def _get_address(provider: HostedProvider, base_url: str | None) -> str:
    """Return `base_url`, or the provider's default if it is None."""
    key_field, address_field = _FIELDS[provider]
    settings = _build_settings(**{key_field: _NO_KEY, address_field: base_url})
    return find_account(Choice(provider, "", "TUTOR_MODEL"), settings).url


def _build_settings(**fields: object) -> Settings:
    """Defaults and `fields` only: the environment is not read."""
    return Settings.model_construct().model_copy(update=fields)


def _normalize_url(address: object) -> str:
    return str(HttpUrl(str(address))).rstrip("/")
