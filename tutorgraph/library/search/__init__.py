"""The one search over turns, artifacts, memories and documents."""

from tutorgraph.library.search.hits import Filter, Hit
from tutorgraph.library.search.service import Search

__all__ = ["Filter", "Hit", "Search"]
