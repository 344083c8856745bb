"""ChatOpenAI, changed to keep reasoning and to read a stream cheaply."""

from collections.abc import AsyncIterator
from contextlib import aclosing
from typing import Any

import httpx2
from langchain_core.language_models import LanguageModelInput
from langchain_core.messages import AIMessageChunk, BaseMessage
from langchain_core.outputs import ChatGenerationChunk
from langchain_openai import ChatOpenAI
from pydantic_core import to_json

from tutorgraph.models.chunks import batches
from tutorgraph.models.reasoning import REASONING_FIELDS


class CompatibleChat(ChatOpenAI):
    """The stock class builds several pydantic objects for each token, and drops reasoning."""

    needs_reasoning: bool = False
    """Kimi wants the field even where another model made the call."""

    def _get_request_payload(
        self, input_: LanguageModelInput, *, stop: list[str] | None = None, **kwargs: Any
    ) -> dict[str, Any]:
        messages = self._convert_input(input_).to_messages()
        payload = super()._get_request_payload(messages, stop=stop, **kwargs)
        for message, sent in zip(messages, payload["messages"], strict=True):
            if sent["role"] == "assistant" and isinstance(sent["content"], list):
                sent["content"] = str(message.text)  # another provider's blocks mean nothing here
            # A server that sent this field with a tool call wants it back.
            reasoning = message.additional_kwargs.get("reasoning_content")
            if sent.get("tool_calls") and (reasoning or self.needs_reasoning):
                sent["reasoning_content"] = reasoning or " "
        extra = payload.pop("extra_body", {})
        return {**payload, **extra}

    async def _astream(
        self, messages: list[BaseMessage], stop: list[str] | None = None, *_: Any, **kwargs: Any
    ) -> AsyncIterator[ChatGenerationChunk]:
        payload = self._get_request_payload(messages, stop=stop, stream=True, **kwargs)
        response = await self.root_async_client.post(
            "/chat/completions", content=to_json(payload), cast_to=httpx2.Response, stream=True
        )
        async with aclosing(response):
            async for chunk in batches(response.aiter_bytes()):
                if generation := self._convert_chunk_to_generation_chunk(chunk, AIMessageChunk, {}):
                    delta = chunk["choices"][0]["delta"]
                    reasoning = {name: delta[name] for name in REASONING_FIELDS if delta[name]}
                    generation.message.additional_kwargs |= reasoning
                    if report := chunk["prompt_progress"]:
                        # In a list, which LangChain can merge across chunks.
                        generation.message.response_metadata["prompt_progress"] = [report]
                    yield generation
