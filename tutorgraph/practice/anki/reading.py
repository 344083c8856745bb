"""Reading a file of cards. It runs in a worker process."""

from pathlib import PurePath

from tutorgraph.errors import InputError
from tutorgraph.library.readers.limits import MAX_BYTES, MEGABYTE
from tutorgraph.practice.anki.arrivals import (
    MAX_CARDS,
    MAX_CHARACTERS,
    MAX_REVIEWS_PER_NOTE,
    Arrivals,
    check_count,
)
from tutorgraph.practice.anki.notes import read_package
from tutorgraph.practice.anki.table import read_table
from tutorgraph.study.deck.cards import card_numbers

SUFFIXES = (".apkg", ".colpkg", ".csv", ".tsv", ".txt")


def read_deck(name: str, content: bytes) -> Arrivals:
    suffix = PurePath(name).suffix.lower()
    if len(content) > MAX_BYTES:
        raise InputError(f"{name} is over {MAX_BYTES // MEGABYTE} MB: export it in smaller decks.")
    if suffix not in SUFFIXES:
        raise InputError(f"{name} is not a file of cards: save it as one of {', '.join(SUFFIXES)}.")
    deck = read_package(name, content) if suffix.endswith("pkg") else read_table(name, content)
    # What is stored happens outside the worker, so its size is limited here.
    notes = deck.flashcards
    check_count(name, sum(len(card_numbers(note.flashcard)) for note in notes), MAX_CARDS, "cards")
    check_count(name, sum(note.character_count for note in notes), MAX_CHARACTERS, "characters")
    longest_history = max((note.review_count for note in notes), default=0)
    check_count(name, longest_history, MAX_REVIEWS_PER_NOTE, "reviews of one note")
    return deck
