"""An error's line in the learner's language.

Errors are raised far from anything that knows the learner, so they are raised in English. As with
gettext, that wording is the key to `phrases/errors.toml`, and a test holds the two together.
"""

import re
from functools import cache
from string import Formatter

from tutorgraph.prompts import phrasebook, say
from tutorgraph.text import Language

_LONGEST = 1000


def translated(language: Language, line: str) -> str:
    """A line that the book does not have stays in English."""
    if language == "en" or len(line) > _LONGEST:
        return line
    # When a fallback fails too, each model has a sentence of its own.
    each = [_looked_up(language, sentence) for sentence in line.split(". ")]
    return "".join(filter(None, each)) if all(each) else _looked_up(language, line) or line


def _looked_up(language: Language, line: str) -> str | None:
    for name, wording in _wordings().items():
        if found := wording.fullmatch(line):
            return say(language, f"errors.{name}", **found.groupdict())
    return None


@cache
def _wordings() -> dict[str, re.Pattern[str]]:
    return {name: _pattern(phrase["en"]) for name, phrase in phrasebook("errors").items()}


def _pattern(template: str) -> re.Pattern[str]:
    pieces = Formatter().parse(template)
    return re.compile(
        "".join(re.escape(text) + (f"(?P<{f}>.*?)" if f else "") for text, f, _, _ in pieces)
    )
