"""Which turns a fact reached, by provenance: what each prompt held, and where that came from.

A text's distance is 0 if it is known to state the fact, and otherwise one more than the least
distance in the prompt that it was written from.
"""

import math
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from datetime import datetime

from tutorgraph.coach.redaction import Exposure

MAX_DISTANCE = 2
"""A reply that may paraphrase the fact, and a reply that may paraphrase that one."""


@dataclass(frozen=True, kw_only=True)
class TurnInputs:
    """What a turn's model was given, besides the session's own history."""

    session: str
    number: int
    time: datetime
    uses_model: bool = True
    states_fact: bool = False
    """The learner's message does."""
    is_cued: bool = False
    """The coach recalled the memory for this turn."""
    has_profile: bool = False
    inherits_summary: bool = False
    recalled_turns: Collection[tuple[str, int]] | None = ()
    """None if that is not on record: the prompt may then have held anything earlier."""


@dataclass
class Exposures:
    turns: dict[tuple[str, int], Exposure] = field(default_factory=dict)
    """By session and number: every turn that states the fact, or whose model was exposed to it."""
    first_time: datetime | None = None
    """The time of the earliest of them."""


def trace_exposures(
    turns: Iterable[TurnInputs],
    repeats_fact: Callable[[TurnInputs, Exposure], bool],
    *,
    stored_since: datetime | None,
    standing_since: datetime | None,
    stating_summaries: Collection[str] = (),
) -> Exposures:
    """`repeats_fact` tells whether a turn's reply or artifacts hold the fact's own words.

    The fact could be searched for from `stored_since`, and was in every profile section from
    `standing_since`. `stating_summaries` names the sessions whose summary states it.
    """
    ordered = sorted(turns, key=lambda turn: (turn.time, turn.number))
    by_turn = {(turn.session, turn.number): 0.0 for turn in ordered if turn.states_fact}
    by_session: dict[str, float] = {}
    found, previous_session = Exposures(), ""
    for turn in ordered:
        if turn.inherits_summary and turn.session not in by_session:
            is_stated = turn.session in stating_summaries
            by_session[turn.session] = (
                0 if is_stated else by_session.get(previous_session, math.inf)
            )
        previous_session = turn.session
        inputs = [by_session.setdefault(turn.session, math.inf)]
        if turn.recalled_turns is not None:
            inputs += (by_turn.get(one, math.inf) for one in turn.recalled_turns)
        elif found.first_time or (stored_since and stored_since <= turn.time):
            inputs.append(0)
        if turn.has_profile and standing_since and standing_since <= turn.time:
            inputs.append(0)

        is_direct, distance = turn.states_fact or turn.is_cued, min(inputs) + 1
        exposure: Exposure = "none"
        if turn.uses_model and is_direct:
            exposure, distance = "direct", 0
        elif turn.uses_model and distance <= MAX_DISTANCE + 1 and repeats_fact(turn, "indirect"):
            exposure, distance = "indirect", 0
        elif turn.uses_model and distance <= MAX_DISTANCE:
            exposure = "indirect"
        elif turn.states_fact or repeats_fact(turn, "none"):
            distance = 0
        else:
            continue
        found.turns[turn.session, turn.number] = exposure
        found.first_time = found.first_time or turn.time
        by_turn[turn.session, turn.number] = distance
        by_session[turn.session] = min(by_session[turn.session], distance)
    return found
