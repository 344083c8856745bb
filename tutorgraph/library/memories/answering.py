"""Answering "remember…", "forget…" and their kin, with no model."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from tutorgraph.coach.disclosure import fact_terms
from tutorgraph.coach.memory import LONGEST_MEMORY, Memory
from tutorgraph.coach.redaction import GAP, get_mark, list_personal_sentences
from tutorgraph.coach.requests import (
    CheckIn,
    Forget,
    ForgetAll,
    ForgetLast,
    ListMemories,
    Remember,
    Request,
    facts_told,
    read_request,
)
from tutorgraph.coach.wording import Wording, normalize_text
from tutorgraph.context.escaping import literal
from tutorgraph.library.memories.keeping import remember
from tutorgraph.library.memories.redacting import finish_retractions
from tutorgraph.library.memories.redaction_plan import read_session_turns
from tutorgraph.library.memories.retraction import list_profile_facts, retract_facts
from tutorgraph.library.search import Filter, Search
from tutorgraph.material import now
from tutorgraph.prompts import say
from tutorgraph.store import coaching, erasing, materials, memories, retractions, sessions
from tutorgraph.store.database import Records, Store
from tutorgraph.store.transcript import make_title, message_id
from tutorgraph.text import HAN, Language

_MOST_LISTED = 30
_MOST_AT_ONCE = 10
_SAME_IN_MEANING = 0.7
"""Forgetting cannot be undone, so a match by meaning alone must be all but a translation."""


class Place(NamedTuple):
    learner: str
    session: str
    turn: str


@dataclass(frozen=True)
class Answer:
    text: str
    erased: Collection[str] = ()
    """The sessions whose records a retraction has changed."""
    is_whole_reply: bool = True
    """False where the message asks for more, and the tutor's reply follows `text`."""


class _Targets(NamedTuple):
    """What a request to forget names."""

    memories: list[Memory]
    profile_facts: list[str]
    wordings: list[str]


def answer(
    store: Store,
    search: Search,
    place: Place,
    message: str,
    request: Request,
    language: Language,
) -> Answer | None:
    """None leaves the message to the tutor."""
    learner, session, turn = place
    match request:
        case CheckIn(minutes, repeats):
            phrase = "off" if not minutes else "often" if repeats else "once"
            return Answer(say(language, f"coach.check_in_{phrase}", minutes=minutes))
        case ListMemories():
            with store.read(learner) as records:
                return Answer(_listed(records, language))
        case Remember(fact) if len(fact) > LONGEST_MEMORY:
            return Answer(say(language, "coach.too_long", limit=LONGEST_MEMORY))
        case Remember(fact, alone):
            return _remember(store, place, fact, language, alone=alone)
        case ForgetLast(certain=False):
            with store.read(learner) as records:
                last = coaching.find_previous_message(records, session, turn)
            if not isinstance(read_request(last), Remember):
                return None
    targets = _find_targets(store, search, place, request)
    is_stored = bool(targets.memories or targets.profile_facts)
    if isinstance(request, Forget) and not (is_stored or request.certain):
        return None
    is_everything = isinstance(request, ForgetAll)
    if len(targets.memories) > _MOST_AT_ONCE and not is_everything:
        return Answer(say(language, "coach.too_many", count=len(targets.memories)))
    with store.write(learner) as records:
        _erase_request(records, place, message, language)
        retract_facts(
            records,
            targets.memories,
            targets.profile_facts,
            wordings=targets.wordings,
            covers_personal_messages=is_everything,
        )
    result = finish_retractions(store, learner)
    phrase = "forgotten" if is_stored or result.found_fact else "nothing_to_forget"
    return Answer(say(language, f"coach.{phrase}"), {session, *result.sessions})


def describe_replacement(memory: Memory, language: Language) -> str:
    listed = "\n".join(f"- {literal(text)}" for text in memory.replaced)
    return f"{say(language, 'coach.replaced')}\n\n{listed}"


def announce_replacements(store: Store, learner: str, language: Language) -> Answer | None:
    """Report each replacement by extraction once. Models read this, so it omits the old fact."""
    with store.read(learner) as records:
        if not (ids := retractions.list_unannounced(records)):
            return None
    with store.write(learner) as records:
        retractions.mark_announced(records, ids)
        texts = [literal(memory.text) for memory in memories.among(records, ids)]
    notices = [say(language, "coach.replaced_earlier", text=text) for text in texts]
    return Answer("\n\n".join(notices), is_whole_reply=False) if notices else None


def _remember(
    store: Store, place: Place, fact: str, language: Language, *, alone: bool
) -> Answer | None:
    with store.write(place.learner) as records:
        memory = remember(records, fact, now())
    if not memory.replaced:
        return Answer(say(language, "coach.remembered")) if alone else None
    changed = {place.session, *finish_retractions(store, place.learner).sessions}
    return Answer(describe_replacement(memory, language), changed, is_whole_reply=alone)


def _erase_request(records: Records, place: Place, message: str, language: Language) -> None:
    """The request names the fact too."""
    erasing.add_marks(records, [get_mark(message)])
    if material := materials.find(records, message_id(place.turn, "learner")):
        erasing.rewrite_text(records, material, GAP)
        sessions.recount(records, place.session)
        if sessions.get(records, place.session).title == make_title(message):
            title = say(language, "coach.untitled", date=f"{material.created:%Y-%m-%d}")
            sessions.amend(records, place.session, title=title)


def _listed(records: Records, language: Language) -> str:
    shown, profile = memories.newest(records, limit=_MOST_LISTED), sessions.profile(records)
    facts = dict.fromkeys([*(memory.text for memory in shown), *list_profile_facts(profile)])
    if not facts:
        return say(language, "coach.no_memories")
    more = memories.count(records) - len(shown)
    parts = [say(language, "coach.memories"), "\n".join(f"- {literal(fact)}" for fact in facts)]
    return "\n\n".join(
        [*parts, say(language, "coach.more_memories", count=more)] if more else parts
    )


def _find_targets(
    store: Store, search: Search, place: Place, request: Forget | ForgetLast | ForgetAll
) -> _Targets:
    learner, session, turn = place
    with store.read(learner) as records:
        kept, profile = memories.newest(records), list_profile_facts(sessions.profile(records))
        if isinstance(request, ForgetAll):
            return _Targets(kept, profile, _everything_told(records))
        last = coaching.find_previous_message(records, session, turn)
    if isinstance(request, ForgetLast):
        facts = facts_told(last) or list_personal_sentences(last)
        return _Targets(
            [one for one in kept if any(one.quote in fact for fact in facts)],
            [fact for fact in profile if fact in last],
            facts,
        )
    asked = Wording.parse(request.about)

    def fits(told: str) -> bool:
        # Chinese words may be cut differently in the request and in the memory.
        spelled_out = len(HAN.findall(request.about)) > 1 and asked.normalized in normalize_text(
            told
        )
        return spelled_out or (asked.terms <= fact_terms(told) and asked.overlaps(told))

    meant = [memory for memory in kept if fits(f"{memory.text}. {memory.quote}")]
    if not meant and request.certain:
        meant = _reworded(search, learner, request.about, kept)
    # "Forget about chemistry" changes the subject, even for one whose goal is a chemistry exam.
    profile_facts = [
        fact
        for fact in filter(fits, profile)
        if request.certain or Wording.parse(fact).has_most_terms_in(asked.terms)
    ]
    return _Targets(meant, profile_facts, [request.about])


def _reworded(search: Search, learner: str, about: str, kept: list[Memory]) -> list[Memory]:
    """Within one language a word must be shared too: a sister is close to a brother in meaning."""
    best = search.find(learner, [about], Filter(kinds=["memory"]), 1)
    if not best or (best[0].closeness or 0) < _SAME_IN_MEANING:
        return []
    text = best[0].passage.text
    translated = bool(HAN.search(about)) != bool(HAN.search(text))
    alike = translated or 2 * len(fact_terms(about) & fact_terms(text)) > len(fact_terms(about))
    return [memory for memory in kept if alike and memory.id == best[0].passage.material]


def _everything_told(records: Records) -> list[str]:
    return [
        fact
        for session in sessions.newest(records, children=True)
        for turn in read_session_turns(records, session)
        for material, text in turn.texts
        if material.type == "learner"
        for fact in facts_told(text)
    ]
