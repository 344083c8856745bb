"""A study conversation from end to end."""

import pytest

from tests.standin import Answer, Call
from tests.standin.tutor import as_items
from tutorgraph.store import materials, sessions, transcript

SCRIPTS = {
    "en": [
        "Explain photosynthesis",
        "give me 3 questions",
        "5 more",
        "4 questions and 4 flashcards",
        "why is that the answer to question 2?",
    ],
    "zh": [
        "讲讲光合作用",
        "给我3道题",
        "再来5道",
        "给我4道quiz 和 4张闪卡",
        "第2题为什么是这个答案？",
    ],
}
FOLLOW_UPS = [
    "Why does it need light?",
    "Can you give an example?",
    "What about at night?",
    "Where does the water go?",
    "How is the sugar stored?",
    "Say that more simply",
    "And in the dark?",
    "Does every leaf do this?",
]


def made(chat):
    return [(one["type"], len(one["items"])) for one in chat.result["artifacts"]]


@pytest.mark.parametrize("language", SCRIPTS)
@pytest.mark.parametrize("provider", ["gemini", "kimi"])
def test_a_study_session_goes_on_after_a_restart(open_chat, standin, provider, language):
    chat, (*before, after) = open_chat(provider), SCRIPTS[language]
    expected = [[("explain", 0)], [("quiz", 3)], [("quiz", 5)], [("flashcards", 4), ("quiz", 4)]]
    for message, artifacts in zip(before, expected, strict=True):
        assert chat(message) == chat.streamed
        assert (made(chat), len(chat.calls)) == (artifacts, len(artifacts))
    second = chat.questions()[1]
    resumed = open_chat(provider)
    resumed(after)
    assert second.question in resumed.section("referred")
    assert f"Answer: {second.labelled_key}" in resumed.section("referred")
    assert standin.refusals == []


def test_ten_turns_take_ten_calls_and_few_tokens(chat, standin):
    chat("Explain photosynthesis")
    last = chat("give me 5 questions")
    for message in FOLLOW_UPS:
        reply = chat(message)
        assert last in chat.prompt
        assert (chat.thinking["mode"], chat.calls[0].model) == ("light", "fast")
        last = reply
    chat.services.upkeep.settle()
    assert len(standin.requests) == 10
    assert sum(call.prompt_tokens for call in standin.requests) <= 25_000


def test_prompts_as_they_go_on_the_wire(chat, snapshot):
    wire = {}
    for message in ("Explain osmosis", "2 flashcards and 2 questions", "why is question 1 so?"):
        chat(message)
        wire[message] = [
            {
                "prompt": call.prompt,
                "tools": call.tool_names,
                "tokens": call.prompt_tokens // 50 * 50,
            }
            for call in chat.calls
        ]
    assert wire == snapshot


def test_a_skill_with_no_topic_asks_for_one(chat):
    assert chat("give me 3 questions") == "Which topic?"
    assert chat.calls == []
    chat("on osmosis please")
    assert (made(chat), chat.result["artifacts"][0]["topic"]) == ([("quiz", 3)], "osmosis")


def test_the_request_for_a_topic_can_be_dropped(chat):
    chat("考考我")
    chat("算了")
    chat("光合作用")
    assert made(chat) == []


@pytest.mark.parametrize(
    ("question", "answer", "topic"),
    [
        ("What is a black hole?", "A black hole traps light.", "black hole"),
        ("什么是黑洞？", "黑洞连光也逃不出去。", "黑洞"),
        ("Why is the sky blue?", "The sky scatters blue the most.", "Why is the sky blue"),
        ("What is chlorophyll?", "Chlorophyll drives photosynthesis.", "photosynthesis"),
        ("let's switch to mitosis", "Sure.", "mitosis"),
        ("Why is that so?", "Because of the sun.", "photosynthesis"),
    ],
)
def test_the_topic_follows_the_talk(chat, standin, question, answer, topic):
    chat("Explain photosynthesis")
    standin.script(answer)
    chat(question)
    chat("/quiz 1")
    assert chat.result["artifacts"][0]["topic"] == topic


def test_keys_are_in_nothing_that_reaches_the_learner(chat, standin, tutor):
    question = tutor.quiz(kind="short", answer="SECRET", rationale="Since SECRET.", distractors=[])
    standin.script(as_items(question, reasoning="The key is SECRET."))
    chat("/quiz 1 osmosis")
    assert "SECRET" not in repr([chat.result, chat.events])
    chat("what does the word in it mean?")
    assert "SECRET" not in chat.prompt
    assert "SECRET" in chat("show the answer")


def test_question_two_is_found_forty_turns_later(chat):
    shown = chat("3 questions on osmosis")
    for number in range(40):
        chat("Explain tides" if number == 20 else FOLLOW_UPS[number % 8])
    chat("Why is question 2 B?")
    second = shown[shown.index("**2.**") : shown.index("**3.**")].strip()
    assert second in chat.section("referred")
    assert chat.calls[0].prompt_tokens <= 4000


def test_a_quiz_named_by_topic_wins_over_the_latest(chat):
    chat("3 questions on osmosis")
    wanted = chat.questions()[2]
    chat("3 questions on tides")
    chat("explain the last question of the osmosis quiz")
    assert wanted.question in chat.section("referred")
    assert wanted.rationale not in chat.prompt


def test_a_step_of_an_old_problem_is_put_in_whole(chat, standin):
    worked = "函数的极值：\n1. 写定义域。\n2. 求导得 $2x-4$。\n3. 令导数为0，得 $x=2$。"
    standin.script(worked)
    chat("求函数 f(x)=x^2-4x 的极值")
    for message in ["讲讲唐诗", *["再举个例子"] * 15]:
        chat(message)
    chat("上次那道函数题，第3步的导数为0是什么意思？")
    assert worked in chat.section("referred")
    assert (chat.thinking["mode"], chat.thinking["template"]) == ("light", "worked_step")


@pytest.mark.parametrize(
    ("message", "language", "heading"),
    [
        ("出2道关于 osmosis 的题", "Simplified Chinese", "测验"),
        ("出2道關於滲透作用的題", "Traditional Chinese", "測驗"),
        ("2 questions on 光合作用", "English", "Quiz"),
    ],
)
def test_replies_are_in_the_language_of_the_learner(chat, message, language, heading):
    assert chat(message).startswith(f"## {heading}")
    assert f"Write in {language}" in chat.prompt
    assert ("Answer:" in chat("B")) == (language == "English")


def test_the_profile_holds_what_the_learner_said_in_any_session(open_chat):
    open_chat()("I'm in 10th grade. I prefer short answers")
    other = open_chat(session="s2")
    other("Explain tides")
    assert "10th grade" in other.section("profile")
    assert "short answers" in other.section("profile")


def test_an_artifact_has_a_digest_and_long_text_is_offloaded(chat, tutor, home):
    tutor.reply_tokens = 900
    reply = chat("Explain tides")
    chat("I don't understand why the moon matters")
    with chat.records() as records:
        (stored,) = materials.newest(records, "artifact")
        assert materials.text_of(records, stored.id) == reply
        assert reply.encode() in map(records.blobs.get, records.blobs.under(""))
    assert all(label in stored.digest for label in ("concepts:", "model:", "example:"))
    assert "confused: I don't understand" in stored.digest
    assert len(stored.digest) < len(reply) / 5


def test_the_whole_history_is_sent_if_the_budget_allows(open_chat):
    chat = open_chat(prompt_budget=128_000)
    replies = [chat(message) for message in ("Explain tides", *FOLLOW_UPS * 2)]
    assert all(reply in chat.prompt for reply in replies[:-1])


def test_a_wrong_key_is_one_line_and_the_message_is_kept(open_chat):
    chat = open_chat("gemini", google_api_key="wrong")
    assert "GOOGLE_API_KEY" in chat("Explain tides")
    assert "\n" not in chat.result["error"]
    with chat.records() as records:
        assert [m.text for m in transcript.messages(records, "s1", 1, 9)] == ["Explain tides"]
        assert sessions.get(records, "s1").focus.topic is None


def test_a_broken_stream_in_mid_tool_loop_moves_to_the_fallback(open_chat, standin):
    chat = open_chat("gemini+kimi")
    standin.script(
        Answer("Looking.", calls=[Call("list_artifacts")]),
        Answer("Half an ans", cut="drop"),
        "The whole answer.",
    )
    assert chat("What have we covered?") == chat.streamed == "The whole answer."
    assert [call.provider for call in chat.calls] == ["gemini", "gemini", "kimi"]
    assert chat.result["usage"]["cost"] > 0


def test_one_shared_word_does_not_hold_the_old_topic(chat, standin):
    chat("讲讲牛顿第二定律")
    standin.script("欧姆定律是说电流与电压成正比。")
    chat("什么是欧姆定律？")
    assert chat("出3道题").startswith("## 测验：欧姆定律")


def test_a_quiz_on_both_topics(chat):
    for message in ("Explain tides", "Explain osmosis", "quiz me on both"):
        chat(message)
    assert {question.topic for question in chat.questions()} == {"tides", "osmosis"}


def test_questions_like_the_problem_just_solved(chat):
    chat("Solve 2x+3=9")
    assert chat("give me 3 similar questions").startswith("## Quiz: Solve 2x+3=9")


def test_text_that_only_looks_like_a_citation_stays(chat, standin):
    standin.script(Answer(["The states are [S1, S2]. Take arr", "[S1", "]."]))
    assert chat("Explain states") == "The states are [S1, S2]. Take arr[S1]."


def test_more_questions_after_a_side_question_keep_their_topic(chat, standin):
    chat("2 questions on osmosis")
    standin.script("ATP carries energy.")
    chat("what is ATP?")
    assert chat("2 more").startswith("## Quiz: osmosis")
