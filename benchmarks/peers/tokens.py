"""Prompt tokens as the stand-in counts them: with tool schemas, and with background calls."""

import json
from bisect import bisect
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import Prefix

from benchmarks.measure_tokens import MAIN
from benchmarks.peers.answers import standing_in
from benchmarks.peers.environments import FOLDER
from benchmarks.peers.systems import (
    CREATE_AGENT,
    DEEPAGENTS,
    DEEPTUTOR,
    OURS,
    TRIMMED,
    Scope,
    field_of,
    share,
)
from benchmarks.report import Figure
from benchmarks.studying import script
from tests.standin import Seen
from tutorgraph.context.tokens import count_tokens
from tutorgraph.models.catalog import DEFAULT_WINDOW, PRICES

TOTALS = FOLDER / "prompt-tokens.json"
"""Each system's running total after each turn of the last run, for the chart."""
LEAST_CACHED = 4096
"""The shortest shared prefix that the main model's provider caches."""
DIGESTED = OURS.but("with a model digest of every artifact", TUTOR_DIGEST_OVER=0)
WHOLE = OURS.but("with the whole history", TUTOR_PROMPT_BUDGET=DEFAULT_WINDOW)
_TARGETS = [
    (10, DEEPTUTOR, 7),
    (20, CREATE_AGENT, 3),
    (100, CREATE_AGENT, 10),
    (100, DEEPAGENTS, 10),
    (100, DEEPTUTOR, 10),
    (100, TRIMMED, None),
]


def over_100_turns(scope: Scope) -> Iterator[Figure]:
    turns = 10 if scope.short else 100
    systems = scope.chosen(OURS, DIGESTED, WHOLE, CREATE_AGENT, TRIMMED, DEEPAGENTS, DEEPTUTOR)
    totals: dict[str, list[int]] = {system.name: [] for system in systems}
    written = dict.fromkeys((system.model for system in systems), 0)
    with standing_in() as standin, field_of(systems, standin) as field:
        answers = standin.respond

        def respond(seen: Seen):
            answer = answers(seen)
            written[seen.model] += answer.output_tokens
            return answer

        standin.respond = respond
        for number, message in enumerate(script(turns), 1):
            field.say(message)
            if number <= 20 or number % 10 == 0:  # a pause after every turn would take minutes
                field.rest()
            for system in systems:
                sent = (seen for seen in standin.requests if seen.model == system.model)
                totals[system.name].append(sum(seen.prompt_tokens for seen in sent))
    yield from field.failures
    totals = {name: totals[name] for name in field.running}
    if not scope.short:
        TOTALS.parent.mkdir(parents=True, exist_ok=True)
        TOTALS.write_text(json.dumps(totals))
    for turn, peer, part in _TARGETS:
        if turn <= turns and peer.name in totals:
            ours, theirs = totals[OURS.name][turn - 1], totals[peer.name][turn - 1]
            yield share(f"prompt tokens in {turn} turns, over {peer.name}", ours, theirs, part)
    for name, process in field.running.items():
        model = process.system.model
        calls = [seen for seen in standin.requests if seen.model == model]
        yield Figure(f"{turns} turns, {name}", _bill(calls, written[model]))


def cached_tokens(calls: Sequence[Seen]) -> int:
    """A cache that never misses or expires: each prompt's longest prefix that was sent before."""
    earlier: list[str] = []
    total = 0
    for seen in calls:
        text = json.dumps(seen.tools, separators=(",", ":")) + seen.prompt
        place = bisect(earlier, text)
        neighbours = earlier[max(place - 1, 0) : place + 1]
        shared = max((Prefix.similarity(text, other) for other in neighbours), default=0)
        earlier.insert(place, text)
        # What was not shared is counted, so that the framing of shared messages is cached too.
        tokens = seen.prompt_tokens - count_tokens(text[shared:])
        total += tokens if tokens >= LEAST_CACHED else 0
    return total


def _bill(calls: Sequence[Seen], written: int) -> str:
    """Every call is at the main model's price, those that we give to the fast model too."""
    price, sent, cached = PRICES[MAIN], sum(c.prompt_tokens for c in calls), cached_tokens(calls)
    full = sent * price.input / 1e6
    discounted = full - cached * (price.input - price.cached) / 1e6
    return (
        f"{len(calls)} calls, {sent:,} prompt tokens; input ${full:.3f}, "
        f"or ${discounted:.3f} with {cached / sent:.0%} cached; "
        f"output ${written * price.output / 1e6:.3f}"
    )
