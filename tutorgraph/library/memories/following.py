"""Following a conversation, typed or spoken, one message at a time."""

import logging
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING

from tutorgraph.coach.crisis import read_danger
from tutorgraph.coach.cues import Cue, Situation, choose_cue
from tutorgraph.coach.disclosure import disclosures
from tutorgraph.coach.memory import STANDING, Memory
from tutorgraph.coach.mood import Mood, read_moods
from tutorgraph.coach.requests import CheckIn, Remember, Request, read_request
from tutorgraph.coach.tracker import RECENT_MESSAGES, Closeness, Notes, Tracker, track
from tutorgraph.library.memories.answering import Answer, Place, announce_replacements, answer
from tutorgraph.library.memories.closeness import Meanings
from tutorgraph.library.memories.recalling import recall
from tutorgraph.library.search import Search
from tutorgraph.prompts import say
from tutorgraph.store import coaching, memories, sessions
from tutorgraph.store.database import Store
from tutorgraph.study.messages import signals
from tutorgraph.text import Language

if TYPE_CHECKING:
    from tutorgraph.library.search.vectors import Embeds

PATIENCE = 2.0
"""Seconds that a reply waits for recall: enough for a cold process to load the model."""
_MOST_STANDING = 8
_AT_ONCE = 8

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Heard:
    learner: str
    session: str
    turn: str
    """The turn's id. Following it again, as a live transcript grows, replaces the earlier time."""
    text: str
    """Empty for a silence, in which a greeting or a check-in may be due."""
    language: Language
    now: datetime
    """In the learner's time zone."""
    final: bool = True
    """False while the learner is still speaking: "forget my…" must not be acted on yet."""
    is_answer: bool = False
    """It answers a card or a question, so it is no request."""


@dataclass(frozen=True, kw_only=True)
class Followed:
    cue: Cue | None = None
    standing: Sequence[Memory] = ()
    answer: Answer | None = None
    """What to say in place of the model: to a crisis, or to a request about memories."""
    notice: Answer | None = None
    """What to say before the model does: that a memory has replaced another."""


class Coach:
    """Every method blocks, and may be called from any thread."""

    def __init__(self, store: Store, search: Search, embedder: Embeds) -> None:
        self._store, self._search = store, search
        self._meanings = Meanings(embedder)

    def follow(self, heard: Heard, patience: float = PATIENCE) -> Followed:
        with self._store.read(heard.learner) as records:
            before, has_memories = coaching.before(records, heard.session, heard.turn)
        danger = read_danger(heard.text)
        crisis = danger == "stated"
        may_request = heard.final and not (crisis or heard.is_answer)
        request = read_request(heard.text) if may_request else None
        answered = self._answer(heard, request, before) if request else None
        if answered and answered.is_whole_reply:
            return Followed(answer=answered)
        if not answered and has_memories and heard.final and heard.text and not danger:
            answered = announce_replacements(self._store, heard.learner, heard.language)
        moods = read_moods(heard.text)
        discloses = not danger and (isinstance(request, Remember) or bool(disclosures(heard.text)))
        has_memories = has_memories or isinstance(request, Remember)
        if not (has_memories or moods or danger or discloses or before.check_in) and heard.text:
            return Followed()

        messages, notes = self._messages(heard), before.feeling(moods, heard.now)
        recalled, closeness = None, None
        if has_memories and heard.text and not crisis:
            recalled, closeness = self._in_time(heard, moods, messages, patience)
        situation = Situation(
            tracker=track(messages, notes, heard.now, closeness),
            notes=notes,
            language=heard.language,
            now=heard.now,
            moods=moods,
            recalled=recalled or (),
            danger=danger,
            silent=not heard.text,
        )
        cue, notes = choose_cue(situation)
        if notes != before or discloses:
            self._keep(heard, notes, cue.memories if cue else (), wants_extraction=discloses)
        return Followed(
            cue=cue,
            standing=self.standing(heard.learner) if has_memories else (),
            answer=Answer(say(heard.language, "coach.crisis")) if crisis else None,
            notice=answered,
        )

    def tracker(self, heard: Heard) -> Tracker:
        """Where the conversation stands with this message. It records nothing."""
        with self._store.read(heard.learner) as records:
            notes, _ = coaching.before(records, heard.session, heard.turn)
        messages, notes = self._messages(heard), notes.feeling(read_moods(heard.text), heard.now)
        return track(messages, notes, heard.now, self._meanings.among(messages))

    def standing(self, learner: str) -> list[Memory]:
        """The preferences, and what has helped, that every conversation starts with."""
        with self._store.read(learner) as records:
            return memories.newest(records, STANDING, _MOST_STANDING)

    def recall(self, learner: str, message: str, moods: Sequence[Mood] = ()) -> list[Memory]:
        found = recall(self._search, learner, message, moods)
        with self._store.read(learner) as records:
            return memories.among(records, found)

    @cached_property
    def _threads(self) -> ThreadPoolExecutor:
        return ThreadPoolExecutor(_AT_ONCE, "recall")

    def _in_time(
        self, heard: Heard, moods: Sequence[Mood], messages: Sequence[str], patience: float
    ) -> tuple[list[Memory], Closeness | None]:
        """What is late is dropped. The work runs on, so a cold model is warm for the next turn."""
        recalled: list[Memory] = []

        def work() -> Closeness | None:
            recalled.extend(self.recall(heard.learner, heard.text, moods))
            return self._meanings.among(messages) if recalled or moods else None

        future = self._threads.submit(work)
        try:
            closeness = future.result(patience)
        except Exception as error:  # whatever went wrong, the reply matters more
            future.cancel()
            log.info("The reply goes on without recall: %s", type(error).__name__)
            closeness = None
        return list(recalled), closeness

    def _messages(self, heard: Heard) -> list[str]:
        with self._store.read(heard.learner) as records:
            earlier = coaching.recent_messages(records, heard.session, heard.turn, RECENT_MESSAGES)
        return [signals.ends(message) for message in (*earlier, heard.text) if message]

    def _answer(self, heard: Heard, request: Request, notes: Notes) -> Answer | None:
        place = Place(heard.learner, heard.session, heard.turn)
        answered = answer(self._store, self._search, place, heard.text, request, heard.language)
        if isinstance(request, CheckIn):
            self._keep(heard, notes.checking_in(request, heard.now), (), wants_extraction=False)
        elif answered and answered.is_whole_reply and isinstance(request, Remember):
            # The model may know an older fact that this one replaces.
            self._keep(heard, notes, (), wants_extraction=True)
        return answered

    def _keep(
        self, heard: Heard, notes: Notes, recalled: Sequence[Memory], *, wants_extraction: bool
    ) -> None:
        ids = [memory.id for memory in recalled]
        with self._store.write(heard.learner) as records:
            if sessions.find(records, heard.session) is None:  # a call's first words
                sessions.add(records, sessions.Session(id=heard.session))
            coaching.keep(
                records, heard.session, heard.turn, notes, ids, wants_extraction=wants_extraction
            )
