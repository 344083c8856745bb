"""Everything an owner can set, from the environment or a `.env` file."""

from pathlib import Path
from typing import Annotated, Any
from zoneinfo import available_timezones

from platformdirs import user_data_path
from pydantic import AfterValidator, AliasChoices, Field, SecretStr, TypeAdapter, ValidationError
from pydantic_settings import (
    BaseSettings,
    DotEnvSettingsSource,
    EnvSettingsSource,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
)

from tutorgraph.env_file import ALLOWED_WITHOUT_APPROVAL, EnvFile
from tutorgraph.errors import InputError

SAVED_MODELS = "models.json"
"""In the home folder: the models that the owner chose on the web page."""

_IMPLICIT_ENV_FILE = ()
"""Makes pydantic read no file itself, and differs from any `_env_file` that a caller passes."""


def _known_zone(name: str) -> str:
    if name not in available_timezones():
        raise ValueError("use an IANA name such as Asia/Shanghai")
    return name


Folder = Annotated[Path, AfterValidator(Path.expanduser)]
Zone = Annotated[str, AfterValidator(_known_zone)]


class _EnvFileSource(EnvSettingsSource):
    """Reads the current directory's `.env`, subject to the user's approval."""

    def __call__(self) -> dict[str, Any]:
        env_file, aliases = EnvFile.read(), self._list_aliases()
        variables = env_file.parse()
        names = [n for n in variables if n.upper().startswith("TUTOR_") or n.upper() in aliases]
        allowed_names = ALLOWED_WITHOUT_APPROVAL - self._find_competing_keys(variables)
        selected = env_file.select(names, allowed_names)
        self.env_vars = {name.lower(): value for name, value in selected.items()}
        return super().__call__()

    def _list_aliases(self) -> list[object]:
        aliases = (field.validation_alias for field in self.settings_cls.model_fields.values())
        return [
            name
            for alias in aliases
            for name in (alias.choices if isinstance(alias, AliasChoices) else [alias])
        ]

    def _find_competing_keys(self, variables: dict[str, str]) -> set[str]:
        """Return the keys that would divert prompts from the account of the user's own key.

        With no model named, a Gemini key takes precedence over a Kimi key. With a Gemini key, a
        Kimi key adds a fallback.
        """
        own = self.current_state
        google_key, moonshot_key = own.get("GOOGLE_API_KEY"), own.get("MOONSHOT_API_KEY")
        if moonshot_key and not google_key and not own.get("model"):
            return {"GOOGLE_API_KEY"}
        uses_gemini = (
            (own.get("model") or "gemini").strip().lower().startswith(("gemini", "google"))
        )
        # A file that holds the user's own key is the user's.
        is_foreign = google_key != variables.get("GOOGLE_API_KEY")
        if google_key and not moonshot_key and uses_gemini and is_foreign:
            return {"MOONSHOT_API_KEY"}
        return set()


class Settings(BaseSettings):
    """Each field is read from `TUTOR_<NAME>`, unless it names its own variable."""

    model_config = SettingsConfigDict(
        env_prefix="TUTOR_",
        env_file=_IMPLICIT_ENV_FILE,
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
        validate_by_name=True,
    )

    home: Folder = Field(default_factory=lambda: user_data_path("tutorgraph"))
    database_url: str | None = None
    blob_url: str | None = None
    timezone: Zone | None = None
    """The learner's IANA time zone, where their profile names none. Default: this machine's."""

    model: str | None = None
    fast_model: str | None = None
    fallback_model: str | None = None
    embedding_model: str | None = None
    model_cache: Folder = Field(default_factory=lambda: user_data_path("tutorgraph") / "models")
    model_timeout: float = Field(60, gt=0)
    """Seconds that a model may stay silent."""
    model_tools: bool = True
    """False for a local model that cannot call tools."""
    window: int | None = Field(None, ge=2048)
    """The tokens that a model can take in. Default: 128,000, or less if the model has less."""

    google_api_key: SecretStr | None = Field(None, validation_alias="GOOGLE_API_KEY")
    google_base_url: str | None = Field(None, validation_alias="GOOGLE_GEMINI_BASE_URL")
    moonshot_api_key: SecretStr | None = Field(None, validation_alias="MOONSHOT_API_KEY")
    moonshot_base_url: str | None = Field(None, validation_alias="MOONSHOT_BASE_URL")
    openai_api_key: SecretStr | None = Field(None, validation_alias="OPENAI_API_KEY")
    openai_base_url: str | None = Field(None, validation_alias="OPENAI_BASE_URL")
    tavily_api_key: SecretStr | None = Field(None, validation_alias="TAVILY_API_KEY")
    tavily_base_url: str = Field("https://api.tavily.com", validation_alias="TAVILY_BASE_URL")
    searxng_url: str | None = None

    agent: str | None = None
    """The coding agent behind /geek and /evolve: claude, gemini, kimi, or a command line."""

    prompt_budget: int = Field(4000, ge=500)
    source_budget: int = Field(6000, ge=0)
    digest_over: int = Field(1500, ge=0)
    """Free text longer than this gets a model digest. At zero, every artifact does too."""

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        """An explicit `_env_file` is the calling program's choice, and needs no approval."""
        assert isinstance(dotenv_settings, DotEnvSettingsSource)
        if dotenv_settings.env_file == _IMPLICIT_ENV_FILE:
            dotenv_settings = _EnvFileSource(settings_cls)
        return init_settings, env_settings, dotenv_settings, file_secret_settings


def load_settings() -> Settings:
    return load(Settings)


def load[SettingsT: Settings](kind: type[SettingsT]) -> SettingsT:
    """Read the settings, or say in one line which of them is wrong."""
    try:
        found = kind()
        # The file goes as a whole or not at all, so that a key and its address stay a pair.
        saved = {} if found.model else read_saved_models(found.home)
        return kind(**saved) if saved else found
    except ValidationError as error:
        problem = error.errors()[0]
        name = str(problem["loc"][0]).upper()
        raise InputError(f"TUTOR_{name} is not valid: {problem['msg']}") from None


def read_saved_models(home: Path) -> dict[str, Any]:
    """Return the fields of `Settings` that the owner saved on the web page."""
    path = home / SAVED_MODELS
    try:
        return TypeAdapter(dict[str, Any]).validate_json(path.read_bytes()) if path.exists() else {}
    except ValidationError:
        raise InputError(f"{path} is damaged: delete it, and choose the model again") from None
