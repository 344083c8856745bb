"""A turn of each kind, in the long session, through the server."""

from collections.abc import Iterable, Iterator

from benchmarks.scale.timing import CAPPED, LINEAR, Call, Cost, cost
from tests.server.running import Client, in_a_thread

CALLS = [
    Call("Explain operant conditioning"),
    Call("Why does that happen?"),
    Call("What do my notes say about the hippocampus?"),
    Call("What did we say about derivatives earlier?"),
    Call("Give me 5 questions on memory", CAPPED),
    Call("A"),
    Call("Quiz me on 0-psychology-ch06-learning.md", CAPPED),
    Call("Quiz me on my weak points", CAPPED),
    Call("Give me a mock exam", CAPPED),
    Call("Make flashcards on neurons", CAPPED),
    Call("Make a study pack on probability", CAPPED),
    Call("What's due?", LINEAR),
    Call("good"),
    Call("How am I doing?", LINEAR),
    Call("Show my plan", LINEAR),
    Call("Remember that I keep $n axolotls in tank $n", CAPPED),
    Call("What do you remember about me?"),
    Call("Forget tank $n", LINEAR, runs=3),
]


def costs(calls: Iterable[Call]) -> Iterator[Cost]:
    with in_a_thread() as server, Client(server.url) as api:

        def say(call: Call) -> None:
            if (turn := api.say(call.text, "long"))["status"] != "done":
                raise RuntimeError(f"{call.text!r} failed: {turn}")

        yield from (cost(call, say) for call in calls)
