"""Which models the settings ask for, and what they cost."""

import re
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import urlsplit

from pydantic import SecretStr

from tutorgraph.models.contract import ModelError, Price
from tutorgraph.settings import Settings

Provider = Literal["gemini", "kimi", "openai", "embedded"]

DEFAULT_WINDOW = 128_000
OPENAI_URL = "https://api.openai.com/v1"
PRICES = {
    "gemini-4-hydrogen": Price(1.50, 0.075, 7.50),
    "gemini-3.5-flash-lite": Price(0.30, 0.03, 2.50),
    "kimi-k3.1-pro": Price(2.00, 0.20, 10.00),
}

_OLLAMA_PORT, _OLLAMA_WINDOW = 11434, 4096
_LOOPBACK = re.compile(r"localhost|127(\.\d+){3}|::1")
_GEMINI = "gemini:gemini-4-hydrogen"
_GEMINI_FAST = "gemini:gemini-3.5-flash-lite"
_KIMI = "kimi:kimi-k3.1-pro"
_PROVIDERS: dict[str, Provider] = {
    "gemini": "gemini",
    "google": "gemini",
    "google_genai": "gemini",
    "kimi": "kimi",
    "moonshot": "kimi",
    "openai": "openai",
    "embedded": "embedded",
}


@dataclass(frozen=True)
class Choice:
    provider: Provider
    name: str
    setting: str = field(compare=False)
    """The variable that chose this model, or would choose another."""


@dataclass(frozen=True)
class Lineup:
    main: Choice
    fast: Choice
    fallback: Choice | None


@dataclass(frozen=True)
class Account:
    """Where a provider is, and the names of the settings that say so."""

    key: str = field(repr=False)
    url: str
    key_setting: str
    url_setting: str

    @property
    def is_local(self) -> bool:
        """What is meant for this machine must not go to a proxy."""
        return bool(_LOOPBACK.fullmatch(urlsplit(self.url).hostname or ""))


def parse_choice(value: str, setting: str) -> Choice:
    prefix, _, name = (part.strip() for part in value.partition(":"))
    provider = _PROVIDERS.get(prefix.lower())
    if provider is None or not (name or provider == "embedded"):
        raise ModelError(
            f"{setting} is {value!r}: write it as provider:model, "
            "where the provider is gemini, kimi, openai or embedded"
        )
    return Choice(provider, name.removeprefix("models/") if provider == "gemini" else name, setting)


def choose_lineup(settings: Settings) -> Lineup:
    default = _KIMI if settings.moonshot_api_key else "embedded"
    main = parse_choice(
        settings.model or (_GEMINI if settings.google_api_key else default), "TUTOR_MODEL"
    )
    on_gemini = main.provider == "gemini"
    fast = settings.fast_model or (_GEMINI_FAST if on_gemini and not settings.model else None)
    # Someone who chose a local model does not expect their notes to go to a hosted one.
    fallback = settings.fallback_model or (
        _KIMI if on_gemini and settings.moonshot_api_key else None
    )
    return Lineup(
        main,
        parse_choice(fast, "TUTOR_FAST_MODEL") if fast else main,
        parse_choice(fallback, "TUTOR_FALLBACK_MODEL") if fallback else None,
    )


def find_account(choice: Choice, settings: Settings) -> Account:
    if choice.provider == "gemini":
        key, names = settings.google_api_key, ("GOOGLE_API_KEY", "GOOGLE_GEMINI_BASE_URL")
        url = settings.google_base_url or "https://generativelanguage.googleapis.com"
    elif choice.provider == "kimi":
        key, names = settings.moonshot_api_key, ("MOONSHOT_API_KEY", "MOONSHOT_BASE_URL")
        url = settings.moonshot_base_url or "https://api.moonshot.ai/v1"
    else:
        # The client insists on a key, which a local server ignores.
        key = settings.openai_api_key or (SecretStr("none") if settings.openai_base_url else None)
        names = ("OPENAI_API_KEY", "OPENAI_BASE_URL")
        url = settings.openai_base_url or OPENAI_URL
    if key is None:
        raise ModelError(f"{choice.setting} names {choice.name}, which needs a key: set {names[0]}")
    secret, url = key.get_secret_value().strip(), url.strip().rstrip("/")
    if not (secret and secret.isascii() and secret.isprintable()):
        raise ModelError(f"{names[0]} holds characters that no key has: paste the key again")
    if not _is_web_address(url):
        raise ModelError(f"{names[1]} must be an address that begins with http:// or https://")
    return Account(secret, url, *names)


def usual_window(choice: Choice, account: Account) -> int:
    """Ollama has a small window unless its owner raises it, and silently drops what passes it."""
    on_ollama = urlsplit(account.url).port == _OLLAMA_PORT and not choice.name.endswith("cloud")
    return _OLLAMA_WINDOW if on_ollama else DEFAULT_WINDOW


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
