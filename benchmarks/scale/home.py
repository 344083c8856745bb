"""What a term of one course leaves in a learner's home.

That is 10 documents, 300 turns (100 in the one long session, the rest in 20 short ones), 500 cards
with 1,600 reviews, 50 memories, and an exam ahead.
"""

import random
from collections.abc import Iterable
from datetime import UTC, timedelta

from sqlalchemy import insert, select

from benchmarks.report import SHARED
from tests.server.running import Client, in_a_thread
from tests.server.scene import PNG, in_days
from tests.standin.tutor import Tutor
from tutorgraph.material import now
from tutorgraph.practice import trash
from tutorgraph.settings import Settings
from tutorgraph.store import cards, exams, images, materials, reviews
from tutorgraph.store.database import OWNER, Records, Store, open_store
from tutorgraph.store.logs import write_log
from tutorgraph.store.tables import metadata
from tutorgraph.study.deck.cards import Flashcard
from tutorgraph.study.deck.scheduling import Review, Schedule, reviewed

COURSES = SHARED / "data" / "courses"
CHAPTERS = ("psychology/*.md", "d2l-en/*.md", "d2l-zh/01-*.md")
TOPICS = ("neurons", "conditioning", "memory", "matrices", "derivatives", "probability")
SITTING = (
    "Explain {topic}",
    "Why does that happen?",
    "Can you give an example?",
    "Give me 3 questions",
    *"ABC",
    "What do my notes say about {topic}?",
    "Say that more simply",
    "Make a mind map of {topic}",
)
SHORT_SESSIONS = [f"short-{n}" for n in range(20)]
LONG_SESSION = 10 * ["long"]
CARDS_A_DOCUMENT, MEMORIES = 50, 50

respond = Tutor()


def study(courses: Iterable[int]) -> None:
    with in_a_thread() as server, Client(server.url) as api:
        services = server.service.services
        for course in courses:
            documents = _add_documents(api, course)
            with services.store.write(OWNER) as records:
                images.put(records, images.name_for(PNG), PNG)
                for number, document in enumerate(documents):
                    _add_cards(records, document, f"{TOPICS[number % len(TOPICS)]} {course}")
            exam = {"day": in_days(20 + course), "title": f"Course {course}", "minutes": 180}
            api.ok("POST", "/api/plans", exam | {"documents": documents})
            for _ in range(MEMORIES):
                fact = f"I confuse {respond.word()} with {respond.word()}"
                api.ok("POST", "/api/memories", {"text": fact})
            _talk(api, LONG_SESSION)
            if course == 0:
                _talk(api, SHORT_SESSIONS)
            else:
                _copy_short_sessions(services.store, course)
        services.upkeep.settle()
        services.search.embed_pending(OWNER)


def names(run: int) -> dict[str, object]:
    """The newest of each thing, so that a call which deletes takes back what an earlier added."""
    store = open_store(Settings())
    with store.read(OWNER) as records:
        found = {
            "document": materials.newest(records, "document", limit=1),
            "memory": materials.newest(records, "memory", limit=1),
            "quiz": materials.newest(records, "artifact", types=["quiz"], limit=1),
            "card": cards.page(records, [], 1, 0)[0],
            "deleted_card": next(iter(trash.list_deleted(records, now(), limit=1)), []),
            "review": list(filter(None, [reviews.last_undoable(records)])),
            "exam": list(exams.ahead(records, now().date()).values())[::-1],
        }
    store.engine.dispose()
    newest = {name: things[0].id for name, things in found.items() if things}
    return newest | {
        "n": run + 1,
        "day": in_days(40 + run),
        "image": images.name_for(PNG),
        "chapter": f"{(COURSES / 'd2l-zh' / '02-calculus.md').read_text()}\n\n{run}",
        "table": "\n".join(f"word {run} {n}\tmeaning {run} {n}" for n in range(20)),
    }


def _add_documents(api: Client, course: int) -> list[str]:
    paths = [path for pattern in CHAPTERS for path in sorted(COURSES.glob(pattern))]
    texts = {f"{course}-{p.parent.name}-{p.name}": f"{p.read_text()}\n\n{course}" for p in paths}
    return [api.upload(*named, collection=f"course{course}")["id"] for named in texts.items()]


def _add_cards(records: Records, document: str, topic: str) -> None:
    """A fifth are new. Each of the rest was reviewed four times, as it fell due."""
    dice, began = random.Random(document), now() - timedelta(100)
    made = [
        Flashcard(
            id=f"{document}-{n}", topic=topic, document=document, passage=n, **respond.flashcards()
        )
        for n in range(CARDS_A_DOCUMENT)
    ]
    cards.add(records, [cards.Entry(one, one.id, began) for one in made], began)
    schedules, log = {}, []
    for card in (cards.card_id(one.id, 1) for one in made[CARDS_A_DOCUMENT // 5 :]):
        schedule = Schedule(due=began + timedelta(dice.randrange(90)))
        for look in range(4):
            at = min(schedule.due, now() - timedelta(4 - look))
            rating = dice.choice(["again", "hard", "good", "good", "good"])
            log.append(Review(id=f"{card}-{look}", card=card, rating=rating, at=at))
            schedules[card] = schedule = reviewed(schedule, rating, at, UTC)
    reviews.add(records, log)
    cards.set_schedules(records, schedules)


def _talk(api: Client, sessions: list[str]) -> None:
    for number, session in enumerate(sessions):
        for message in SITTING:
            api.say(message.format(topic=TOPICS[number % len(TOPICS)]), session)


def _copy_short_sessions(store: Store, course: int) -> None:
    """Those of the first course, with a number before each id. Talking again would take minutes."""
    tables, fresh = metadata.tables, {"serial": None, "indexed": False}
    quizzes = select(tables["materials"].c.id).where(
        tables["materials"].c.session.in_(SHORT_SESSIONS)
    )
    with store.write(OWNER) as records:
        for name, link, wanted in (
            ("sessions", "id", SHORT_SESSIONS),
            ("turns", "session", SHORT_SESSIONS),
            ("materials", "session", SHORT_SESSIONS),
            ("attempts", "artifact", quizzes),
        ):
            query = select(tables[name]).where(tables[name].c[link].in_(wanted))
            rows = [
                {**row, **fresh, **{key: f"{course}{row[key]}" for key in ("id", link)}}
                for row in records.db.execute(query).mappings()
            ]
            records.db.execute(insert(tables[name]), rows)
    for session in SHORT_SESSIONS:
        write_log(store, OWNER, f"{course}{session}")
