"""Which documents, and which passages of them, a message names."""

from tutorgraph.library.scope.naming import Scope, Selection, named_scope

__all__ = ["Scope", "Selection", "named_scope"]
