"""The terminal: commands and the chat."""

from tutorgraph.cli.program import main

__all__ = ["main"]
