"""An answer that spells a command is graded first, and a wrong one destroys nothing."""

import json
from datetime import UTC

import pytest

from tests.chat import LEARNER
from tests.standin import Answer
from tutorgraph.material import now
from tutorgraph.practice import deck
from tutorgraph.store import artifacts, reviews
from tutorgraph.study.deck.cards import Flashcard
from tutorgraph.study.skills.quiz import QUIZ

COMMAND_WORDS = [
    *("DELETE", "suspend", "stop", "done", "flip", "undo", "answer", "review", "progress"),
    *("export", "quiz me", "mind map", "mock exam", "forget it", "forget everything", "skip"),
    *("hint", "删除", "暂停", "停止", "撤销", "复习", "进度", "导出", "不知道", "提示", "忘掉"),
]


def add_cards(chat, *backs, **fields):
    flashcards = [
        Flashcard(**{"id": f"f{n}", "front": f"Question {n}?", "back": back} | fields)
        for n, back in enumerate(backs)
    ]
    with chat.services.store.write(LEARNER) as records:
        deck.add(records, flashcards, now(), UTC)


def get_deck_state(chat):
    with chat.records() as records:
        return deck.search(records).cards, reviews.history(records)


def test_a_right_answer_in_review_is_graded_whatever_command_it_spells(chat):
    words = COMMAND_WORDS
    for batch in (words[:14], words[14:]):  # 20 new cards a day
        with chat.services.store.write(LEARNER) as records:
            for card in deck.search(records).cards:
                deck.delete(records, card.id, now())
        add_cards(chat, *batch)
        chat("/review")
        for word in batch:
            assert "✓" in chat(word), word
            chat("4")
        assert len(get_deck_state(chat)[1]) == len(batch)
    assert chat.standin.requests == []


def test_each_gap_of_a_cloze_is_graded_by_itself(chat):
    add_cards(chat, "", kind="cloze", front="{{c1::DELETE}} removes rows, {{c2::DROP}} tables")
    chat("/review")
    assert "✓" in chat("delete")


@pytest.mark.parametrize("word", ["DELETE", "suspend", "undo", "删除", "暂停"])
def test_a_wrong_answer_in_review_changes_nothing(chat, word):
    add_cards(chat, "TRUNCATE", "other")
    with chat.services.store.write(LEARNER) as records:
        deck.rate(records, "f1-1", "easy", now(), UTC)
    expected = get_deck_state(chat)
    chat("/review")
    chat(word)
    assert get_deck_state(chat) == expected


@pytest.mark.parametrize(
    "messages",
    [
        ["/delete"],
        ["delete this card"],
        ["delete", "delete"],
        ["删除这张卡片"],
        ["/suspend"],
        ["edit back: changed"],
        ["show", "good"],
    ],
)
def test_undo_takes_back_the_last_change_even_to_the_last_card(chat, messages):
    add_cards(chat, "DROP")
    with chat.services.store.write(LEARNER) as records:
        deck.rate(records, "f0-1", "again", now(), UTC)
    expected = get_deck_state(chat)
    chat("/review")
    for message in messages:
        chat(message)
    assert get_deck_state(chat) != expected
    assert "Question 0?" in chat("undo")
    assert get_deck_state(chat) == expected


def test_the_slash_form_works_on_a_card_whose_answer_is_the_command(chat):
    add_cards(chat, "DELETE")
    chat("/review")
    chat("DELETE")
    chat("DELETE")
    assert len(get_deck_state(chat)[0]) == 1
    chat("/delete")
    assert get_deck_state(chat)[0] == []


def test_a_file_exported_in_chat_goes_with_a_deleted_card(chat):
    add_cards(chat, "one", "two")
    chat("export my cards to Anki")
    blobs = chat.services.store.blobs
    assert [key for key in blobs.under("") if key.endswith(".apkg")]
    chat("/review")
    chat("/delete")
    assert not [key for key in blobs.under("") if key.endswith(".apkg")]


@pytest.fixture
def start_quiz(chat, standin, tutor):
    def start(keys, request):
        items = [
            tutor.quiz(
                kind="fill", question=f"The {tutor.word()} {tutor.word()} is ____.", answer=key
            )
            for key in keys
        ]
        standin.script(Answer(json.dumps({"items": items})))
        chat(f"{request}, {len(keys)} questions")
        assert [question.key[0] for question in chat.questions()] == keys

    return start


def get_sitting(chat):
    with chat.records() as records:
        return QUIZ.sitting(artifacts.newest(records, "quiz")[0])


@pytest.mark.parametrize("start", range(0, len(COMMAND_WORDS), 7))
def test_a_right_answer_in_a_quiz_is_graded_whatever_command_it_spells(chat, start_quiz, start):
    words = COMMAND_WORDS[start : start + 7]
    start_quiz(words, "quiz me on tides")
    for index, word in enumerate(words):
        chat(word)
        assert get_sitting(chat).results[index].score == 1, word


@pytest.mark.parametrize("word", ["stop", "submit", "solutions", "退出"])
def test_a_wrong_answer_does_not_hand_in_a_mock_exam(chat, start_quiz, word):
    start_quiz(["break", "yield"], "mock exam on loops")
    chat(word)
    assert get_sitting(chat).holds_back
    chat("/stop")
    assert get_sitting(chat).stopped
