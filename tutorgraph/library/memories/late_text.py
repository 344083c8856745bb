"""Text that arrives after a retraction: a history that a host resends, or a reply in progress.

The fact's words are gone by then, so hashes and times identify it.
"""

from collections.abc import Iterable
from datetime import datetime

from tutorgraph.coach.redaction import get_mark, list_marks, remove_marked
from tutorgraph.store import erasing, retractions, sessions
from tutorgraph.store.database import Records


def get_withheld_mark(text: str) -> str:
    return f"withheld:{get_mark(text)}"


def redact_texts(records: Records, texts: Iterable[str]) -> list[str]:
    """Return `texts` without the sentences and clauses that were erased from the records."""
    return [remove_marked(text, erasing.find_marks(records, list_marks(text))) for text in texts]


def redact_imported_turns(records: Records, session: str, numbers: range) -> None:
    """Redact and withhold in these new turns what was redacted and withheld in their originals."""
    if not numbers or not erasing.has_marks(records):
        return
    for turn in erasing.read_turns(records, session, numbers):
        withheld_ids, is_exposed = [], False
        for material, text in turn.texts:
            (redacted,) = redact_texts(records, [text])
            if redacted != text:
                erasing.rewrite_text(records, material, redacted)
            is_marked = bool(erasing.find_marks(records, [get_withheld_mark(text)]))
            is_exposed = is_exposed or is_marked or redacted != text
            if is_marked or (is_exposed and material.type == "tutor"):
                withheld_ids.append(material.id)
        erasing.withhold_materials(records, withheld_ids)
    sessions.recount(records, session)


def withhold_if_outdated(
    records: Records, session: str, number: int, context_time: datetime
) -> None:
    """Withhold a new reply if a fact was retracted after its model's context was built."""
    if not retractions.has_any_since(records, context_time):
        return
    for turn in erasing.read_turns(records, session, [number]):
        outputs = [(material, text) for material, text in turn.texts if material.type != "learner"]
        erasing.withhold_materials(records, [material.id for material, _ in outputs])
        erasing.add_marks(records, {get_withheld_mark(text) for _, text in outputs})
    sessions.recount(records, session)
