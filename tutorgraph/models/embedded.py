"""The chat model that runs in this process when there is no key."""

import threading
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from tutorgraph.models.backend import Call
from tutorgraph.models.catalog import Account, Choice
from tutorgraph.models.compatible import CompatibleBackend
from tutorgraph.models.contract import ModelError, ModelInfo, Progress, Request
from tutorgraph.models.hub import FOUR_BIT_SUFFIX, HubModel, NotOnHubError
from tutorgraph.models.llama_server import running
from tutorgraph.prompts import say
from tutorgraph.settings import Settings
from tutorgraph.text import Language

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

BEST_FIRST = (
    HubModel("unsloth/Qwen3-4B-Instruct-2507-GGUF", ("Qwen3-4B-Instruct-2507-Q4_K_M.gguf",)),
    HubModel(
        "HuggingFaceTB/SmolLM3-3B",
        (
            "chat_template.jinja",
            "model-00001-of-00002.safetensors",
            "model-00002-of-00002.safetensors",
        ),
        four_bit=True,
    ),
    HubModel("HuggingFaceTB/SmolLM2-1.7B-Instruct", four_bit=True),
    HubModel("HuggingFaceTB/SmolLM2-360M-Instruct"),  # fast enough at 8 bits
)
_WINDOW = 4096
"""On a processor, a longer prompt takes longer to read than a learner will wait."""
_LONGEST_REPLY = 700
_SAMPLING = {
    "temperature": 0.3,  # small models drift
    "chat_template_kwargs": {"enable_thinking": False},  # reasoning would use up the reply
}
_AGAINST_LOOPS = {"repeat_penalty": 1.1}
"""Only SmolLM2 gets it. It drives a model off the digits and Chinese terms that it must repeat."""
_DEFAULT_FILE_NAME = "default.txt"
_NOWHERE = Account("", "", "TUTOR_MODEL", "TUTOR_MODEL")


class EmbeddedBackend(CompatibleBackend):
    patience = 5.0

    def __init__(self, choice: Choice, settings: Settings) -> None:
        super().__init__(choice, _NOWHERE, settings)
        self._choice, self._cache = choice, settings.model_cache
        self._starting = threading.Lock()
        self._sampling = _SAMPLING
        self._info = ModelInfo(
            name=choice.name or "the embedded model",
            window=settings.window or _WINDOW,
            tools=False,
            vision=False,
            small=True,
            price=None,
            embedded=True,
        )

    def prepare(self, progress: Progress) -> None:
        with self._starting:
            if not self.is_loaded:
                path = self._fetch(progress)
                started = running(path, self._info.window)
                smollm2 = "smollm2" in path.stem.lower()
                self._info = replace(
                    self._info, name=path.stem.removesuffix(FOUR_BIT_SUFFIX), chinese=not smollm2
                )
                self._sampling = _SAMPLING | _AGAINST_LOOPS if smollm2 else _SAMPLING
                url = f"{started.server.listening_address}/v1"
                self.account = replace(_NOWHERE, key=started.key, url=url)
        super().prepare(progress)

    @property
    def is_loaded(self) -> bool:
        return self.account is not _NOWHERE

    def preload(self) -> None:
        selected = self._find_selected_model()
        if isinstance(selected, Path) or (selected and selected.path(self._cache).exists()):
            super().preload()

    def notice(self, language: Language) -> str:
        phrase = "models.embedded" if self._info.chinese else "models.embedded_english"
        return say(language, phrase, name=self._info.name)

    def translate(self, client: BaseChatModel, request: Request, without: frozenset[str]) -> Call:
        call = super().translate(client, request, without)
        body = call.options["extra_body"] | self._sampling | {"return_progress": True}
        if request.schema is None:
            body["max_tokens"] = min(request.max_tokens, _LONGEST_REPLY)
        return replace(call, options={"extra_body": body})

    def _fetch(self, progress: Progress) -> Path:
        selected = self._find_selected_model()
        if isinstance(selected, Path):
            return selected
        return selected.fetch(self._cache, progress) if selected else self._fetch_best(progress)

    def _find_selected_model(self) -> Path | HubModel | None:
        """What the setting names, or else the default that an earlier start downloaded."""
        name = self._choice.name
        if name.lower().endswith(".gguf"):
            if not (path := Path(name).expanduser()).is_file():
                raise ModelError(f"There is no file {path}: check {self.setting}")
            return path
        if not name:
            default_file = self._cache / _DEFAULT_FILE_NAME
            filename = default_file.read_text() if default_file.exists() else ""
            defaults = (model for model in BEST_FIRST if filename.startswith(f"{model.name}."))
            return next((model for model in defaults if model.is_downloaded(self._cache)), None)
        for model in BEST_FIRST:
            if name.lower() in (model.name.lower(), model.repository.lower()):
                return model
        known = ", ".join(model.name for model in BEST_FIRST)
        raise ModelError(f"{self.setting}: an embedded model is a .gguf file or one of {known}")

    def _fetch_best(self, progress: Progress) -> Path:
        """The choice is remembered, so that later starts need no network."""
        problem = ModelError("The model hub serves none of the embedded models")
        for model in BEST_FIRST:
            try:
                path = model.fetch(self._cache, progress)
            except NotOnHubError:
                continue
            except ModelError as error:
                problem = error
                break
            (self._cache / _DEFAULT_FILE_NAME).write_text(path.name)
            return path
        for model in BEST_FIRST:
            if model.is_downloaded(self._cache):
                return model.fetch(self._cache, progress)
        raise ModelError(f"{problem}. Or set GOOGLE_API_KEY, MOONSHOT_API_KEY or TUTOR_MODEL")
