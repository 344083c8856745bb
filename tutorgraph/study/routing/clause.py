"""What one clause of a message says."""

from dataclasses import dataclass

from tutorgraph.study.artifact import Difficulty
from tutorgraph.study.routing.lexicon import SkillWords
from tutorgraph.study.routing.topics import Pointer


@dataclass
class Clause:
    skill: SkillWords | None = None
    """None where it is left to be understood: "5 more", "make them harder"."""
    topic: str | Pointer | None = None
    count: int | None = None
    counter: str = ""
    variant: str = ""
    difficulty: Difficulty | None = None
    more: bool = False
    refused: bool = False
    commanded: bool = False
    """A verb asks for it."""
    quantified: bool = False
    """It has a number, or a word such as "some"."""
    single: bool = False
    """It has an article, which counts only an item: "a question", but not "a quiz"."""
    in_digits: bool = False
    """Nobody opens their own question with "1 question about…", as they may with "one"."""
    by_verb: bool = False
    """The verb is the skill's own."""
    polite: bool = False
    for_study: bool = False
    in_pack: bool = False
    joined: bool = False
    """A conjunction ties it to the clause before."""
    on_behalf: bool = False
    """The words "帮我做" ask to make flashcards, but to solve questions."""
    comparative: bool = False
    """A word like "harder" asks for something, where "hard" only remarks."""
    tentative: bool = False
    """It is a request only beside another, or after its own skill: "one more question"."""

    @property
    def is_described(self) -> bool:
        return bool(self.variant or self.difficulty)
