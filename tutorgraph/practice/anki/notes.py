"""Turning Anki's notes into flashcards, by showing each card as its own template would."""

import html
import re
from collections.abc import Iterator
from pathlib import PurePath

from tutorgraph.errors import InputError
from tutorgraph.practice.anki.arrivals import Arrival, Arrivals, Gallery, History, id_for
from tutorgraph.practice.anki.markup import MAX_FIELD, SOUND, to_markdown
from tutorgraph.practice.anki.package import DAMAGE, AnkiNote, Package
from tutorgraph.study.deck.cards import Flashcard, FlashcardKind, tidied
from tutorgraph.text import storable

OWN_NAME = "tutorgraph"
"""Our note types, and the deck above our decks, start with this."""
OCCLUSION = "::image-occlusion:"

_REPLACEMENT = re.compile(r"\{\{([^{}]{1,200})\}\}")
_ANSWER_RULE = re.compile(r"<hr id=[\"']?answer[\"']? ?/?>", re.IGNORECASE)
_IMAGE = re.compile(r"<img\b[^<>]{0,500}?src=[\"']?([^\"'<>]+)")


def read_package(name: str, content: bytes) -> Arrivals:
    arrivals = Arrivals()
    try:
        package = Package(name, content)
        notes = package.notes()
    except InputError:
        raise
    except DAMAGE:
        raise InputError(f"{name} is damaged: export it from Anki again.") from None
    gallery = Gallery(arrivals, package.media)
    for note in notes:
        try:
            arrivals.flashcards += list(_Note(note, PurePath(name).stem, gallery).arrivals())
        except InputError as cause:
            opening = " ".join(next(iter(note.fields.values()), "")[:40].split())
            arrivals.left_out.append(f"The note “{opening}”: {cause}")
    if sounds := sum(any(map(SOUND.search, note.fields.values())) for note in notes):
        arrivals.left_out.append(f"Sound is not played here. Notes that had some: {sounds}.")
    return arrivals


def topic_for(deck: str, otherwise: str) -> str:
    if deck == OWN_NAME:
        return ""
    return otherwise if deck in ("", "Default") else deck.removeprefix(f"{OWN_NAME}::")


class _Note:
    def __init__(self, note: AnkiNote, file: str, gallery: Gallery) -> None:
        self._note, self._gallery = note, gallery
        self._topic = topic_for(note.deck, file)
        self._fields = dict(note.fields)
        own = note.type.name.startswith(OWN_NAME)
        self._source, self._quote = (
            html.unescape(self._fields.pop(name, "")) if own else "" for name in ("Source", "Quote")
        )

    def arrivals(self) -> Iterator[Arrival]:
        cards = self._note.cards
        if self._note.type.is_cloze:
            if any(OCCLUSION in field for field in self._fields.values()):
                yield from self._occlusions()
            else:
                numbered = {ordinal + 1: history for ordinal, history in cards.items()}
                yield self._arrival("cloze", *self._sides(0), numbered)
            return
        shown = {ordinal: self._sides(ordinal) for ordinal in cards}
        if shown.keys() == {0, 1} and shown[0] == shown[1][::-1]:
            yield self._arrival("reversed", *shown[0], {1: cards[0], 2: cards[1]})
            return
        # A template that asks nothing makes an empty card, which Anki does not show either.
        for ordinal in [ordinal for ordinal in shown if shown[ordinal][0]] or list(shown):
            yield self._arrival("basic", *shown[ordinal], {1: cards[ordinal]}, ordinal)

    def _occlusions(self) -> Iterator[Arrival]:
        from tutorgraph.practice.anki import occlusion

        shapes, image, header, extra = [*self._fields.values(), "", "", ""][:4]
        source = _IMAGE.search(image)
        picture = occlusion.opened((source and self._gallery.load(html.unescape(source[1]))) or b"")
        for ordinal, history in self._note.cards.items():
            front, back = (
                self._gallery.keep(occlusion.masked(picture, shapes, ordinal + 1, revealed=shown))
                for shown in (False, True)
            )
            question = f"{self._markdown(header)}\n\n![]({front})"
            answer = f"![]({back})\n\n{self._markdown(extra)}"
            yield self._arrival("basic", question, answer, {1: history}, ordinal)

    def _sides(self, ordinal: int) -> tuple[str, str]:
        question, answer = self._note.type.templates.get(ordinal, ("", ""))
        answer = _ANSWER_RULE.split(answer, maxsplit=1)[-1]
        front = self._markdown(_filled(question, self._fields, is_question=True))
        back = self._markdown(_filled(answer, self._fields, is_question=False))
        return front, back.removeprefix("---\n").strip()

    def _markdown(self, field: str) -> str:
        return to_markdown(field, self._gallery.reference)

    def _arrival(
        self,
        kind: FlashcardKind,
        front: str,
        back: str,
        histories: dict[int, History],
        ordinal: int = 0,
    ) -> Arrival:
        guid = storable(f"{self._note.guid}#{ordinal}" if ordinal else self._note.guid)[:100]
        flashcard = Flashcard(
            id=id_for(guid),
            kind=kind,
            front=front,
            back=back,
            topic=self._topic,
            tags=self._note.tags,
            source=self._source,
            quote=self._quote,
        )
        return Arrival(tidied(flashcard), guid, self._note.edited, histories)


def _filled(template: str, fields: dict[str, str], *, is_question: bool) -> str:
    """A cloze field stays whole on the question, and is not repeated on the answer."""
    pieces: list[str] = []
    showing = [True]
    length = 0
    for position, piece in enumerate(_REPLACEMENT.split(template)):
        text = piece
        if position % 2:
            text, tag = "", piece.strip()
            *filters, name = tag.split(":")
            if tag.startswith(("#", "^")):
                filled = bool(fields.get(tag[1:].strip(), "").strip())
                showing.append(showing[-1] and filled == tag.startswith("#"))
            elif tag.startswith("/"):
                showing = showing[:-1] or [True]
            elif not _unshown(filters, is_question=is_question):
                text = fields.get(name.strip(), "")
        if showing[-1] and length <= MAX_FIELD:
            pieces.append(text)
            length += len(text)
    return "".join(pieces)


def _unshown(filters: list[str], *, is_question: bool) -> bool:
    hidden = ("type", "hint", "tts") if is_question else ("cloze", "tts")
    return any(name.startswith(hidden) for name in filters)
