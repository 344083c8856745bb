"""Grading what is typed during a review, before it is read as a command."""

from tutorgraph.study.deck.cards import Card, get_expected_answer, searchable
from tutorgraph.study.marking import Mark, mark
from tutorgraph.text import HAN, rule

_OPTION = rule(r"(?m)^- [A-H]\. (.+)")
_KEYED_LETTER = rule(r"(?:^|; )([A-H])\. ")
_WORD = rule(rf"{HAN.pattern}|(?:(?!{HAN.pattern})[^\W_])+")
_MAX_KEY_WORDS = 8


def grade_answer(answer: str, card: Card) -> Mark:
    expected = get_expected_answer(card.flashcard, card.number)
    options = _OPTION.findall(card.question)
    letters = _KEYED_LETTER.findall(expected) if options else []
    return mark(answer, letters, options) if letters else mark(answer, expected)


def is_answer_to(text: str, card: Card) -> bool:
    """Whether `text` is right, names an option, or is part of a short key: "stop (codon)"."""
    expected = get_expected_answer(card.flashcard, card.number)
    if text.startswith("/"):  # marking ignores the slash
        return searchable(text) == searchable(expected).strip("`*")
    graded = grade_answer(text, card)
    if graded.verdict == "right" or graded.chosen:
        return True
    words, key_words = (_WORD.findall(searchable(one)) for one in (text, expected))
    is_part = f" {' '.join(words)} " in f" {' '.join(key_words)} "
    return is_part and 0 < len(words) <= len(key_words) <= _MAX_KEY_WORDS
