"""What a small model is sent of the learner's documents, and what the learner sees meanwhile."""

import pytest

from tests.chat import LEARNER
from tutorgraph.models.contract import ModelError
from tutorgraph.models.embedding import Embedder

ANSWER = "The hippocampus turns short-term memories into lasting ones during sleep."
FILLER = [
    f"Study number {number} of the hippocampus enrolled volunteers from a different town."
    for number in range(60)
]
PARAGRAPHS = [" ".join(FILLER[start : start + 10]) for start in range(0, 60, 10)]
CHAPTER = "\n\n".join([*PARAGRAPHS[:3], f"{PARAGRAPHS[3]} {ANSWER}", *PARAGRAPHS[4:]])
QUESTION = "What does the hippocampus do during sleep?"


@pytest.fixture
def small_chat(open_chat):
    chat = open_chat(model="openai:tiny-1b", window=4096)
    chat.add("brain.md", CHAPTER)
    return chat


def get_passage_events(chat):
    return [event for event in chat.events if event["type"] == "passage"]


def count_filler_sentences(chat):
    return sum(sentence in chat.prompt for sentence in FILLER)


@pytest.mark.parametrize("message", [QUESTION, "Explain the hippocampus during sleep"])
def test_small_model_gets_the_best_sentences(small_chat, message):
    small_chat(message)
    assert ANSWER in small_chat.prompt
    assert count_filler_sentences(small_chat) < 25


def test_best_passage_precedes_the_reply_and_opens_its_source(small_chat):
    small_chat(QUESTION)
    [event] = get_passage_events(small_chat)
    event_types = [one["type"] for one in small_chat.events]
    assert event_types.index("passage") < event_types.index("text")
    passages = small_chat.services.search.passages(LEARNER, event["document_id"])
    assert ANSWER in event["text"]
    assert ANSWER in passages[event["passage"]].text


def test_large_model_gets_whole_passages(chat):
    chat.add("brain.md", CHAPTER)
    chat(QUESTION)
    assert f"{PARAGRAPHS[3]} {ANSWER}" in chat.prompt
    assert not get_passage_events(chat)


def test_summary_gets_whole_passages(small_chat):
    small_chat("Summarize brain.md")
    assert count_filler_sentences(small_chat) == len(FILLER)


def test_quiz_beside_an_explanation_is_cut_from_the_sources(small_chat):
    small_chat("Explain the hippocampus and give me 3 questions")
    assert 0 < count_filler_sentences(small_chat) < 25
    assert [one.support.quote in CHAPTER for one in small_chat.questions()] == [True] * 3


def test_comparison_gets_sentences_from_each_document(small_chat):
    small_chat.add("birds.md", "A crow has a hippocampus too.")
    small_chat("Compare brain.md and birds.md on hippocampus volunteers in each town")
    assert "A crow has a hippocampus too." in small_chat.prompt
    assert 0 < count_filler_sentences(small_chat) < 25


def test_no_passage_is_shown_while_a_quiz_is_open(small_chat):
    small_chat("3 questions on brain.md")
    assert small_chat.questions()
    small_chat(QUESTION)
    assert ANSWER in small_chat.prompt
    assert not get_passage_events(small_chat)


def test_chinese_question_selects_the_english_sentence(open_chat):
    chat = open_chat(model="openai:tiny-1b", embedding_model="embedded")
    try:
        Embedder(chat.services.settings).prepare()
    except ModelError as error:
        pytest.skip(str(error))
    chat.add("brain.md", CHAPTER)
    chat.services.search.embed_pending(LEARNER)
    chat("睡觉时，短期记忆是怎样变成长期记忆的？")
    assert ANSWER in chat.prompt
    assert count_filler_sentences(chat) < 25
