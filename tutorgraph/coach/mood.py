"""How a learner feels, by the phrases of `words/feelings.*.toml`. A subject is no mood.

A feeling word must be tied to the speaker by words that change nothing ("really", "有点"). A
negation is not among those, and so breaks the tie.
"""

from dataclasses import dataclass
from typing import Literal, cast

from tutorgraph.coach.leaning import leaning
from tutorgraph.coach.lexicon import Sign, phrase, signs
from tutorgraph.coach.own_words import Clause, clauses, remarks
from tutorgraph.coach.spelling import standard
from tutorgraph.study.messages.reader import Reader
from tutorgraph.text import HAN

Emotion = Literal["sad", "anxious", "discouraged", "frustrated", "tired", "reluctant"]
MILD, PLAIN, STRONG = 0.3, 0.6, 0.9
_IMPLIED = 0.9
"""The leaning to distress that counts as a mild feeling, where no phrase names one."""


@dataclass(frozen=True)
class Mood:
    emotion: Emotion
    strength: float


_SOFT = "(<soft> ){0,5}"
_I_AM = phrase(
    rf"(im|am i|i (have )?{_SOFT}(feel|felt|get|got|been)|and feel|never (felt|been)"
    rf"|(makes?|making|made|got|gets|has|leaves|left) me( feel)?"
    rf"|^{_SOFT}(been|feel(ing)?|felt|getting)|^(so|too)) {_SOFT}\Z"
)
_I = phrase(rf"((im|i|[a-z]+ and|mak(es?|ing) me) |^){_SOFT}\Z")
_NO_SUBJECT = phrase(rf"^{_SOFT}\Z")
_STANDS_ALONE = phrase("$| (about|today|tonight|lately|af|again|out|of this|and i|i|im|my|that i)")
_ARTICLE = phrase(r"(an?|the|got|get|have|had) (<very> )*\Z")
_PHRASE_ENDS = phrase(
    "$|[^a-z ]| (about|now|today|af|as|again|and|of|at|by|with|for|from|over|in|on|to|that|who|when"
    "|because|since|after|all|here|this|i|im|my|it|but|so|lol|already|compared|(?!look|sound|seem)[a-z]{2,}ing)"
)
_TAKES_AN_OBJECT = phrase(" (the|an?)(?! (<test>|entire|night|day|most|more|lot|fuck))| is")

_HAN_I_AM = phrase(
    r"(^|我|[学做考看写背改算搞弄]得我?|一(想|看|提|到|做|考)[^他她]{1,10}就"
    r"|[让令]我|我对[^他她]{1,8})<han_soft>{0,6}\Z"
)
_HAN_DEGREE = phrase(r"(好|真的很?|超级?|有点|快要?|太|越来?.?越|(?<!没)有|充满|觉得|得)\Z")
_HAN_PHRASE_ENDS = phrase(
    "[了啊呀啦哦喔噢吧呐耶欸死爆炸惹透我]|的[要不一很]|得[^到]|到[^底]|怎么办|$"
)
_HAN_FEARS = phrase("害怕|担心|怕|后悔")
_OF_THINGS_TOO = phrase(
    "[弱虚火烂麻闷炸乏衰惊惨菜笨蠢傻废凉寄崩]|差劲|垃圾|爆炸|没电|失败|没用|多余|裂开|碎了"
)
"""A solution may be weak, and a method stupid. These count only after "我"."""

_STRONGLY = phrase("<very>|anymore|!!|<han_very>|死了|爆|炸|崩")
_MILDLY = phrase("<a_little>|<han_a_little>")
_ME = phrase("i|im|me|my|myself|我")
_NOT_NOW_OR_NOT_MINE = phrase("<not_now>|<not_mine>")
_OF_A_SUBJECT = phrase("<of_a_subject>")
"""Beside these, a feeling with no speaker is the thing being studied."""
_GLAD = phrase("(?<!not )(?<!never )(?<![不没])<glad>(?!.*(but|yet|但|可是|却))")
"""Delight borrows the words of distress: "I'm crying, this is hilarious"."""


def read_moods(message: str) -> list[Mood]:
    """Each feeling that the learner voices or implies, strongest first."""
    own = [clause for clause in clauses(remarks(message)) if clause.own]
    found = [(clause, sign) for clause in own for sign in signs("feelings", clause.standard)]
    voiced = [(clause, sign) for clause, sign in found if _is_voiced(sign, clause.standard)]
    implied = not voiced and leaning(message).distress > _IMPLIED
    if not (voiced or implied):
        return []
    whole = standard(Reader.of(remarks(message)).text)
    if _GLAD.search(whole):
        return []
    if _OF_A_SUBJECT.search(whole):
        voiced, implied = [pair for pair in voiced if _ME.search(pair[0].standard)], False
    felt = [(sign.kind, _strength(clause)) for clause, sign in voiced]
    if implied and not any(_NOT_NOW_OR_NOT_MINE.search(clause.standard) for clause in own):
        felt = [(found[0][1].kind if found else "discouraged", MILD)]
    strongest: dict[str, float] = {}
    for emotion, strength in sorted(felt, key=lambda pair: -pair[1]):
        strongest.setdefault(emotion, strength)
    return [Mood(cast(Emotion, emotion), strength) for emotion, strength in strongest.items()]


def _is_voiced(sign: Sign, clause: str) -> bool:
    match sign.role:
        case "states":
            tied = _is_han_state(sign) if HAN.search(sign.before + sign.words) else _is_state(sign)
        case "doings":
            tied = bool(_I.search(sign.before))
        case role:
            tied = role == "sayings"
    return tied and not _NOT_NOW_OR_NOT_MINE.search(clause)


def _is_state(sign: Sign) -> bool:
    """Unlike "I feel terrible", "I got a terrible mark" and "I'm shaking the flask" go on."""
    if _NO_SUBJECT.match(sign.before) and _STANDS_ALONE.match(sign.after):
        return True
    if not _I_AM.search(sign.before):
        return False
    if _ARTICLE.search(sign.before) or not _ME.search(sign.before):
        return bool(_PHRASE_ENDS.match(sign.after))
    return not _TAKES_AN_OBJECT.match(sign.after)


def _is_han_state(sign: Sign) -> bool:
    ends, degree = _HAN_PHRASE_ENDS.match(sign.after), _HAN_DEGREE.search(sign.before)
    if _HAN_I_AM.search(sign.before):
        return bool(ends or (degree and _HAN_FEARS.fullmatch(sign.words)))
    return bool(ends and degree) and not _OF_THINGS_TOO.fullmatch(sign.words)


def _strength(clause: Clause) -> float:
    if _MILDLY.search(clause.folded):
        return MILD
    return STRONG if _STRONGLY.search(clause.folded) else PLAIN
