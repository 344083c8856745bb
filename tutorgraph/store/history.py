"""Loads the messages of a session that its last compaction step kept, and those since."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Row, bindparam, select

from tutorgraph.context.history import History, HistoryBudget, compact_history
from tutorgraph.context.messages import HistoryMessage, get_message_index
from tutorgraph.store import materials, sessions
from tutorgraph.store.database import Records
from tutorgraph.store.tables import materials as table
from tutorgraph.study.focus import Focus
from tutorgraph.study.skill import ItemSkill
from tutorgraph.study.skills import skills

type _MaterialRow = Row[*tuple[Any, ...]]

_ROWS = select(
    *materials.mask_withheld(
        "id", "kind", "type", "turn", "title", "digest", "tokens", "text", "blob"
    )
).where(
    table.c.learner == bindparam("learner_id"),
    table.c.session == bindparam("session_id"),
    table.c.kind.in_(["turn", "artifact"]),
)
_KEPT = _ROWS.where(table.c.turn.in_(bindparam("turns", expanding=True)))
_NEW = _ROWS.where(table.c.turn.between(bindparam("first"), bindparam("last")))


def load_history(
    records: Records, session_id: str, focus: Focus, before_turn: int, budget: HistoryBudget
) -> History:
    state = focus.compaction.get_valid(budget)
    scope = {"learner_id": records.learner, "session_id": session_id}
    span = {"first": state.through // 2 + 1, "last": before_turn - 1}
    rows = list(records.db.execute(_NEW, scope | span))
    if kept_turns := sorted({index // 2 for index in (*state.whole, *state.abridged)}):
        rows += records.db.execute(_KEPT, scope | {"turns": kept_turns})
    artifacts: defaultdict[int, list[_MaterialRow]] = defaultdict(list)
    for row in sorted((row for row in rows if row.kind == "artifact"), key=lambda row: row.id):
        artifacts[row.turn].append(row)
    open_quiz = focus.quiz if focus.quiz_at_hand(before_turn) else None

    def build_message(row: _MaterialRow, index: int) -> HistoryMessage:
        shown = artifacts[row.turn] if row.type == "tutor" else []
        digest = _format_artifacts(shown) or row.digest
        # Releases before 0.3.0 stored digests that were cut in mid-sentence.
        digest = "" if "…" in digest else digest
        # A long text is a blob, which may cost a network request.
        needs_text = not (digest and row.type == "tutor" and index in state.abridged)
        return HistoryMessage(
            turn=row.turn,
            speaker=row.type,
            text=materials.stored_text(records, row.text, row.blob) if needs_text else "",
            tokens=row.tokens,
            topic=row.title,
            digest=digest,
            is_finished_set=bool(shown) and all(_is_finished(one, open_quiz) for one in shown),
        )

    indexed = {get_message_index(row.turn, row.type): row for row in rows if row.kind == "turn"}
    messages = (build_message(indexed[i], i) for i in sorted(indexed) if state.keeps(i))
    session = sessions.find(records, session_id)
    return compact_history(messages, budget, state, session.summary if session else "")


def _format_artifacts(rows: Sequence[_MaterialRow]) -> str:
    return "\n".join(f"{row.id}: {row.digest}" for row in rows)


def _is_finished(artifact: _MaterialRow, open_quiz: str | None) -> bool:
    return isinstance(skills().get(artifact.type), ItemSkill) and artifact.id != open_quiz
