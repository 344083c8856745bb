"""The language of the model's replies, which can be any language. Interface text has only three."""

from functools import cache
from typing import cast, get_args

from tutorgraph.errors import InputError
from tutorgraph.study.messages.language import LONGEST_REQUEST, wished_language
from tutorgraph.study.messages.reader import Reader, Words
from tutorgraph.text import Language, rule

_INTERFACE_NAMES = {"en": "English", "zh": "Simplified Chinese", "zh-Hant": "Traditional Chinese"}
_STANDING = Words(
    "always|from now on|going forward|only (?:in|speak|use|answer|reply|respond|write|talk)"
    "|(?:speak|use) only|only(?=,|$)|只[用说讲]|以后|今后|从现在|一直|全程|一律"
)
_SENTENCE = rule(r"[^.!?;。！？；\n]+")
_MAX_MESSAGE_LENGTH = 500
_PLACEHOLDER = "english"


def get_language_name(tag: str) -> str:
    """Return the English name for a language tag from `parse_language`."""
    if tag in _INTERFACE_NAMES:
        return _INTERFACE_NAMES[tag]
    from babel import Locale

    return str(Locale("en").languages.get(tag, tag))


def get_interface_language(tag: str | None) -> Language | None:
    return cast(Language, tag) if tag in get_args(Language) else None


def parse_language(text: str) -> str:
    """Return the tag for a language tag, or for a language's name in English or Chinese."""
    from babel import Locale

    names = {name: tag for tag, name in _INTERFACE_NAMES.items()} | _load_tags_by_name()
    known = [*_INTERFACE_NAMES, *filter(str.isalpha, Locale("en").languages)]
    tags = {name.casefold(): tag for name, tag in names.items()} | {t.casefold(): t for t in known}
    if tag := tags.get(Reader.of(text).text):
        return tag
    raise InputError(f"{text!r} is not a language name or tag, such as Spanish or es.")


def update_session_language(
    current: str | None, message: str, previous: Language | None
) -> str | None:
    """A standing request in `message` sets the tag, and any other request clears `current`."""
    if (
        len(message) > _MAX_MESSAGE_LENGTH
    ):  # a request in the middle of a paste is not the learner's
        message = message[:LONGEST_REQUEST].partition("\n")[0]
    for sentence in map(Reader.of, _SENTENCE.findall(message)):
        is_standing = sentence.has(_STANDING)
        if (is_standing or current) and (tag := find_requested_language(sentence, previous)):
            current = tag if is_standing or tag == current else None
    return current


def find_requested_language(sentence: Reader, previous: Language | None) -> str | None:
    """Apply the grammar of `wished_language` to any language, by substituting its name."""
    if language := wished_language(sentence.typed, previous):
        return language
    for name in reversed(sentence.find_all(_compile_names())):
        before, after = sentence.part(end=name.start()).typed, sentence.part(name.end()).typed
        if wished_language(f"{before} {_PLACEHOLDER} {after}", None) == "en":
            return _load_tags_by_name().get(name[0])
    return None


@cache
def _compile_names() -> Words:
    return Words("|".join(sorted(_load_tags_by_name(), key=len, reverse=True)))


@cache
def _load_tags_by_name() -> dict[str, str]:
    """Languages with a two-letter tag, and Cantonese: many rarer names are ordinary words too."""
    from babel import Locale

    names = {
        name.casefold(): tag
        for locale in ("en", "zh")
        for tag, name in Locale(locale).languages.items()
        if (len(tag) == 2 or tag == "yue") and name.isalpha()
    }
    # Chinese has two suffixes for a language, and Babel lists one.
    return names | {f"{name[:-1]}文": tag for name, tag in names.items() if name.endswith("语")}
