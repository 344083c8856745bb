"""Answers in words. Code can tell that two wordings are the same, never that they differ."""

import re

from tutorgraph.study.marking.notation import squeezed
from tutorgraph.text import rule

_TRUE = r"true|yes|correct|对的?|正确的?|是的?|[√✓✔✅]"
_FALSE = r"false|no|incorrect|错[的了]?|错误的?|不对|不正确|不是|否|[×✗✘❌]"
_KEYED = rule(rf"({_TRUE}|t)|{_FALSE}|f", re.IGNORECASE)
_SAID = rule(
    r"(?:(?:this|the) (?:statement |one )?is |这?[句个]?(?:话|说法)是?|这是)?"
    rf"(?:({_TRUE}|[ty]|right|ye[pa]h?|yup|真|没错)|{_FALSE}|[fnx]|wrong|nope|untrue|not true|假)",
    re.IGNORECASE,
)
_ARTICLE = rule(r"^(?:(?i:the|an) |a |A (?=\w+ \w))(?=\w\w)")
_TELLING_WORD = rule(r"^a (?=few|little)|\b(?:all|any|every|some|may|in|on) (?=[a-z])")
_GENOTYPE = rule(r"\b(?:([a-z])\1){1,4}\b", re.IGNORECASE)
_JOINT = rule(r"(?<=[a-z]{2})-(?=[a-z]{2})|(?<=^[a-z])-(?=[a-z]{3})|[\"《》]")
_CIRCLED_JOINT = rule(r"(?<=[①-⑳])(?:[ ,和与]|and)+(?=[①-⑳])")
_ITEM_BREAK = rule(r" ?[,;] ?(?:and )?| and | & |和|与|以及", re.IGNORECASE)


def keyed_truth(key: str) -> bool | None:
    """Stricter than what a learner may say: a key of "right" or "N" can mean other things."""
    match = _KEYED.fullmatch(key)
    return bool(match[1]) if match and key != "NO" else None


def said_truth(answer: str) -> bool | None:
    """What an answer says, if "true", "yes, it is true" or the like is all that it says."""
    parts = [re.sub(r"(?i)^(?:it|that)(?:'?s| is) ", "", part) for part in items(answer)]
    matches = [_SAID.fullmatch(part.rstrip("!")) for part in parts]
    said = {bool(match[1]) if match else None for match in matches}
    return said.pop() if len(said) == 1 else None


def same_wording(answer: str, key: str) -> bool:
    """Whether two texts differ only in articles, spacing and letter case that means nothing."""
    if _differ_in_grammar(answer.lower(), key.lower()):
        return False
    if answer[:2] == "A " and key[:2] != "A ":
        answer = answer[2:]
    answer, key = _skeleton(answer), _skeleton(key)
    if squeezed(answer) == squeezed(key):
        return True
    same_letters = squeezed(answer).casefold() == squeezed(key).casefold()
    return same_letters and not _case_matters(answer, key)


def items(text: str) -> list[str]:
    return [item for piece in _ITEM_BREAK.split(text) if (item := piece.strip())]


def _differ_in_grammar(answer: str, key: str) -> bool:
    """A question on English may turn on a and an, few and a few, or everyday and every day."""
    articles = {text.partition(" ")[0] for text in (answer, key)}
    return articles == {"a", "an"} or _TELLING_WORD.findall(answer) != _TELLING_WORD.findall(key)


def _skeleton(text: str) -> str:
    text = _CIRCLED_JOINT.sub("", _JOINT.sub(" ", _ARTICLE.sub("", text)))
    return re.sub(r"(?<=[a-zA-Z]{2})[;,](?= ?[a-zA-Z]{2})|(?<=[^\x00-\x7f]);", ",", text.strip())


def _case_matters(answer: str, key: str) -> bool:
    """Aa is not AA, Co is not CO and 5 mW is not 5 MW, but dna is DNA."""
    pairs = zip(re.findall("[a-zA-Z]+", answer), re.findall("[a-zA-Z]+", key), strict=False)
    changed = [word for typed, word in pairs if typed != word]
    is_prose = re.search(r"[a-z]{4}|[\u4e00-\u9fff]", key)
    return any(
        _GENOTYPE.fullmatch(word) or (len(word) <= 2 and not is_prose) for word in changed
    ) or re.findall("[Α-ω]", answer) != re.findall("[Α-ω]", key)
