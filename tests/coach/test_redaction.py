import pytest
from hypothesis import given
from hypothesis import strategies as st

from tutorgraph.coach.redaction import Redactor, list_marks, remove_marked

SLEEP = ("my sleep", "I only sleep five hours a night")
HOMEWORK = ("I always put off chemistry homework",)
EPILEPSY = ("I was diagnosed with epilepsy last year",)
SHORT = ("I prefer short answers",)
TOM = ("my boyfriend is called Tom",)
TOM_ZH = ("我男朋友叫汤姆",)


def assert_redacted(redactor, text, redacted, expected):
    """`expected` is None for a text that must not change."""
    assert redacted == (expected or text)
    assert remove_marked(text, redactor.marks & list_marks(text)) == redacted


@pytest.mark.parametrize(
    ("facts", "message", "expected"),
    [
        (SLEEP, "I only sleep five hours so keep it simple", "[…] so keep it simple"),
        (SLEEP, "I need to learn the stages of sleep", None),
        (SLEEP, "i only get 5 hrs of sleep a night", "[…]"),
        (HOMEWORK, "I finished my chemistry homework", None),
        (HOMEWORK, f"{HOMEWORK[0]}, explain chemistry", "[…], explain chemistry"),
        (EPILEPSY, "How should I revise with epilepsy?", "[…]"),
        (EPILEPSY, "What causes epilepsy?", None),
        (["I have ADHD"], "I have an essay on ADHD", None),
        (["I have ADHD"], "I have ADHD, explain ADHD", "[…]"),
        (["I have insomnia"], "我最近总是睡不着", "[…]"),
        (["I broke up with my girlfriend"], "my gf dumped me", "[…]"),
        (["locker code 4471"], "remember: locker code 4471", "remember: […]"),
        (["my boyfriend"], "my bf is so jealous", "[…]"),
        (TOM, "quiz me because my bf Tom is out", "quiz me […]"),
        (TOM, "my bf is Tom can you explain pH", "[…] can you explain pH"),
        (TOM, "my bf is Tom, tell me about Tom", "[…]"),
        (TOM, "Tom has 3 apples and buys 2.", None),
        (TOM_ZH, "我男朋友叫湯姆，讲讲光合作用。", "[…]，讲讲光合作用。"),
        (TOM_ZH, "汤姆索亚历险记讲了什么", None),
        (TOM_ZH, "我男朋友叫汤姆 讲讲光合作用", "[…] 讲讲光合作用"),
        (TOM_ZH, "我男朋友叫汤姆。他25岁。讲讲渗透。", "[…]讲讲渗透。"),
    ],
)
def test_redact_message(facts, message, expected):
    redactor = Redactor(facts)
    assert_redacted(redactor, message, redactor.redact_message(message), expected)


@pytest.mark.parametrize(
    ("facts", "exposure", "reply", "expected"),
    [
        (SLEEP, "none", "Sleep consolidates your memory.", None),
        (SLEEP, "none", "Mind your sleep. Now, osmosis.", "[…] Now, osmosis."),
        (SLEEP, "direct", "Five hours is not much! Now, osmosis.", "[…] Now, osmosis."),
        (SLEEP, "indirect", "The reaction takes five hours.", None),
        (HOMEWORK, "direct", "You can use $a<b$ in chemistry.", None),
        (EPILEPSY, "indirect", "Epilepsy can make revision harder. Ready?", "[…] Ready?"),
        (EPILEPSY, "none", "Epilepsy is a disorder of the brain.", None),
        (["我有癫痫"], "indirect", "癫痫会让复习更难。我们开始吧。", "[…]我们开始吧。"),
        (SHORT, "direct", "The answer is 4. It is a short proof.", None),
        (["我喜欢先看例子"], "indirect", "举个例子：水会流动。", None),
        (["I have ADHD"], "none", "- I have ADHD\n- likes cats", "[…]\n- likes cats"),
        (["my sister is called May"], "direct", "You may go. May is kind.", "You may go. […]"),
        (["my grandmother died"], "none", "Sorry your nan passed away. Ready?", "[…] Ready?"),
        (TOM, "indirect", "Tom Sawyer paints a fence.", None),
        (TOM_ZH, "direct", "Your boyfriend sounds kind. Ready?", "[…] Ready?"),
    ],
)
def test_redact_reply(facts, exposure, reply, expected):
    redactor = Redactor(facts)
    assert_redacted(redactor, reply, redactor.redact_reply(reply, exposure), expected)


@pytest.mark.parametrize(
    ("facts", "question", "expected"),
    [
        (EPILEPSY, "What is epilepsy?", None),
        (EPILEPSY, "Think of your epilepsy. What is a neuron?", "[…] What is a neuron?"),
        (TOM, "Tom runs home. What is speed?", "[…] What is speed?"),
    ],
)
def test_redact_exercise(facts, question, expected):
    assert Redactor(facts).redact_exercise(question) == (expected or question)


def test_a_subject_of_study_is_not_redacted():
    facts = ["I'm preparing for a photosynthesis test"]
    common_terms = Redactor(facts).find_study_terms("Explain photosynthesis")
    redactor = Redactor(facts, common_terms=common_terms)
    assert not redactor.changes_message("I don't understand photosynthesis")
    assert redactor.redact_reply("Photosynthesis makes sugar.", "direct").endswith("sugar.")
    assert redactor.changes_message(facts[0])


def test_a_kept_fact_is_not_redacted():
    redactor = Redactor(["I play violin"], kept_facts=["my sister plays violin"])
    message = "I play violin, my sister plays violin"
    assert redactor.redact_message(message) == "[…], my sister plays violin"


@given(st.text(alphabet="ab <>/|.,;:\n。，$*", max_size=60))
def test_text_around_a_fact_is_unchanged(text):
    redacted = Redactor(TOM).redact_reply(f"{text}\nTom is here.\n{text}", "direct")
    assert redacted == f"{text}\n[…]\n{text}"


def test_a_phrase_matches_after_each_of_its_words_was_cached_as_unrelated():
    redactor = Redactor(["broke up"])
    assert not redactor.may_match("The glass broke. Look it up.")
    assert redactor.may_match("The glass broke. Look it up.\nbroke up")
