"""A request made with a noun, or with the noun left out.

phrase = make? (count | quality)* topic? quality* noun? ("about" topic)? trail*
"""

from dataclasses import replace

from tutorgraph.study.messages.reader import Reader
from tutorgraph.study.routing import wording
from tutorgraph.study.routing.clause import Clause
from tutorgraph.study.routing.lexicon import SkillWords, lexicon
from tutorgraph.study.routing.qualities import read_qualities, read_quality
from tutorgraph.study.routing.topics import read_label, read_topic


def read_phrase(words: Reader, clause: Clause) -> Clause | None:
    adjusts = words.take(wording.ADJUST)
    if not adjusts and words.take(wording.MAKE):
        clause.commanded = True
        words.take(wording.GIVE)
    read_qualities(words, clause)
    for noun in words.find_all(lexicon().names)[:4]:
        if read := _read_around(noun.span(), words, replace(clause)):
            return read
    return _read_ellipsis(words, clause)


def _read_around(span: tuple[int, int], words: Reader, clause: Clause) -> Clause | None:
    label, noun, rest = words.part(end=span[0]), words.part(*span), words.part(span[1])
    skill = next((each for each in lexicon().skills.values() if noun.is_all(each.names)), None)
    if skill is None or clause.skill not in (None, skill):
        return None
    clause.skill = skill
    counts_items = bool(noun.is_all(skill.items))
    if rest.sees(skill.names) and counts_items:  # "a 10-question quiz"
        rest.take(skill.names)
        clause.single, clause.for_study = False, True
    clause.variant = clause.variant or (noun.text if noun.is_all(lexicon().variants) else "")
    if not _read_about(rest, clause, vague=bool(noun.is_all(skill.vague))):
        return None
    if not _read_before(label, noun, clause, skill):
        return None
    if clause.on_behalf and noun.is_all(skill.solvable):
        return None
    if noun.is_all(skill.everyday) and not _is_meant(noun, clause, skill):
        if clause.topic:
            return None
        clause.tentative = True
    if counts_items:
        clause.count = 1 if clause.single and clause.count is None else clause.count
    elif not skill.counters.spell(clause.counter):
        clause.count = None
    return clause


def _read_before(label: Reader, noun: Reader, clause: Clause, skill: SkillWords) -> bool:
    """Read what stands between the count and the noun. False if it can be no topic."""
    while label and read_quality(label, clause, last=True):
        pass
    if not label:
        return True
    topic = read_label(label) if _may_be_labelled(label, noun, clause, skill) else None
    clause.topic = clause.topic if isinstance(clause.topic, str) else topic
    return topic is not None


def _may_be_labelled(label: Reader, noun: Reader, clause: Clause, skill: SkillWords) -> bool:
    if noun.is_all(skill.vague) and not label.text.endswith("的"):
        return clause.for_study or bool(clause.variant) or skill.counters.spell(clause.counter)
    return clause.commanded or clause.quantified or clause.polite or not skill.intrusive


def _is_meant(noun: Reader, clause: Clause, skill: SkillWords) -> bool:
    """Whether an everyday word, such as "question" or "card", names the skill here."""
    if clause.for_study or clause.variant or skill.counters.spell(clause.counter):
        return clause.commanded or clause.quantified or not clause.single
    several = clause.quantified and (clause.count != 1 or (clause.in_digits and bool(clause.topic)))
    if not noun.is_all(skill.vague):
        plural = not clause.single and clause.count != 1
        return clause.commanded or several or (plural and bool(clause.more or clause.difficulty))
    if clause.commanded:
        return several or bool(clause.topic) or (clause.more and not clause.single)
    return several and noun.text.isascii()


def _read_ellipsis(words: Reader, clause: Clause) -> Clause | None:
    """A phrase with no noun: "5 more", "再来三道", "harder ones"."""
    if words.skip(wording.ONES) and clause.single:
        clause.count = 1
    read_qualities(words, clause)
    said = clause.more or clause.quantified or clause.is_described
    is_named = clause.commanded and lexicon().names.spell(clause.counter)
    label = words.part()
    label.skip_last(wording.TRAIL)
    if clause.counter and (is_named or label.text.endswith("的")) and (topic := read_label(label)):
        clause.topic = topic
    elif not _read_about(words, clause, vague=True) or (clause.topic and not clause.quantified):
        return None
    return clause if said else None


def _read_about(words: Reader, clause: Clause, *, vague: bool) -> bool:
    """Read all that follows the noun. False if some of it has no place in a request."""
    read_trail(words, clause)
    if not words:
        return True
    if not words.sees(wording.ABOUT):
        counted = replace(clause)
        read_qualities(words, counted)
        names_an_item = counted.count != clause.count and not counted.counter  # "question 3"
        if names_an_item or (words and not words.sees(wording.ABOUT)):
            return False
        vars(clause).update(vars(counted))
    if not words:
        return True
    if vague and words.sees(wording.LOOSELY_ABOUT) and not clause.quantified:
        return False
    words.take(wording.ABOUT)
    clause.topic = read_topic(words, in_command=clause.commanded)
    return clause.topic is not None


def read_trail(words: Reader, clause: Clause) -> None:
    if exam := words.is_all(wording.FOR_EXAM):  # the only topic there is: "for my biology exam"
        subject = read_topic(words.part(*exam.span("subject")))
        clause.topic = clause.topic or subject
    words.skip_last(wording.TRAIL)
    while words.take_last(wording.AGAIN):
        clause.more = True
        words.skip_last(wording.TRAIL)
