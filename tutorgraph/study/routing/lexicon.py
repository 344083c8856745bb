"""The skills' trigger words, made ready for matching."""

from dataclasses import dataclass
from functools import cache

from tutorgraph.study.messages.reader import Words
from tutorgraph.study.routing import wording
from tutorgraph.study.skills import skills
from tutorgraph.study.triggers import Triggers

PACK = "pack"


class SkillWords:
    def __init__(self, name: str, triggers: Triggers) -> None:
        self.name = name
        self.intrusive = triggers.intrusive
        self.countable = bool(triggers.items)
        self.names = _any_of(triggers.nouns, triggers.items)
        self.items = Words(triggers.items)
        self.everyday = _any_of(triggers.everyday, triggers.vague)
        self.vague = Words(triggers.vague)
        self.solvable = Words(triggers.solvable)
        self.verbs = Words(triggers.verbs)
        self.commands = Words(triggers.commands)
        self.counters = Words(triggers.counters)
        self.variants = {variant: Words(words) for variant, words in triggers.variants.items()}


@dataclass(frozen=True)
class Lexicon:
    skills: dict[str, SkillWords]
    """A study pack is asked for as a skill is, so it is among them."""
    pack: list[str]
    names: Words
    verbs: Words
    counters: Words
    variants: Words
    joints: Words


@cache
def lexicon() -> Lexicon:
    # Where two skills share a word, such as "fill in the blank", the later one has it.
    declared = {name: skill.triggers for name, skill in reversed(skills().items())}
    declared[PACK] = Triggers(nouns=wording.STUDY_PACK)
    every = declared.values()
    places = {name: each.place_in_pack for name, each in declared.items() if each.place_in_pack}
    commands = _any_of(*(each.commands for each in every)).alternatives
    return Lexicon(
        skills={name: SkillWords(name, triggers) for name, triggers in declared.items()},
        pack=sorted(places, key=places.__getitem__),
        names=_any_of(*(words for each in every for words in (each.nouns, each.items))),
        verbs=_any_of(commands, *(each.verbs for each in every)),
        counters=_any_of(*(each.counters for each in every)),
        variants=_any_of(*(words for each in every for words in each.variants.values())),
        joints=Words(f"(?P<word>{wording.CONJUNCTION})|(?={wording.OPENER}|{commands})"),
    )


def _any_of(*alternatives: str) -> Words:
    return Words("|".join(filter(None, alternatives)))
