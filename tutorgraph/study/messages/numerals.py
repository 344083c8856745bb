"""Whole numbers, written in digits, English words or Chinese numerals."""

import re

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen \
fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ENGLISH_VALUES = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), start=2)
}
_ENGLISH_UNITS = {"dozen": 12, "hundred": 100}
_ENGLISH_WORDS = sorted(["thousand", *_ENGLISH_UNITS, *_ENGLISH_VALUES], key=len, reverse=True)
_HAN_DIGITS = {digit: value for value, digit in enumerate("零一二三四五六七八九")}
_HAN_DIGITS |= {"〇": 0, "两": 2, "兩": 2}
_HAN_UNITS = {"十": 10, "百": 100, "千": 1000}

_ONE_TO_NINE = "|".join(_SMALL.split()[1:10])
_BELOW_100 = (
    f"(?:(?:{'|'.join(_TENS.split())})(?:[ -]?(?:{_ONE_TO_NINE}))?"
    f"|{'|'.join(reversed(_SMALL.split()))})"
)
_BELOW_1000 = f"(?:(?:(?:a|{_ONE_TO_NINE}) )?hundred(?: (?:and )?{_BELOW_100})?|{_BELOW_100})"
_ENGLISH = (
    f"half(?: a)? dozen|(?:(?:a|{_ONE_TO_NINE}) )?dozen|a thousand"
    f"|{_BELOW_1000}(?: thousand(?: (?:and )?{_BELOW_1000})?)?"
)
_D = "[一二两兩三四五六七八九]"
_HAN_BELOW_10000 = (
    f"(?:(?={_D}|十)(?:{_D}千[零〇]?)?(?:{_D}百[零〇]?)?(?:{_D}?十)?{_D}?(?<={_D}|[十百千]))"
)
_HAN = f"{_HAN_BELOW_10000}(?:[万萬][零〇]?{_HAN_BELOW_10000}?)?|[零〇]"

ORDINALS = "first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|eleventh|twelfth"
NUMBER = (
    r"(?:(?<!\d)(?:\d{1,3}(?:,\d{3}){1,4}|\d{1,15})(?!\d)"
    f"|(?i:(?<![a-z])(?:{_ENGLISH})(?![a-z]))|{_HAN})"
)
"""The source of a regular expression for one number. It has no capturing group."""


def read_number(text: str) -> int | None:
    """The number that the whole text spells, if it spells one."""
    text = " ".join(text.casefold().split())
    if not re.fullmatch(NUMBER, text):
        return None
    if text[0].isdecimal():
        return int(text.replace(",", ""))
    return _read_english(text) if text.isascii() else _read_chinese(text)


def read_place(text: str) -> int | None:
    """The place in a list that "third" or a number names, from 1."""
    places = ORDINALS.split("|")
    return places.index(text) + 1 if text in places else read_number(text)


def _read_english(text: str) -> int:
    if text.startswith("half"):
        return 6
    thousands = rest = 0
    for word in re.findall("|".join(_ENGLISH_WORDS), text):
        if word == "thousand":
            thousands, rest = rest or 1, 0
        elif word in _ENGLISH_UNITS:
            rest = (rest or 1) * _ENGLISH_UNITS[word]
        else:
            rest += _ENGLISH_VALUES[word]
    return 1000 * thousands + rest


def _read_chinese(text: str) -> int:
    total = digit = 0
    place = 1  # of a last digit with no unit of its own: 一百五 is 150, and 一百零五 is 105
    for character in text:
        if character in "万萬":
            total, digit, place = (total + digit) * 10_000, 0, 1000
        elif unit := _HAN_UNITS.get(character):
            total, digit, place = total + (digit or 1) * unit, 0, unit // 10
        elif not (digit := _HAN_DIGITS[character]):
            place = 1
    return total + digit * place
