"""A learner with a row in every table, and a way to compare two learners."""

from contextlib import closing

from sqlalchemy import select

from tests.chat import LEARNER
from tests.practice.scene import NOW, ZONE, flashcard
from tests.teams.trials import LONG
from tutorgraph.practice import deck
from tutorgraph.services import Services
from tutorgraph.settings import Settings
from tutorgraph.store import accounts, images
from tutorgraph.store.blobs import learner_prefix
from tutorgraph.store.references import referenced
from tutorgraph.store.schema import all_tables, is_derived, owned_by

PICTURE = b"\x89PNG\r\n" + bytes(range(200))


def study(chat):
    """Returns the learner's token."""
    chat.add("tides.md", f"# Tides\n\n{LONG}")
    for message in ("2 flashcards on tides", "Quiz me on tides", "1 A 2 B", "My exam is in 9 days"):
        chat(message)
    chat(f"I wonder about 潮汐.{LONG}")
    with chat.services.store.write(LEARNER) as records:
        images.put(records, name := images.name_for(PICTURE), PICTURE)
        deck.add(records, [flashcard("moon", front=f"![](images/{name})")], NOW, ZONE)
        token = accounts.issue_token(records)
    chat.services.upkeep.close()
    return token


def run_agent(chat):
    """Leave a closed nested session that has written notes.txt. It needs `granted_agent`."""
    chat("/geek write notes.txt tides")
    chat("/exit")


def contents(store, learner):
    """All that a learner has, with each serial replaced by its place in their own order."""
    found, places = {}, {}
    with store.read(learner) as records:
        for table in (table for table in all_tables() if not is_derived(table)):
            query = select(table).where(owned_by(table, learner)).order_by(*table.primary_key)
            rows = [row._asdict() for row in records.db.execute(query)]
            for place, row in enumerate(rows):
                if "serial" in row:
                    places[table.name, row.pop("serial")] = place
                for key in (key for key in table.foreign_keys if key.column.name == "serial"):
                    row[key.parent.name] = places[key.column.table.name, row[key.parent.name]]
                row["blob"] = row.get("blob") and store.blobs.get(row["blob"])
                row.pop("id" if table.name == "learners" else "learner", None)
                row.pop("indexed", None)
            found[table.name] = rows if "serial" in table.c else sorted(rows, key=repr)
        keys = referenced(records.db, learner)
    prefix = learner_prefix(learner)
    return found | {"blobs": {key.removeprefix(prefix): store.blobs.get(key) for key in keys}}


def search(learner, query):
    with closing(Services(Settings())) as services:
        return services.search.find(learner, [query])
