"""Two ways in which the command line departs from typer's own."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import typer
from typer.core import TyperCommand, TyperOption


def by_default(group: typer.Typer, command: Callable[[], None]) -> None:
    """What a group runs when no command follows its name."""

    @group.callback(invoke_without_command=True)
    def run(context: typer.Context) -> None:
        if context.invoked_subcommand is None:
            command()


class TakesWords(TyperCommand):
    """A command to which -5 or -b/2a is a word, and no option. `joined` gives back the text."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        options = [one for one in self.get_params(ctx) if isinstance(one, TyperOption)]
        names = {name.lstrip("-") for one in options for name in one.opts}
        valued = {name for one in options if not one.is_flag for name in one.opts}

        def is_word(before: str, given: str) -> bool:
            signed = given.startswith("-") and not given.startswith("--")
            return signed and given[1:] not in names and before not in valued

        shielded = [" " * is_word(*pair) + pair[1] for pair in pairwise(["", *args])]
        return super().parse_args(ctx, shielded)


def joined(words: Sequence[str] | None) -> str:
    return " ".join(word[1:] if word.startswith(" -") else word for word in words or [])
