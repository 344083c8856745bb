"""A tool is the class of its arguments. Its declaration is sent often, so it is kept lean."""

from collections.abc import Mapping
from functools import cache
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict, ValidationError

from tutorgraph.errors import InputError
from tutorgraph.text import storable


class Arguments(BaseModel):
    """The docstring of a subclass is what the model is told."""

    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True)

    name: ClassVar[str]


@cache
def declaration(tool: type[Arguments]) -> dict[str, Any]:
    schema = tool.model_json_schema()
    kept = ("type", "enum", "description")
    parameters = {
        "type": "object",
        "properties": {
            name: {key: value for key, value in field.items() if key in kept}
            for name, field in schema["properties"].items()
        },
        **({"required": schema["required"]} if "required" in schema else {}),
    }
    function = {"name": tool.name, "description": tool.__doc__, "parameters": parameters}
    return {"type": "function", "function": function}


def read_arguments[ArgumentsT: Arguments](
    tool: type[ArgumentsT], given: Mapping[str, object]
) -> ArgumentsT:
    """Raises an InputError that tells the model what was wrong."""
    cleaned = {
        name: storable(value) if isinstance(value, str) else value
        for name, value in given.items()
        if value is not None
    }
    try:
        return tool.model_validate(cleaned)
    except ValidationError as error:
        raise InputError("; ".join(f"{e['loc'][0]}: {e['msg']}" for e in error.errors())) from None
