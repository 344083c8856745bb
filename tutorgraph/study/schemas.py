"""JSON schemas in the few words that every provider accepts."""

from typing import Any

Schema = dict[str, Any]

_OPTIONAL = "optional"
STRING: Schema = {"type": "string"}
NUMBER: Schema = {"type": "number"}
BOOLEAN: Schema = {"type": "boolean"}


def one_of(*choices: str) -> Schema:
    return STRING | {"enum": list(choices)}


def list_of(item: Schema, least: int = 0, most: int | None = None) -> Schema:
    bounds = {name: n for name, n in (("minItems", least), ("maxItems", most)) if n}
    return {"type": "array", "items": item, **bounds}


def record(**properties: Schema) -> Schema:
    return {
        "type": "object",
        "properties": {
            name: {word: value for word, value in field.items() if word != _OPTIONAL}
            for name, field in properties.items()
        },
        "required": [name for name, field in properties.items() if _OPTIONAL not in field],
        "additionalProperties": False,
    }


def optional(schema: Schema) -> Schema:
    """For a field of a record that a model should leave out where it has nothing to say."""
    return schema | {_OPTIONAL: True}


def titled(title: str, schema: Schema) -> Schema:
    return {"title": title, **schema}
