"""Putting a prompt to a model."""

from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage

from tutorgraph.context.packer import Prompt
from tutorgraph.models.chat import Models
from tutorgraph.models.contract import ModelError, Reply, Request


def as_messages(prompt: Prompt) -> list[BaseMessage]:
    classes = {"learner": HumanMessage, "tutor": AIMessage}
    conversation = (classes[speaker](text) for speaker, text in prompt.messages)
    return [SystemMessage(prompt.system), *conversation]


async def condense(
    models: Models, instructions: str, text: str, tokens: int, schema: dict[str, Any] | None = None
) -> Reply:
    """Have the fast model shorten a text to about `tokens`, with nobody watching."""
    messages = [SystemMessage(instructions), HumanMessage(text)]
    request = Request(role="fast", messages=messages, schema=schema, max_tokens=3 * tokens)
    reply = await models.complete(request)
    if reply.finish == "blocked" or not reply.text.strip():
        raise ModelError("The model returned nothing for a text that it was asked to condense.")
    return reply
