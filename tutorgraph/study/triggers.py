"""The words by which a learner asks for a skill."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Triggers:
    """Each text is alternatives of a regular expression, in lower case and simplified Chinese.

    A space in one stands for a space, a hyphen or nothing.
    """

    nouns: str = ""
    """The artifact as a whole: "a mind map". A number before one is not a count."""
    items: str = ""
    """What the learner can ask for a number of: "5 flashcards"."""
    everyday: str = ""
    """Those nouns and items that are no request without a verb or a count: "questions"."""
    vague: str = ""
    """Those that mostly mean something else, and so take no topic in front: "credit cards"."""
    solvable: str = ""
    """Those that one can be asked to do rather than make: "帮我做3道题"."""
    verbs: str = ""
    """Verbs whose object is the topic: "explain osmosis"."""
    commands: str = ""
    """Requests that are whole without a topic: "quiz me", "quiz me on osmosis"."""
    counters: str = ""
    """Chinese measure words that stand for an item: "再来5道"."""
    variants: Mapping[str, str] = field(default_factory=dict)
    """The words for each kind of item."""
    intrusive: bool = False
    """A start by mistake is costly, so a mere label ("biology quiz") does not start it."""
    place_in_pack: int | None = None
