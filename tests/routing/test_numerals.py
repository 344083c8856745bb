import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tutorgraph.study.messages.numerals import NUMBER, read_number

# fmt: off
SPELLINGS = {
    "0": 0, "12": 12, "５": 5, "1,200": 1200, " Five ": 5, "seventeen": 17, "sixty": 60,
    "twenty-one": 21, "forty two": 42, "twentyfive": 25, "a dozen": 12, "half a dozen": 6,
    "two dozen": 24, "a hundred": 100, "one hundred and eighty six": 186, "a thousand": 1000,
    "two thousand and five": 2005, "零": 0, "两": 2, "兩": 2, "十": 10, "十二": 12, "二十": 20,
    "九十九": 99, "一百": 100, "一百五": 150, "一百零五": 105, "一百一十": 110, "两千零二十": 2020,
    "一万二": 12_000, "十二萬零三": 120_003,
    "": None, "a": None, "1.5": None, "-3": None, "²": None, "five six": None, "三四": None,
    "十十": None, "百": None, "几": None, "often": None, "9" * 5000: None,
}
# fmt: on


@pytest.mark.parametrize(("text", "number"), SPELLINGS.items(), ids=lambda value: str(value)[:20])
def test_reads_whole_numbers(text, number):
    assert read_number(text) == number


def test_finds_numbers_but_not_parts_of_words():
    text = "someone often wants Twenty-one, 给我十二道 or 7"
    assert re.findall(NUMBER, text) == ["Twenty-one", "十二", "7"]


@given(st.from_regex(NUMBER.replace("(?i:", "(?:"), fullmatch=True))
def test_whatever_the_pattern_matches_has_a_value(text):
    assert read_number(text) >= 0
