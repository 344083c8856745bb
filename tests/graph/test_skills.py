"""What the model returns, and what the learner is shown."""

import json

import pytest

from tests.standin import Answer
from tests.standin.tutor import as_items
from tutorgraph.store import materials


def count_asked(call):
    return call.schema["properties"]["items"]["minItems"]


def test_latex_with_one_backslash_is_stored_as_meant(chat, standin):
    card = r'{"front": "\nabla \times \frac{a}{b}\nThen?", "back": "\\beta \underline{x} \right)"}'
    standin.script(f'{{"items": [{card}]}}')
    chat("1 flashcard on curl")
    (item,) = chat.result["artifacts"][0]["items"]
    assert item["front"] == "\\nabla \\times \\frac{a}{b}\nThen?"
    assert item["back"] == r"\beta \underline{x} \right)"


@pytest.mark.parametrize(
    "wrapping",
    [
        "```json\n%s\n```",
        "Here you go {smile}: %s Hope it helps!",
        '<think>{"front": "x", "back": "HIDDEN"}</think>%s',
    ],
)
def test_items_are_found_in_any_wrapping(chat, standin, tutor, wrapping):
    cards = [tutor.flashcards(), tutor.flashcards()]
    standin.script(wrapping % json.dumps({"items": cards}))
    reply = chat("2 flashcards on tides")
    assert [item["front"] for item in chat.result["artifacts"][0]["items"]] == [
        c["front"] for c in cards
    ]
    assert (len(chat.calls), "HIDDEN" in reply) == (1, False)


def test_reasoning_is_never_the_answer(chat, standin):
    standin.script(Answer(["<thi", "nk>Hmm, secret.</th", "ink>Tides rise."]))
    assert chat("Explain tides") == chat.result["artifacts"][0]["text"] == "Tides rise."


def test_whole_items_are_kept_and_the_rest_is_asked_for_again(chat, standin, tutor):
    whole, cut_off = tutor.quiz(), tutor.quiz()
    standin.script(Answer(json.dumps({"items": [whole, cut_off]})[:-60], finish="length"))
    chat("3 questions on tides")
    asked = [question.question for question in chat.questions()]
    assert (len(asked), asked[0], cut_off["question"] in asked) == (3, whole["question"], False)
    assert list(map(count_asked, chat.calls)) == [3, 2]


@pytest.mark.parametrize(
    "message", ["Explain tides", "2 questions on tides", "Why are there tides?"]
)
def test_when_reasoning_uses_up_the_output_it_is_asked_again_with_less(open_chat, standin, message):
    chat = open_chat("gemini")
    standin.script(Answer("", reasoning="On and on.", finish="length"))
    chat(message, deep_thinking=True)
    assert ([call.level for call in chat.calls], chat.result["error"]) == (["high", "low"], None)


def test_a_shortfall_is_made_up_or_told(chat, standin, tutor):
    standin.script(as_items(*(tutor.quiz() for _ in range(7))), as_items(), "Sorry, no.")
    assert "7 of 10" in chat("10 questions on tides")
    assert list(map(count_asked, chat.calls)) == [10, 3, 3]


def test_a_bad_question_is_replaced_before_it_is_seen(chat, standin, tutor):
    twins = tutor.quiz(answer="Moon", distractors=["Sun", "Wind", "Moon"])
    keyless = tutor.quiz(answer="Moon", distractors=[], options=["Sun", "Wind", "Rain"])
    labelled = tutor.quiz(answer="B. Moon", distractors=["A. Sun", "C. Wind", "D. Rain"])
    standin.script(as_items(twins, keyless, labelled))
    chat("3 questions on tides")
    assert sorted(chat.questions()[0].choices) == ["Moon", "Rain", "Sun", "Wind"]
    assert len(chat.questions()) == 3
    assert twins["question"] not in repr(chat.events)
    assert keyless["question"] not in repr(chat.events)


def test_options_are_dealt_in_code(chat, standin, tutor):
    drafts = [
        tutor.quiz(
            answer="A",
            distractors=[],
            rationale="Option A is right.",
            options=[tutor.word(), "All of the above", tutor.word(), tutor.word()],
        )
        for _ in range(16)
    ]
    standin.script(as_items(*drafts))
    chat("16 questions on tides")
    assert len({question.labelled_key[0] for question in chat.questions()}) > 1
    for question, draft in zip(chat.questions(), drafts, strict=True):
        assert question.choices[-1] == "All of the above"
        assert question.rationale == f"Option “{draft['options'][0]}” is right."


@pytest.mark.parametrize("block", ["prompt", "answer"])
@pytest.mark.parametrize("message", ["Explain nerve agents", "3 questions on nerve agents"])
def test_a_blocked_reply_is_told_and_nothing_is_stored(open_chat, standin, block, message):
    chat = open_chat("gemini")
    standin.script(Answer(block=block))
    assert "safety" in chat(message)
    with chat.records() as records:
        assert materials.newest(records, "artifact") == []
        assert [one.type for one in materials.newest(records, "turn")] == ["learner"]


@pytest.mark.parametrize("skill", ["explain", "quiz", "flashcards", "mindmap", "notes"])
def test_every_skill_works_in_a_small_window_without_tools(open_chat, shared, skill):
    chat = open_chat(window=4096, model_tools=False)
    chat.add("memory.md", (shared / "data/courses/psychology/ch08-memory.md").read_bytes())
    chat("What is encoding?")
    assert chat.calls[0].tools == []
    chat(f"/{skill} forgetting")
    (call,) = chat.calls
    assert call.prompt_tokens + call.max_tokens <= 4096
    assert "<source>" in call.prompt
    assert chat.result["artifacts"][0]["type"] == skill


def test_more_questions_repeat_none(chat, standin, tutor):
    first = tutor.quiz(question="Which organelle carries out photosynthesis?", answer="Chloroplast")
    reworded = tutor.quiz(
        question="In which organelle does photosynthesis take place?", answer="the chloroplast"
    )
    standin.script(as_items(first), as_items(first, reworded))
    chat("/quiz 1 photosynthesis")
    reply = chat("2 more questions")
    assert first["question"] in chat.section("inputs")
    assert (len(chat.questions()), "organelle" in reply) == (2, False)


def test_a_question_appears_before_the_next_is_written(chat, standin, tutor):
    text = json.dumps({"items": [tutor.quiz(), tutor.quiz()]})
    standin.script(Answer(text[: len(text) // 2 + 40], cut="drop"))
    reply = chat("2 questions on tides")
    kinds = [event["type"] for event in chat.events]
    assert kinds.index("item") < kinds.index("usage")
    assert (reply, reply.count("**1.**"), len(chat.questions())) == (chat.streamed, 1, 2)


def test_a_study_pack_passes_key_content_down_the_chain(chat):
    chat("study pack on tides")
    explanation, cards, _ = chat.result["artifacts"]
    _, for_cards, for_quiz = (call.prompt for call in chat.calls)
    opening = explanation["text"].splitlines()[1][:40]
    assert opening in for_cards and opening in for_quiz
    assert explanation["text"] not in for_cards
    assert all(card["front"] in for_quiz for card in cards["items"])
    assert (chat.thinking["level"], chat.thinking["reason"]) == ("high", "a study pack")


def test_a_missing_input_is_left_out_or_taken_from_the_session(chat):
    explanation = chat("Explain tides")
    chat("给我4道关于二战起因的quiz 和 4张闪卡")
    assert not any("None" in call.prompt or "explain:" in call.prompt for call in chat.calls)
    chat("2 flashcards on tides")
    assert (explanation in chat.prompt, "explain:" in chat.section("inputs")) == (True, False)
    for _ in range(9):
        chat("Why is that?")
    chat("2 flashcards on tides")
    assert (explanation in chat.prompt, "explain:" in chat.section("inputs")) == (False, True)


def test_steps_that_do_not_depend_on_each_other_run_side_by_side(chat, standin, tutor):
    standin.first_token_delay = 0.3
    chat("a mind map and 2 flashcards on tides")
    statuses = [event["status"] for event in chat.events if event["type"] == "step"]
    assert statuses == ["waiting", "waiting", "running", "running", "done", "done"]


def test_one_failed_step_does_not_lose_the_others(chat, standin, tutor):
    def respond(seen):
        failing = seen.schema and seen.schema["title"] == "flashcards"
        return Answer("Busy", status=503) if failing else tutor(seen)

    standin.respond = respond
    reply = chat("study pack on tides")
    assert [one["type"] for one in chat.result["artifacts"]] == ["explain", "quiz"]
    assert (reply, chat.result["error"]) == (chat.streamed, None)
    assert "## Flashcards: tides\n\n*main is not available" in reply


def test_a_small_model_writes_no_key(open_chat, standin):
    chat = open_chat(model="openai:tiny-1b")
    facts = [
        "Photosynthesis takes place in the chloroplasts of green plants.",
        "The green pigment that absorbs sunlight is called chlorophyll.",
        "Plants take in carbon dioxide through the stomata of their leaves.",
        "The splitting of water releases oxygen into the atmosphere.",
    ]
    standin.script(" ".join(facts))
    chat("3 questions on photosynthesis")
    assert [one["type"] for one in chat.result["artifacts"]] == ["explain", "quiz"]
    assert len(chat.calls) == 1
    assert {q.question.replace("____", q.key[0]) for q in chat.questions()} < set(facts)
    assert chat.questions()[1].rationale in chat("why is that the answer to question 2?")
    assert chat.calls == []


@pytest.mark.parametrize("skills", [("questions", "flashcards"), ("flashcards", "questions")])
def test_a_small_model_cuts_cards_and_questions_from_different_sentences(open_chat, skills):
    chat = open_chat(model="openai:tiny-1b")
    parts = "nucleus ribosome membrane vacuole lysosome chloroplast".split()  # noqa: SIM905
    jobs = "genes proteins lipids water enzymes pigments".split()  # noqa: SIM905
    facts = (f"In cells the {p} is rich in {j}." for p, j in zip(parts, jobs, strict=True))
    chat.add("cells.md", " ".join(f"{fact[:-1]} of many kinds." for fact in facts))
    first, second = (chat(f"give me 3 {skill} on cells.md") for skill in skills)
    used = [
        {n for n in range(6) if parts[n] in said or jobs[n] in said} for said in (first, second)
    ]
    assert [len(sentences) for sentences in used] == [3, 3]
    assert used[0].isdisjoint(used[1])
