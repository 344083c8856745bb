"""Record what this checkout stores, as `python -m tests.released.record FOLDER`.

Run it once at each release. Every later release must open what it wrote, so never run it again
for an old one.
"""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.server.running import Client, in_a_thread
from tests.standin import StandIn
from tests.standin.tutor import Tutor, as_items

TIDES = """# Tides

## Spring tides

At new and full moon the sun and the moon pull in line, so the tidal range is at its widest.

## 小潮

上弦月和下弦月时，日月的引力互相垂直，潮差最小。
"""
LONG_EXPLANATION = "### Two bulges\n\n" + "\n\n".join(
    f"On day {day}, high water reaches the harbour about {50 * day} minutes later than at first."
    for day in range(1, 31)
)


def question(asked, answer, *wrong):
    distractors = [{"text": text, "why": f"Not {text}."} for text in wrong]
    return Tutor().quiz(
        concept=answer,
        question=asked,
        answer=answer,
        distractors=distractors,
        rationale=f"It is {answer}.",
        hint="Picture the sky.",
    )


def run(*arguments, stdin=""):
    program = [sys.executable, "-c", "from tutorgraph.cli import main; main()"]
    subprocess.run([*program, *map(str, arguments)], input=stdin, text=True, check=True)


def study(standin):
    def ask(session, message, *answers):
        standin.script(*answers)
        run("ask", "--session", session, message)

    ask("en", "Explain tidal bulges", LONG_EXPLANATION)
    cards = as_items(
        {"kind": "basic", "front": "How many tidal bulges are there?", "back": "Two"},
        {"kind": "cloze", "front": "High water is {{c1::50 minutes}} later each day.", "back": ""},
    )
    ask("en", "2 flashcards on tidal bulges", cards)
    run("review", stdin="3\n1\nq\n")
    ask("en", "My exam is in 9 days")
    ask("zh", "讲讲月相", "### 月相\n\n**朔**时看不见月亮，**望**时月亮最圆。")
    branches = [("朔", "初一"), ("望", "十五"), ("上弦", "初八"), ("下弦", "廿三")]
    mind_map = as_items(*({"branch": phase, "children": [day]} for phase, day in branches))
    ask("zh", "画一张月相的思维导图", mind_map)
    ask("zh", "记住我喜欢先看例子")
    run("memories", "add", "I sleep badly before exams", "--tag", "SOMA")
    quiz = as_items(
        question("Which planet is the largest?", "Jupiter", "Mars", "Venus", "Earth"),
        question("Which one orbits nearest the sun?", "Mercury", "Saturn", "Uranus", "Neptune"),
    )
    ask("quiz", "Give me 2 questions on planets", quiz)
    ask("quiz", "1. Mars")
    with in_a_thread() as server, Client(server.url) as api:  # `tutor add` would record a path
        api.upload("tides.md", TIDES, collection="oceans")
    run("check")  # it finishes the embedding


def shown():
    """What the API answers, without what depends on the day."""
    with in_a_thread() as server, Client(server.url) as api:
        lists = ("sessions", "artifacts", "documents", "cards", "memories", "collections")
        paths = [f"/api/{name}" for name in (*lists, "profile")]
        for name, path in (
            ("sessions", "/api/turns?session={}"),
            ("artifacts", "/api/artifacts/{}"),
            ("documents", "/api/documents/{}"),
        ):
            paths += [path.format(one["id"]) for one in api.read(f"/api/{name}")["items"]]
        exams = [plan["exam"] for plan in api.read("/api/plans")]
        plans = {f"/api/plans/{exam['id']}": {"exam": exam} for exam in exams}
        return {path: api.get(path).raise_for_status().json() for path in paths} | plans


def record(folder):
    with TemporaryDirectory() as scratch, StandIn() as standin:
        home = Path(scratch, "home")
        standin.respond = Tutor()
        os.environ.update(standin.environment(), TUTOR_EMBEDDING_MODEL="openai:words")
        os.environ.update(TUTOR_HOME=str(home), TZ="UTC")
        study(standin)
        answers = json.dumps(shown(), ensure_ascii=False, indent=1)
        shutil.copytree(home / "blobs", folder / "blobs")
        (folder / "shown.json").write_text(f"{answers}\n")
        run("backup", folder / "backup.zip")
        for database in home.glob("*.db"):
            with closing(sqlite3.connect(database)) as db:
                (folder / f"{database.stem}.sql").write_text("\n".join([*db.iterdump(), ""]))


if __name__ == "__main__":
    record(Path(sys.argv[1]))
