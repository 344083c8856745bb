"""A chat model that the host app passed in."""

from langchain_core.language_models import BaseChatModel

from tutorgraph.models.backend import Backend, Call
from tutorgraph.models.catalog import DEFAULT_WINDOW, PRICES
from tutorgraph.models.contract import ModelInfo, Request
from tutorgraph.models.messages import replayable, with_schema
from tutorgraph.settings import Settings


class HostBackend(Backend):
    """Its reasoning level and output limit stay as the host set them."""

    reports_finish = False

    def __init__(self, model: BaseChatModel, settings: Settings) -> None:
        super().__init__("the model that the app passed in")
        self._model = model
        named = getattr(model, "model_name", None) or getattr(model, "model", None)
        name = named.removeprefix("models/") if isinstance(named, str) else type(model).__name__
        profile = getattr(model, "profile", None) or {}
        binds = getattr(type(model), "bind_tools", None) not in (None, BaseChatModel.bind_tools)
        window = min(DEFAULT_WINDOW, profile.get("max_input_tokens") or DEFAULT_WINDOW)
        self._info = ModelInfo(
            name=name,
            window=settings.window or window,
            tools=settings.model_tools and binds and profile.get("tool_calling", True),
            vision=profile.get("image_inputs", False),
            small=False,
            price=PRICES.get(name),
        )

    def info(self) -> ModelInfo:
        return self._info

    def connect(self) -> BaseChatModel:
        return self._model

    def translate(self, client: BaseChatModel, request: Request, without: frozenset[str]) -> Call:
        tools = self._info.tools
        messages = with_schema(replayable(request.messages, tools=tools), request.schema)
        model = client.bind_tools(request.tools) if tools and request.tools else client
        return Call(model, messages, {})
