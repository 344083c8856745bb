"""The grammar of one clause. Every word must find a place in it, or the clause is no request.

clause = lead* (refusal | verb topic? | "turn" topic "into" phrase | topic? phrase) trail*
"""

from dataclasses import replace

from tutorgraph.study.messages.reader import Reader, Words
from tutorgraph.study.routing import wording
from tutorgraph.study.routing.clause import Clause
from tutorgraph.study.routing.lexicon import SkillWords, lexicon
from tutorgraph.study.routing.phrases import read_phrase, read_trail
from tutorgraph.study.routing.qualities import read_qualities
from tutorgraph.study.routing.topics import read_label, read_topic

_PREDICATE = Words(
    "给我|帮我|[再来出做画写]|生成|制作|整理|总结|考"
    "|讲|解释|(?:give|make|create|generate|write|ask)"
)


def read_clause(words: Reader) -> Clause | None:
    words = words.part()
    clause = Clause(polite=words.has(wording.POLITE))
    clause.on_behalf = words.has(wording.ON_MY_BEHALF)
    clause.comparative = words.has(wording.COMPARATIVE)
    whole = words.part()
    _read_lead(words, clause)
    if words.take(wording.REFUSE) or words.take_last(wording.REFUSED_AFTER):
        return _read_refusal(words)
    if words.sees(lexicon().verbs):
        return _read_verb(words, clause)
    for form in (_read_conversion, _read_instrument, read_phrase, _read_fronted):
        if read := form(words.part(), replace(clause)):
            return read if _asks(read, whole) else None
    return None


def _asks(clause: Clause, words: Reader) -> bool:
    """False for remarks that have the shape of a request: "great quiz!", "再想想"."""
    if words.has(wording.OTHER_SENSE) or (not clause.topic and words.has(wording.OWN_DOING)):
        return False
    if clause.quantified:
        return True
    if clause.skill is None:
        return clause.is_described or words.has(wording.JUST_MORE)
    urged = clause.commanded or clause.more or clause.polite or clause.comparative
    return urged or bool(clause.topic) or not words.has(wording.VERDICT)


def read_arguments(words: Reader, skill: SkillWords) -> Clause:
    """What follows a slash command. Whatever is not a count or a quality is the topic."""
    clause = Clause(skill, commanded=True)
    if skill.countable and not words.sees(wording.YEAR):
        rest, read = words.part(), replace(clause)
        read_qualities(rest, read)
        if not rest.take(skill.names) and read.counter:
            rest.take_last(skill.names)
        # "/quiz short stories" has no count, and so no qualities.
        if read.quantified or not rest or rest.sees(wording.ABOUT) or read.variant:
            words, clause = rest, read
        elif read.difficulty and words.take(Words(read.difficulty)):
            clause.difficulty = read.difficulty
    words.take(wording.ABOUT)
    words.skip_last(wording.TRAIL)
    clause.topic = read_topic(words) or words.typed
    return clause


def _read_lead(words: Reader, clause: Clause) -> None:
    while words:
        if words.take(wording.GIVE):
            clause.commanded = True
        elif not words.text[0].isascii() and words.take(wording.MORE):
            clause.more = True
        elif not words.take(wording.LEAD):
            return


def _read_refusal(words: Reader) -> Clause | None:
    known = lexicon()
    named = words.has(known.verbs) or words.has(known.names)
    if not named or words.has(wording.NOT_REFUSING):
        return None
    for skill in known.skills.values():
        if any(map(words.has, (skill.verbs, skill.commands, skill.names))):
            return Clause(skill, refused=True)
    return None


def _read_verb(words: Reader, clause: Clause) -> Clause | None:
    if not words.sees(lexicon().verbs):
        return None
    for skill in lexicon().skills.values():
        if verb := words.take(skill.commands) or words.take(skill.verbs):
            break
    clause.skill, clause.commanded, clause.by_verb = skill, True, True
    if words.has(wording.NO_OBJECT):
        return None
    words.skip(wording.AFTER_VERB)
    read_trail(words, clause)
    if skill.countable and (phrase := read_phrase(words.part(), replace(clause))):
        return phrase if phrase.skill is skill else None
    introduced = words.take(wording.ABOUT if skill.countable else wording.ABOUT_AFTER_VERB)
    needs_preposition = verb.isascii() and skill.commands.spell(verb)
    if words and needs_preposition and introduced in ("", "for"):  # "test me for covid"
        return None
    if words or introduced:
        clause.topic = read_topic(words, in_command=bool(introduced) or not skill.intrusive)
        if clause.topic is None:
            return None
    # "Explain that again" asks for other words on the same thing, not for a new artifact.
    is_follow_up = clause.more and not skill.countable and not isinstance(clause.topic, str)
    return None if is_follow_up else clause


def _read_conversion(words: Reader, clause: Clause) -> Clause | None:
    """As in "turn this into flashcards", "把光合作用做成闪卡"."""
    into = words.find(wording.INTO)
    if not into or not (words.take(wording.CONVERT) or not into[0].isascii()):
        return None
    words.take(wording.FRONTED)
    clause.commanded = True
    source = words.part(end=into.start())
    source.take_last(wording.GIVE)
    clause.topic = read_topic(source, in_command=False)
    read = read_phrase(words.part(into.end()), clause) if clause.topic else None
    return read if read and read.skill else None


def _read_instrument(words: Reader, clause: Clause) -> Clause | None:
    """As in "用三道题考考我", "use a mind map to summarise the war"."""
    if not words.take(wording.USE) or not (noun := words.find(lexicon().names)):
        return None
    clause.commanded = True
    read, rest = read_phrase(words.part(end=noun.end()), clause), words.part(noun.end())
    rest.skip(wording.SO_AS_TO)
    if not read or not (rest.take(lexicon().verbs) or rest.take(wording.SUM_UP)):
        return None
    read_trail(rest, read)
    rest.take(wording.ABOUT_AFTER_VERB)
    topic = read_topic(rest)
    read.topic = read.topic or topic
    return read if topic else None


def _read_fronted(words: Reader, clause: Clause) -> Clause | None:
    """The topic comes first: "就光合作用出3道题", "光合作用给我讲讲"."""
    introduced = words.take(wording.FRONTED)
    for predicate in words.find_all(_PREDICATE)[:3]:
        front, rest = words.part(end=predicate.start()), words.part(predicate.start())
        if not front or (front.text.isascii() and rest.text.isascii() and not introduced):
            continue
        asked = replace(clause)
        _read_lead(rest, asked)
        read = _read_verb(rest.part(), replace(asked)) or read_phrase(rest, asked)
        if read and read.skill and read.commanded and not read.topic:
            if not introduced and not (read_label(front) and _asks_outright(words, read)):
                return None
            read.topic = read_topic(front, in_command=False)
            return read if read.topic else None
    return None


def _asks_outright(words: Reader, clause: Clause) -> bool:
    """Whether the words in front are the topic, and not who does it: "他给我出题"."""
    addressed = words.has(wording.ADDRESSED)
    counted = clause.quantified and words.has(wording.BRING)
    return bool(addressed or counted) and not words.has(wording.SOMEONE)
