import os

import pytest

from tutorgraph.library.memories.retraction import forget_memories
from tutorgraph.store import memories, subsession_inputs


@pytest.mark.parametrize("arguments", ["", " --loads"])
def test_a_deleted_memory_leaves_the_briefing_and_the_agent(learner, agent, arguments):
    owner = learner(agent=os.environ["TUTOR_AGENT"] + arguments)
    owner("Remember that I prefer zebra examples")
    owner("/geek say Stripes it is.")
    assert "zebra" in agent.prompts[0]
    services = owner.chat.services
    with services.store.write(owner.name) as records:
        forget_memories(records, [memories.newest(records)[0].id])
    services.finish_retractions(owner.name)

    assert "zebra" not in owner.child.model_dump_json()
    assert owner("say Plain it is.") == "Plain it is."
    assert "You were restarted" in agent.prompts[1]
    assert "Work only in your current folder" in agent.prompts[1]
    assert "zebra" not in agent.prompts[1]
    assert "You: Stripes" not in agent.prompts[1]
    with owner.records() as records:
        inputs = subsession_inputs.listed(records, owner.child.id, include_withheld=True)
    assert inputs[0].answer.strip() == "Stripes it is."
