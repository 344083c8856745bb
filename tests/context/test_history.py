"""Compaction and pins, on plain lists of messages."""

import random
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tutorgraph.context.history import HistoryBudget, compact_history, fit_history
from tutorgraph.context.messages import HistoryMessage
from tutorgraph.context.tokens import count_tokens

BUDGET = HistoryBudget(tokens=3500, pin_tokens=6000)
VOCABULARY = [
    a + b + c for a in "bcdfglmprst" for b in "aeiou" for c in ("n", "t", "ll", "ck", "x")
]


def make_text(seed, tokens):
    generator, sentences = random.Random(seed), []
    while count_tokens(" ".join(sentences)) < tokens:
        words = (f"{generator.choice(VOCABULARY)}{seed % 7 * 'o'}" for _ in range(8))
        sentences.append(" ".join(words).capitalize() + ".")
    return " ".join(sentences)


REPLIES = [make_text(7 * seed, 400) for seed in range(5)]


def make_messages(questions, reply=lambda turn: {}):
    """`reply` returns the fields that differ from a 400-token reply."""
    messages = []
    for turn, question in enumerate(questions, 1):
        fields = {"learner": {"text": question}, "tutor": {"text": REPLIES[turn % 5]} | reply(turn)}
        messages += [
            HistoryMessage(turn=turn, speaker=speaker, tokens=count_tokens(one["text"]), **one)
            for speaker, one in fields.items()
        ]
    return messages


def make_questions(count):
    return [f"What about {VOCABULARY[n % len(VOCABULARY)]} here?" for n in range(count)]


def get_whole_texts(history):
    return [message.text for message in history.whole_messages]


def get_whole_reply_turns(history):
    return [message.turn for message in history.whole_messages if message.speaker == "tutor"]


def test_a_history_that_fits_is_unchanged():
    messages = make_messages(make_questions(8))
    history = compact_history(messages, BUDGET)
    assert (history.whole_messages, history.is_complete) == (messages, True)


def test_most_histories_extend_the_previous_one():
    messages = make_messages(make_questions(60))
    histories = [compact_history(messages[: 2 * turn], BUDGET) for turn in range(1, 61)]
    extensions = [new.entries[:-2] == old.entries for old, new in pairwise(histories)]
    assert 0.6 < sum(extensions) / len(extensions) < 1
    for turn, history in enumerate(histories[1:], 2):
        assert history.tokens <= BUDGET.tokens
        assert get_whole_reply_turns(history)[-2:] == [turn - 1, turn]


@settings(max_examples=25)
@given(st.lists(st.sampled_from([5, 5, 5, 60, 900]), min_size=1, max_size=30), st.data())
def test_resuming_from_a_saved_state_equals_folding_everything(sizes, data):
    messages = make_messages(make_text(seed, size) for seed, size in enumerate(sizes))
    state = compact_history(messages[: data.draw(st.integers(0, len(messages)))], BUDGET).compaction
    kept = [message for message in messages if state.keeps(message.index)]
    assert compact_history(kept, BUDGET, state) == compact_history(messages, BUDGET)


def test_a_state_from_another_budget_is_ignored():
    messages = make_messages(make_questions(20))
    state = compact_history(messages, BUDGET).compaction
    assert compact_history(messages, HistoryBudget(100_000, 6000), state).whole_messages == messages


@pytest.mark.parametrize(
    ("fields", "expected_turn"),
    [
        ({}, 1),
        ({4: {"topic": "old"}}, 4),
        ({4: {"topic": "old"}, 5: {"is_finished_set": True}}, 5),
    ],
)
def test_finished_sets_go_first_then_finished_topics_then_the_oldest(fields, expected_turn):
    history = compact_history(make_messages(make_questions(7), lambda n: fields.get(n, {})), BUDGET)
    reduced = fit_history(history, history.tokens - 100)
    assert set(range(1, 8)) - set(get_whole_reply_turns(reduced)) == {expected_turn}


def test_learner_messages_outlast_the_replies():
    questions = make_questions(40)
    history = compact_history(make_messages(questions), BUDGET)
    assert set(questions) <= set(get_whole_texts(history))
    assert len(get_whole_reply_turns(history)) < 8


@pytest.mark.parametrize(
    "rule",
    [
        "Never rewrite my sentences for me.",
        "不要直接告诉我答案",
        "以後每次回答都附一個例子",
        "British spelling, please",  # no rule recognises it: statements outlast questions
        "Corrige mes fautes entre crochets.",
    ],
)
def test_a_rule_outlasts_hundreds_of_questions(rule):
    history = compact_history(make_messages(["Hello", rule, *make_questions(250)]), BUDGET)
    assert rule in get_whole_texts(history)


def test_a_recognised_rule_outlasts_other_statements():
    rule = "From now on, give hints and no solutions."
    statements = [f"I think it is {word}." for word in VOCABULARY]
    history = compact_history(make_messages([rule, *statements]), BUDGET)
    assert (rule in get_whole_texts(history), statements[0] in get_whole_texts(history)) == (
        True,
        False,
    )


def test_a_task_and_its_latest_revision_are_pinned():
    drafts = [f"{make_text(1, 600)} Draft {name}." for name in "ABCD"]
    questions = [message for draft in drafts for message in (draft, *make_questions(6))]
    texts = get_whole_texts(compact_history(make_messages(questions), BUDGET))
    assert [draft in texts for draft in drafts] == [True, False, False, True]


def test_an_essay_is_not_displaced_by_long_messages_about_it():
    essay = make_text(1, 800)
    remarks = [make_text(seed, 70) for seed in range(2, 42)]
    assert essay in get_whole_texts(compact_history(make_messages([essay, *remarks]), BUDGET))


def test_a_task_above_the_pin_budget_is_abridged_to_it_after_its_own_turn():
    paste, budget = make_text(1, 1500), HistoryBudget(800, 1000)
    messages = make_messages([paste, *make_questions(5)])
    assert paste in get_whole_texts(compact_history(messages[:2], budget))
    first = compact_history(messages, budget).entries[0]
    assert (first.message.text, 800 < count_tokens(first.digest) <= 1000) == (paste, True)


@settings(max_examples=40)
@given(st.lists(st.sampled_from([5, 60, 900]), max_size=8), st.integers(0, 3000))
def test_fit_history_never_exceeds_its_limit(sizes, token_limit):
    messages = make_messages(make_text(seed, size) for seed, size in enumerate(sizes))
    assert fit_history(compact_history(messages, BUDGET), token_limit).tokens <= token_limit
