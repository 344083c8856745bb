"""Reading a message as a run of clauses and asides."""

from dataclasses import dataclass, field
from functools import cache

from tutorgraph.study.messages.reader import Reader, Words
from tutorgraph.study.routing import asides, wording
from tutorgraph.study.routing.clause import Clause
from tutorgraph.study.routing.grammar import read_clause
from tutorgraph.study.routing.lexicon import lexicon
from tutorgraph.study.routing.topics import HANDLED_ELSEWHERE, read_topic

MOST_JOINTS = 10
MOST_PHRASES = 12

# What follows "and" after these is more of the topic: "how to take notes and make flashcards".
_OPEN_TOPIC = Words("how to|between|whether|why|如何|怎[么样]|为什么")
_QUESTION_WORD = Words("how|why|what|when|who|如何|怎[么样]|为什么")
_LIST_END = Words("and|or|&|[和与及]")


@dataclass
class Reading:
    clauses: list[Clause] = field(default_factory=list)
    subject: str | None = None
    """What the learner says they are working on."""
    has_unread_aside: bool = False
    is_surprised: bool = False


def read_message(message: Reader) -> Reading | None:
    """None where something in the message speaks against starting a skill."""
    phrases = message.split(wording.BREAK)
    if len(phrases) > MOST_PHRASES:
        return None
    reading = Reading(is_surprised=message.has(wording.SURPRISE))
    while phrases:
        phrase = _with_rest_of_list(phrases)
        parts = _read_phrase(phrase)
        if parts is None:
            pieces = phrase.split(wording.HAN_GAP)
            if len(pieces) > 1:
                phrases[:0] = pieces
                continue
        for part in parts or [phrase]:
            if isinstance(part, Clause):
                reading.clauses.append(part)
            elif not _note_aside(part, reading):
                return None
    return reading


def _with_rest_of_list(phrases: list[Reader]) -> Reader:
    """Take the next phrase, and those that go on with its topic: "on atoms, ions and bonds"."""
    first = phrases.pop(0)
    last = first
    for place, item in enumerate(phrases):
        gap = first.original[last.end : item.start].strip()
        if gap not in (",", "、", "，") or asides.is_harmless(item):
            break
        if read_clause(item) and not item.text.isdigit():
            break
        if not isinstance(read_topic(item, in_command=False), str) and gap != "、":
            break
        last = item
        if (gap == "、" or item.has(_LIST_END)) and _names_topic(whole := first.part(end=item.end)):
            del phrases[: place + 1]
            phrases.insert(0, whole)
            return _with_rest_of_list(phrases)
    return first


def _names_topic(words: Reader) -> bool:
    clause = read_clause(words)
    return clause is not None and isinstance(clause.topic, str)


def _read_phrase(phrase: Reader) -> list[Clause | Reader] | None:
    """Cut a phrase at those joints that have a clause on both sides."""
    joints = phrase.find_all(lexicon().joints)[:MOST_JOINTS]

    @cache
    def read_from(start: int) -> list[Clause | Reader] | None:
        words = phrase.part(start)
        in_pack = bool(words.take(wording.CONTENTS))
        for joint in joints:
            if not words.start < joint.start() <= joint.end() < words.end:
                continue
            left = words.part(end=joint.start())
            rest = read_from(joint.end())
            if not rest or not isinstance(right := rest[0], Clause):
                continue
            if _may_cut(left, right, marked=bool(joint["word"])) and (head := _read_head(left)):
                right.in_pack, right.joined = bool(joint["contents"]), bool(joint["word"])
                if isinstance(head, Clause):
                    head.in_pack = in_pack
                return [head, *rest]
        if clause := read_clause(words):
            clause.in_pack = in_pack
        return [clause] if clause else None

    return read_from(phrase.start)


def _may_cut(left: Reader, right: Clause, *, marked: bool) -> bool:
    if not marked:
        whole = right.commanded or right.refused or right.more or right.counter
        return bool(whole) and not left.has(_QUESTION_WORD)
    if right.tentative and not right.single and _names_topic(left):
        return False  # "explain rhetoric and questions"
    if right.skill is None and not (right.counter or right.is_described or right.commanded):
        return False  # "chapters 3 and 4"
    is_plain_request = right.quantified or right.topic or right.by_verb or right.single
    return bool(is_plain_request) or not left.has(_OPEN_TOPIC)


def _read_head(left: Reader) -> Clause | Reader | None:
    if clause := read_clause(left):
        return clause if clause.skill or clause.quantified else None
    lead = left.part()
    lead.skip(wording.LEAD)
    if not lead or left.has(wording.ENDS_OPEN):
        return None
    return left if asides.is_harmless(left) or asides.subject_of(left) else None


def _note_aside(aside: Reader, reading: Reading) -> bool:
    if reading.clauses and aside.has(wording.TAKEN_BACK):
        return False
    rest = aside.part()
    rest.skip(wording.LEAD)
    rest.skip_last(wording.TRAIL)
    if not rest or asides.is_harmless(aside) or asides.is_harmless(rest):
        return True
    if asides.casts_doubt(aside) or aside.has(HANDLED_ELSEWHERE):
        return False
    subject = asides.subject_of(rest)
    topic = read_topic(subject, in_command=False) if subject else None
    if isinstance(topic, str):
        reading.subject = topic
    elif topic is None:
        reading.has_unread_aside = True
    return True
