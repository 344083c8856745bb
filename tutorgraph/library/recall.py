"""Bringing back the past: the very item that a message refers to, and what else bears on it."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from tutorgraph.context.citations import without_citations
from tutorgraph.context.history import History
from tutorgraph.context.packer import Line
from tutorgraph.library.search import Filter, Hit, Search
from tutorgraph.material import Passage
from tutorgraph.store import artifacts, materials, transcript
from tutorgraph.store.database import Records
from tutorgraph.study.artifact import Artifact
from tutorgraph.study.focus import Focus
from tutorgraph.study.messages.references import LAST, Reference, has_step, meant_artifact
from tutorgraph.study.skill import ItemSkill
from tutorgraph.study.skills import skills
from tutorgraph.study.skills.quiz import QUIZ

MAX_REFERRED_HITS = 5
_MAX_HITS = 150
_BRIEF_RECALL_TOKENS = 250
"""For a message that is not about earlier turns."""
_SPEAKERS = {"learner": "learner", "tutor": "you"}


@dataclass(frozen=True)
class Referred:
    artifact: Artifact
    indices: list[int]


def referred_items(
    records: Records, session: str, message: str, reference: Reference, focus: Focus
) -> Referred | None:
    if reference.target not in skills():
        return None
    sets = artifacts.newest(records, reference.target, session)
    sets = sets or artifacts.newest(records, reference.target)
    if (artifact := meant_artifact(message, reference, sets, focus.topic)) is None:
        return None
    count = len(artifact.items)
    indices = [count - 1 if n == LAST else n - 1 for n in reference.numbers if n <= count]
    if not indices:
        sitting = QUIZ.sitting(artifact)
        indices = [next(reversed(sitting.results), sitting.current or 0)]
    return Referred(artifact, indices)


def word_for_word(referred: Referred, *, with_keys: bool) -> str:
    """As the learner saw them. A key goes in only once it is known to them, or asked for."""
    artifact = referred.artifact
    skill = skills()[artifact.skill]
    assert isinstance(skill, ItemSkill)
    items, sitting = skill.items(artifact), QUIZ.sitting(artifact)
    shown = [f"From {artifact.id} ({artifact.topic}):\n"]
    for index in referred.indices:
        known = sitting.key_is_known(index) or (with_keys and not sitting.holds_back)
        shown.append((skill.reveal if known else skill.show)(items[index], index + 1, "en"))
        if result := sitting.results.get(index):
            shown.append(f"The learner answered: {result.answer or 'nothing'}\n")
        if index in sitting.withdrawn:
            shown.append("This question was withdrawn: its key is in doubt.\n")
        elif not known and skill is QUIZ:
            shown.append("It is still open: do not give the answer away.\n")
    return "".join(shown).strip()


def past_hits(search: Search, learner: str, query: str, exclude: Collection[str]) -> list[Hit]:
    where = Filter(kinds=("turn", "artifact"), exclude=exclude)
    return search.find(learner, [query], where, _MAX_HITS)


def exclude_visible(hits: Sequence[Hit], session: str, history: History) -> list[Hit]:
    """Remove the hits that `history` holds word for word. An artifact is shown by a reply."""
    visible = {(message.turn, message.speaker == "learner") for message in history.whole_messages}
    return [
        hit
        for hit in hits
        if hit.passage.session != session
        or (hit.passage.turn, hit.passage.type == "learner") not in visible
    ]


def meant_turn(records: Records, hits: Sequence[Hit], step: int | None) -> str:
    """The whole of the earlier answer that "last time's problem" points at."""
    wholes = (_whole(records, hit.passage) for hit in hits[:MAX_REFERRED_HITS] if hit.relevant)
    best = next(wholes, "")
    if step is None or has_step(best, step):
        return best
    return next((whole for whole in wholes if has_step(whole, step)), best)


def _whole(records: Records, passage: Passage) -> str:
    if passage.kind == "artifact" or passage.session is None or passage.turn is None:
        return materials.text_of(records, passage.material)
    said = transcript.messages(records, passage.session, passage.turn, passage.turn)
    return "\n".join(f"{_SPEAKERS[one.speaker]}: {without_citations(one.text)}" for one in said)


def list_turns(passages: Iterable[Passage]) -> tuple[tuple[str, int], ...]:
    return tuple((one.session, one.turn) for one in passages if one.session and one.turn)


def recalled_lines(hits: Sequence[Hit], *, in_full: bool) -> Iterator[Line]:
    """With `in_full`, the hits that rank below the relevant ones are worth their tokens too."""
    relevant = [hit for hit in hits if hit.relevant]
    room = None if in_full else _BRIEF_RECALL_TOKENS
    seen: set[str] = set()
    for passage in (hit.passage for hit in (relevant if room else hits)):
        if passage.text in seen or (room is not None and (room := room - passage.tokens) < 0):
            continue
        seen.add(passage.text)
        who = _SPEAKERS[passage.type] if passage.kind == "turn" else passage.material
        order = passage.created.timestamp() + passage.number * 1e-6
        day = f"On {passage.created:%Y-%m-%d}:"
        yield Line(
            "recalled",
            f"{who}: {without_citations(passage.text)}",
            order,
            day,
            list_turns([passage]),
        )
