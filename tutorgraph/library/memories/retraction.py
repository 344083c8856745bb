"""Delete or correct a fact. This is one short transaction, which queues the history's redaction.

The caller then runs `redacting.finish_retractions`, outside that transaction.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime

from pydantic import BaseModel

from tutorgraph.coach.disclosure import fact_terms
from tutorgraph.coach.memory import Memory
from tutorgraph.coach.wording import normalize_text
from tutorgraph.store import memories, retractions, sessions
from tutorgraph.store.database import Records
from tutorgraph.study.messages.profile import Profile

_MIN_CONTAINED_TERMS = 2
"""The level "beginner" is in "I am a beginner at piano", but they are different facts."""


class Retraction(BaseModel, frozen=True):
    wordings: list[str]
    memory_ids: list[str] = []
    stored_since: datetime | None = None
    standing_since: datetime | None = None
    profile_facts: list[str] = []
    erases: bool = True
    """False for a fact that a newer one replaced: its texts are withheld, and none is changed."""
    covers_personal_messages: bool = False
    """Also withhold every message in which the learner speaks of themselves."""


def retract_facts(
    records: Records,
    retracted: Sequence[Memory] = (),
    profile_facts: Sequence[str] = (),
    *,
    wordings: Sequence[str] = (),
    corrections: Collection[str] = (),
    erases: bool = True,
    covers_personal_messages: bool = False,
    unannounced_memory: str | None = None,
) -> None:
    """Remove these memories and profile facts, and any duplicate of one that is in either place.

    `wordings` are further wordings to redact. A fact in `corrections` is never a duplicate.
    """
    stated = [*profile_facts, *(text for one in retracted for text in (one.text, one.quote))]
    facts = {normalize_text(text): fact_terms(text) for text in stated}

    def is_duplicate(text: str, quote: str) -> bool:
        terms, quoted = fact_terms(text), normalize_text(quote)
        return text not in corrections and any(
            fact == quoted
            or (said and said == terms)
            or (len(said) >= _MIN_CONTAINED_TERMS and said < terms and fact in quoted)
            for fact, said in facts.items()
        )

    ids = {memory.id for memory in retracted}
    others = (memory for memory in memories.newest(records) if memory.id not in ids)
    # Two facts may be drawn from one sentence, so an equal quote alone makes no duplicate.
    quotes = {memory.quote for memory in retracted}
    duplicates = [
        one for one in others if is_duplicate(one.text, "" if one.quote in quotes else one.quote)
    ]
    removed = [*retracted, *duplicates]
    profile = sessions.profile(records)
    in_profile = [
        fact
        for fact in list_profile_facts(profile)
        if is_duplicate(fact, fact)
        or (
            fact not in corrections
            and len(fact_terms(fact)) >= _MIN_CONTAINED_TERMS
            and any(fact in memory.text for memory in retracted)
        )
    ]
    standing = memories.select_ever_standing(records, removed) if erases else []
    memories.remove_all(records, [memory.id for memory in removed])
    sessions.save_profile(records, _remove_from_profile(profile, in_profile))

    texts = [text for one in removed for text in (one.text, one.quote, *one.replaced)]
    retraction = Retraction(
        wordings=list(dict.fromkeys([*texts, *profile_facts, *in_profile, *wordings])),
        memory_ids=[memory.id for memory in removed],
        stored_since=min((memory.created for memory in removed), default=None),
        standing_since=min((memory.created for memory in standing), default=None),
        profile_facts=[*profile_facts, *in_profile] if erases else [],
        erases=erases,
        covers_personal_messages=covers_personal_messages,
    )
    retractions.add_entry(records, retraction.model_dump(mode="json"), unannounced_memory)


def forget_memories(records: Records, ids: Collection[str]) -> None:
    retract_facts(records, [memories.get(records, memory_id) for memory_id in ids])


def replace_profile(records: Records, profile: Profile) -> Profile:
    """Save `profile`, and retract each fact that it drops or changes."""
    facts = list_profile_facts(profile)
    dropped = [
        old
        for old in list_profile_facts(sessions.profile(records))
        if not any(extends_fact(new, old) for new in facts)
    ]
    sessions.save_profile(records, profile)
    if dropped:
        retract_facts(records, profile_facts=dropped, corrections=facts)
    return profile


def extends_fact(new: str, old: str) -> bool:
    """Whether `new` only adds to `old`, or changes its case or punctuation."""
    return normalize_text(new).startswith(normalize_text(old)) and fact_terms(old) <= fact_terms(
        new
    )


def list_profile_facts(profile: Profile) -> list[str]:
    return [*filter(None, [profile.level]), *profile.goals, *profile.preferences]


def _remove_from_profile(profile: Profile, facts: Collection[str]) -> Profile:
    return replace(
        profile,
        level=None if profile.level in facts else profile.level,
        goals=[goal for goal in profile.goals if goal not in facts],
        preferences=[one for one in profile.preferences if one not in facts],
    )
