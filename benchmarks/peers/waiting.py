"""How long a learner waits on a model that takes its time."""

import time
from collections.abc import Iterator

from benchmarks.peers.answers import standing_in
from benchmarks.peers.systems import DEEPTUTOR, OURS, Scope, field_of, share
from benchmarks.report import Figure
from benchmarks.studying import script, studying
from tests.standin import Seen, StandIn
from tutorgraph.study.skills import skills

FIRST_TOKEN_SECONDS, TOKENS_A_SECOND = 0.5, 50


def first_question(scope: Scope) -> Iterator[Figure]:
    """In a warm process, which has explained two topics and set a quiz on the first."""
    messages = script(12)
    with standing_in() as standin, field_of(scope.chosen(OURS, DEEPTUTOR), standin) as field:
        for message in (*messages[:2], messages[-2]):
            field.say(message)
        field.rest()
        _slow_down(standin, scope)
        field.say(messages[-1])
    yield from field.failures
    ours = field.running.pop(OURS.name).question_waits
    if not field.running:
        yield Figure("wait for the first quiz question", f"{ours[0]:.1f} s")
    for name, peer in field.running.items():
        theirs = peer.question_waits
        yield share(f"wait for the first quiz question, over {name}", ours[0], theirs[0], 3, " s")
        yield share(f"wait for the fifth, over {name}", ours[4], theirs[4], None, " s")


def study_pack(scope: Scope) -> Iterator[Figure]:
    """The chain is what the skills need of each other, not the order in which they ran."""
    seconds: dict[str, float] = {}
    with studying("openai") as chat:
        chat("Make me a study pack on enzymes")
        _slow_down(standin := chat.standin, scope)
        answers = standin.respond

        def respond(seen: Seen):
            answer = answers(seen)
            took = standin.first_token_delay + len(answer.chunks()) / standin.tokens_per_second
            # Prose has no schema to name its skill, and is all of one length.
            seconds.setdefault(seen.schema["title"] if seen.schema else "prose", took)
            return answer

        standin.respond, began = respond, time.perf_counter()
        chat("Make me a study pack on osmosis")
        waited = time.perf_counter() - began
    planned = [step["skill"] for step in chat.result["report"]["plan"] if step["done"]]

    def chain(skill: str) -> float:
        before = (chain(needed) for needed in skills()[skill].needs if needed in planned)
        return seconds.get(skill, seconds["prose"]) + max(before, default=0)

    longest = max(map(chain, planned))
    yield Figure(
        f"a study pack ({', '.join(planned)}), over its longest chain of model calls",
        f"{waited / longest:.3f} ({waited:.1f} s against {longest:.1f} s)",
        "at most 1.1",
        waited <= 1.1 * longest,
    )


def _slow_down(standin: StandIn, scope: Scope) -> None:
    haste = 10 if scope.short else 1
    standin.first_token_delay = FIRST_TOKEN_SECONDS / haste
    standin.tokens_per_second = TOKENS_A_SECOND * haste
