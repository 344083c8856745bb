"""The trials that the tests run briefly, and the benchmark at length. They use today's settings."""

import asyncio
import random
import re
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from itertools import count

import httpx

from tests.standin.tutor import Tutor
from tests.teams.processes import Learner, ServerProcess
from tutorgraph.safety.checking import check
from tutorgraph.services import Services
from tutorgraph.settings import Settings
from tutorgraph.store import accounts, sessions, transcript

MARK = re.compile(r"\bmk\d+x\b")
LONG = " The tide rises twice a day and the moon pulls on the sea." * 60
REQUESTS = ["Why is {} so?", "Explain {}", "Quiz me on {}", "I wonder about {}." + LONG]
LEARNERS = ["ada", "ada", "bo", "cy"]


def findings(**options):
    with closing(Services(Settings())) as services:
        found = check(
            services.settings, services.store, services.search, lambda *_: None, **options
        )
        return [finding for finding in found if "until it can embed" not in finding.what]


@dataclass
class Tally:
    kills: int = 0
    cut_off: int = 0
    """Requests that a kill ended."""
    accepted: set = field(default_factory=set)
    """Marks of the messages that reached the model."""
    acknowledged: dict = field(default_factory=dict)
    faults: list = field(default_factory=list)


def kill_under_load(standin, kills, seed):
    """Four clients talk through two servers, which are killed by turns. Two share a session."""
    tally, marks, done = Tally(), count(), threading.Event()
    tutors = [Tutor(reply_tokens=100), Tutor(reply_tokens=700)]

    def respond(seen):
        tally.accepted.update(MARK.findall(seen.prompt))
        return tutors[len(seen.prompt) % 2](seen)

    def talk(learner, token, dice):
        with Learner(servers[0].url, token) as one, Learner(servers[1].url, token) as other:
            while not done.is_set():
                mark = f"mk{next(marks)}x"
                _send([one, other], mark, f"{learner}-{int(mark[2:-1]) // 80}", dice, tally)

    standin.respond, standin.first_token_delay, standin.recording = respond, 0.02, False
    dice, tokens = random.Random(seed), _tokens()
    with (
        ServerProcess(TUTOR_REQUIRE_TOKENS="true") as first,
        ServerProcess(TUTOR_REQUIRE_TOKENS="true") as second,
        ThreadPoolExecutor(len(LEARNERS)) as pool,
    ):
        servers = [first, second]
        talking = [pool.submit(talk, n, tokens[n], random.Random(dice.random())) for n in LEARNERS]
        try:
            for tally.kills in range(1, kills + 1):
                _kill_one(servers[tally.kills % 2], dice, tally)
        finally:
            done.set()
        for client in talking:
            client.result()
    tally.faults += _compare(tally)
    tally.faults += [f.what for f in findings() if f.kind == "damaged" or "recounted" in f.what]
    tally.faults += [f"after a check: {finding.what}" for finding in findings()]
    return tally


def _tokens():
    with closing(Services(Settings())) as services:
        tokens = {}
        for learner in set(LEARNERS):
            with services.store.write(learner) as records:
                tokens[learner] = accounts.issue_token(records)
        return tokens


def _kill_one(server, dice, tally):
    """Most kills wait until turns are flowing. The rest may hit a server that is starting."""
    wanted, deadline = len(tally.acknowledged) + dice.choice([0, 2, 3, 5]), time.monotonic() + 60
    while len(tally.acknowledged) < wanted and time.monotonic() < deadline:
        time.sleep(0.005)
    time.sleep(dice.uniform(0, 0.15))
    server.kill()
    server.start()


def _send(clients, mark, session, dice, tally):
    message = dice.choice(REQUESTS).format(mark)
    while True:
        try:
            response = dice.choice(clients).ask(message, session, key=mark)
        except httpx.TransportError:
            tally.cut_off += 1
            if dice.random() < 0.3:  # this learner does not try again
                return
        else:
            if response.status_code == 200:
                tally.acknowledged[mark] = response.json()["final_answer"]
            else:
                tally.faults.append(f"{mark} got {response.status_code}: {response.text[-200:]}")
            return


def _compare(tally):
    asked, answered = Counter(), {}
    with closing(Services(Settings())) as services:
        for learner in set(LEARNERS):
            with services.store.read(learner) as records:
                for session in sessions.newest(records):
                    said = transcript.messages(records, session.id, 1, session.turns)
                    marks = {m.turn: MARK.search(m.text)[0] for m in said if m.speaker == "learner"}
                    for message in said:
                        if message.speaker == "learner":
                            asked[marks[message.turn]] += 1
                        else:
                            answered.setdefault(marks[message.turn], []).append(message.text)
    yield from (f"{mark} is lost" for mark in tally.accepted - asked.keys())
    yield from (f"{mark} is doubled" for mark, times in asked.items() if times > 1)
    yield from (f"{mark} has two replies" for mark, texts in answered.items() if len(texts) > 1)
    for mark, reply in tally.acknowledged.items():
        if answered.get(mark) != [reply]:
            yield f"the reply to {mark} is lost"


class OneAtATime:
    """A model that echoes each message's mark, and notes the order and overlap of its calls."""

    def __init__(self):
        self.order, self.most_at_once, self._at_once = [], 0, 0

    async def __call__(self, seen):
        self.order.append(mark := MARK.findall(seen.messages[-1].text)[-1])
        self._at_once += 1
        self.most_at_once = max(self.most_at_once, self._at_once)
        await asyncio.sleep(0.05)
        self._at_once -= 1
        return f"That is {mark}."

    def expected(self):
        return [text for mark in self.order for text in (overlapping(mark), f"That is {mark}.")]


def overlapping(mark):
    return f"Is {mark} right?"


def overlap(standin, messages=20):
    """All at once to one session, through two processes. Returns what went wrong."""
    standin.respond = model = OneAtATime()
    marks = [f"mk{n}x" for n in range(messages)]
    with ServerProcess() as first, ServerProcess() as second, ThreadPoolExecutor(messages) as pool:

        def ask(number):
            with Learner([first, second][number % 2].url) as learner:
                return learner.answer(overlapping(marks[number]))

        replies = list(pool.map(ask, range(messages)))
        with Learner(first.url) as learner:
            recorded = learner.conversation()
    held = {
        "each got its own reply": replies == [f"That is {mark}." for mark in marks],
        "each reached the model once": sorted(model.order) == sorted(marks),
        "one ran at a time": model.most_at_once == 1,
        "they ran in the recorded order": recorded == model.expected(),
    }
    return [f"untrue that {claim}" for claim, true in held.items() if not true]
