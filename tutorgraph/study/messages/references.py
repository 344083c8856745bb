"""Which numbered item a message points at: "question 2", "the last card", "第3步"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from tutorgraph.context.terms import terms
from tutorgraph.study.artifact import Artifact
from tutorgraph.study.messages.numerals import NUMBER, ORDINALS, read_place
from tutorgraph.study.messages.signals import ends, subjects
from tutorgraph.study.plan import same_topic
from tutorgraph.text import rule

_NOUNS = {
    "quiz": (
        r"questions?|problems?|q|(?<![a-z] )(?:#|number)|(?:(?<=is )|(?<=about )|(?<=explain ))(?:#"
        r"|number)",
        r"[道个]?小?(?:题|问题?)|道",
    ),
    "flashcards": (r"(?:flash ?)?cards?", r"张|个?闪?卡"),
    "step": (r"steps?", r"个?步"),
}
_JOINED = rf"(?:{NUMBER})(?: ?(?:,|and|&|、|和|，) ?第?(?:{NUMBER})){{0,9}}"
_PATTERNS = {
    target: rule(
        rf"(?<![a-z])(?:{english}) ?(?:no\.? ?|#)?(?P<after>{_JOINED})(?![a-z]{{2}})"
        rf"|\b(?P<ordinal>{ORDINALS}|last|\d+(?=st|nd|rd|th))\w* (?:{english})(?![a-z])"
        rf"|第 ?(?P<between>{_JOINED}) ?(?:{chinese})|(?P<final>最后一?)(?:{chinese})"
        + (
            r"|(?<![话主专])题目? ?(?P<named>\d+)|answer (?:to|for) (?P<to>\d+)"
            * (target == "quiz")
        )
    )
    for target, (english, chinese) in _NOUNS.items()
}
_NAMES_AN_ITEM = rule(r"question|problem|\bq|#|number|card|step|answer|[题道张卡步]")
# A number that heads a problem which the learner has typed out points at nothing of ours.
_OWN_QUESTION = rule(r"(?:question|problem|q|第) ?\d+ ?题? ?[:：](?=.{30}|.{12}.*\d)", re.DOTALL)
_THIS_QUESTION = rule(
    r"\b(?:this|that) (?:question|one)\b|\bwhy (?:is it |isn't it |not "
    r"|is )?[a-d]\b(?! [a-z]{3,}\b(?<!wrong)(?<!right))"
    r"|这[一道个]{0,2}题|为什么不?[选是][a-d]"
)
_THE_NTH_ONE = rule(rf"\bthe ({ORDINALS}|last) one\b")
_FIRST_SET = rule(r"\b(?:first|original) (?:quiz|set|test|deck)|第一[次套组]|最开始|最早")
_PREVIOUS_SET = rule(r"\b(?:previous|earlier|other) (?:quiz|set|test|deck)|[上前]一[套组]")
LAST = -1


@dataclass(frozen=True)
class Reference:
    target: str
    """The skill whose items are meant, or "step"."""
    numbers: list[int]
    """From 1, or LAST. Empty for "this question"."""


def find_reference(message: str) -> Reference | None:
    text = _OWN_QUESTION.sub("", ends(message))
    for target, pattern in _PATTERNS.items() if _NAMES_AN_ITEM.search(text) else ():
        spoken = [next(filter(None, found.groups())) for found in pattern.finditer(text)]
        if numbers := [number for words in spoken for number in _numbers(words)]:
            return Reference(target, list(dict.fromkeys(numbers)))
    if ordinal := _THE_NTH_ONE.search(text):
        return Reference("quiz", _numbers(ordinal[1]))
    return Reference("quiz", []) if _THIS_QUESTION.search(text) else None


def _numbers(words: str) -> list[int]:
    if words.startswith(("last", "最后")):
        return [LAST]
    return [n for word in re.findall(f"{ORDINALS}|{NUMBER}", words) if (n := read_place(word))]


def meant_artifact(
    message: str, reference: Reference, newest_first: Sequence[Artifact], topic: str | None
) -> Artifact | None:
    """The set that the message names by topic or by place; else the latest on the topic."""
    text = ends(message)
    sets = [a for a in newest_first if len(a.items) >= min(reference.numbers, default=1)]
    words = {word for word in subjects(message) if not word.isdigit()}
    named = [a for a in sets if not words.isdisjoint(terms(a.topic))]
    sets = named or sets
    if _FIRST_SET.search(text):
        return next(reversed(sets), None)
    if _PREVIOUS_SET.search(text) and len(sets) > 1:
        return sets[1]
    return next((a for a in sets if same_topic(a.topic, topic)), next(iter(sets), None))


def has_step(text: str, number: int) -> bool:
    listed = re.search(rf"^[#* ]*{number}[.)、]", text, re.MULTILINE)
    named = (find_reference(line) for line in text.splitlines())
    return bool(listed) or Reference("step", [number]) in named
