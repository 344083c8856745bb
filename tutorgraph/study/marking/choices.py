"""Which options an answer picks, by letter, by position or by their text."""

import re
from collections.abc import Sequence

from tutorgraph.study.marking.amounts import amounts_in
from tutorgraph.study.marking.notation import plain
from tutorgraph.study.marking.open_answers import mark_open
from tutorgraph.study.marking.phrasing import bare, unpunctuated
from tutorgraph.study.marking.verdicts import UNSURE, WRONG, Demands, Mark, unanimous
from tutorgraph.study.marking.wording import items, keyed_truth, said_truth
from tutorgraph.study.messages.numerals import ORDINALS, read_place
from tutorgraph.text import rule

Picks = frozenset[int]

_FILLER = rule(
    r"\b(?:options?|choices?|letters?|both|and|only|(?:is|are) (?:correct|right))\b"
    r"|选项|[和与及跟项]|都?(?:正确|是?对的?)$|都选$",
    re.IGNORECASE,
)
_LETTERS = rule(r"[a-zA-Z\s,;.&+()\[\]!']+")
_SPELLED = rule(r"[Bb](?:e|ad|ed)|[Dd](?:ad|ab)|[Aa](?:dd|ce)|[Cc]ab|a [a-zA-Z]")
_LABELLED = rule(r"(?:option )?[(\[]?([a-z])(?:[)\].:,]+ ?| - | |(?=[\u4e00-\u9fff(]))(.+)", re.I)
_COMBINES = rule(
    r"(?i:\b(?:all|both)\b)|\b[A-D](?:,| and|和|与) ?[A-E]\b|以上|上述|^.{0,4}[都均].{0,4}$"
)
_OTHER_NUMERALS = rule(rf"[①-⑳π]|\b(?:[IVX]+|(?i:{ORDINALS}))\b")
_POSITION = rule(
    rf"(?:the )?(?:({ORDINALS}|last)|(\d)(?:st|nd|rd|th))(?: one| option| choice)?"
    r"|(?:option|choice|选项) ?(\d)|第 ?(\w) ?(?:个|项|个选项)|(最后一[个项])",
    re.IGNORECASE,
)


def mark_choice(answer: str, keys: Sequence[str], options: Sequence[str]) -> Mark:
    """`answer` is plain text; the keys and options are as their author wrote them."""
    texts = [unpunctuated(plain(option)) for option in options]
    keyed = [_keyed(key, options, texts) for key in keys]
    if not all(keyed):
        return UNSURE
    wanted = frozenset().union(*keyed)
    readings = _readings(answer, texts)
    if not readings:
        return WRONG if _matches_none(bare(answer), texts) else UNSURE
    if len(readings[0]) > 1 == len(wanted) and _COMBINES.search(texts[min(wanted)]):
        return UNSURE  # "A and B" may be meant for the option "Both A and B"
    if len(readings[0]) > 1 == len(wanted) and reads_as_words(bare(answer)):
        return UNSURE
    return unanimous(_mark_picks(picks, wanted, texts) for picks in readings)


def read_letters(text: str, count: int) -> list[int]:
    """The options named by "B", "a, c" or "(A) and (D)", in that order; empty for other text."""
    text = _FILLER.sub(" ", text)
    if not _LETTERS.fullmatch(text) or re.search(r"\w'\w", text):
        return []
    picks = [ord(letter) - ord("a") for letter in re.findall("[a-z]", text.lower())]
    return picks if len(set(picks)) == len(picks) and all(pick < count for pick in picks) else []


def reads_as_words(letters: str) -> bool:
    """Whether several letters may as well be English: "bad", or the "a b" of "it's a b"."""
    return bool(_SPELLED.fullmatch(letters))


def _mark_picks(picks: Picks, wanted: Picks, texts: list[str]) -> Mark:
    chosen = tuple(sorted(picks))
    given, right = ({texts[index] for index in each} for each in (picks, wanted))
    if given == right:
        return Mark("right", chosen)
    if given < right:
        return Mark("wrong", chosen, "incomplete")
    return Mark("wrong", chosen, "extra" if given > right else None)


def _keyed(key: str, options: Sequence[str], texts: list[str]) -> Picks:
    if key in options:
        return frozenset({options.index(key)})
    text = unpunctuated(plain(key))
    if text in texts:
        return frozenset({texts.index(text)})
    return frozenset(read_letters(text, len(texts))) or next(iter(_readings(text, texts)), Picks())


def _readings(answer: str, texts: list[str]) -> list[Picks]:
    """Usually one. Among blood groups, "A" may be the first option or the option that says A."""
    said = bare(answer)
    letters = Picks(read_letters(said, len(texts)))
    if letters:
        spelled = [Picks({i}) for i, text in enumerate(texts) if text.lower() == said.lower()]
        names_a_letter = re.search(r"(?i)option|choice|选", answer) and len(letters) == 1
        if spelled and len(said) > 2:  # a word such as "bad"
            return spelled
        return [letters] if names_a_letter else [letters, *spelled]
    if (whole := unpunctuated(answer)) in texts:
        return [Picks({texts.index(whole)})]
    picks = _one_pick(said, texts)
    if not picks and 1 < len(parts := items(said)) <= len(texts):
        each = [Picks(read_letters(part, len(texts))) or _one_pick(part, texts) for part in parts]
        # A list of options' texts may be one option, reworded.
        is_clear = all(len(pick) == 1 for pick in each) and all(len(items(t)) == 1 for t in texts)
        picks = Picks().union(*each) if is_clear else picks
    return [picks] if picks else []


def _one_pick(said: str, texts: list[str]) -> Picks:
    for read in (_by_text, _by_label, _by_position):
        if (index := read(said, texts)) is not None:
            return Picks({index})
    return Picks()


def _by_text(said: str, texts: list[str]) -> int | None:
    if said in texts:
        return texts.index(said)
    if len(texts) == 2 and (truth := said_truth(said)) is not None:
        truths = [keyed_truth(text) for text in texts]
        if truth in truths:
            return truths.index(truth)
    same = {text for text in texts if mark_open(said, text, Demands()).verdict == "right"}
    return texts.index(same.pop()) if len(same) == 1 else None


def _by_label(said: str, texts: list[str]) -> int | None:
    """A letter with its option's text, as in "B. ribosome". They must agree."""
    labelled = _LABELLED.fullmatch(said)
    if not labelled or (index := ord(labelled[1].lower()) - ord("a")) >= len(texts):
        return None
    rest = labelled[2].strip()
    spellings = (rest, bare(rest), rest.removeprefix("(").removesuffix(")"))
    agrees = (mark_open(text, texts[index], Demands()).verdict == "right" for text in spellings)
    return index if any(agrees) else None


def _by_position(said: str, texts: list[str]) -> int | None:
    if re.fullmatch("[1-9]", said):
        place = None if _hold_numbers(texts) else int(said)
    elif found := _POSITION.fullmatch(said):
        word = found[found.lastindex or 0].lower()
        if any(word in text.lower() for text in texts):
            return None
        place = len(texts) if word in ("last", "最后一个", "最后一项") else read_place(word)
    else:
        return None
    return place - 1 if place and place <= len(texts) else None


def _hold_numbers(texts: list[str]) -> bool:
    return any(amounts_in(text) or _OTHER_NUMERALS.search(text) for text in texts)


def _matches_none(said: str, texts: list[str]) -> bool:
    """Whether the answer is a value, and plainly not that of any option."""
    could_be_a_position = re.fullmatch("[1-9]", said) and int(said) <= len(texts)
    marks = (mark_open(said, text, Demands()) for text in texts)
    return not could_be_a_position and all(mark.verdict == "wrong" for mark in marks)
