"""How many, how hard and of what kind: the words in front of a noun."""

from tutorgraph.study.messages.numerals import read_number
from tutorgraph.study.messages.reader import Reader
from tutorgraph.study.routing import wording
from tutorgraph.study.routing.clause import Clause
from tutorgraph.study.routing.lexicon import lexicon


def read_qualities(words: Reader, clause: Clause) -> None:
    while words:
        if read_quality(words, clause) or _read_quantity(words, clause):
            continue
        if more := words.take(wording.MORE):
            clause.more = clause.more or more != "new"
            clause.single = clause.single or more == "another"
        elif words.take(wording.ARTICLE):
            clause.single = True
        elif not words.take(wording.PLAIN_QUALITY):
            return


def read_quality(words: Reader, clause: Clause, *, last: bool = False) -> bool:
    rest = words.part()
    take = rest.take_last if last else rest.take
    if word := take(wording.ANY_DIFFICULTY):
        if not last and not word.endswith(tuple("的点儿些度")) and _goes_on(words, rest):
            return False
        levels = wording.DIFFICULTIES.items()
        clause.difficulty = next(level for level, said in levels if said.pattern.match(word))
    elif take(wording.STUDY_QUALITY):
        if not last and words.sees(lexicon().names):  # "study guide"
            return False
        clause.for_study = True
    elif (word := take(lexicon().variants)) and (last or not _goes_on(words, rest)):
        clause.variant = word
    else:
        return False
    words.start, words.end = rest.start, rest.end
    return True


def _goes_on(words: Reader, rest: Reader) -> bool:
    """Whether a quality is only the start of a longer Chinese word, as 选择 is of 选择排序."""
    ended = not rest or rest.sees(lexicon().names) or rest.sees(lexicon().variants)
    return not words.text[0].isascii() and not ended


def _read_quantity(words: Reader, clause: Clause) -> bool:
    if clause.quantified and not words.text[0].isascii():
        return False  # the 张 of 一个张居正的思维导图
    rest = words.part()
    several = rest.take(wording.SEVERAL)
    number = None if several else rest.sees(wording.QUANTITY)
    if number:
        if clause.count is not None:
            return False
        rest = rest.part(number.end() + rest.folded.startswith("-", number.end()))
    counter = rest.take(lexicon().counters) if number or several or clause.commanded else ""
    if counter and not (number or several) and words.sees(lexicon().names):
        return False
    whole = "" if counter else rest.take(wording.WHOLE_MEASURE)
    measured = counter or whole or rest.take(wording.MEASURE)
    if number and not measured and not _counts(number[0], rest):
        return False
    if not (number or several or measured) or (whole and rest.sees(wording.NOT_MEASURED)):
        return False
    if number and not whole:
        clause.count = read_number(number["number"])
        clause.in_digits = number["number"].isdigit()
    clause.counter = counter or clause.counter
    clause.single = bool(counter) and not (number or several)
    clause.quantified = True
    words.start = rest.start
    return True


def _counts(number: str, rest: Reader) -> bool:
    """Whether a bare number is a count, unlike those of 三角函数 and "1920s jazz"."""
    if not rest or rest.sees(lexicon().names) or rest.sees(wording.MORE):
        return True
    is_glued = rest.folded[rest.start - 1] in "-0123456789"  # "3d shapes", "2-limits.md"
    return number.isascii() and not (is_glued or wording.YEAR.spell(number))
