import asyncio

from langchain_core.messages import HumanMessage, SystemMessage

from tutorgraph.models.chat import Models
from tutorgraph.models.contract import Request, Restart, Text
from tutorgraph.settings import Settings

QUESTION = [SystemMessage("You are a tutor."), HumanMessage("What is osmosis?")]
READ = {
    "type": "function",
    "function": {
        "name": "read",
        "description": "Read an artifact.",
        "parameters": {"type": "object", "properties": {"id": {"type": "string"}}},
    },
}
SCHEMA = {
    "title": "A card",
    "type": "object",
    "properties": {
        "kind": {"const": "basic"},
        "pattern": {"type": "string", "minLength": 1, "maxLength": 40},
    },
    "required": ["kind", "pattern"],
    "additionalProperties": False,
}


def request(**fields):
    return Request(**{"role": "main", "messages": QUESTION, **fields})


def ask(models=None, **fields):
    """Every piece of one answer."""
    models = models or Models(Settings())

    async def collect():
        return [piece async for piece in models.stream(request(**fields))]

    return asyncio.run(collect())


def shown(pieces):
    """What a learner is left looking at."""
    text = ""
    for piece in pieces:
        if isinstance(piece, Text | Restart):
            text = text + piece.text if isinstance(piece, Text) else ""
    return text
