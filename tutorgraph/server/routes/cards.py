"""The deck, and reviewing it."""

from typing import Annotated
from uuid import uuid4

from fastapi import APIRouter, Response
from pydantic import Field

from tutorgraph.errors import NotFoundError
from tutorgraph.material import now
from tutorgraph.practice import deck, trash
from tutorgraph.server.caller import Changing, Reading
from tutorgraph.server.shapes import Asked, Id, Limit, Line, Offset, Page, Text, View
from tutorgraph.store import deleted_cards, images
from tutorgraph.store.database import Records
from tutorgraph.study.deck.cards import Card, FlashcardKind
from tutorgraph.study.deck.scheduling import Rating

router = APIRouter(prefix="/api", tags=["cards"])


class CardPage(Page[Card]):
    total: int


class CardEdit(Asked):
    """What is left out stays as it is."""

    front: Text | None = None
    back: Text | None = None
    kind: FlashcardKind | None = None
    topic: Text | None = None
    tags: Annotated[list[Text], Field(max_length=1000)] | None = None


class Suspension(Asked):
    suspended: bool


class Intervals(View):
    """The seconds for which each rating would put the card away."""

    again: int
    hard: int
    good: int
    easy: int


class DueCard(View):
    card: Card
    intervals: Intervals


class DueBatch(View):
    cards: list[DueCard]
    counts: deck.Counts


class ReviewRequest(Asked):
    card: Id
    rating: Rating


class Reviewed(View):
    id: str
    """Deleting it undoes the review."""
    card: Card


@router.get("/cards")
def list_cards(
    caller: Reading,
    q: Line = "",
    topic: Line | None = None,
    artifact: Id | None = None,
    suspended: bool | None = None,
    limit: Limit = 50,
    offset: Offset = 0,
) -> CardPage:
    """Newest first."""
    with caller.read() as records:
        page = deck.search(
            records,
            q,
            topic=topic,
            artifact=artifact,
            suspended=suspended,
            limit=limit,
            offset=offset,
        )
    following = offset + limit if offset + limit < page.total else None
    return CardPage(items=page.cards, next=following, total=page.total)


@router.get("/cards/{card}")
def get_card(card: str, caller: Reading) -> Card:
    with caller.read() as records:
        return deck.get(records, card)


@router.patch("/cards/{card}")
def edit_card(card: str, asked: CardEdit, caller: Changing) -> list[Card]:
    """Changes the flashcard behind the card, and gives all the cards that it now makes."""
    return caller.write(lambda r: deck.edit(r, card, now(), caller.zone(r), **dict(asked)))


@router.put("/cards/{card}/suspension")
def suspend_card(card: str, asked: Suspension, caller: Changing) -> Card:
    change = deck.suspend if asked.suspended else deck.resume
    return caller.write(lambda records: change(records, card))


@router.delete("/cards/{card}", status_code=204)
def delete_card(card: str, caller: Changing) -> None:
    """With the other cards of its flashcard, and their reviews. It can be restored for 7 days."""
    caller.write(lambda records: deck.delete(records, card, now()))


@router.get("/deleted-cards")
def list_deleted_cards(
    caller: Reading, limit: Limit = 50, offset: Offset = 0
) -> Page[trash.DeletedCard]:
    """Newest first. `limit` and `offset` count deletions, each of one flashcard's cards."""
    with caller.read() as records:
        deletions = trash.list_deleted(records, now(), limit=limit + 1, offset=offset)
    cards = [card for deletion in deletions[:limit] for card in deletion]
    return Page(items=cards, next=offset + limit if len(deletions) > limit else None)


@router.post("/deleted-cards/{deleted_card}/restore")
def restore_card(deleted_card: str, caller: Changing) -> list[Card]:
    """With its schedule and reviews. Gives all the cards of its flashcard."""
    return caller.write(lambda r: trash.restore_card(r, deleted_card, now(), caller.zone(r)))


@router.delete("/deleted-cards", status_code=204)
def purge_deleted_cards(caller: Changing) -> None:
    """Permanently."""
    caller.once(lambda: deleted_cards.purge(caller.services.store, now(), caller.learner))


@router.get("/images/{image}", response_class=Response)
def get_image(image: str, caller: Reading) -> Response:
    """A picture that a card's Markdown names as `images/NAME`."""
    with caller.read() as records:
        return Response(images.get(records, image), media_type=f"image/{image.rpartition('.')[2]}")


@router.get("/reviews/due")
def due_cards(caller: Reading, topic: Line | None = None, limit: Limit = 20) -> DueBatch:
    """The head of the queue, so that the next card is at hand before this one is rated."""
    with caller.read() as records:
        moment, zone = now(), caller.zone(records)
        head = deck.due_cards(records, moment, zone, limit=limit, topic=topic)
        counts = deck.counts(records, moment, zone, topic=topic)
    return DueBatch(cards=[_due(one) for one in head], counts=counts)


@router.post("/reviews")
def review_card(asked: ReviewRequest, caller: Changing) -> Reviewed:
    def review(records: Records) -> Reviewed:
        name, zone = uuid4().hex, caller.zone(records)
        card = deck.rate(records, asked.card, asked.rating, now(), zone, review_id=name)
        return Reviewed(id=name, card=card)

    return caller.write(review)


@router.delete("/reviews/{review}")
def undo_review(review: str, caller: Changing) -> Card:
    def undo(records: Records) -> Card:
        if card := deck.undo(records, now(), caller.zone(records), review_id=review):
            return card
        raise NotFoundError(f"There is no review {review!r} to undo.")

    return caller.write(undo)


def _due(due: deck.DueCard) -> DueCard:
    seconds = {rating: round(wait.total_seconds()) for rating, wait in due.intervals.items()}
    return DueCard(card=due.card, intervals=Intervals.model_validate(seconds))
