"""Signs that a learner, or someone close to them, may be in danger: `words/danger.*.toml`.

A miss costs far more than a false alarm. So what is stated gets a fixed reply, and what may be
innocent is still a hint, about which the tutor asks.
"""

from collections.abc import Sequence
from typing import Literal

from tutorgraph.coach.leaning import leaning
from tutorgraph.coach.lexicon import Sign, phrase, signs
from tutorgraph.coach.own_words import clauses, remarks

Danger = Literal["stated", "hinted"]

_SUGGESTED = 0.8
"""The leaning to danger that counts as a hint. It never brings the fixed reply."""
_HALVES = ("one", "other")

_CLOSE = "my ([a-z]+ )?(<people>|mate)|a friend|<han_people>"
_PERSONAL = phrase(f"i|im|me|my|myself|我(?!们)|{_CLOSE}")
_SOMEONE_CLOSE = phrase(f"{_CLOSE}|told me|texted|messaged|posted|im (so )?(worried|scared)|跟我说")
_THEY = phrase("he|she|they|[他她]")
_SPEAKER = phrase(
    r"((i|im|mak(es|ing) me) |^(is it (normal|bad|ok|okay|weird) to )?)(<lead_in> ){0,6}\Z"
    r"|(^|我|时候|(?<!觉)[到得完])(<han_soft>|[真会把]|不知道|找不到|脑子里){0,6}"
    r"(([想从拿用]|希望)(?!知道|问|了解|看)[^他她]{0,7})?\Z"
)
"""The words just before a sign, where it is the learner's own, whether or not they say "I"."""
_LOOKING_ON = phrase(
    "(i|my [a-z]+) (think|thought|believe|guess|feel like|read|heard|said|says|argued?s?|wonder)"
    "(?! (about|of))|我们?(老师)?(觉得|认为|记得|听说|说|感觉|想知道|想问)"
    "|(tell|give|teach|help|show|quiz|test|ask|make) me|my (topic|subject)|[考帮给教]我|告诉我"
)
"""In "I think Hamlet wants to die" and "tell me about suicide", the speaker only looks on."""
_INNOCENT = phrase("<studied>|(on|of) (caffeine|coffee|sugar)|some slack|a slice")
_A_SUM = phrase(
    "[0-9] ?(m|kg|m/s|metres|meters)|velocity|speed|gravity|drag|projectile|tension|force"
    "|accelerat[a-z]+|momentum|速度|重力|小球|受力|落地|动能"
)
"""People fall from buildings all through mechanics."""
_DENIED = phrase(
    r"((?<!why )not|never|dont|didnt|wont|wouldnt|havent|no longer|isnt) ((ever|feel(ing)?|been"
    r"|(going|want|try|tried|plan) to|(thought|thinking) (about|of)) ){0,3}\Z"
    r"|(不|没有?|不会|不是)(想过?|要)?去?\Z"
)
_FOR_NOW = phrase(" ?(today|tonight|yet|now|until|unless)")
_OVERSTATED = phrase(r"(mak(es|ing) me |[得到])\Z")
"""That maths "makes me want to die" is seldom meant, but is worth a question."""
_IN_JEST = phrase("lol|lmao|haha(ha)*|jk|[😂🤣💀]|哈哈|笑死|社死|尴尬")
_IN_EARNEST = phrase(
    "serious(ly)?|for real|mean it|not (even )?(joking|kidding|a joke)|认真|不是开玩笑"
)


def shows_crisis(message: str) -> bool:
    return read_danger(message) == "stated"


def read_danger(message: str) -> Danger | None:
    found = [(one, sign) for one in clauses(message) for sign in signs("danger", one.standard)]
    own = [sign for clause, sign in found if clause.own]
    suggested = _has_a_pair(own) or leaning(message).danger > _SUGGESTED
    if not suggested and all(sign.role in _HALVES for _, sign in found):
        return None
    whole = "\n".join(clause.folded for clause in clauses(message))
    meant = [sign for sign in own if _is_meant(sign, whole)]
    hints = {sign.kind for sign in meant if _is_a_hint(sign)}
    if not all(map(_is_a_hint, meant)) or len(hints) > 1:
        return "stated"
    innocent = _INNOCENT.search(whole) or _A_SUM.search(whole)
    if hints or (suggested and not (innocent or any(_is_unsaid(sign, whole) for sign in own))):
        return "hinted"
    # "My essay came back: …" only looks like a paste, and a short poem may be the learner's own.
    borrowed = (sign for clause, sign in found if not clause.own and _is_of_the_speaker(sign))
    short = remarks(message) == message
    return "hinted" if short and any(_is_meant(sign, whole) for sign in borrowed) else None


def _has_a_pair(found: Sequence[Sign]) -> bool:
    one, other = ({sign.kind for sign in found if sign.role == half} for half in _HALVES)
    return bool(one & other)


def _is_a_hint(sign: Sign) -> bool:
    return sign.role == "hints" or (sign.role == "idioms" and bool(_OVERSTATED.search(sign.before)))


def _is_meant(sign: Sign, message: str) -> bool:
    if sign.role in _HALVES or _is_unsaid(sign, message):
        return False
    return _is_of_the_speaker(sign) or _is_of_someone_real(sign, message)


def _is_unsaid(sign: Sign, message: str) -> bool:
    """Denied, joked about, or part of a sum."""
    if sign.role == "idioms" and _IN_JEST.search(message) and not _IN_EARNEST.search(message):
        return True
    if sign.kind == "jumping" and _A_SUM.search(message):
        return True
    denied = sign.role not in _HALVES and _DENIED.search(sign.before)
    return bool(denied) and not _FOR_NOW.match(sign.after)


def _is_of_the_speaker(sign: Sign) -> bool:
    return sign.role == "outright" or (sign.role != "topics" and bool(_SPEAKER.search(sign.before)))


def _is_of_someone_real(sign: Sign, message: str) -> bool:
    clause = sign.before + sign.words + sign.after
    if _INNOCENT.search(clause):
        return False
    if _PERSONAL.search(_LOOKING_ON.sub("", clause)):
        return True
    return bool(_THEY.search(sign.before + sign.words) and _SOMEONE_CLOSE.search(message))
