"""What the shapes of requests and responses are built from."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import Query
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field
from starlette.convertors import PathConvertor, register_url_convertor

from tutorgraph.nodes.arrival import LONGEST_ID
from tutorgraph.text import storable

LONGEST_PAGE = 200
HIGHEST_NUMBER = 2**31 - 1
"""What an integer column holds."""


def _cleaned(value: object) -> object:
    return storable(value) if isinstance(value, str) else value


def _unaltered(value: object) -> object:
    if _cleaned(value) != value:
        raise ValueError("it holds NUL or half of a surrogate pair")
    return value


CLEANED = BeforeValidator(_cleaned)
Text = Annotated[str, CLEANED]
Line = Annotated[str, Field(max_length=200), CLEANED]
Id = Annotated[str, Field(min_length=1, max_length=LONGEST_ID), BeforeValidator(_unaltered)]
"""Never cleaned, since two ids might then become one."""
Ids = Annotated[list[Id], Field(max_length=1000)]
Limit = Annotated[int, Query(ge=1, le=LONGEST_PAGE)]
Offset = Annotated[int, Query(ge=0, le=HIGHEST_NUMBER)]


class _AnyText(PathConvertor):
    """A session's id may hold slashes, and even line breaks."""

    regex = r"[\s\S]+"


register_url_convertor("any", _AnyText())


class Asked(BaseModel):
    """A request's body. A misspelt field is refused, and not silently left out."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class View(BaseModel):
    model_config = ConfigDict(
        from_attributes=True,
        use_attribute_docstrings=True,
        json_schema_serialization_defaults_required=True,
    )


class Page[T](View):
    items: list[T]
    next: int | None
    """The `offset` of the next page, if there is one."""


def page_of[T](found: Sequence[T], limit: int, offset: int) -> Page[T]:
    """`found` starts at the offset, and goes past the limit if there is more."""
    return Page(items=list(found[:limit]), next=offset + limit if len(found) > limit else None)
