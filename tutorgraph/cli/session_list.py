"""Sessions as a table, each with its nested sessions below it."""

from collections.abc import Mapping

from tutorgraph.cli.desk import Desk
from tutorgraph.store import subsessions
from tutorgraph.store.sessions import Session


def show_sessions(desk: Desk, named: Mapping[str, Session]) -> None:
    """Each goes by the name that picks it: its id, or its number in the chat."""
    with desk.read() as records:
        nested = subsessions.children(records, [one.id for one in named.values()])
    rows: list[tuple[object, ...]] = []
    for name, one in named.items():
        rows.append((name, desk.when(one.active), one.turns, one.title))
        for child in nested.get(one.id, []):
            about = f"└ {child.mode} · {child.state} · {child.title}"
            rows.append((child.id if name == one.id else "", desk.when(child.active), "", about))
    desk.listing("sessions", rows)
