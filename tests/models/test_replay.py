from itertools import pairwise

from langchain_core.messages import AIMessage, HumanMessage, SystemMessage

from tests.models.asking import request
from tutorgraph.context.packer import Limits
from tutorgraph.models.messages import estimate_prompt_tokens
from tutorgraph.models.replay import PromptReplay

LIMITS = Limits(window=4096, prompt_budget=4000, source_budget=6000)
SYSTEM = SystemMessage("You are a tutor.")
FIRST = [SYSTEM, HumanMessage("<source>Water moves.</source>\n\nWhat is osmosis?")]
SECOND = [SYSTEM, HumanMessage("What is osmosis?"), AIMessage("Diffusion."), HumanMessage("Why?")]


def create_replay(learner_text="What is osmosis?"):
    replay = PromptReplay()
    replay.record("ada", FIRST, learner_text, lambda: True)
    return replay


def test_only_the_same_scope_and_history_are_restored():
    replay = create_replay()
    assert replay.restore("ada", SECOND, LIMITS) == [*FIRST, *SECOND[2:]]
    assert replay.restore("bob", SECOND, LIMITS) == SECOND
    changed = [SystemMessage("Answer in Chinese."), *SECOND[1:]]
    assert replay.restore("ada", changed, LIMITS) == changed


def test_a_message_without_the_learners_words_never_replaces_them():
    messages = [SYSTEM, HumanMessage("Explain it and quiz me"), *SECOND[2:]]
    assert create_replay("Explain it and quiz me").restore("ada", messages, LIMITS) == messages


def test_a_full_window_leaves_no_room_for_replay():
    messages = [*SECOND[:-1], HumanMessage("word " * (LIMITS.room - 35))]
    assert estimate_prompt_tokens(request(messages=messages)) <= LIMITS.room
    assert create_replay().restore("ada", messages, LIMITS) == messages


def test_most_prompts_extend_the_previous_one_within_the_window():
    replay, history, prompts = PromptReplay(), [SYSTEM], []
    for number in range(14):
        question = f"Question {number}?"
        messages = [*history, HumanMessage(f"{'source ' * 170}{question}")]
        replay.record("ada", messages, question, lambda: True)
        prompts.append(replay.restore("ada", messages, LIMITS))
        history += [HumanMessage(question), AIMessage("reply " * 80)]
    assert all(estimate_prompt_tokens(request(messages=one)) <= LIMITS.room for one in prompts)
    assert 9 <= sum(new[: len(old)] == old for old, new in pairwise(prompts)) < 13
