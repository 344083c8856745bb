from dataclasses import replace
from itertools import batched
from typing import TYPE_CHECKING, Annotated

import typer

from tutorgraph.cli.grammar import TakesWords, by_default, joined

if TYPE_CHECKING:
    from tutorgraph.cli.desk import Desk
    from tutorgraph.study.deck.cards import Card

app = typer.Typer(name="cards", help="List, search, edit, suspend, delete or restore cards.")

Ids = Annotated[list[str], typer.Argument(metavar="ID...", help="As `tutor cards` lists them.")]

_SIDE = 60
_CARDS_PER_TRANSACTION = 20


@app.command("search", cls=TakesWords, hidden=True)
@app.command("list", cls=TakesWords)
def list_cards(
    words: Annotated[list[str] | None, typer.Argument(help="Only cards with these words.")] = None,
    topic: Annotated[str | None, typer.Option(help="Only this topic or tag.")] = None,
    suspended: Annotated[bool, typer.Option("--suspended", help="Only suspended cards.")] = False,
    limit: Annotated[int, typer.Option(metavar="N", help="How many.")] = 50,
    offset: Annotated[int, typer.Option(min=0, max=10**9, metavar="N", help="Skip so many.")] = 0,
) -> None:
    """List or search the cards, newest first."""
    from tutorgraph.cli.desk import Desk
    from tutorgraph.practice import deck

    with Desk() as desk, desk.read() as records:
        query, only = joined(words), suspended or None
        page = deck.search(records, query, topic=topic, suspended=only, limit=limit, offset=offset)
        desk.listing("cards", [_row(desk, card) for card in page.cards])
        if 0 < len(page.cards) < page.total:
            desk.page.aside(desk.say("more_cards", shown=len(page.cards), total=page.total))


@app.command()
def edit(
    card: Annotated[str, typer.Argument(metavar="ID")],
    front: Annotated[str | None, typer.Option(help="The new front, as Markdown.")] = None,
    back: Annotated[str | None, typer.Option(help="The new back, as Markdown.")] = None,
    topic: Annotated[str | None, typer.Option(help="The new topic.")] = None,
) -> None:
    """Change a card. It keeps its reviews."""
    from tutorgraph.cli.desk import Desk
    from tutorgraph.errors import InputError
    from tutorgraph.material import now
    from tutorgraph.practice import deck

    if front is None and back is None and topic is None:
        raise InputError("Say what to change: --front, --back or --topic.")
    with Desk() as desk:
        with desk.write() as records:
            edited = deck.edit(records, card, now(), desk.zone, front=front, back=back, topic=topic)
        desk.listing("cards", [_row(desk, one) for one in edited])


@app.command()
def suspend(ids: Ids) -> None:
    """Keep cards out of the queue."""
    _set_suspended(ids, suspended=True)


@app.command()
def resume(ids: Ids) -> None:
    """Put suspended cards back in the queue."""
    _set_suspended(ids, suspended=False)


@app.command()
def delete(ids: Ids) -> None:
    """Delete the flashcards behind these cards. They can be restored for 7 days."""
    from tutorgraph.cli.desk import Desk
    from tutorgraph.cli.output import write
    from tutorgraph.material import now
    from tutorgraph.practice import deck
    from tutorgraph.store.database import OWNER
    from tutorgraph.store.deleted_cards import RETENTION

    with Desk() as desk:
        store = desk.services.store
        with desk.read() as records:
            named = {deck.get(records, card).flashcard.id: card for card in ids}
        for batch in batched(named.values(), _CARDS_PER_TRANSACTION, strict=False):
            with store.write_batch(OWNER) as records:
                for card in batch:
                    deck.delete(records, card, now())
        store.finish_erasures(OWNER)
        for card in ids:
            write(desk.say("removed", name=card))
        desk.page.aside(desk.say("how_to_restore_cards", days=RETENTION.days))


@app.command("deleted")
def list_deleted(
    limit: Annotated[int, typer.Option(min=1, max=500, metavar="N", help="How many.")] = 50,
    offset: Annotated[int, typer.Option(min=0, max=10**9, metavar="N", help="Skip so many.")] = 0,
) -> None:
    """List the deleted cards that can be restored, newest first."""
    from tutorgraph.cli.desk import Desk
    from tutorgraph.material import now
    from tutorgraph.practice import trash

    with Desk() as desk, desk.read() as records:
        rows = [
            [card.id, desk.when(card.expires), *_format_sides(desk, card.question, card.answer)]
            for deletion in trash.list_deleted(records, now(), limit=limit, offset=offset)
            for card in deletion
        ]
        desk.listing("deleted_cards", rows)


@app.command()
def restore(ids: Ids) -> None:
    """Restore deleted cards, with their schedules and reviews."""
    from tutorgraph.cli.desk import Desk
    from tutorgraph.material import now
    from tutorgraph.practice import trash

    restored: dict[str, Card] = {}
    with Desk() as desk:
        for card in ids:
            if card not in restored:  # one flashcard's cards come back together
                with desk.write() as records:
                    cards = trash.restore_card(records, card, now(), desk.zone)
                restored |= {one.id: one for one in cards}
        desk.listing("cards", [_row(desk, card) for card in restored.values()])


@app.command()
def purge() -> None:
    """Permanently delete the cards that `tutor cards deleted` lists."""
    from tutorgraph.cli.desk import Desk
    from tutorgraph.cli.output import write
    from tutorgraph.material import now
    from tutorgraph.store import deleted_cards
    from tutorgraph.store.database import OWNER

    with Desk() as desk:
        card_count = deleted_cards.purge(desk.services.store, now(), OWNER)
        write(desk.say("cards_purged", count=card_count))


def _set_suspended(ids: list[str], *, suspended: bool) -> None:
    from tutorgraph.cli.desk import Desk
    from tutorgraph.practice import deck
    from tutorgraph.store import cards

    with Desk() as desk:
        with desk.read() as records:
            changed = [replace(deck.get(records, card), suspended=suspended) for card in ids]
        with desk.write() as records:
            cards.set_suspended(records, ids, suspended)
        desk.listing("cards", [_row(desk, card) for card in changed])


def _row(desk: Desk, card: Card) -> list[str]:
    from tutorgraph.study.deck.scheduling import day_of

    due = str(day_of(card.schedule.due, desk.zone))
    if card.suspended or card.schedule.stage == "new":
        due = desk.say("card_suspended" if card.suspended else "card_new")
    return [card.id, due, *_format_sides(desk, card.question, card.answer)]


def _format_sides(desk: Desk, *sides: str) -> list[str]:
    clips = desk.page.styled
    return [f"{side[: _SIDE - 1]}…" if clips and len(side) > _SIDE else side for side in sides]


by_default(app, list_cards)
