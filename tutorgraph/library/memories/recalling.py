"""Finding the memories that a message turns to, through the one search."""

from collections.abc import Sequence

from tutorgraph.coach.disclosure import counterparts, disclosures, fact_terms, is_personal
from tutorgraph.coach.memory import STANDING, TAGS, Tag
from tutorgraph.coach.mood import Emotion, Mood
from tutorgraph.coach.wording import Wording
from tutorgraph.library.search import Filter, Hit, Search
from tutorgraph.study.messages import signals

MOST_RECALLED = 3
_CANDIDATES = 20
_WAITING = tuple(tag for tag in TAGS if tag not in STANDING)
_BAR_FOR_STUDY_TALK = 1.6
"""A question about a subject must be far closer to a memory than a remark about oneself."""
_BAR_FOR_A_CAUSE = 0.5
"""Its query is in two languages, of which a memory can match only one."""
_NEAR_THE_BEST = 0.75
_REMEDIES: dict[Emotion, str] = {
    "sad": "cheers me up when I feel sad",
    "anxious": "calms me down when I am anxious",
    "discouraged": "helped me succeed when I felt like giving up",
    "frustrated": "helps when I am stuck and frustrated",
    "tired": "helps when I am tired",
    "reluctant": "helps me get started when I procrastinate",
}
_CAUSES: dict[Emotion, tuple[Tag, str]] = {
    "tired": ("SOMA", "sleep 睡眠"),
    "reluctant": ("PROC", "procrastinate 拖延"),
}


def recall(search: Search, learner: str, message: str, moods: Sequence[Mood]) -> list[str]:
    """Ids, best first."""
    found = _mentioned(search, learner, message, personal=bool(moods) or is_personal(message))
    if moods:
        emotion = moods[0].emotion
        # What has helped is in every prompt anyway, so the best is named however weak the match.
        found += _best(search.find(learner, [_REMEDIES[emotion]], _tagged("EFFECTIVE"), 1), 0)
        if emotion in _CAUSES:
            tag, cause = _CAUSES[emotion]
            found += _best(search.find(learner, [cause], _tagged(tag), 1), _BAR_FOR_A_CAUSE)
    return list(dict.fromkeys(found))


def _mentioned(search: Search, learner: str, message: str, *, personal: bool) -> list[str]:
    if not signals.subjects(message) or signals.is_small_talk(message):
        return []
    personal = personal or signals.looks_back(message)
    queries = [signals.ends(message)]
    if personal:
        queries += [*map(signals.ends, disclosures(message)[:1]), *counterparts(queries[0])[:4]]
    hits = search.find(learner, queries, _tagged(*_WAITING), _CANDIDATES)
    hits = [hit for hit in hits if not _by_name_alone(hit, message, personal=personal)]
    return _best(hits, 1 if personal else _BAR_FOR_STUDY_TALK)


def _by_name_alone(hit: Hit, message: str, *, personal: bool) -> bool:
    """The Tom of a novel or of a sum is not the learner's Tom."""
    memory = Wording.parse(hit.passage.text)
    if not memory.is_named_in(message):
        return False
    if personal:
        return not memory.overlaps(message)
    return (memory.terms - fact_terms(" ".join(memory.names))).isdisjoint(fact_terms(message))


def _tagged(*tags: Tag) -> Filter:
    return Filter(kinds=["memory"], types=tags)


def _best(hits: Sequence[Hit], bar: float) -> list[str]:
    bar = max(bar, _NEAR_THE_BEST * max((hit.strength for hit in hits), default=0))
    passing = (hit.passage.material for hit in hits if hit.strength >= bar)
    return list(dict.fromkeys(passing))[:MOST_RECALLED]
