"""A number as people write it, with the unit or noun that follows it."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction

from rapidfuzz.distance import OSA

from tutorgraph.study.marking.units import read_units
from tutorgraph.study.messages.numerals import NUMBER, read_number
from tutorgraph.text import rule

_LONGEST = 160
_LARGEST_EXPONENT = 200
_COARSEST_ROUNDING = Fraction(1, 8)

_DECIMAL = (
    r"(?:(?:[1-9]\d{0,2}(?:(?:,\d{3})+|(?: \d{3})+|(?:,\d\d)+,\d{3}|(?:'\d{3})+)|\d{1,40})"
    r"(?:\.\d{1,40})?|\.\d{1,40})(?!\d)"
)
_POWER = r"10 ?(?:\^|\*\*) ?(?:\(([+-]?\d{1,3})\)|([+-]?\d{1,3}))(?![\d.])"
_PARTS = {"half": 2, "halve": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6,
          "seventh": 7, "eighth": 8, "ninth": 9, "tenth": 10, "hundredth": 100}  # fmt: skip
_SCALES = {"hundred": 2, "百": 2, "thousand": 3, "k": 3, "千": 3, "grand": 3, "万": 4, "百万": 6,
           "million": 6, "千万": 7, "亿": 8, "billion": 9, "trillion": 12, "万亿": 12}  # fmt: skip
_SCALE = rule(
    r"k\b(?! ?[/^])| ?(?:(?i:hundred|thousand|grand|[mb]illion|trillion)\b|[百千]万|万亿"
    r"|[百万亿]|千(?![克米瓦焦帕卡赫伏欧牛]))"
)
_CURRENCIES = {
    "dollars": r"(?:us)?\$|usd\b|dollars?\b|bucks?\b|美元|美金",
    "euros": r"€|euros?\b|欧元",
    "yuan": r"¥|rmb\b|yuan\b|元钱?|块钱",
    "sterling": "£|英镑",
}
_SIGN = r"(-|minus |neg(?:ative|\.)? |负|零下|\+)? ?"
_OPENING = rule(
    rf"(?:[~≈=] ?|about |around |approx(?:imately|\.)? |roughly |exactly |大?约)?{_SIGN}"
    rf"((?:us)?\$|[€£¥]|usd |rmb )? ?{_SIGN}(百分之)?",
    re.IGNORECASE,
)
_PERCENT = rule(r" ?(?:%|per ?cent\b)", re.IGNORECASE)
_MEASURE_WORD = (
    "[个只本人名位种次条张块件辆棵朵支根颗粒岁页台头匹盒箱瓶袋杯份双对层道场盏倍元号级代周"
    "圈步轮片把顶套封篇首题班组队户家间座段节枚架艘斤两亩里角毛年月日]"
)
_PROSE = rule(r"[a-zA-Z][a-zA-Z'/ -]*|[\u4e00-\u9fff/]{1,12}")
_NOT_A_NOUN = rule(
    r"(?!(?:of|in|to|at|on|an|by|for)\b|a \w\w|\w-\w{3})"
    r"(?:[a-zA-Z]{1,2}|[b-df-hj-np-tv-z]{3}|abc)\b"
)
# Words that change a number, deny it, or make it one of many.
_QUALIFIER = rule(
    r"\b(?:no[rt]?|never|neither|cannot|or|but|except|wrong|incorrect|false|than|least|most|over"
    r"|under|above|below|between|before|after|up to|plus|minus|negative|times \w|twice|doubled?"
    r"|tripled?|halved|half|halves|thirds?|quarters? of|\w+(?:f|[ei]n|ur|x|gh|ed|nd)ths?|squared?"
    r"|cubed?|root"
    r"|power|factorial|divided|multiplied|point|pie?|(?:co)?sine?|cos|tan(?:gent)?|log|ln|sqr\w*"
    r"|mod"
    r"|base|binary|hex|neg|(?:[bm]|tr)il|[bm]n"
    r"|hundreds?|thousands?|\w+illions?|mill?e?|tens|lakhs?|crores?|bce?|[ap]m|ish|reciprocal"
    r"|inverse"
    r"|opposite|multiples?|factors? of|why|what|how|question|skip|hint|if|nearly|almost|apart"
    r"|besides|doubt\w*|unlikely|too|(?:do|does|did|is|was|ca|wo|ai)nt)\b"
    r"|n't|[不没非无错或半负几余成折]|以[上下内外]|[大小多少高低]于|[至最][多少]|超过|^多|多$"
    r"|之[前后间]"
    r"|[平立次]方|根号|倒数|相反|倍数|分之|公元前|[加减乘除]|为什么|[千百万亿]$",
    re.IGNORECASE,
)
_OFTEN_MISSPELT = (
    "negative", "squared", "squareroot", "hundred", "thousand", "million", "billion", "percent",
)  # fmt: skip
_ANY_NUMBER = rule(
    rf"(?:[-$€£¥]|负|百分之){{0,3}}"
    rf"(?:{_DECIMAL}|(?!(?i:one)\b(?! hundred| thousand)|一(?![十百千万])){NUMBER})"
)


@dataclass(frozen=True)
class Amount:
    value: Fraction
    last_place: Fraction | None = None  # 0.01 for "3.14"; None for a number that is exact
    fraction: tuple[int, int] | None = None  # as written, before any cancelling
    label: str = ""
    other_values: tuple[Fraction, ...] = ()  # what else the text may mean: "50%" may mean 50


def read_amount(text: str) -> Amount | None:
    """The amount that the whole of a plain text spells, if it spells one."""
    opening = _OPENING.match(text)
    found = opening and len(text) <= _LONGEST and _leading_number(text[opening.end() :])
    if not (opening and found):
        return None
    amount, rest = found
    is_in_words = not re.search(r"\d", text[: len(text) - len(rest)])
    amount, rest = _with_scale(amount, rest)
    if sum(sign not in (None, "+") for sign in (opening[1], opening[3])) % 2:
        amount = _scaled(amount, Fraction(-1))
    if (percent := _PERCENT.match(rest)) or opening[4]:
        amount = replace(_scaled(amount, Fraction(1, 100)), other_values=(amount.value,))
        rest = rest[percent.end() if percent else 0 :]
    return _labelled(amount, rest, opening[2] or "", is_in_words)


def amounts_in(text: str) -> list[int]:
    """Where each number starts. A lone "one" or "一" is more often just a word."""
    return [found.start() for found in _ANY_NUMBER.finditer(text)]


def is_rounding(written: Fraction, exact: Fraction, last_place: Fraction | None) -> bool:
    """Whether `written` is `exact` rounded or cut off at its last place, and still near it."""
    if last_place is None:
        return False
    gap = abs(written - exact)
    cut_off = abs(written) < abs(exact) and gap < last_place
    return (cut_off or gap * 2 <= last_place) and gap <= _COARSEST_ROUNDING * abs(exact)


def is_qualified(words: str) -> bool:
    """Whether the words change or deny a number beside them, even if they are misspelt."""
    return bool(_QUALIFIER.search(words)) or any(
        OSA.distance(word, meant) <= 1
        for word in re.findall(r"[a-z]{6,}\b(?<!s)", words.lower())
        for meant in _OFTEN_MISSPELT
    )


def _whole(text: str | None) -> int:
    return 1 if text is None or text.lower() in ("a", "an") else read_number(text) or 0


def _scientific(found: re.Match[str]) -> Amount | None:
    exponent = int(next(group for group in found.groups()[1:] if group))
    if abs(exponent) > _LARGEST_EXPONENT:
        return None
    mantissa = _decimal(found[1]) if found[1] else Amount(Fraction(1))
    return _scaled(mantissa, Fraction(10) ** exponent)


def _decimal(text: str) -> Amount:
    digits = re.sub("[, ']", "", text)
    # Elsewhere in the world, 1.000 is a thousand and 1,500 is one and a half.
    swapped = text.translate(str.maketrans(",.", ".,")).replace(",", "")
    others = (Fraction(swapped),) if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text) else ()
    place = Fraction(1, 10 ** len(digits.partition(".")[2]))
    return Amount(Fraction(digits), place, other_values=others)


def _fraction(whole: str | None, top: int, bottom: int) -> Amount | None:
    if not bottom:
        return None
    return Amount((_whole(whole) if whole else 0) + Fraction(top, bottom), fraction=(top, bottom))


def _spoken_whole(found: re.Match[str]) -> Amount:
    value = Fraction(_whole(found[0]))
    return Amount(value, Fraction(1), other_values=(value / 12,) if "dozen" in found[0] else ())


def _spoken_fraction(found: re.Match[str]) -> Amount | None:
    """Three quarters may also be three coins."""
    count = _whole(found[2])
    amount = _fraction(found[1], count, _PARTS[found[3].lower()])
    return amount and replace(amount, other_values=(Fraction(count),) if count > 1 else ())


def _spoken_decimal(found: re.Match[str]) -> Amount:
    words = found[2].split() if found[2].isascii() else found[2]
    return _decimal(f"{_whole(found[1] or '0')}.{''.join(str(_whole(word)) for word in words)}")


_DIGIT_WORD = "(?:zero|one|two|three|four|five|six|seven|eight|nine)"
_SPELLINGS: list[tuple[re.Pattern[str], Callable[[re.Match[str]], Amount | None]]] = [
    (rule(pattern, re.IGNORECASE), read)
    for pattern, read in (
        (rf"({_DECIMAL})e([+-]?\d{{1,3}})(?![\d.])", _scientific),
        (rf"(?:({_DECIMAL}) ?[x×*] ?)?{_POWER}", _scientific),
        (
            r"(?:(\d{1,15})(?: and | |又))?(\d{1,15}) ?/ ?(\d{1,15})(?![\d.])",
            lambda m: _fraction(m[1], int(m[2]), int(m[3])),
        ),
        (r"\((\d{1,15})/(\d{1,15})\)", lambda m: _fraction(None, int(m[1]), int(m[2]))),
        (
            rf"(?:({NUMBER})又)?({NUMBER})分之({NUMBER})",
            lambda m: _fraction(m[1], _whole(m[3]), _whole(m[2])),
        ),
        (
            rf"({NUMBER}) (?:over|out of) ({NUMBER})",
            lambda m: _fraction(None, _whole(m[1]), _whole(m[2])),
        ),
        (
            rf"(?:({NUMBER}) and )?(?:(an?|{NUMBER})[ -]|(?=half$))({'|'.join(_PARTS)})s?\b",
            _spoken_fraction,
        ),
        ("一半", lambda _: _fraction(None, 1, 2)),
        (rf"(?:({NUMBER}) )?point((?: {_DIGIT_WORD}\b)+)", _spoken_decimal),
        (rf"({NUMBER})点([零〇一二三四五六七八九]+)(?![十刻分])", _spoken_decimal),
        (_DECIMAL, lambda m: _decimal(m[0])),
        (NUMBER, _spoken_whole),
    )
]


def _leading_number(text: str) -> tuple[Amount, str] | None:
    for pattern, read in _SPELLINGS:
        if found := pattern.match(text):
            amount = read(found)
            return (amount, text[found.end() :]) if amount else None
    return None


def _scaled(amount: Amount, factor: Fraction) -> Amount:
    return replace(
        amount,
        value=amount.value * factor,
        last_place=amount.last_place and amount.last_place * abs(factor),
        other_values=tuple(value * factor for value in amount.other_values),
    )


def _with_scale(amount: Amount, rest: str) -> tuple[Amount, str]:
    """Read on through "million" or "万". The question may have asked "how many million?"."""
    scale = _SCALE.match(rest)
    if not scale:
        return amount, rest
    factor = Fraction(10 ** _SCALES[scale[0].strip().lower()])
    scaled, rest = (
        replace(_scaled(amount, factor), other_values=(amount.value,)),
        rest[scale.end() :],
    )
    if more := _leading_number(rest.removeprefix(" and").strip()):
        smaller, after = _with_scale(*more)
        if smaller.value < 10 and not scale[0].isascii() and rest[0] != "零":  # 3万5 is 35,000
            smaller = _scaled(smaller, factor / 10)
        if smaller.value < factor:
            return Amount(scaled.value + smaller.value, smaller.last_place), after
    return scaled, rest


def _labelled(amount: Amount, rest: str, currency: str, is_in_words: bool) -> Amount | None:
    label = rest.strip().removeprefix("(").removesuffix(")") if "^(" not in rest else rest.strip()
    others = amount.other_values
    if label.endswith("!"):
        label = label.rstrip("!")
        is_factorial = not label and amount.value in range(20)
        others += (Fraction(math.factorial(int(amount.value))),) if is_factorial else ()
    if rest in ("st", "nd", "rd", "th", " AD", " CE"):
        label = ""
    if label and not read_units(label):
        is_joined = rest[0].isascii() and rest[0].isalpha() and len(label) < 4
        if is_joined or not _is_noun(label, is_in_words):
            return None
    if label.lower() == "pm":
        others += (amount.value + 12,)
    if suffix := {"k": 3, "m": 6, "b": 9, "w": 4}.get(label.lower()):
        others += (amount.value * 10**suffix,)
    money = (n for n, words in _CURRENCIES.items() if re.match(words, currency or label, re.I))
    if currency and label.lower() in ("k", "m", "b", "w"):
        return None
    return replace(amount, label=next(money, label), other_values=others)


def _is_noun(label: str, is_in_words: bool) -> bool:
    """Whether the words after a number only say what it counts."""
    if label in ("$", "€", "£", "¥", "¢"):
        return True
    if is_in_words and re.fullmatch("角.+|[年月日周].+", label):
        return False  # 三角形 is no number
    starts_with_a_unit = any(read_units(label[:length]) for length in (1, 2, 3))
    if not (label.isascii() or starts_with_a_unit or re.match(rf"{_MEASURE_WORD}|[美欧]元", label)):
        return False
    is_more = _NOT_A_NOUN.match(label) or re.search(
        r" [b-z]\b|\b(?:is|was|and|(?:for|to)$)\b", label
    )
    is_prose = _PROSE.fullmatch(label) and not amounts_in(label)
    return bool(is_prose and not is_more and not is_qualified(label))
