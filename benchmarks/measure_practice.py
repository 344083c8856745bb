"""The review queue in a large deck, and what an exam plan does for recall on exam day."""

import random
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from time import process_time

from benchmarks.report import Figure
from tutorgraph.practice import attempts, deck, plans
from tutorgraph.practice.anki.exporting import export_apkg
from tutorgraph.practice.anki.importing import import_deck
from tutorgraph.practice.anki.reading import read_deck
from tutorgraph.settings import Settings
from tutorgraph.store import cards
from tutorgraph.store.database import Store, open_store
from tutorgraph.study.deck.cards import Flashcard
from tutorgraph.study.deck.scheduling import Rating, Schedule, recall_on, reviewed
from tutorgraph.study.exam.goal import SECONDS_PER_CARD
from tutorgraph.study.exam.request import read_request
from tutorgraph.study.mastery import Attempt

START = datetime(2027, 3, 1, 18, tzinfo=UTC)
LARGE = 100_000
CARDS, DAYS = 300, 21
EXAM_DAY = START.date() + timedelta(DAYS)
LEARNER = "learner"
BUDGETS = (5, 10, 20, 40)
SEEDS = range(3)
KNOWN_AT_FIRST = 0.5


def measure() -> Iterator[Figure]:
    yield from _large_deck()
    for minutes in BUDGETS:
        recall = {
            name: [_simulate(policy, minutes, seed) for seed in SEEDS]
            for name, policy in POLICIES.items()
        }
        ours, *others = recall.values()
        yield Figure(
            f"recall on exam day, {CARDS} cards, {DAYS} days of {minutes} minutes",
            "; ".join(f"{name} {mean(runs):.1%}" for name, runs in recall.items()),
            "ours is highest, with every seed",
            all(own > other for runs in others for own, other in zip(ours, runs, strict=True)),
        )


@contextmanager
def _open_store() -> Iterator[Store]:
    with TemporaryDirectory() as home:
        store = open_store(Settings(home=Path(home), database_url=None, blob_url=None))
        yield store
        store.engine.dispose()


def _milliseconds(work: Callable[[], object], runs: int = 15) -> float:
    times = []
    for _ in range(runs):
        start = process_time()
        work()
        times.append(1000 * (process_time() - start))
    return median(times)


def _large_deck() -> Iterator[Figure]:
    chance = random.Random(0)
    table = "\n".join(f"word {n}\tmeaning {n % 999}" for n in range(LARGE)).encode()
    with _open_store() as store, ExitStack() as transaction:

        def timed(what: str, work: Callable[[], object], runs: int = 15) -> Figure:
            return Figure(f"{what}, {LARGE:,} cards", f"{_milliseconds(work, runs):,.1f} ms")

        def next_card(when: str, now: datetime = START, topic: str | None = None) -> Figure:
            taken = _milliseconds(lambda: deck.next_card(records, now, UTC, topic=topic))
            what = f"the next due card among {LARGE:,}, {when}"
            return Figure(what, f"{taken:.1f} ms", "under 20 ms", taken < 20)

        yield timed(
            "importing a table",
            lambda: import_deck(store, LEARNER, read_deck("words.tsv", table), START, UTC),
            runs=1,
        )
        records = transaction.enter_context(store.write(LEARNER))
        yield next_card("all new")
        learned = reviewed(Schedule(due=START), "easy", START - timedelta(30), UTC)
        schedules = {
            cards.card_id(known.id, 1): Schedule(
                **vars(learned) | {"due": START + timedelta(chance.randrange(-20, 200))}
            )
            for known in cards.identities(records)
        }
        cards.set_schedules(records, schedules)
        yield next_card("a tenth due")
        yield next_card("none due", START - timedelta(25))
        yield next_card("on a topic that none has", topic="geology")
        numbers = count()

        def add() -> None:
            n = next(numbers)
            deck.add(
                records, [Flashcard(id=str(n), front=f"new {n}", back="meaning 1")], START, UTC
            )

        yield timed("adding a card, with the test for duplicates", add)
        yield timed("counting the queue", lambda: deck.counts(records, START, UTC), 3)
        yield timed("searching", lambda: deck.search(records, "word 4242"), 3)
        yield timed("exporting .apkg", lambda: export_apkg(records, START), 1)
        plans.create(records, "e", EXAM_DAY, START, UTC)
        transaction.close()
        yield timed("planning an exam", lambda: plans.load_plan(store, LEARNER, "e", START, UTC), 1)
        records = transaction.enter_context(store.write(LEARNER))
        yield next_card("with an exam ahead")
        yield timed(
            "finding none due on a topic, with an exam ahead",
            lambda: deck.next_card(records, START, UTC, topic="geology"),
        )
        head = iter(deck.due_cards(records, START, UTC))
        yield timed("rating", lambda: deck.rate(records, next(head).card.id, "good", START, UTC))
        for n in range(5000):
            answer = {"question": "?", "answer": "a", "key": "b", "score": n % 2, "at": START}
            attempt = Attempt(id=str(n), artifact="q", number=n, topic=f"t{n % 9}", **answer)
            attempts.record(records, attempt)
        yield timed("weak points, 5,000 attempts", lambda: attempts.weak_points(records, START))
    message = "Can you explain how osmosis differs from diffusion?"
    taken = _milliseconds(lambda: [read_request(message, EXAM_DAY) for _ in range(1000)])
    yield Figure("passing over a message that asks for no plan", f"{taken:.1f} µs")


class _Learner:
    """Remembers as FSRS predicts. Each look costs the same time, whatever chose the card."""

    def __init__(self, minutes: int, seed: int) -> None:
        self.minutes = minutes
        self.schedules = [Schedule(due=START)] * CARDS
        self._chances = [random.Random(f"{seed} {card}") for card in range(CARDS)]

    def moments(self) -> Iterator[datetime]:
        for day in range(DAYS):
            for second in range(0, 60 * self.minutes, SECONDS_PER_CARD):
                yield START + timedelta(day, second)

    def look(self, card: int, now: datetime) -> Rating:
        schedule = self.schedules[card]
        chance = recall_on(schedule, now.date(), UTC) if schedule.last_review else KNOWN_AT_FIRST
        rating: Rating = "good" if self._chances[card].random() < chance else "again"
        self.schedules[card] = reviewed(schedule, rating, now, UTC)
        return rating


def _ours(learner: _Learner) -> None:
    """The product itself: its plan, its queue and its store. An empty queue ends the day."""
    with _open_store() as store, store.write(LEARNER) as records:
        made = (Flashcard(id=str(n), front=f"word {n}", back=f"meaning {n}") for n in range(CARDS))
        deck.add(records, made, START, UTC)
        plans.create(records, "exam", EXAM_DAY, START, UTC, minutes=learner.minutes)
        for now in learner.moments():
            if due := deck.next_card(records, now, UTC):
                rating = learner.look(int(due.card.flashcard.id), now)
                deck.rate(records, due.card.id, rating, now, UTC)


def _plain_fsrs(learner: _Learner) -> None:
    """Due cards, then new ones without a limit, then the soonest due of those not seen today."""
    for now in learner.moments():

        def place(card: int, now: datetime = now) -> tuple[int, datetime]:
            schedule = learner.schedules[card]
            if schedule.last_review is None:
                return 1, schedule.due
            seen_today = schedule.stage == "review" and schedule.last_review.date() == now.date()
            return 0 if schedule.due <= now else 2 + seen_today, schedule.due

        learner.look(min(range(CARDS), key=place), now)


def _in_order(learner: _Learner) -> None:
    for number, now in enumerate(learner.moments()):
        learner.look(number % CARDS, now)


POLICIES = {"ours": _ours, "plain FSRS": _plain_fsrs, "in order": _in_order}


def _simulate(policy: Callable[[_Learner], None], minutes: int, seed: int) -> float:
    learner = _Learner(minutes, seed)
    policy(learner)
    return mean(recall_on(schedule, EXAM_DAY, UTC) for schedule in learner.schedules)
