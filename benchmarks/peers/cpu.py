"""The processor time of a turn, with everything that it leaves to be done in the background."""

from collections.abc import Iterator, Sequence

from benchmarks.peers.answers import standing_in
from benchmarks.peers.systems import CREATE_AGENT, DEEPAGENTS, OURS, Field, Scope, field_of, share
from benchmarks.report import Figure
from benchmarks.studying import script

WINDOW = 20
"""Turns that are averaged: two rounds of the script."""
PLAIN = OURS.but("without embedding", TUTOR_EMBEDDING_MODEL="off")


def at_turn_200(scope: Scope) -> Iterator[Figure]:
    """We always stream. A peer is cheapest when it does not, so it is measured both ways."""
    messages = script(40 if scope.short else 200)
    agents = scope.chosen(CREATE_AGENT, DEEPAGENTS)
    peers = [*agents, *(agent.but("streaming", "--stream") for agent in agents)]
    with standing_in() as standin, field_of([PLAIN, *peers], standin) as field:
        standin.recording = False
        _lead_up(field, messages[:-WINDOW])
        (costs,) = _milliseconds([(field, messages[-WINDOW:])])
    what, ours = (
        f"CPU a turn, turns {len(messages) - WINDOW + 1} to {len(messages)}",
        costs[PLAIN.name],
    )
    yield from field.failures
    for peer in peers:
        if peer.name in costs:
            yield share(f"{what}, over {peer.name}", ours, costs[peer.name], 2, " ms")
    if len(costs) == 1:
        yield Figure(what, f"{ours:.1f} ms")


def growth(scope: Scope) -> Iterator[Figure]:
    """A young session and an old one take turns, so that a busy machine slows both alike."""
    early, late = script(30), script(100 if scope.short else 1000)
    with (
        standing_in() as standin,
        field_of([PLAIN, OURS], standin) as young,
        field_of([PLAIN], standin) as old,
    ):
        standin.recording = False
        _lead_up(young, early[:-WINDOW])
        _lead_up(old, late[:-WINDOW])
        costs = _milliseconds([(young, early[-WINDOW:]), (old, late[-WINDOW:])])
    first, last = (cost[PLAIN.name] for cost in costs)
    yield Figure(
        f"CPU a turn, turns {len(late) - WINDOW + 1:,} to {len(late):,} over 11 to 30",
        f"{last / first:.2f} ({last:.1f} ms against {first:.1f} ms)",
        "at most 1.2",
        last <= 1.2 * first,
    )
    yield Figure("CPU a turn for embedding, apart", f"{costs[0][OURS.name] - first:.0f} ms")


def _lead_up(field: Field, messages: Sequence[str]) -> None:
    for message in messages:
        field.say(message)
    field.rest()


def _milliseconds(windows: Sequence[tuple[Field, Sequence[str]]]) -> list[dict[str, float]]:
    """The learner pauses after each turn, so no background work is put off or shared out."""
    fields = [field for field, _ in windows]
    before = [{name: one.cpu_seconds for name, one in field.running.items()} for field in fields]
    for turn in range(WINDOW):
        for field, messages in windows:
            field.say(messages[turn])
        for field in fields:
            field.rest()
    return [
        {
            name: 1000 * (one.cpu_seconds - began[name]) / WINDOW
            for name, one in field.running.items()
        }
        for field, began in zip(fields, before, strict=True)
    ]
