"""A study tutor that remembers everything and sends the model a fraction."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tutorgraph.graph.build import build_graph
    from tutorgraph.study.marking import mark
    from tutorgraph.study.routing import route

__all__ = ["build_graph", "mark", "route"]

# Loaded on first use, so that `tutor --help` and `route` do not pay for LangGraph.
_HOMES = {"build_graph": "graph.build", "mark": "study.marking", "route": "study.routing"}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
