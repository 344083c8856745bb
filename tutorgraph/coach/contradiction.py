"""Whether two facts cannot both be true. In doubt they can, and both are kept."""

import re
from functools import lru_cache

from tutorgraph.text import rule, simplified

# Only these have one value at a time. "My sister is called…" does not.
_SINGLE_SUBJECT = rule(
    r"my (?:[\w']+ ){0,2}(?:name|exam|test|birthday|major|teacher|tutor|school|(?:boy|girl)friend)"
    r" (?:is|starts)\b|(?:to )?call me\b|i(?:'m| am) (?=\d+ years|in (?:grade|year))"
    r"|我的?.{0,6}?(?:名字|生日|专业|学校|考试|老师|[男女]朋友)|我?叫|我今年",
)
_FAVOURITE = rule(r"(my favou?rite \w+) is \w+|(我最喜欢的\w{1,3})是\w+")
_NUMERAL = r"[\d零一二两三四五六七八九十百]+"
_MONTH = "(?:jan|febr)uary|march|april|may|june|july|august|(?:octo|(?:sept|nov|dec)em)ber"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_VALUES = {
    "name": r"(?:(?<=\bcalled )|(?<=\bnamed )|(?<=\bcall me )|(?<=叫)|(?<=名字是)) ?\w+$"
    r"|(?<=\bname is )\w+$|\b(?:mrs?|ms|miss|dr|professor)\.? \w+$|(?<=老师是)\w{1,2}老师$",
    "subject": r"(?<=\bmajor is )\w+(?:ics|ogy|try|ory|ing|ure|phy|ence|ine|ness)$|(?<=专业是)\w+$",
    "date": rf"\b(?:(?:the )?{_DAY} (?:of )?(?:{_MONTH})|(?:{_MONTH})(?: {_DAY})?)\b"
    rf"|{_NUMERAL}月(?:{_NUMERAL}[日号])?",
    "weekday": r"\b(?:mon|tues|wednes|thurs|fri|satur|sun)day\b|(?:周|星期|礼拜)[一二三四五六日天]",
    "time": r"\b\d{1,2}(?::\d\d)? ?[ap]m\b|\b\d{1,2}:\d\d\b",
    "number": rf"\b[a-z]?\d+[a-z]{{0,2}}\b|{_NUMERAL}",
}
_VALUE = rule("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _VALUES.items()))
_NEGATION = rule(r"\b(?:do(?: not|n't)|not|no longer|any ?more)\b|不再|不(?=[是喜想需过吃住])|了$")
_SHORT = rule(r"\b(?:short(?:er)?|brief|concise)\b|简[短洁]")
_LONG = rule(r"\b(?:long(?:er)?|detailed)\b|详细")
_REPLY = rule(r"\b(?:answer|repl(?:y|ie)|explanation|response)s?\b|回[答复]|解释|讲解")
_FILLER = rule(r"\b(?:now|actually|really)\b|现在|其实")


def contradicts(new: str, old: str) -> bool:
    """True only if both make one statement, with another value or with the opposite sense."""
    new, old = _normalize(new), _normalize(old)
    if _squeeze(new) == _squeeze(old):
        return False
    if _squeeze(_NEGATION.sub("", new)) == _squeeze(_NEGATION.sub("", old)):
        return _is_negated(new) != _is_negated(old)
    if _mask_length(new) == _mask_length(old):
        return bool(_SHORT.search(new)) != bool(_SHORT.search(old)) and bool(_REPLY.search(new))
    frame = _get_frame(new)
    return frame is not None and frame == _get_frame(old)


def has_other_attribute(new: str, old: str) -> bool:
    """Whether `old` gives a value of some kind for a subject, and `new` gives that subject none."""
    new, old = _normalize(new), _normalize(old)
    new_subject, old_subject = _SINGLE_SUBJECT.match(new), _SINGLE_SUBJECT.match(old)
    if not (new_subject and old_subject and new_subject[0] == old_subject[0]):
        return False
    return bool(_VALUE.search(old)) != bool(_VALUE.search(new))


@lru_cache(maxsize=2000)
def _normalize(text: str) -> str:
    folded = _FILLER.sub("", simplified(text).casefold().replace("’", "'"))
    return " ".join(folded.split()).strip(" .!。！")


def _get_frame(text: str) -> str | None:
    """Return `text` with the kind of each value in its place, if its subject has only one."""
    if favourite := _FAVOURITE.fullmatch(text):
        return favourite[1] or favourite[2]
    subject = _SINGLE_SUBJECT.match(text)
    if subject is None or _is_negated(text):
        return None

    def mask(value: re.Match[str]) -> str:
        # The 2 of "my paper 2 exam is…" says which exam is meant.
        return value[0] if value.end() <= subject.end() else f"<{value.lastgroup}>"

    return _squeeze(_VALUE.sub(mask, text))


def _is_negated(text: str) -> bool:
    return bool(_NEGATION.search(text.removesuffix("了")))


def _mask_length(text: str) -> str:
    return _LONG.sub("<length>", _SHORT.sub("<length>", text))


def _squeeze(text: str) -> str:
    return "".join(text.split())
