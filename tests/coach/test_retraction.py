"""Once a fact is deleted or corrected, no model request states it, and nothing else is lost."""

import json
from datetime import timedelta
from itertools import count

import pytest
from langchain_core.messages import AIMessage, HumanMessage
from typer.testing import CliRunner

from tests.chat import LEARNER
from tests.coach.scenarios import (
    delete_all_memories,
    find_stored,
    join_requests,
    list_memory_texts,
    read_transcript,
    send_message,
)
from tests.server.running import Client, in_a_thread
from tests.standin.script import Answer, Call
from tests.standin.tutor import as_items
from tutorgraph.cli.commands.memories import app
from tutorgraph.library.memories import keeping
from tutorgraph.library.memories.retraction import forget_memories
from tutorgraph.material import now
from tutorgraph.store import (
    artifacts,
    cards,
    continuing,
    erasing,
    materials,
    memories,
    sessions,
    turns,
)
from tutorgraph.store.database import Store

FACT = "I have epilepsy"
ECHO = "Epilepsy can make revision harder."
PARAPHRASE = "Seizures are tiring, so revision needs breaks."
QUESTION = "What did you say earlier about revision and breaks?"
LESSON = "Osmosis moves water across a membrane."


def remember_fact(chat, model):
    """The reply to the first message repeats the fact and paraphrases it."""
    model.replies = [f"{ECHO} {PARAPHRASE}"]
    send_message(chat, f"Remember that {FACT}. How does revision work?")


def assert_unreachable(chat, *sessions_to_ask):
    start = len(chat.standin.requests)
    for session in (*sessions_to_ask, "new"):
        send_message(chat, QUESTION, session)
    sent = join_requests(chat.standin, start).casefold()
    assert "epilepsy" not in sent
    assert "seizures" not in sent


def run_command(*arguments):
    assert CliRunner().invoke(app, arguments).exit_code == 0


RETRACTIONS = {
    "chat": lambda api, _, texts: api.say(texts["request"]),
    "chat, everything": lambda api, *_: api.say("forget everything about me"),
    "API delete": lambda api, memory, _: api.ok("DELETE", f"/api/memories/{memory}"),
    "API edit": lambda api, memory, texts: api.ok(
        "PATCH", f"/api/memories/{memory}", {"text": texts["correction"]}
    ),
    "CLI delete": lambda _, memory, __: run_command("delete", memory),
    "CLI edit": lambda _, memory, texts: run_command("edit", memory, texts["correction"]),
}
TEXTS = {
    "en": {
        "statement": "Remember that I am allergic to peanuts. What is a good snack?",
        "reply": "Peanuts are out, then. Avoid satay sauce.",
        "follow_up": "Satay is the snack to skip.",
        "question": "What did you say earlier about a snack? I forget what I am allergic to.",
        "request": "forget that I am allergic to peanuts",
        "correction": "I am allergic to shellfish",
        "word": "peanuts",
        "paraphrase": "satay",
    },
    "zh": {
        "statement": "记住我对花生过敏。给我推荐一种零食",
        "reply": "那就别吃花生。沙茶酱也要避开。",
        "follow_up": "沙茶酱这种零食不行。",
        "question": "你之前说过什么零食？我对什么过敏？",
        "request": "忘掉我对花生过敏的事",
        "correction": "我对贝类过敏",
        "word": "花生",
        "paraphrase": "沙茶",
    },
}


@pytest.fixture
def api(standin, model):
    standin.use("openai")
    with in_a_thread() as server, Client(server.url) as client:
        client.settle = server.service.services.upkeep.settle
        yield client


@pytest.mark.parametrize("language", TEXTS)
@pytest.mark.parametrize("entry_point", RETRACTIONS)
def test_every_entry_point_retracts_a_memory(api, standin, model, entry_point, language):
    texts = TEXTS[language]
    model.replies = [LESSON, texts["reply"], texts["follow_up"]]
    for message in ("What is osmosis?", texts["statement"], "why?"):
        api.say(message)
    api.settle()
    (memory,) = api.read("/api/memories")["items"]
    RETRACTIONS[entry_point](api, memory["id"], texts)

    start = len(standin.requests)
    for session in ("s", "new"):
        api.say(texts["question"], session)
    sent = join_requests(standin, start).casefold()
    assert texts["word"] not in sent
    assert texts["paraphrase"] not in sent
    assert LESSON.casefold() in sent
    assert (texts["correction"].casefold() in sent) == ("edit" in entry_point)
    shown = json.dumps([api.turns(), api.read("/api/memories")], ensure_ascii=False)
    assert texts["word"] not in shown.casefold()
    assert texts["follow_up"] in shown


@pytest.mark.parametrize(
    "retract",
    [
        lambda api: api.ok("DELETE", "/api/profile"),
        lambda api: api.ok("PATCH", "/api/profile", {"goals": ["pass the LSAT"]}),
        lambda api: api.say("forget that I'm preparing for the MCAT"),
    ],
    ids=["delete", "edit", "chat"],
)
def test_every_entry_point_retracts_a_profile_fact(api, standin, model, retract):
    model.replies = [LESSON, "Good luck with the MCAT.", "A future doctor needs enzymes."]
    api.say("What is osmosis?", "before")
    api.say("I'm preparing for the MCAT", "stated")
    api.say("What are enzymes?", "after")
    retract(api)
    start = len(standin.requests)
    api.say("What did you say earlier about enzymes, osmosis and what I am preparing for?", "new")
    sent = join_requests(standin, start)
    assert ("MCAT" in sent, "doctor" in sent, LESSON in sent) == (False, False, True)
    assert api.turns("after")[0]["reply"] == "A future doctor needs enzymes."
    assert "MCAT" not in json.dumps([api.read("/api/sessions"), api.turns("stated")])


@pytest.mark.parametrize(
    ("goal", "message", "is_kept"),
    [
        ("我在准备雅思考试", "忘掉我在准备雅思考试的事", False),
        ("I'm preparing for the chemistry exam", "forget about chemistry", True),
    ],
)
def test_a_doubtful_request_must_state_the_profile_fact(chat, goal, message, is_kept):
    send_message(chat, goal)
    send_message(chat, message)
    with chat.records() as records:
        assert sessions.profile(records).goals == ([goal] if is_kept else [])


def test_adding_to_a_fact_retracts_nothing(api, standin, model):
    model.replies = [LESSON]
    api.say("I'm preparing for the MCAT. Remember that I like diagrams")
    memory = api.ok("POST", "/api/memories", {"text": "I like tables"})
    api.ok("PATCH", f"/api/memories/{memory['id']}", {"text": "I like tables with units"})
    api.ok("PATCH", "/api/profile", {"goals": ["I'm preparing for the MCAT in May"]})
    api.say("why?")
    assert [seen for seen in standin.requests if LESSON in seen.prompt]


def test_the_words_leave_every_row_and_blob_and_the_rest_is_readable(chat, model, home):
    remember_fact(chat, model)
    lesson = f"{LESSON} " * 80
    model.replies = [f"{ECHO} {lesson}"]
    send_message(chat, "Explain osmosis")
    send_message(chat, "I'm confused, I have epilepsy")
    send_message(chat, "what do you remember about me?")
    send_message(chat, QUESTION, "s2")
    assert find_stored(chat, home, "epilepsy")
    delete_all_memories(chat)
    assert find_stored(chat, home, "epilepsy") == []
    assert read_transcript(chat)[1] == f"[…] {PARAPHRASE}"
    with chat.records() as records:
        (explanation,) = materials.newest(records, "artifact")
        assert artifacts.get(records, explanation.id).text.endswith(lesson.strip())
        assert sessions.get(records, "s1").title == "How does revision work?"
        assert not sessions.recount(records, "s1")


def test_a_session_of_only_the_fact_is_titled_by_its_date(chat):
    send_message(chat, f"Remember that {FACT}")
    send_message(chat, "forget what I just said")
    with chat.records() as records:
        assert sessions.get(records, "s1").title == f"Conversation of {now():%Y-%m-%d}"


def test_a_session_that_never_had_the_fact_is_still_sent(chat, model):
    remember_fact(chat, model)
    model.replies = [LESSON]
    send_message(chat, "What is osmosis?", "s2")
    delete_all_memories(chat)
    send_message(chat, "why?")
    assert LESSON in chat.prompt


@pytest.mark.parametrize("carrier", ["recall", "cue", "tool", "standing", "summary", "0.2.0"])
def test_a_paraphrase_in_another_session_is_withheld(chat, model, carrier):
    session, message = "s2", "What did you say earlier about revision?"
    model.replies = []
    with chat.services.store.write(LEARNER) as records:
        if carrier in ("cue", "standing"):
            memory = keeping.remember(records, FACT, now(), "SOMA" if carrier == "cue" else "PREF")
            keeping.edit(records, memory.id, tag="SOMA" if carrier == "cue" else "EFFECTIVE")
            message = "My epilepsy is bad today" if carrier == "cue" else "What is a mole?"
    if carrier not in ("cue", "standing"):
        remember_fact(chat, model)
    if carrier == "summary":
        with chat.services.store.write(LEARNER) as records:
            session, message = continuing.continued(records, now() + timedelta(hours=2)), "why?"
    if carrier == "tool":
        message = "What is a mole?"
        model.replies = [Answer(calls=[Call("search_artifacts", {"query": "revision"})])]
    model.replies.append(PARAPHRASE)
    send_message(chat, message, session)
    assert "epilepsy" in chat.calls[-1].prompt.casefold()
    with chat.services.store.write(LEARNER) as records:
        if carrier == "0.2.0":
            (turn,) = turns.between(records, session, 1, 1)
            del turn.report["report"]["prompts"][0]["recalled_turns"]
            turns.amend(records, session, turn.id, report=turn.report)
        keeping.edit(records, memories.newest(records)[0].id, tag="EMO")
    delete_all_memories(chat)
    assert_unreachable(chat, session)
    assert read_transcript(chat, session)[1] == PARAPHRASE


def test_no_tool_or_skill_reads_a_withheld_text(chat, model):
    model.replies = [f"**Seizures** matter. {PARAPHRASE}"]
    send_message(chat, f"Remember that {FACT}. Explain revision")
    artifact_id = chat.result["artifacts"][0]["id"]
    delete_all_memories(chat)
    start = len(chat.standin.requests)
    calls = [
        Call("read_artifact", {"artifact_id": artifact_id}),
        Call("read_artifact", {"artifact_id": "turn-1"}),
        Call("search_artifacts", {"query": "revision breaks"}),
        Call("list_artifacts"),
    ]
    model.replies = [Answer(calls=calls)]
    send_message(chat, QUESTION)
    assert len(chat.calls) == 2
    chat.services.search.rebuild(LEARNER)
    for message in ("make notes on revision", "quiz me on revision", QUESTION):
        send_message(chat, message)
    assert "seizures" not in join_requests(chat.standin, start).casefold()


def test_a_summary_is_written_again_without_the_fact(chat, model):
    remember_fact(chat, model)
    send_message(chat, "What is osmosis?")
    with chat.services.store.write(LEARNER) as records:
        sessions.amend(records, "s1", summary="<goals>manage seizures</goals>", folded_through=2)
    send_message(chat, "why?")
    delete_all_memories(chat)
    assert_unreachable(chat, "s1")
    assert "What is osmosis?" in chat.standin.requests[-2].prompt


def test_a_quiz_loses_the_fact_and_can_be_finished(chat, model, tutor, home):
    send_message(chat, "Remember that my dog is called Biscuit")
    questions = [tutor.quiz(question="Biscuit runs home. Which word is a verb?"), tutor.quiz()]
    model.replies = [as_items(*questions)]
    send_message(chat, "give me 2 questions on verbs")
    send_message(chat, chat.letter(1, right=False))
    delete_all_memories(chat)
    assert find_stored(chat, home, "Biscuit") == []
    with chat.records() as records:
        assert "Which word is a verb?" in cards.entries(records, None, None)[0].flashcard.front
    send_message(chat, chat.letter(2))
    assert "Score: 1 of 2" in read_transcript(chat)[-1]


def test_a_fact_that_is_also_a_subject_keeps_its_lesson_and_cards(chat, model):
    send_message(chat, f"Remember that {FACT}")
    card = {"kind": "basic", "front": "What is epilepsy?", "back": "A disorder of the brain"}
    model.replies = ["Epilepsy is a disorder of the brain.", as_items(card)]
    send_message(chat, "What causes epilepsy?")
    send_message(chat, "make 1 flashcard on epilepsy")
    before = read_transcript(chat)[1:]
    delete_all_memories(chat)
    assert read_transcript(chat)[1:] == before
    with chat.records() as records:
        assert cards.entries(records, None, None)[0].flashcard.front == card["front"]


def test_a_fact_in_both_the_profile_and_a_memory_leaves_both(chat):
    send_message(chat, "I prefer short answers")
    send_message(chat, "Remember that I prefer short answers")
    send_message(chat, "Remember that my sister prefers short films")
    with chat.services.store.write(LEARNER) as records:
        forget_memories(records, [memories.newest(records)[1].id])
    send_message(chat, "What is osmosis?")
    assert "short answers" not in chat.prompt
    assert list_memory_texts(chat) == ["my sister prefers short films"]


def test_forgetting_everything_covers_what_never_became_a_memory(chat, model):
    model.replies = [LESSON, PARAPHRASE]
    send_message(chat, "What is osmosis?")
    send_message(chat, FACT)
    send_message(chat, "forget everything about me")
    assert_unreachable(chat, "s1")
    assert LESSON in chat.standin.requests[-2].prompt


def test_a_resent_history_brings_no_paraphrase_back(chat, model):
    remember_fact(chat, model)
    model.replies = ["Seizures often follow poor sleep."]
    send_message(chat, "why?")
    kinds = (HumanMessage, AIMessage) * 2
    history = [kind(text) for kind, text in zip(kinds, read_transcript(chat), strict=True)]
    delete_all_memories(chat)
    start = len(chat.standin.requests)
    for session in ("s1", "s2"):
        send_message(chat, QUESTION, session, earlier=history)
        assert "How does revision work?" in chat.prompt
    sent = join_requests(chat.standin, start).casefold()
    assert ("epilepsy" in sent, "seizures" in sent) == (False, False)


def test_a_reply_in_progress_is_withheld(chat, model):
    def reply_after_deletion(_):
        delete_all_memories(chat)
        return PARAPHRASE

    send_message(chat, f"Remember that {FACT}")
    model.replies = [reply_after_deletion]
    send_message(chat, "How does revision work?")
    assert_unreachable(chat, "s1")


@pytest.mark.parametrize("completed_writes", range(6))
def test_an_interrupted_redaction_is_finished_before_the_next_prompt(
    chat, model, home, monkeypatch, completed_writes
):
    remember_fact(chat, model)
    model.replies = [PARAPHRASE]
    send_message(chat, QUESTION, "s2")
    chat.services.upkeep.close()
    with chat.services.store.write(LEARNER) as records:
        forget_memories(records, [memories.newest(records)[0].id])
    claim, writes = Store.claim, count()

    def claim_or_fail(*arguments):
        if next(writes) >= completed_writes:
            raise KeyboardInterrupt
        return claim(*arguments)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Store, "claim", claim_or_fail)
        chat.services.finish_retractions(LEARNER)
    assert_unreachable(chat, "s1", "s2")
    assert find_stored(chat, home, "epilepsy") == []


def test_a_missing_blob_does_not_block_a_redaction(chat, model):
    model.replies = [f"{LESSON} " * 100]
    send_message(chat, "What is osmosis?")
    remember_fact(chat, model)
    blobs = chat.services.store.blobs
    (key,) = (key for key in blobs.under("") if "/texts/" in key)
    blobs.delete(key)
    delete_all_memories(chat)
    assert_unreachable(chat)


def test_no_transaction_reads_more_than_a_batch_of_turns(chat, monkeypatch):
    with chat.services.store.write(LEARNER) as records:
        keeping.remember(records, "I prefer diagrams", now())
    history = [kind(f"text {n}") for n in range(100) for kind in (HumanMessage, AIMessage)]
    send_message(chat, "hello", earlier=history)
    claim, read_turns, turn_counts = Store.claim, erasing.read_turns, {}

    def record_claim(*arguments):
        records = claim(*arguments)
        turn_counts[id(records)] = [records, 0]
        return records

    def record_read(records, session, numbers):
        turn_counts.get(id(records), [None, 0])[1] += len(numbers)
        return read_turns(records, session, numbers)

    monkeypatch.setattr(Store, "claim", record_claim)
    monkeypatch.setattr(erasing, "read_turns", record_read)
    delete_all_memories(chat)
    counts = [turn_count for _, turn_count in turn_counts.values()]
    assert (sum(counts), max(counts)) == (101, 25)
