"""Who has the floor, and whether a cue may be sent now. Times are seconds on any one clock."""

import math
from dataclasses import dataclass
from typing import Literal

from tutorgraph.coach.cues import Priority

Holder = Literal["nobody", "learner", "thinking", "tutor", "tool"]
"""It is "thinking" between a message or a cue and the first sound of its reply."""

BREATH = 0.3
"""Until the microphone has been silent this long, the learner may be in mid-sentence."""
QUIET = 1.5
STALLED = 10.0
"""A turn in which nothing has happened for this long is over."""
_OUR_DOING = 1.5
"""An interruption this soon after a cue was caused by the cue."""


def may_send(priority: Priority, holder: Holder, *, idle: float, silent: float) -> bool:
    """`idle` is the time since anything happened, and `silent` since the microphone's last sound.

    A cue always completes a turn, so the model stops whatever it is saying and answers it.
    """
    if holder in ("learner", "tool"):  # a cue would cancel the tool call
        return False
    if priority == "low":
        return holder == "nobody" and min(idle, silent) >= QUIET
    # While the tutor speaks, the microphone may hear only that, and the service reports barge-in.
    return holder == "tutor" or silent >= BREATH


@dataclass
class Floor:
    changed: float
    holder: Holder = "nobody"
    sound: float = -math.inf
    """When the microphone last heard something as loud as speech."""
    cut: bool = False
    """A reply was interrupted, and the service has yet to close it."""
    _cued: float = -math.inf
    _played_until: float = -math.inf

    def allows(self, priority: Priority, now: float) -> bool:
        return may_send(priority, self.holder, idle=self._idle(now), silent=now - self.sound)

    def has_stalled(self, now: float) -> bool:
        return self.holder not in ("nobody", "tool") and self._idle(now) > STALLED

    def give(self, holder: Holder, now: float) -> None:
        self.holder, self.changed = holder, now

    def play(self, seconds: float, now: float) -> None:
        """Audio comes faster than it plays, so the tutor is heard long after the last of it."""
        self._played_until = max(self._played_until, now) + seconds
        self.give("tool" if self.holder == "tool" else "tutor", now)

    def hear(self, now: float, *, finished: bool) -> None:
        """Words that come during a reply are a late transcript, as barge-in would have ended it."""
        if self.holder not in ("tutor", "tool"):
            self.give("thinking" if finished else "learner", now)

    def cue(self, now: float) -> None:
        self._cued = now
        self.give("thinking", now)

    def interrupt(self, now: float) -> bool:
        """Whether it was the learner who broke in."""
        barged_in = now - self._cued > _OUR_DOING
        self.cut, self._cued, self._played_until = True, -math.inf, now
        self.give("learner" if barged_in else "thinking", now)
        return barged_in

    def complete(self, now: float) -> bool:
        """Whether this ends the turn, and not only a reply that was cut off."""
        was_cut, self.cut = self.cut, False
        if was_cut or self.holder == "tool":
            return False
        self.give("nobody", now)
        return True

    def _idle(self, now: float) -> float:
        return now - max(self.changed, self._played_until)
