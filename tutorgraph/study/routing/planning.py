"""From the clauses of a message to its steps."""

from dataclasses import replace
from itertools import zip_longest

from tutorgraph.study.routing.clause import Clause
from tutorgraph.study.routing.lexicon import PACK, SkillWords, lexicon
from tutorgraph.study.routing.message import Reading
from tutorgraph.study.routing.steps import Route, Step


def plan(reading: Reading, current_topic: str | None, last_skill: str | None) -> Route:
    asked = _complete([clause for clause in reading.clauses if not clause.refused], last_skill)
    if not asked or (reading.has_unread_aside and not _stands_alone(asked, reading)):
        return Route()
    if reading.is_surprised and not any(clause.commanded or clause.polite for clause in asked):
        return Route()  # "ugh, more questions"
    named = [clause.topic for clause in asked if isinstance(clause.topic, str)]
    topic = named[0] if named else reading.subject or current_topic
    steps: list[Step] = []
    spoken_of = topic
    for clause in _unpacked(asked, reading.clauses):
        spoken_of = clause.topic if isinstance(clause.topic, str) else spoken_of
        same = (spoken_of or "").casefold() == (topic or "").casefold()
        _add(steps, _step(clause, None if same else spoken_of))
    # After a first request, 再 means "then".
    more = asked[0].more or (not named and any(clause.more for clause in asked))
    return Route(steps, topic, more) if steps else Route()


def _stands_alone(asked: list[Clause], reading: Reading) -> bool:
    """Beside words that were not understood, a request needs a verb and a topic of its own."""
    named = reading.subject or any(isinstance(clause.topic, str) for clause in asked)
    return bool(named) and any(clause.commanded for clause in asked)


def _complete(clauses: list[Clause], last_skill: str | None) -> list[Clause]:
    """Give each clause its skill. One that only adds detail is folded into the one before."""
    complete: list[Clause] = []
    for clause, after in zip_longest(clauses, clauses[1:]):
        if not clause.skill and clause.count and after and after.joined and after.count:
            clause = replace(clause, skill=after.skill)  # "3 easy and 2 hard questions"
        before = complete[-1].skill if complete else lexicon().skills.get(last_skill or "")
        if clause.tentative:
            continues = clause.more and before is clause.skill
            if not continues and not (complete and complete[-1].commanded and clause.joined):
                return []
        if clause.skill:
            complete.append(clause)
        elif skill := _understood(clause, before, follows=bool(complete)):
            complete.append(replace(clause, skill=skill))
    return complete


def _understood(clause: Clause, before: SkillWords | None, *, follows: bool) -> SkillWords | None:
    """The skill of a clause that names none."""
    if not follows and not _asks_by_itself(clause):
        return None
    fitting = [skill for skill in lexicon().skills.values() if _fits(clause, skill)]
    if before in fitting:
        return before
    # "再来5道" shows its skill, but "再来一张" may follow a mind map.
    counted = clause.counter and clause.commanded and clause.count != 1
    return fitting[0] if fitting and clause.quantified and (clause.variant or counted) else None


def _asks_by_itself(clause: Clause) -> bool:
    """A bare "5", "easy" or "true or false" may well be an answer."""
    if clause.quantified:
        return clause.more or clause.commanded or clause.is_described or bool(clause.counter)
    return clause.more or (bool(clause.difficulty) and (clause.comparative or clause.commanded))


def _fits(clause: Clause, skill: SkillWords) -> bool:
    return (
        skill.countable
        and (not clause.counter or skill.counters.spell(clause.counter))
        and (not clause.variant or _variant(clause, skill) is not None)
    )


def _variant(clause: Clause, skill: SkillWords) -> str | None:
    variants = skill.variants.items()
    return next((name for name, words in variants if words.spell(clause.variant)), None)


def _unpacked(asked: list[Clause], clauses: list[Clause]) -> list[Clause]:
    """The clauses with a study pack as its parts, less those that the learner turned down."""
    known = lexicon()
    refused = {clause.skill for clause in clauses if clause.refused}
    parts = [known.skills[name] for name in known.pack]
    # Contents that start from the pack's first part are a whole list, not details of some parts.
    listed = any(clause.in_pack for clause in asked) and parts[0] in [c.skill for c in asked]
    unpacked: list[Clause] = []
    for clause in asked:
        if clause.skill is not known.skills[PACK]:
            unpacked.append(clause)
        elif not listed:
            unpacked += [replace(clause, skill=part) for part in parts if part not in refused]
    return unpacked


def _step(clause: Clause, topic: str | None) -> Step:
    skill = clause.skill
    assert skill is not None
    if not skill.countable:
        return Step(skill.name, topic=topic)
    return Step(skill.name, clause.count, topic, _variant(clause, skill), clause.difficulty)


def _add(steps: list[Step], new: Step) -> None:
    """Merge "quiz me, 5 questions" into one step, but not "3 easy and 2 hard questions"."""
    for place, old in enumerate(steps):
        if (old.skill, old.topic) == (new.skill, new.topic) and None in (old.count, new.count):
            steps[place] = replace(
                old,
                count=old.count if new.count is None else new.count,
                variant=new.variant or old.variant,
                difficulty=new.difficulty or old.difficulty,
            )
            return
    steps.append(new)
