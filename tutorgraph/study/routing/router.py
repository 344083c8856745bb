"""From a message to a route: slash commands, plain requests, and requests beside pasted text."""

from collections.abc import Iterator
from dataclasses import replace

from tutorgraph.study.messages.reader import Reader, Words, width
from tutorgraph.study.routing.grammar import read_arguments
from tutorgraph.study.routing.lexicon import lexicon
from tutorgraph.study.routing.message import Reading, read_message
from tutorgraph.study.routing.planning import plan
from tutorgraph.study.routing.steps import Route
from tutorgraph.study.routing.topics import LONGEST_TOPIC, Pointer
from tutorgraph.text import rule

LONGEST_REQUEST = 300
SHORTEST_PASTE = 80
SHORTEST_ANNOUNCED_PASTE = 25

_COMMAND = Words(r"/\w+?(?![a-z_])")
_FIRST_PART = rule(r"[^\n:：]+(?=[\n:：])")
_FIRST_SENTENCE = rule(r"[^\n.?!。？！]+(?=[.?!。？！])")
_SENTENCE_END = rule(r"[\n.?!。？！][\"”]?(?=\W{0,3}\w)")


def route(text: str, topic: str | None = None, last_skill: str | None = None) -> Route:
    """The skills that a message asks for, given the session's topic and the skill that ran last."""
    text = text.strip()
    if commanded := _route_command(text, topic):
        return commanded
    whole = _read(text) if len(text) <= LONGEST_REQUEST else None
    plain = plan(whole, topic, last_skill) if whole else Route()
    if plain.steps and whole and not whole.has_unread_aside:
        return plain
    for request, pasted, set_apart in _beside_paste(text):
        reading = _read(request)
        if reading and _asks_about_paste(reading, pasted, set_apart=set_apart):
            found = plan(reading, topic, None)
            if found.steps:
                return replace(found, from_message=True)
    return plain


def _read(text: str) -> Reading | None:
    return read_message(Reader.of(text))


def _route_command(text: str, topic: str | None) -> Route | None:
    if not text.startswith(("/", "／")):
        return None
    line, _, below = text.partition("\n")
    words = Reader.of(line[:LONGEST_REQUEST])
    skill = lexicon().skills.get(words.take(_COMMAND)[1:])
    if skill is None:
        return Route()
    overlong = width(words.text) > LONGEST_TOPIC
    clause = read_arguments(words, skill)
    if overlong:
        clause.topic = None
    found = plan(Reading([clause]), topic, None)
    return replace(found, from_message=overlong or bool(below))


def _beside_paste(text: str) -> Iterator[tuple[str, str, bool]]:
    """Each way to see a request and pasted text, and whether a line break or colon parts them."""
    head = text[:LONGEST_REQUEST]
    if first := _FIRST_PART.match(head):
        yield first[0], text[first.end() + 1 :], True
    above, _, last_line = text.rpartition("\n")
    if above and len(last_line) <= LONGEST_REQUEST:
        yield last_line, above, True
    if width(head) > 2 * SHORTEST_PASTE:
        if first := _FIRST_SENTENCE.match(head):
            yield first[0], text[first.end() + 1 :], False
        tail = text[-LONGEST_REQUEST:]
        if len(sentences := _SENTENCE_END.split(tail)) > 1:
            yield sentences[-1], text[: -len(sentences[-1])], False


def _asks_about_paste(reading: Reading, pasted: str, *, set_apart: bool) -> bool:
    clauses = reading.clauses
    points = any(clause.topic is Pointer.BACK for clause in clauses)
    shortest = SHORTEST_ANNOUNCED_PASTE if points and set_apart else SHORTEST_PASTE
    if width(pasted[:shortest]) < shortest:
        return False
    # A pasted worksheet has headings such as "Quiz" and "10 questions", so a verb must ask.
    return points or (set_apart and any(clause.commanded for clause in clauses))
